import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { ended, isInstalled, needing, Qtm } from '../support/qtm.ts';
import { SSHD, Sshd } from '../support/sshd.ts';
import { installStandIn, promptsOf } from '../support/stand-in.ts';

/** The check says that it has begun, waits for the file `verdict`, and exits with the status in it. */
const CHECK =
  'echo checking; echo $$ >~/pid; echo >~/checking; until test -s ~/verdict; do sleep 0.05; done; exit $(cat ~/verdict)';
const MAKE_SHOP = `git config --global user.name Tess; git config --global user.email tess@example.org
  git init -qb main shop; cd shop; echo .env >.gitignore; git add .; git commit -qm first`;

function shell(qtm: Qtm): (script: string) => string {
  return (script) => execFileSync('sh', ['-ec', script], { cwd: qtm.home, env: qtm.env, encoding: 'utf8' }).trim();
}

/** The agent `fix` in %1 has written `new` in its worktree. %0 is a shell in the main checkout. */
async function shop() {
  const qtm = new Qtm(`set -s worktree-check-command '${CHECK}'`);
  qtm.env.PATH = `${qtm.home}/bin:${qtm.env.PATH}`;
  installStandIn(qtm);
  const sh = shell(qtm);
  sh(MAKE_SHOP);
  await qtm.ok('new-session', '-d', '-c', 'shop');
  await qtm.ok('agent', 'start', 'claude', '-c', 'shop', '--worktree', 'fix');
  qtm.write('shop.worktrees/fix/new', 'new\n');
  qtm.write('shop.worktrees/fix/.env', 'secret\n');
  const worktree = (verb: string, ...words: string[]) => qtm.run('worktree', verb, '-c', 'shop', ...words);
  const hasWorktree = () => existsSync(join(qtm.home, 'shop.worktrees/fix'));
  return { qtm, sh, worktree, hasWorktree };
}

it('asks on a terminal, does only what it showed, and needs --yes or a grant elsewhere', async () => {
  const { qtm, worktree, hasWorktree } = await shop();
  expect(await worktree('discard', 'fix')).toMatchObject({ status: 1, stderr: expect.stringContaining('give --yes') });
  await qtm.ok('agent', 'prompt', '-t', 'fix', '--wait', 'run qtm worktree discard fix --yes');
  expect(qtm.read('ran%1')).toMatch(/^7 .*cannot discard a worktree until/);

  const answer = async (text: string, meanwhile = () => {}) => {
    const terminal = qtm.open(['worktree', 'discard', '-c', 'shop', 'fix'], { cols: 120 });
    await terminal.waitFor(/Close pane %1 \(fix\).*uncommitted work in .*Discard fix\? \(y\/n\)/s);
    meanwhile();
    terminal.type(text);
    return [await terminal.exited(), terminal.text(), hasWorktree()];
  };
  expect(await answer('\r')).toEqual([1, expect.stringContaining('nothing was changed'), true]);
  const edit = () => void qtm.write('shop.worktrees/fix/later', '');
  expect(await answer('y\r', edit)).toEqual([1, expect.stringContaining('things have changed'), true]);
  expect(await answer('y\r')).toEqual([0, expect.stringContaining('qtm worktree restore fix'), false]);
  expect(await qtm.ok('list-panes', '-aF', '#{pane_id}')).toBe('%0');
  expect((await worktree('restore')).stdout).toMatch(/^fix +~\/shop.worktrees\/fix +14 days left/);
  expect((await worktree('restore', 'fix')).status).toBe(0);
  expect(qtm.read('shop.worktrees/fix/.env')).toBe('secret\n');
});

it('holds a queued prompt during a merge, ends the check and takes the merge back after a crash, and refuses while the agent works', async () => {
  const { qtm, sh, worktree } = await shop();
  const merging = worktree('merge', 'fix', '--yes');
  await expect.poll(() => qtm.read('checking')).toBe('\n');
  expect((await worktree('discard', 'fix', '--yes')).stderr).toBe('fix is being merged\n');
  const held = await qtm.run('agent', 'prompt', '-t', 'fix', '--timeout', '0.2', 'early');
  expect(held.stderr).toContain('has earlier prompts, so nothing was typed');
  await qtm.ok('agent', 'prompt', '--queue', '-t', 'fix', 'hold');
  await qtm.crash(() => ended(Number(qtm.read('pid'))));
  expect((await merging).status).toBe(1);
  await expect
    .poll(() => qtm.ok('show-messages'))
    .toContain('was interrupted; nothing was merged, and all is as it was');
  expect(sh('cd shop.worktrees/fix; git status -s; git log --branches --format=%s')).toBe('?? new\nfirst');
  await qtm.ok('agent', 'wait', '-t', 'fix', '--until', 'working');
  expect((await worktree('merge', 'fix', '--yes')).stderr).toContain('fix is working');
});

it('merges in a dialog over the board, after handing a failed check to the agent', async () => {
  const { qtm, sh, hasWorktree } = await shop();
  const terminal = await qtm.attach(['attach']);
  await qtm.ok('bind-key', '-n', 'F2', 'board');
  terminal.type('\x1bOQ');
  await terminal.waitFor('type to filter');
  const open = async () => {
    await expect.poll(() => qtm.format('#{pane_agent_state}', 'fix')).toMatch(/idle|error/);
    await qtm.ok('merge-worktree', '-c', 'shop', 'fix');
    await terminal.waitFor('- Commit new.');
  };
  await open();
  terminal.type('Add it\r');
  await terminal.waitFor(/running the check….*checking/s);
  qtm.write('verdict', '1');
  await terminal.waitFor('the check failed; nothing was merged');
  terminal.type('\x14');
  await terminal.waitFor('type to filter');
  await expect.poll(() => promptsOf(qtm, '%1')).toEqual([expect.stringMatching(/Make it pass.*\nchecking$/s)]);

  qtm.write('shop.worktrees/fix/.env', 'mended\n');
  qtm.write('verdict', '0');
  await expect.poll(() => qtm.ok('agent', 'queue', '-t', 'fix', '--json')).toBe('[]');
  await open();
  terminal.type('\t \t ');
  await terminal.waitFor(/Squash 1 commit.*Close pane %1/s);
  terminal.type('\r');
  await terminal.waitForStatus('merged fix into main');
  expect([sh('cd shop; git log --format=%s; git branch; cat new'), hasWorktree()]).toEqual([
    'Add it\nfirst\n* main\nnew',
    false,
  ]);
  expect(terminal.text()).toContain('type to filter');
});

it('takes a merge back when its command is interrupted, though the server has nothing else to do', async () => {
  const qtm = new Qtm(`set -s worktree-check-command '${CHECK}'`);
  const sh = shell(qtm);
  sh(`${MAKE_SHOP}; git worktree add -q ../fix; echo new >../fix/new`);
  const terminal = qtm.open(['worktree', 'merge', '-c', 'shop', 'fix', '--yes']);
  await terminal.waitFor('running the check');
  const server = await qtm.serverPid();
  terminal.type('\x03');
  await ended(server);
  expect(sh('cd fix; git status -s; git log --branches --format=%s')).toBe('?? new\nfirst');
});

it('counts unsent review notes in the plan, and takes -m as git does', async () => {
  const qtm = new Qtm();
  const sh = shell(qtm);
  sh(`${MAKE_SHOP}; git worktree add -q ../fix; echo new >../fix/new`);
  await qtm.ok('new-session', '-d');
  const terminal = await qtm.attach(['attach']);
  await qtm.ok('review', '-c', 'fix');
  await terminal.waitFor('+ new');
  terminal.type('cWhy?\r');
  await terminal.waitFor('1 note');
  const merge = (...words: string[]) => qtm.run('worktree', 'merge', '-c', 'shop', 'fix', ...words);
  expect((await merge('-m', 'Add it')).stderr).toMatch(/Message: Add it.*You have 1 unsent review note on/s);
  await merge('-m', 'Add it', '-m', 'It was missing.', '--yes');
  expect(sh('git -C shop log -1 --format=%B')).toBe('Add it\n\nIt was missing.');
});

it.skipIf(!isInstalled(SSHD))(needing(SSHD, "asks on this terminal for another machine's command"), async () => {
  const [remote, local] = [qtmWithoutAgents(), qtmWithoutAgents()];
  await Sshd.between(local, remote);
  shell(remote)(`${MAKE_SHOP}; git worktree add -q ../fix`);
  const terminal = local.open(['worktree', 'discard', '--host', 'box', '-c', join(remote.home, 'shop'), 'fix']);
  await terminal.waitFor('Discard fix? (y/n)');
  terminal.type('y\r');
  expect([await terminal.exited(), existsSync(join(remote.home, 'fix'))]).toEqual([0, false]);
});

it('names a squash after the first task, keeps a worktree that changes meanwhile, and merges its next work too', async () => {
  const { qtm, sh, worktree } = await shop();
  for (const task of ['Add the page', 'Mend the typo']) await qtm.ok('agent', 'prompt', '-t', 'fix', '--wait', task);
  const merging = worktree('merge', 'fix', '--squash', '--remove', '--yes');
  await expect.poll(() => qtm.read('checking')).toBe('\n');
  qtm.write('shop.worktrees/fix/new', 'newer\n');
  qtm.write('verdict', '0');
  expect((await merging).stdout).toContain('its worktree stays: new changed during the merge');
  expect(await worktree('merge', 'fix', '--squash', '--yes')).toMatchObject({ status: 0 });
  expect(sh('cd shop; git log --format=%s; cat new')).toBe('Work on fix\nAdd the page\nfirst\nnewer');
  expect(JSON.parse(await qtm.ok('agent', 'list', '--json'))).toMatchObject([{ merged: true, changes: { files: 0 } }]);
});
