import { spawn } from 'node:child_process';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ControlClient } from '../support/control-client.ts';
import { QTM, Qtm } from '../support/qtm.ts';

async function attach(qtm: Qtm): Promise<ControlClient> {
  const client = new ControlClient(process.execPath, [QTM, '-CC', 'new', 'cat'], { cwd: qtm.home, env: qtm.env });
  await client.hear(/^%session-changed/);
  return client;
}

describe('a control client', () => {
  it('hears of faults in files, works choosers and answers prompts', async () => {
    const qtm = new Qtm('wibble');
    const client = await attach(qtm);
    await client.hear(/^%config-error .*qtm\.conf:1: unknown command: wibble$/);
    await client.ok(`source ${qtm.write('bad', '\nwobble')}`);
    await client.hear(/^%config-error .*bad:2: unknown command: wobble$/);
    expect(await client.ask('source missing')).toMatchObject([{ ok: false }]);
    expect(await client.ask('set @a 1; wubble')).toEqual([
      { ok: false, lines: ['parse error: unknown command: wubble'] },
    ]);

    await client.ask('setb -b a 1', 'setb -b b 2', 'setb -b c 3', `choose-buffer -O name 'set @chosen %%'`);
    await client.hear(/^%pane-mode-changed %0$/);
    expect(await client.ok('display -p "#{pane_mode}"')).toBe('buffer-mode');
    await client.ok('send t t D Enter');
    expect(await client.ok('display -p "#{@a}#{@chosen} #{pane_in_mode}"')).toBe('c 0');
    expect(await client.ok('lsb -F "#{buffer_name}"')).toBe('c');

    await client.ask(`command-prompt 'set @answer %%'`, 'send -K y e s Enter');
    expect(await client.ok('show -v @answer')).toBe('yes');
  });

  it('gets one answer for each line across a restart', async () => {
    const qtm = new Qtm();
    const client = await attach(qtm);
    const answers = client.ask('set @waiting 1', 'wait-for never');
    await expect.poll(() => qtm.format('#{@waiting}')).toBe('1');
    client.type('display -p sp');
    await qtm.ok('restart-server');
    expect((await answers)[1]).toEqual({ ok: false, lines: ['the server restarted before this had finished'] });
    expect(await client.ok('lit')).toBe('split');
  });

  it('that has stopped reading has a flooding pane paused, and the program runs on', async () => {
    const qtm = new Qtm();
    const args = [QTM, '-C', 'new', '-f', 'pause-after', 'seq 300000; echo > done; cat'];
    const child = spawn(process.execPath, args, { cwd: qtm.home, env: qtm.env });
    onTestFinished(() => void child.kill());
    await expect.poll(() => qtm.read('done')).toBe('\n');
    let received = '';
    child.stdout.on('data', (bytes) => {
      received += bytes;
    });
    await expect.poll(() => received.includes('\n%pause %0\n')).toBe(true);
    expect(received).not.toContain('299999');
  });
});

describe('a chooser with no client', () => {
  it('waits in its pane for the next terminal', async () => {
    const qtm = new Qtm();
    const mode = ['display', '-p', '#{pane_in_mode}#{pane_mode}', ';'];
    const script = ['new', '-d', ';', 'clock-mode', ';', ...mode, 'copy-mode', '-q', ';', ...mode, 'choose-tree'];
    expect(await qtm.ok(...script)).toBe('1clock-mode\n0');
    const terminal = qtm.open(['attach']);
    await terminal.waitFor('Sessions');
    terminal.type('q');
    await expect.poll(() => qtm.format('#{pane_in_mode}')).toBe('0');
  });
});
