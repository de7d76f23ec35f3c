/** Tools that were written for tmux, as Debian packages them. */
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { shellIn } from '../support/project.ts';
import { isInstalled, needing, QTM, Qtm } from '../support/qtm.ts';

const TPM = '/usr/share/tmux-plugin-manager/tpm';

/** With a link named `tmux` to qtm in front of any real one, and no server yet. */
function withLink(): Qtm {
  const qtm = new Qtm();
  mkdirSync(join(qtm.home, 'bin'));
  mkdirSync(join(qtm.home, 'shop'));
  symlinkSync(QTM, join(qtm.home, 'bin/tmux'));
  qtm.env.PATH = `${qtm.home}/bin:${qtm.env.PATH}`;
  return qtm;
}

async function expectShop(qtm: Qtm): Promise<void> {
  const panes = await qtm.ok('lsp', '-st', 'shop', '-F', '#W #P #{pane_at_top} #{b:pane_current_path}');
  expect(panes).toBe('edit 0 1 shop\nedit 1 0 shop\nlogs 0 1 shop');
  for (const [pane, text] of Object.entries({ 'edit.0': 'top', 'edit.1': 'bottom', logs: 'last' }))
    await expect.poll(() => qtm.capture(`shop:${pane}`)).toMatch(new RegExp(`^(\\$ )*${text}$`, 'm'));
}

it.skipIf(!isInstalled('tmuxinator'))(needing('tmuxinator', 'tmuxinator builds a project and attaches'), async () => {
  const qtm = withLink();
  const windows = '[edit: {layout: even-vertical, panes: [echo top, echo bottom]}, logs: echo last]';
  const project = qtm.write('shop.yml', `name: shop\nroot: ~/shop\nwindows: ${windows}\n`);
  const terminal = qtm.spawn('/usr/bin/env', ['tmuxinator', 'start', '-p', project, '--suppress-tmux-version-warning']);
  await terminal.waitForStatus(/shop +0 edit +1 logs/);
  await expectShop(qtm);
});

it.skipIf(!isInstalled('tmuxp'))(needing('tmuxp', 'tmuxp builds a workspace, and freezes it again'), async () => {
  const qtm = withLink();
  const windows = [
    { window_name: 'edit', layout: 'even-vertical', panes: ['echo top', 'echo bottom'] },
    { window_name: 'logs', panes: ['echo last'] },
  ];
  qtm.write('shop.json', JSON.stringify({ session_name: 'shop', start_directory: '~/shop', windows }));
  const script = 'tmuxp load -d shop.json && tmuxp freeze shop -yqf json -o frozen.json; echo status $?; read x';
  const terminal = qtm.spawn('/bin/sh', ['-c', script]);
  await expect.poll(() => terminal.text(), { timeout: 50_000 }).toMatch(/status \d/);
  await terminal.waitFor('status 0');
  await expectShop(qtm);
  const frozen = JSON.parse(qtm.read('frozen.json')).windows;
  expect(frozen.map(({ window_name, panes }) => `${window_name} ${panes.length}`)).toEqual(['edit 2', 'logs 1']);
});

it.skipIf(!existsSync(TPM))('TPM installs a plugin by its key, and loads it (needs tmux-plugin-manager)', async () => {
  const qtm = new Qtm('set -g tmux-compat on\nsource-file ~/.tmux.conf\n');
  qtm.env.GIT_ALLOW_PROTOCOL = 'file';
  qtm.write('.tmux.conf', `set -g @plugin '${qtm.home}/greeter'\nset -g @greeting hello\nrun ${TPM}\n`);
  const plugin = '#!/bin/bash\ntmux bind-key H display-message "$(tmux show-option -gqv @greeting) from a plugin"\n';
  qtm.write('greeter/greeter.tmux', plugin, 0o755);
  shellIn(qtm.home)('cd greeter; git init -q; git add .; git -c user.name=t -c user.email=t@example.com commit -qm a');
  const terminal = await qtm.attach();
  terminal.press('I');
  await terminal.waitFor('TMUX environment reloaded');
  terminal.type('\r');
  await terminal.waitUntilGone('reloaded');
  terminal.press('H');
  await terminal.waitFor('hello from a plugin');
});

it.skipIf(!isInstalled('fzf-tmux'))(needing('fzf-tmux', 'fzf-tmux chooses in a popup and in a pane'), async () => {
  const qtm = new Qtm('set -g tmux-compat on\n');
  const terminal = await qtm.attach();
  for (const [flags, query, chosen, panes] of [
    ['-p', 'ap', 'apple', '1'],
    ['-d 10', 'plu', 'plum', '2'],
  ]) {
    terminal.type(`clear; echo "chose $(printf '%s\\n' apple cherry plum | fzf-tmux ${flags} -e)"\r`);
    await terminal.waitFor('3/3');
    expect(await qtm.format('#{window_panes}')).toBe(panes);
    terminal.type(query);
    await terminal.waitFor('1/3');
    terminal.type('\r');
    await terminal.waitFor(`chose ${chosen}`);
  }
});
