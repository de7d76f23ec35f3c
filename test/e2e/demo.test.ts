import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isRunning, QTM, Qtm } from '../support/qtm.ts';

function demoFolder(qtm: Qtm): string {
  return join(
    qtm.home,
    readdirSync(qtm.home).find((name) => name.startsWith('qtm-demo-')),
  );
}

/** The server and the programs in its panes. */
async function demoProcesses(qtm: Qtm): Promise<number[]> {
  const socket = join(demoFolder(qtm), `qtm-${process.getuid()}`, 'default');
  return (await qtm.ok('-S', socket, 'list-panes', '-aF', '#{pid} #{pane_pid}')).split(/\s/).map(Number);
}

describe('qtm demo', () => {
  it("lets a newcomer answer, review and merge, uses none of the user's settings, and leaves nothing", async () => {
    const qtm = new Qtm('set -g prefix C-x\n');
    const env = { GIT_DIR: join(qtm.home, 'own.git'), XDG_STATE_HOME: join(qtm.home, 'state') };
    qtm.write('.gitconfig', '[commit]\ngpgsign = true\n[gpg]\nprogram = false\n');
    const before = readdirSync(qtm.home, { recursive: true });
    const terminal = qtm.open(['demo'], { cols: 120, rows: 30, env });
    await terminal.waitFor('Four stand-in agents');
    await terminal.waitForStatus('deps');
    await terminal.waitForStatus(/auth ✓.*billing +◆.*search ●.*deps +✗/);
    const processes = await demoProcesses(qtm);

    terminal.press('a');
    await terminal.waitFor('y allows');
    terminal.type('y');
    await terminal.waitFor('Invoices have a currency');

    terminal.press('1');
    terminal.press('v');
    await terminal.waitFor('const LIFETIME_SECONDS = 15 * 60');
    terminal.type('m');
    await terminal.waitFor('- Commit ');
    terminal.type('\r');
    await terminal.waitFor('merged expire-tokens into main');
    const log = execFileSync('git', ['log', '--format=%s'], {
      cwd: join(demoFolder(qtm), 'shop'),
      env: qtm.env,
    }).toString();
    expect(log).toContain('Make login tokens expire');

    terminal.press('d');
    await terminal.waitFor('The demo has ended');
    expect(await terminal.exited()).toBe(0);
    expect(readdirSync(qtm.home, { recursive: true })).toEqual(before);
    await expect.poll(() => processes.filter(isRunning)).toEqual([]);
  });

  it('takes another prefix inside a qtm, and leaves nothing when it is killed', async () => {
    const qtm = new Qtm();
    const terminal = qtm.open(['demo'], { env: { QTM: `${qtm.socket},1,0` } });
    await terminal.waitFor('Press Ctrl+g');
    const processes = await demoProcesses(qtm);
    terminal.pty.kill('SIGKILL');
    await expect.poll(() => readdirSync(qtm.home)).toEqual(['.profile']);
    await expect.poll(() => processes.filter(isRunning)).toEqual([]);
  });

  it('says that it needs git', async () => {
    const qtm = new Qtm();
    const terminal = qtm.spawn(process.execPath, [QTM, 'demo'], { env: { PATH: qtm.home } });
    await terminal.waitFor('the demo needs git, which is not on your PATH');
    expect(await terminal.exited()).toBe(1);
    expect(readdirSync(qtm.home)).toEqual(['.profile']);
  });
});
