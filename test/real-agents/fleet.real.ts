import { execFile, execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { ROOT } from '../support/qtm.ts';
import { World } from './world.ts';

const NAMES = ['claude-1', 'claude-2', 'codex-1', 'codex-2'];
const ROUNDS = 20;

it(`the script in the docs drives four agents in four worktrees ${ROUNDS} times, and no prompt is lost or doubled`, async () => {
  const world = await World.create(NAMES.map((name) => `project.worktrees/${name}`));
  const { qtm, model, project } = world;
  const options = { cwd: project, env: { ...qtm.env, ALLOW: 'touch ' } };
  execFileSync(
    'sh',
    ['-c', 'git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm first'],
    options,
  );
  await qtm.ok('integrations', 'install', 'claude', 'codex', '--yes');
  // The user accepts Codex's hooks once.
  await world.start('codex');

  const orders: string[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const order = `TOUCH:round-${round}`;
    orders.push(order);
    await promisify(execFile)('sh', [join(ROOT, 'docs/examples/fleet.sh'), order], options);
    for (const name of NAMES) {
      expect(qtm.read(`${name}.txt`), name).toContain(`FINISHED:round-${round}`);
      expect(existsSync(join(qtm.home, 'project.worktrees', name, `round-${round}`))).toBe(true);
    }
    const answered = model.calls.filter((call) => call.result && call.orders.at(-1) === order);
    expect(answered.map((call) => call.orders)).toEqual(NAMES.map(() => orders));
  }
});

it.each(['claude', 'codex', 'pi'])('%s tells its model about the installed skill', async (agent) => {
  const { qtm, model } = await World.create(['']);
  await qtm.ok('integrations', 'install', agent, '--only', 'skill', '--yes');
  const pane = await qtm.ok('agent', 'start', agent);
  expect(await qtm.ok('agent', 'prompt', '-t', pane, '--wait', 'SAY:hello\nin two lines')).toBe('done');
  expect(/qtm\/SKILL\.md|qtm: Run commands/.test(model.lastBody)).toBe(true);
});
