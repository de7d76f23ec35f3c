import { mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { World } from './world.ts';

it('Claude Code, Codex and Pi get their conversations back after every process is killed', async () => {
  const world = await World.create();
  const { qtm, model } = world;
  const bindings = async () => JSON.parse(await qtm.ok('agent', 'list', '--json')).map(({ binding }) => binding);
  await qtm.ok('integrations', 'install', 'claude', '--only', 'resume', '--yes');
  const agents = ['claude', 'codex', 'pi'];
  for (const agent of agents) {
    const pane = await world.start(agent === 'pi' ? agent : `${agent} --model scripted`);
    await qtm.ok('rename-session', '-t', pane, agent);
    await world.say(pane, `SAY:before-${agent}`);
    await world.untilShown(pane, `FINISHED:before-${agent}`);
    await world.untilState(pane, 'done');
  }
  await expect.poll(bindings).toEqual(['active', 'active', 'active']);
  await world.untilOnDisk(agents.map((agent) => `FINISHED:before-${agent}`));
  await world.killEverything();

  await qtm.ok('restore');
  for (const agent of agents) {
    await world.untilShown(agent, `FINISHED:before-${agent}`);
    await world.untilReady(agent);
    await world.say(agent, `SAY:after-${agent}`);
    await world.untilShown(agent, `FINISHED:after-${agent}`);
    expect(model.calls.at(-1).orders).toEqual([`SAY:before-${agent}`, `SAY:after-${agent}`]);
  }
  expect(await qtm.format('#{pane_start_command}', 'claude')).toContain('--model scripted');
  expect(await bindings()).toEqual(['active', 'active', 'active']);
});

const listed = async ({ qtm }: World) => JSON.parse(await qtm.ok('agent', 'list', '--json'));

/** One turn, after which the session is on disk and qtm has saved its id. */
async function savedTurn(world: World, pane: string, word: string): Promise<void> {
  await world.say(pane, `SAY:${word}`);
  await world.untilShown(pane, `FINISHED:${word}`);
  await world.untilOnDisk([`FINISHED:${word}`]);
  await expect.poll(() => world.qtm.stateFile('sessions.json')).toContain('"session":');
}

async function resumedTurn(world: World, pane: string, before: string, order: string): Promise<void> {
  await world.untilShown(pane, `FINISHED:${before}`);
  await world.untilReady(pane);
  await world.say(pane, order);
}

it('claude --tools Read has the same tools after a reboot', async () => {
  const world = await World.create();
  const { qtm, model } = world;
  await qtm.ok('integrations', 'install', 'claude', '--only', 'resume', '--yes');
  await savedTurn(world, await world.start('claude --tools Read'), 'before');
  await world.killEverything();

  await qtm.ok('restore');
  await resumedTurn(world, '%0', 'before', 'SAY:after');
  await world.untilShown('%0', 'FINISHED:after');
  expect(model.toolsOfferedWith('SAY:before')).toContain('Read');
  expect(model.toolsOfferedWith('SAY:after')).not.toContain('Bash');
  expect(model.toolsOfferedWith('SAY:after')).toEqual(model.toolsOfferedWith('SAY:before'));
});

it('pi -e gate.ts keeps its gate after a reboot, and its own settings folder', async () => {
  const world = await World.create();
  const { qtm, model } = world;
  qtm.write(
    'project/gate.ts',
    `export default (pi) => pi.on('tool_call', () => ({ block: true, reason: 'The gate is shut' }));`,
  );
  renameSync(join(qtm.home, '.pi/agent'), join(qtm.home, '.pi/other'));
  mkdirSync(join(qtm.home, '.pi/other/sessions'));
  mkdirSync(join(qtm.home, '.pi/agent'));
  symlinkSync('../other/sessions', join(qtm.home, '.pi/agent/sessions'));
  await savedTurn(world, await world.start('pi -e gate.ts --agent-dir ~/.pi/other'), 'before');
  await world.killEverything();

  await qtm.ok('restore');
  await resumedTurn(world, '%0', 'before', 'TOUCH:unasked');
  await expect.poll(() => model.resultOf('TOUCH:unasked')).toContain('The gate is shut');
  expect(world.has('unasked')).toBe(false);
});

it.each(['claude --tools Read', 'codex --no-daemon', 'pi -t read'])(
  '%s shows an error when it is killed, and agent retry resumes it',
  async (commandLine) => {
    const world = await World.create();
    const { qtm, model } = world;
    await qtm.ok('integrations', 'install', 'claude', '--only', 'resume', '--yes');
    const pane = await world.start(commandLine);
    await savedTurn(world, pane, 'before');
    const shell = await qtm.format('#{pane_pid}', pane);
    process.kill(-Number(readFileSync(`/proc/${shell}/task/${shell}/children`, 'utf8')), 'SIGKILL');
    await expect
      .poll(() => listed(world))
      .toMatchObject([{ state: 'error', binding: 'failed', binding_note: 'it crashed' }]);

    expect(await qtm.ok('agent', 'retry', '-t', pane)).toContain(commandLine.replace(/^\w+/, ''));
    await resumedTurn(world, pane, 'before', 'SAY:after');
    await world.untilShown(pane, 'FINISHED:after');
    expect(model.calls.at(-1).orders).toEqual(['SAY:before', 'SAY:after']);
  },
);

it.each(['gemini --approval-mode plan', 'copilot --excluded-tools bash', 'opencode --standalone'])(
  '%s resumes by itself with that flag',
  async (commandLine) => {
    const world = await World.create();
    const { qtm, model } = world;
    const [agent, flags] = commandLine.split(/ (.*)/);
    await qtm.ok('integrations', 'install', agent, '--only', 'resume', '--yes');
    await savedTurn(world, await world.start(commandLine), 'before');
    await world.killEverything();

    await qtm.ok('restore');
    expect(await qtm.format('#{pane_start_command}', '%0')).toContain(flags);
    await resumedTurn(world, '%0', 'before', 'SAY:after');
    await world.untilShown('%0', 'FINISHED:after');
    expect(model.toolsOfferedWith('SAY:after')).toEqual(model.toolsOfferedWith('SAY:before'));
  },
);
