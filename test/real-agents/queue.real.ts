import { expect, it } from 'vitest';
import { World } from './world.ts';

function driving({ qtm }: World, pane: string) {
  return {
    add: (text: string) => qtm.ok('agent', 'prompt', '-t', pane, '--queue', text),
    facts: async () => JSON.parse(await qtm.ok('agent', 'explain', '-t', pane, '--json')),
  };
}

it.each(['claude', 'codex', 'pi', 'gemini', 'copilot', 'opencode'])(
  '%s gets queued prompts in order, and none after a failed turn',
  async (agent) => {
    const world = await World.create();
    const { qtm, model } = world;
    await qtm.ok('integrations', 'install', agent, '--yes');
    const pane = await world.start(agent);
    const { add, facts } = driving(world, pane);
    let release: (value?: unknown) => void;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    await world.say(pane, model.script('slow', { after: held }));
    await world.untilState(pane, 'working');
    for (const text of ['SAY:one\nwith a second line', model.scriptAlways('bad', { status: 400 }), 'SAY:two'])
      await add(text);
    await qtm.crash();
    release();
    await expect.poll(facts).toMatchObject({ state: 'error', queued: 1, queue_paused: 'the turn failed' });
    expect(model.calls.at(-1).orders).toEqual(['DO:slow', 'SAY:one', 'DO:bad']);
    await qtm.ok('agent', 'queue', '-t', pane, '--resume');
    await qtm.ok('agent', 'wait', '-t', pane, '--timeout', '60');
    expect(model.calls.at(-1).orders.at(-1)).toBe('SAY:two');
  },
);

it.each(['claude', 'codex', 'pi'])("%s's queue pauses when it is interrupted", async (agent) => {
  const world = await World.create();
  const pane = await world.start(agent);
  const { add, facts } = driving(world, pane);
  await world.say(pane, world.model.script('slow', { after: new Promise(() => {}) }));
  await expect.poll(() => world.model.calls.length).toBe(1);
  await add('SAY:next');
  await world.qtm.ok('send', '-t', pane, 'Escape');
  await expect.poll(facts).toMatchObject({ queued: 1, queue_paused: 'the turn was interrupted' });
});

it("Claude Code's /clear begins no turn, and the queue goes on after it", async () => {
  const world = await World.create();
  const pane = await world.start('claude');
  const { add } = driving(world, pane);
  for (const text of ['SAY:before', '/clear', 'SAY:after']) await add(text);
  await world.untilShown(pane, 'FINISHED:after');
  expect(world.model.calls.map(({ orders }) => orders)).toEqual([['SAY:before'], ['SAY:after']]);
});

it.each(['claude', 'codex', 'pi'])('%s is resumed after a reboot with its unseen result', async (agent) => {
  const world = await World.create();
  const { qtm } = world;
  await qtm.ok('integrations', 'install', agent, '--yes');
  const pane = await world.start(agent);
  const { facts } = driving(world, pane);
  await world.say(pane, 'SAY:before');
  await world.untilOnDisk(['FINISHED:before']);
  await expect.poll(() => qtm.stateFile('sessions.json')).toMatch(/"result".*"session":/);
  await expect.poll(facts).toMatchObject({ state: 'done', binding: 'active' });
  await qtm.ok('set', '-g', '@saved', 'now');
  const { since, task, reply } = await facts();
  await world.killEverything();

  await qtm.ok('restore');
  await world.untilShown(pane, 'FINISHED:before');
  await expect.poll(facts).toMatchObject({ binding: 'active', source: expect.not.stringMatching('exit') });
  expect(await facts()).toMatchObject({ state: 'done', seen: false, since, task, reply });
  expect(await qtm.ok('agent', 'prompt', '-t', pane, '--wait', 'SAY:after')).toBe('done');
});
