import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { ended, isInstalled, needing } from '../support/qtm.ts';
import { shellCalls } from './scripted-model.ts';
import { MODULES, NODE, TMUX_COMPAT, World } from './world.ts';

const LAUNCHER = join(MODULES, '@openai/codex/bin/codex.js');
const OLD_NODE = 'execve' in process ? undefined : process.execPath;

const bindings = async ({ qtm }: World) =>
  JSON.parse(await qtm.ok('agent', 'list', '--json')).map(({ binding }) => binding);

/** Each pane asks at the same time, and gets its own answer. */
async function answerEach(world: World, panes: string[], round: string): Promise<void> {
  const files = panes.map((_, index) => `${round}-${index}`);
  for (const [index, pane] of panes.entries()) await world.say(pane, `TOUCH:${files[index]}`);
  for (const [index, pane] of panes.entries())
    expect(await world.untilPending(pane, 1)).toMatchObject([{ summary: `touch ${files[index]}` }]);
  for (const [index, pane] of panes.entries()) {
    expect(files.filter((file) => world.has(file))).toEqual(files.slice(0, index));
    await world.qtm.ok('agent', 'approve', '-t', pane);
    await world.untilShown(pane, `FINISHED:${files[index]}`);
  }
}

/** Each conversation comes back in its own pane, and can be answered there. */
async function resumeEach(world: World, panes: string[], round: string): Promise<void> {
  const { qtm, model } = world;
  const targets = await Promise.all(panes.map((pane) => qtm.format('#S:#I', pane)));
  await world.untilOnDisk(panes.map((_, index) => `FINISHED:${round}-${index}`));
  await world.killEverything();
  await qtm.ok('restore');
  for (const [index, target] of targets.entries()) {
    await world.untilShown(target, `FINISHED:${round}-${index}`);
    await world.untilReady(target);
  }
  await answerEach(world, targets, 'resumed');
  for (const index of targets.keys())
    expect(model.calls.map(({ orders }) => orders)).toContainEqual([
      `TOUCH:${round}-${index}`,
      `TOUCH:resumed-${index}`,
    ]);
}

const PROFILES = {
  bash: ['.bash_profile', 'PATH=$HOME/nvm:$TEST_PATH'],
  zsh: ['.zshrc', 'PATH=$HOME/nvm:$TEST_PATH'],
  fish: ['.config/fish/config.fish', 'set -gx PATH $HOME/nvm $TEST_PATH'],
};

for (const [shell, [file, profile]] of Object.entries(PROFILES)) {
  it.skipIf(!isInstalled(shell))(
    needing(shell, `Codex typed in ${shell} by name, by path and through npx is answered and resumed`),
    async () => {
      const world = await World.create();
      const { qtm } = world;
      qtm.env.SHELL = spawnSync('sh', ['-c', `command -v ${shell}`])
        .stdout.toString()
        .trim();
      qtm.write(file, `${profile}\n`);
      for (const folder of ['nvm', 'project/node_modules/.bin']) {
        symlinkSync(LAUNCHER, join(dirname(qtm.write(`${folder}/.keep`, '')), 'codex'));
      }
      symlinkSync(NODE, join(qtm.home, 'nvm/node'));
      await qtm.ok('integrations', 'install', 'codex', '--yes');
      const panes = [];
      for (const line of ['codex', '~/nvm/codex', 'npx codex']) panes.push(await world.start(line));
      await answerEach(world, panes, 'typed');
      expect((await qtm.run('doctor')).stdout).not.toMatch(/^fault +codex/m);
      await resumeEach(world, panes, 'typed');
    },
  );
}

it.for(['new', 'old'])('Codex that qtm starts on %s Node is answered and resumed', async (age, { skip }) => {
  skip(age === 'old' && !OLD_NODE, 'the tests run on a Node that has execve');
  const world = await World.create();
  const { qtm } = world;
  if (age === 'old') qtm.write('bin/codex', `#!/bin/sh\nexec ${OLD_NODE} ${LAUNCHER} "$@"\n`, 0o755);
  await qtm.ok('integrations', 'install', 'codex', '--yes');
  const start = async () => {
    const pane = await qtm.ok('agent', 'start', '--no-wait', '-c', world.project, 'codex');
    await world.untilReady(pane);
    return pane;
  };
  const panes = [await start(), await start()];
  await answerEach(world, panes, 'started');
  await resumeEach(world, panes, 'started');
  if (TMUX_COMPAT === 'on') await answerEach(world, [await world.start('codex')], 'typed');
});

it('a Codex that has TMUX all the same is left alone, and doctor says why', async () => {
  const world = await World.create();
  const { qtm } = world;
  await qtm.ok('integrations', 'install', 'codex', '--yes');
  const pane = await world.start('TMUX=/elsewhere,1,0 codex');
  await world.say(pane, 'TOUCH:unseen');
  await world.untilShown(pane, 'Would you like to run');
  expect(await bindings(world)).toEqual([null]);
  expect((await qtm.run('agent', 'approve', '-t', pane)).status).not.toBe(0);
  expect((await qtm.run('doctor')).stdout).toMatch(/^fault +codex: Codex in %0 names no session.*TMUX/m);
  expect(world.has('unseen')).toBe(false);
});

it.each([
  'claude --allowedTools Bash',
  'pi',
  'gemini --yolo',
  'copilot --allow-all',
  'opencode',
  'codex --dangerously-bypass-approvals-and-sandbox',
])("a server that %s starts gives its panes none of the agent's variables", async (command) => {
  const world = await World.create();
  const { qtm, model } = world;
  const settings = '.config/opencode/opencode.json';
  qtm.write(settings, qtm.read(settings).replace('"ask"', '"allow"'));
  qtm.write('project/start', `#!/bin/sh\nqtm -L inner new -d 'env > tmp; mv tmp inner; exec cat'\n`, 0o755);
  const order = model.script('server', (tools) => ({
    calls: shellCalls(tools, './start').map(({ name, input }) => ({
      name,
      input: { ...input, sandbox_permissions: undefined, justification: undefined },
    })),
  }));
  const pane = await world.start(`env > outer; ${command}`);
  await world.say(pane, order);
  await expect.poll(() => world.has('inner')).toBe(true);
  await ended(Number(await qtm.ok('-L', 'inner', 'display', '-p', '#{pid}', ';', 'kill-server')));
  const names = (file: string) => qtm.read(`project/${file}`).match(/^\w+(?==)/gm);
  // These say nothing of the agent, and the pane's shell or the user may well have set them.
  const harmless = /^(_|SHLVL|OLDPWD|LOGNAME|NO_PROXY|no_proxy|PI_SKIP_VERSION_CHECK|DISPLAY|SSH_ASKPASS)$/;
  expect(names('inner').filter((name) => !names('outer').includes(name) && !harmless.test(name))).toEqual([]);
});
