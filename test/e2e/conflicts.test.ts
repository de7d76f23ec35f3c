import { expect, it } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { shellIn } from '../support/project.ts';
import { installStandIn } from '../support/stand-in.ts';

it('the board flags a real conflict, shows merged work, and keeps an unmerged worktree whose pane has closed', async () => {
  const qtm = qtmWithoutAgents();
  const sh = shellIn(qtm.home);
  installStandIn(qtm, 'claude');
  sh('repo shop');
  const work = async (branch: string, script: string) => {
    await qtm.ok('agent', 'start', 'claude', '-c', 'shop', '--worktree', branch);
    await qtm.ok('agent', 'prompt', '-t', branch, '--wait', `run ${script}`);
  };
  await work('auth', 'echo auth >file');
  await work('perf', 'echo perf >file');
  expect(JSON.parse(await qtm.ok('worktree', 'conflicts', '-c', 'shop', '--json'))).toMatchObject([
    { branch: 'auth', agents: ['auth'], with: { branch: 'perf', agents: ['perf'] }, files: ['file'] },
  ]);
  const board = qtm.open(['board'], { cols: 120 });
  await board.waitFor(/✓ perf .*! clashes with auth/);
  board.type('perf');
  await board.waitFor('Clash  with auth in file');
  board.type('\x15');

  sh('cd shop.worktrees/auth; git commit -qam auth; cd ../../shop; git merge -q --squash auth; git commit -qm auth');
  await qtm.ok('agent', 'close', '-t', 'perf');
  expect(await qtm.ok('worktree', 'conflicts', '-c', 'shop')).toBe('perf  main  file');
  await qtm.ok('restart-server');
  await board.waitFor(/✓ auth .*· merged/);
  await board.waitFor(/ perf +closed +Not merged into main +! clashes with main/);
});
