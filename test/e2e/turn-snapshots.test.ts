import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { Qtm } from '../support/qtm.ts';
import { installStandIn } from '../support/stand-in.ts';

async function agentInCheckout() {
  const qtm = new Qtm('set -g notify-done off');
  const sh = (script: string) => execFileSync('sh', ['-ec', script], { cwd: qtm.home, env: qtm.env }).toString();
  qtm.write('.gitconfig', '[user]\nname=t\nemail=t@example.invalid\n');
  sh('git init -qb main app; cd app; echo one | tee file mine; git add .; git commit -qm one');
  installStandIn(qtm);
  await qtm.ok('new', '-d', '-c', `${qtm.home}/app`, `${qtm.home}/bin/claude`);
  await expect.poll(() => qtm.format('#{pane_agent_state}')).toBe('idle');
  const stat = (...flags: string[]) => qtm.ok('agent', 'diff', '-t', '%0', '--stat', ...flags);
  return { qtm, sh, stat };
}

it('a turn is printed as a patch or as text, and is rewound only by a user who agrees', async () => {
  const { qtm, sh, stat } = await agentInCheckout();
  const rewind = (...flags: string[]) => qtm.run('agent', 'rewind', '-t', '%0', ...flags);
  qtm.write('app/mine', 'the user\n');
  const task = String.raw`run printf '\033]2;title\007\r\n' >>file; echo new >new; qtm agent rewind -t %0 --yes`;
  await qtm.ok('agent', 'prompt', '-t', '%0', '--wait', task);
  qtm.write('app/later', '');
  expect(qtm.read('ran%0')).toContain('an agent cannot rewind files');
  expect(await stat()).toBe('modified  +1  -0  file\nadded     +1  -0  new\nturn 1: 2 files, +2 -0');
  sh('cd app; rm later; qtm agent diff -t %0 | git apply --reverse --check');

  const terminal = qtm.spawn('sh', ['-c', 'qtm agent diff -t %0; qtm agent rewind -t %0; echo ended $?; cat'], {
    rows: 40,
  });
  await terminal.waitFor('+^[]2;title^G^M');
  await terminal.waitFor(/restore +file\n.*remove +new/);
  expect(await rewind()).toMatchObject({ status: 1, stderr: expect.stringContaining('give --yes') });
  terminal.type('y\r');
  await terminal.waitFor('ended 0');
  expect(sh('cd app; ls; cat file mine')).toBe('file\nmine\none\nthe user\n');
  expect((await rewind('--undo', '--yes')).status).toBe(0);
  expect(qtm.read('app/new')).toBe('new\n');

  await qtm.ok('set', '-g', 'turn-snapshots', 'off');
  expect((await rewind('--yes')).stderr).toContain('turn-snapshots is off');
  expect(await stat('--scope', 'branch')).toContain('since main: 3 files, +3 -1');
});

it('a typed turn keeps its first edit and outlives a crash, and no rewind runs during it', async () => {
  const { qtm, stat } = await agentInCheckout();
  await qtm.ok('send-keys', '-t', '%0', 'run echo two >>file; until test -e ~/go; do sleep 0.05; done; rm mine');
  // This waits for the snapshot that the draft has started.
  await qtm.ok('agent', 'rewind', '-t', '%0', '--list');
  await qtm.ok('send-keys', '-t', '%0', 'Enter');
  await expect.poll(async () => (await qtm.run('agent', 'diff', '-t', '%0')).stdout).toContain('+two');
  await qtm.crash();
  expect((await qtm.run('agent', 'rewind', '-t', '%0', '--yes')).stderr).toContain('app is at work in ~/app');
  qtm.write('go', '');
  await expect.poll(stat).toBe('modified  +1  -0  file\ndeleted   +0  -1  mine\nturn 1: 2 files, +1 -1');
});
