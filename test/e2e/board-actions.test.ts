import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { AgentPane, qtmWithoutAgents, recorded } from '../support/agents.ts';
import { report } from '../support/qtm.ts';

it('a phone renames, prompts, edits the queue, keeps and closes, with no Ctrl', async () => {
  const qtm = qtmWithoutAgents();
  await qtm.ok('new', '-d', 'cat', ';', 'neww', '-d', 'cat');
  await qtm.emit('%1', report('working', { app: 'one' }));
  const phone = qtm.open(['board'], { cols: 45, rows: 25 });
  const queued = async () => JSON.parse(await qtm.ok('agent', 'queue', '-t', '%1', '--json')).map(({ text }) => text);
  await phone.waitFor('● ');
  phone.type(' rauth\r');
  await phone.waitFor('● auth working');
  phone.type(' p-a #{b};\\\r\x1b[200~c\rd\x1b[201~\r');
  await phone.waitFor('1 queued');
  expect(await queued()).toEqual(['-a #{b};\nc\nd']);
  phone.type(' u');
  await phone.waitFor('e  Edit');
  phone.type('e!\r');
  await phone.waitFor('c ↵ d!');
  phone.type('d');
  await phone.waitFor('Nothing is queued');
  expect([await queued(), await qtm.ok('show-buffer')]).toEqual([[], '-a #{b};\nc\nd!']);

  await qtm.emit('%1', report('done', { app: 'one' }));
  phone.type('q');
  await phone.waitFor('✓ auth done');
  phone.type(' l');
  await phone.waitFor('kept for later');
  phone.type(' phalf a thought');
  await phone.waitFor('half a thought');
  await qtm.ok('restart-server');
  await phone.waitFor(/✓ auth done(?!.*half a thought)/s);
  phone.type(' p');
  await phone.waitFor('half a thought');
  phone.type('\x03 xy');
  await phone.waitFor('auth closed');
  expect(await qtm.ok('list-panes', '-aF', '#D')).toBe('%0');
});

it('an edit through a link that leads out of the project is flagged, shown as a diff, and allowed', async () => {
  const qtm = qtmWithoutAgents();
  const [project, other] = ['project', 'other'].map((name) => join(realpathSync(qtm.home), name));
  for (const folder of [project, other]) mkdirSync(folder);
  symlinkSync(other, join(project, 'lib'));
  await qtm.ok('integrations', 'install', 'claude', '--yes');
  const pane = await AgentPane.open(qtm);
  await pane.emit(report('blocked', { kind: 'permission' }), 'waiting');
  const hook = pane.hook('claude', 'approvals', 'PermissionRequest', {
    ...recorded('claude-approvals', 'PermissionRequest'),
    cwd: project,
    tool_name: 'Edit',
    tool_input: { file_path: join(project, 'lib/a.js'), old_string: 'old', new_string: 'new' },
  });
  const terminal = qtm.open(['board'], { cols: 140 });
  await terminal.waitFor(/Edit lib\/a\.js +! outside.*! outside its directory: .*other\/a\.js\n.*\n - old\n \+ new\n/s);
  expect(await pane.requests()).toMatchObject([{ outside: [join(other, 'a.js')] }]);
  await expect.poll(() => terminal.type(' y') ?? hook.child.exitCode, { interval: 200 }).toBe(0);
  expect((await hook.done).output).toContain('"allow"');
});
