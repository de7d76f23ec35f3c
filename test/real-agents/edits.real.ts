/** Each agent's own request to change a file, as the board shows it. */
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { World } from './world.ts';

const PATCH = "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: lib/a.txt\n@@\n-old\n+new\n*** End Patch\nEOF";
const EDITS = {
  claude: (path) => ({ name: 'Edit', input: { file_path: path, old_string: 'old', new_string: 'new' } }),
  codex: () => ({ name: 'exec_command', input: { cmd: PATCH } }),
  gemini: (path) => ({
    name: 'replace',
    input: { file_path: path, instruction: 'Change it', old_string: 'old', new_string: 'new' },
  }),
  copilot: (path) => ({ name: 'edit', input: { path, old_str: 'old', new_str: 'new' } }),
  opencode: (path) => ({ name: 'edit', input: { path, oldString: 'old', newString: 'new' } }),
  opencode1: (path) => ({ name: 'edit', input: { filePath: path, oldString: 'old', newString: 'new' } }),
};

it.each(Object.keys(EDITS))("%s's edit is a diff on the board, and is allowed there", async (agent) => {
  const world = await World.create();
  const { qtm, model } = world;
  const path = join(world.project, 'lib/a.txt');
  const settings = '.config/opencode/opencode.json';
  qtm.write('project/lib/a.txt', 'old\n');
  qtm.write(settings, JSON.stringify({ ...JSON.parse(qtm.read(settings)), permission: { edit: 'ask' } }));
  if (agent === 'opencode1') world.switchToOpenCode1();
  await qtm.ok('integrations', 'install', agent, '--yes');
  const pane = await world.start(agent.replace('1', ''));
  // These two edit only what they have read.
  const reads = {
    claude: { name: 'Read', input: { file_path: path } },
    opencode1: { name: 'read', input: { filePath: path } },
  };
  const steps = [reads[agent], EDITS[agent](path)].filter(Boolean).map((call) => ({ calls: [call] }));
  await world.say(pane, model.script('edit', ...steps));
  const pending = await world.untilPending(pane, 1);
  const terminal = qtm.open(['board'], { cols: 100, rows: 30 });
  await terminal.waitFor('Ctrl+y Allow');
  expect(pending).toMatchObject([{ outside: [] }]);
  expect(terminal.text()).toMatch(/◆ .* [Ee]dit lib\/a\.txt .*\n - old\n \+ new\n/s);
  await expect.poll(() => terminal.type('\x19') ?? qtm.read('project/lib/a.txt'), { interval: 300 }).toBe('new\n');
});

it("Codex's patch for another folder is flagged, though only its dialog names that folder", async () => {
  const world = await World.create();
  const { qtm, model } = world;
  const workdir = join(qtm.home, 'other');
  qtm.write('other/lib/a.txt', 'old\n');
  await qtm.ok('integrations', 'install', 'codex', '--yes');
  const pane = await world.start('codex');
  await world.say(pane, model.script('edit', { calls: [{ name: 'exec_command', input: { cmd: PATCH, workdir } }] }));
  expect(await world.untilPending(pane, 1)).toMatchObject([{ outside: [join(workdir, 'lib/a.txt')] }]);
});
