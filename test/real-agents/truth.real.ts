/** What qtm shows of real agents, and types into them, when they are interrupted, ended or run inside each other. */
import { expect, it } from 'vitest';
import { shellCalls } from './scripted-model.ts';
import { World } from './world.ts';

const NEVER = new Promise(() => {});

async function working(world: World, commandLine: string) {
  const pane = await world.start(commandLine);
  const order = world.model.script('slow', { after: NEVER });
  await world.qtm.ok('agent', 'prompt', '-t', pane, order);
  await expect.poll(() => world.model.toolsOfferedWith(order)).toBeDefined();
  return pane;
}

it.each([
  ['claude', 'SIGKILL'],
  ['claude', 'SIGTERM'],
  ['codex', 'SIGTERM'],
  ['pi', 'SIGTERM'],
])('%s under a wrapper that lives on shows an error after %s in a turn', async (agent, signal) => {
  const world = await World.create();
  const pane = await working(world, `sh -c '${agent}; sleep 600'`);
  const { sources } = JSON.parse(await world.qtm.ok('agent', 'explain', '-t', pane, '--json'));
  process.kill(sources[0].pid, signal);
  await world.untilState(pane, 'error');
});

it('a prompt that Claude Code puts back after an interruption is not joined to the next', async () => {
  const world = await World.create();
  const { qtm, model } = world;
  const pane = await working(world, 'claude');
  await qtm.ok('agent', 'interrupt', '-t', pane);
  expect(await qtm.ok('agent', 'prompt', '-t', pane, '--wait', '--timeout', '60', 'SAY:next')).toBe('done');
  expect(model.calls.at(-1).orders).toEqual(['SAY:next']);

  await qtm.ok('agent', 'prompt', '-t', pane, model.script('again', { after: NEVER }));
  await qtm.ok('send-keys', '-t', pane, 'Escape');
  await expect.poll(async () => JSON.parse(await qtm.ok('agent', 'list', '--json'))[0].draft).toBe(true);
});

it("a prompt does not answer Gemini's question whether to trust the folder", async () => {
  const world = await World.create();
  const { qtm } = world;
  const trusted = qtm.read('.gemini/trustedFolders.json');
  qtm.write('elsewhere/README', '');
  const pane = await qtm.ok('agent', 'start', 'gemini', '-c', 'elsewhere');
  await world.untilShown(pane, 'Trust folder');
  expect(await qtm.run('agent', 'prompt', '-t', pane, 'SAY:hello')).toMatchObject({
    status: 8,
    stderr: expect.stringContaining('Enter was not pressed'),
  });
  expect(qtm.read('.gemini/trustedFolders.json')).toBe(trusted);
  const other = await qtm.ok('agent', 'start', 'gemini', '-c', 'project', '--prompt', 'SAY:hello');
  await world.untilShown(other, 'FINISHED:hello');
  await qtm.ok('agent', 'prompt', '-t', other, `${'A line of a long prompt.\n'.repeat(40)}SAY:long`);
  await world.untilShown(other, 'FINISHED:long');
});

it('several Geminis that start at once, and so start slowly, each get their prompt', async () => {
  const world = await World.create();
  const start = (order: string) =>
    world.qtm.ok('agent', 'start', 'gemini', '-c', 'project', '--prompt', `SAY:${order}`);
  await Promise.all([...'abcde'].map(async (order) => world.untilShown(await start(order), `FINISHED:${order}`)));
});

it('a claude -p that Claude Code runs as a tool does not take over the session', async () => {
  const world = await World.create();
  const { qtm, model } = world;
  await qtm.ok('integrations', 'install', 'claude', '--yes');
  const pane = await world.start('claude --allowedTools Bash');
  const session = () => /"session":"([^"]*)"/.exec(qtm.stateFile('sessions.json'))?.[1];
  await expect.poll(session).toBeDefined();
  const own = session();
  const order = model.script('nest', (tools) => ({ calls: shellCalls(tools, 'claude -p SAY:inner') }));
  expect(await qtm.ok('agent', 'prompt', '-t', pane, '--wait', order)).toBe('done');
  expect(model.resultOf(order)).toContain('FINISHED:inner');
  expect(session()).toBe(own);
});

it.each(['claude', 'codex'])("a prompt picks nothing in %s's open menu", async (agent) => {
  const world = await World.create();
  const { qtm } = world;
  const pane = await world.start(agent);
  await world.say(pane, '/model');
  await world.untilShown(pane, /Select [Mm]odel/);
  expect(await qtm.run('agent', 'prompt', '-t', pane, 'SAY:hello')).toMatchObject({
    status: 8,
    stderr: expect.stringContaining('Enter was not pressed'),
  });
  expect(await qtm.capture(pane)).toMatch(/Select [Mm]odel/);
});

it.each(['claude', 'codex', 'pi', 'opencode'])('%s gets each prompt by itself, however that ends', async (agent) => {
  const world = await World.create();
  const pane = await world.qtm.ok('agent', 'start', agent, '-c', world.project);
  const prompts = [
    'SAY:a in C:\\dir\\',
    'SAY:b look at @',
    `${'A line of a long prompt.\n'.repeat(60)}SAY:c`,
    'SAY:d 漢字',
  ];
  for (const text of [...prompts, prompts[2]]) await world.qtm.ok('agent', 'prompt', '-t', pane, '--wait', text);
  const latestOrders = world.model.calls.map(({ orders }) => orders.at(-1));
  expect(latestOrders).toEqual(['SAY:a', 'SAY:b', 'SAY:c', 'SAY:d', 'SAY:c']);
});
