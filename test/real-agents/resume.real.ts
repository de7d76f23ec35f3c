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
