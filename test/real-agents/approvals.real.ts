import { expect, it } from 'vitest';
import { World } from './world.ts';

const AGENTS = [
  { agent: 'claude', settings: '.claude/settings.json', allowKey: 'Enter' },
  { agent: 'codex', settings: '.codex/hooks.json', allowKey: 'y' },
];

it.each(AGENTS)(
  '$agent is installed, answered from outside and in its pane, and uninstalled',
  async ({ agent, settings, allowKey }) => {
    const world = await World.create();
    const { qtm, model } = world;
    const before = qtm.read(settings);
    await qtm.ok('integrations', 'install', agent, '--yes');
    const pane = await world.start(agent);
    const request = async (where: string, order: string) => {
      await world.say(where, order);
      return (await world.untilPending(where, 1))[0];
    };
    const untilOver = (where: string) => world.untilState(where, /done|idle/);

    expect(await request(pane, 'TOUCH:allowed')).toMatchObject({ summary: 'touch allowed', directory: world.project });
    await qtm.ok('agent', 'approve', '-t', pane);
    await world.untilShown(pane, 'FINISHED:allowed');
    await untilOver(pane);
    expect(world.has('allowed')).toBe(true);
    expect((await qtm.run('doctor')).stdout).not.toContain('does not trust');

    await request(pane, 'TOUCH:denied');
    await qtm.ok('agent', 'deny', '-t', pane, ...(agent === 'claude' ? ['--reason', 'not today'] : []));
    await untilOver(pane);
    expect(world.has('denied')).toBe(false);
    if (agent === 'claude') expect(model.resultOf('TOUCH:denied')).toContain('not today');

    const { id } = await request(pane, 'TOUCH:by-hand');
    await world.untilShown(pane, /Do you want to proceed|Would you like to run/);
    // Claude Code ignores keys in a dialog's first moments.
    await expect
      .poll(() => qtm.ok('send', '-t', pane, allowKey, ';', 'agent', 'requests'), { interval: 1000 })
      .toBe('');
    expect((await qtm.run('agent', 'deny', '--request', id)).stderr).toContain('no longer pending');
    await world.untilShown(pane, 'FINISHED:by-hand');
    await untilOver(pane);
    expect(world.has('by-hand')).toBe(true);

    const other = await world.start(agent);
    await Promise.all([request(pane, 'TOUCH:first'), request(other, 'TOUCH:second')]);
    expect(await qtm.ok('agent', 'approve', '-t', other)).toContain('touch second');
    expect(await qtm.ok('agent', 'deny', '-t', pane)).toContain('touch first');
    await world.untilShown(other, 'FINISHED:second');
    await untilOver(pane);
    expect([world.has('first'), world.has('second')]).toEqual([false, true]);

    // Codex asks questions only in Plan mode.
    if (agent === 'codex') {
      await world.say(pane, '/plan');
      await world.untilShown(pane, /Plan mode/);
    }
    expect((await request(pane, 'ASK:drink')).questions).toMatchObject([{ options: ['Tea', 'Coffee'] }]);
    await qtm.ok('agent', 'answer', '-t', pane, 'Coffee');
    await expect.poll(() => model.resultOf('ASK:drink')).toContain('Coffee');

    await qtm.ok('integrations', 'uninstall', agent, '--yes');
    expect(qtm.read(settings)).toBe(before);
  },
);
