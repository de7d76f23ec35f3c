import { describe, expect, it } from 'vitest';
import { QTM, Qtm } from '../support/qtm.ts';

const CONFIG = `set -g lock-command 'trap "" INT QUIT; until [ "$word" = sesame ]; do echo Password:; read word; done'`;

describe('a lock', () => {
  it('hides the panes and takes the keys through a restart and a crash, until its command ends', async () => {
    const qtm = new Qtm(CONFIG);
    const terminal = await qtm.attach();
    terminal.type('echo secret\r');
    await terminal.waitFor(/^secret/m);
    await qtm.ok('lock-server');
    await terminal.waitFor('Password:');
    terminal.type('\x03\x1c\x1a');
    for (const replaceServer of [() => qtm.ok('restart-server'), () => qtm.crash()]) {
      await replaceServer();
      await expect.poll(() => qtm.ok('list-clients', '-F', '#{client_flags}')).toContain('suspended');
    }
    terminal.type('guess\r');
    await terminal.waitFor(/guess\nPassword:/);
    expect(terminal.text()).not.toContain('secret');
    terminal.type('sesame\r');
    await terminal.waitFor(/^secret/m);
    terminal.type('echo back\r');
    await terminal.waitFor(/^back/m);
    expect(await qtm.capture()).not.toMatch(/guess|sesame/);
  });

  it('comes after lock-after-time, and keeps the shell away when the server ends', async () => {
    const qtm = new Qtm(`${CONFIG}\nset -g lock-after-time 1`);
    const terminal = qtm.spawn('/bin/sh', ['-c', `trap : INT; ${QTM}; echo shell is back; read line`]);
    await terminal.waitFor('Password:');
    await qtm.ok('kill-server');
    terminal.type('guess\r');
    await terminal.waitFor(/guess\nPassword:/);
    expect(terminal.text()).not.toContain('shell is back');
    terminal.type('sesame\r');
    await terminal.waitFor('[server exited]\nshell is back');
  });

  it('says so when its command fails', async () => {
    const qtm = new Qtm('set -g lock-command "exit 127"');
    const terminal = await qtm.attach();
    await qtm.ok('lock-client');
    await terminal.waitForStatus('lock-command failed: status 127');
  });
});
