import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Qtm, report } from '../support/qtm.ts';

const NAMES = ['list-panes', '-aF', '#{pane_agent_name}'];

function repository(qtm: Qtm, name: string, branch = 'main') {
  const git = (...args: string[]) => execFileSync('git', ['-C', join(qtm.home, name), ...args], { env: qtm.env });
  qtm.write(`${name}/file`, '');
  git('init', '-qb', branch);
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'first', '--allow-empty');
  return git;
}

const reporting = (state: string, msg = '') => `printf '${report(state, { app: 'demo', msg })}\\'; exec cat`;

it('an agent is named after its branch or folder, keeps its number, and can be renamed', async () => {
  const qtm = new Qtm();
  const git = repository(qtm, 'shop');
  const names = async () => (await qtm.ok(...NAMES)).split('\n');
  await qtm.ok('new', '-ds', 'shop', '-c', 'shop', reporting('idle'));
  await expect.poll(names).toEqual(['shop']);
  await qtm.ok('neww', '-dc', 'shop', reporting('idle'));
  await expect.poll(names).toEqual(['shop', 'shop-2']);
  expect(await qtm.ok('lsw', '-F', '#W')).toBe('shop\nshop-2');

  // The window that qtm named does not hide the session, and a name with two meanings prompts nobody.
  await qtm.ok('neww', '-t', 'shop', '-c', 'shop', reporting('idle'));
  await expect.poll(names).toEqual(['shop', 'shop-2', 'shop-3']);
  expect(await qtm.format('#D', 'shop')).toBe('%2');
  expect((await qtm.run('agent', 'prompt', '-t', 'shop', 'go')).stderr).toContain('shop is the agent in %0, and also');

  await qtm.ok('agent', 'close', '-t', '%0', ';', 'agent', 'rename', '-t', 'shop-3', 'billing');
  expect(await names()).toEqual(['shop-2', 'billing']);
  expect((await qtm.run('agent', 'rename', '-t', '%2', 'shop-2')).stderr).toBe('the name shop-2 is taken by %1\n');
  git('checkout', '-qb', 'fix/#{pid}$(id)');
  await qtm.emit('%1', report('working', { app: 'demo' }));
  await expect.poll(() => qtm.ok('lsw', '-F', '#W')).toBe('fix/#{pid}$(id)\nbilling');
  expect(await qtm.ok('run', '-t', '%1', 'echo #W #{pane_agent_name} > ~/said')).toBe('');
  expect(qtm.read('said')).toBe('fix/#{pid}$(id) fix/#{pid}$(id)\n');
  expect((await qtm.run('agent', 'rename', '-t', '%1', 'billing')).stderr).toBe('the name billing is taken by %2\n');
  await qtm.ok('agent', 'rename', '-t', 'billing', '');
  await qtm.crash();
  expect(JSON.parse(await qtm.ok('agent', 'list', '--json'))).toMatchObject([
    { name: null, display_name: 'fix/#{pid}$(id)' },
    { name: null, display_name: 'fix/#{pid}$(id)-2' },
  ]);
});

it('a window of several panes gets its top row with its first agent, and keeps it', async () => {
  const qtm = new Qtm('set -g notify-waiting off');
  const terminal = await qtm.attach();
  const heights = () => qtm.ok('lsp', '-F', '#{pane_top}+#{pane_height}');
  await qtm.ok('splitw', '-dh', 'exec cat');
  await qtm.emit('%1', '\x1b]9;4;1;50\x07');
  await terminal.waitForStatus('0 sh ● 50%');
  expect(await heights()).toBe('0+23\n0+23');

  await qtm.ok('agent', 'rename', '-t', '%1', 'billing');
  await qtm.emit('%1', report('blocked', { app: 'demo', msg: 'Which colour?' }));
  await terminal.waitFor(/^─ 0 sh ─+┬─ billing {2}◆ waiting {2}Which colour\? ─/);
  await qtm.emit('%1', report('clear'));
  await terminal.waitFor(/^─ 0 sh ─+┬─ 1 cat ─/);
  expect(await heights()).toBe('1+22\n1+22');

  await qtm.ok('set', '-g', 'pane-border-status', 'off');
  expect(await heights()).toBe('0+23\n0+23');
  await qtm.ok('set', '-gu', 'pane-border-status', ';', 'killp', '-t', '%1');
  expect(await heights()).toBe('0+23');
});

it("a user's own status line names the agents while it has room", async () => {
  const qtm = new Qtm("set -g status-right ''; set -g window-status-current-format '<#I>'");
  const terminal = await qtm.attach();
  for (const [name, state] of [
    ['search-index', 'working'],
    ['billing-page', 'idle'],
  ]) {
    const pane = await qtm.ok('splitw', '-PF', '#D', reporting(state));
    await qtm.ok('agent', 'rename', '-t', pane, name);
  }
  await terminal.waitForStatus('<0> search-index ● billing-page ○');
  await qtm.emit('%2', report('blocked'));
  terminal.resize(56, 24);
  await terminal.waitForStatus(/<0>● billing-page ◆ +◆ 1 waiting · C-b a {2}● 1/);
  terminal.resize(40, 24);
  await terminal.waitForStatus(/<0>● billing-page ◆ +◆ 1$/);
  terminal.resize(20, 24);
  await terminal.waitForStatus(/<0>●◆ +◆ 1$/);
});

it('a turn that the user stops is no result, and a notice of a wait leaves its text out of the messages', async () => {
  const qtm = new Qtm();
  const terminal = await qtm.attach();
  await qtm.ok('neww', '-d', `stty raw; ${reporting('working').replace('exec cat', 'head -c1')}; ${reporting('idle')}`);
  await expect.poll(() => qtm.format('#{pane_agent_state}', '%1')).toBe('working');
  await qtm.ok('send', '-t', '%1', 'Escape');
  await expect.poll(() => qtm.format('#{pane_agent_state} #{pane_agent_seen}', '%1')).toBe('idle 1');
  await qtm.emit('%1', report('blocked', { msg: 'login --token s3cret' }));
  await terminal.waitFor('s3cret');
  expect(await qtm.ok('show-messages')).toMatch(/is waiting$/m);
});
