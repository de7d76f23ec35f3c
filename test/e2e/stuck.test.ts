/** A server that stops answering, and the keys that are typed around a change of server. */
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { signalIfAlive } from '../../src/os/processes.ts';
import { ended, isRunning, Qtm } from '../support/qtm.ts';

const RECORDER = 'stty raw -echo; printf ready; exec cat > got';
const CURE = 'qtm restart-server --force';

/** Makes the server spin for ever once it has written an H to a pane, or when it starts a standby while ~/hang exists. */
const HANGS = `
const fs = require('fs'), children = require('child_process');
const { writeSync } = fs, { spawn } = children;
const hang = () => { fs.writeFileSync(process.env.HOME + '/hung', 'yes'); for (;;); };
fs.writeSync = (fd, bytes, ...rest) => {
  const count = writeSync(fd, bytes, ...rest);
  if (process.title === 'qtm: mux' && bytes.length === 1 && bytes[0] === 72) hang();
  return count;
};
children.spawn = (file, args, options) => {
  if (args.includes('qtm: standby') && fs.existsSync(process.env.HOME + '/hang')) hang();
  return spawn(file, args, options);
};`;

async function recorder(config?: string) {
  const qtm = new Qtm(config);
  qtm.env.NODE_OPTIONS = `--require ${qtm.write('hangs.cjs', HANGS)}`;
  const terminal = qtm.open(['new', RECORDER]);
  await terminal.waitFor('ready');
  const server = await qtm.serverPid();
  // A test that fails must not leave a server that `kill-server` cannot reach.
  const endAtLast = (): void => onTestFinished(() => void (isRunning(server) && signalIfAlive(server, 'SIGKILL')));
  const expectGot = (text: string) => expect.poll(() => qtm.read('got')).toBe(text);
  return { qtm, terminal, server, endAtLast, expectGot };
}

describe('a stuck server', () => {
  it('is replaced by force, and each key arrives once, even those around the one that hung it', async () => {
    const { qtm, terminal, endAtLast, expectGot } = await recorder();
    endAtLast();
    terminal.type('abHcd');
    await terminal.waitForStatus(CURE);
    terminal.type('\x03ef');
    await qtm.ok('restart-server', '--force');
    terminal.type('gh');
    await expectGot('abHcd\x03efgh');
    await terminal.waitUntilGone(CURE);
    expect(await qtm.ok('show-messages')).toContain('in the middle of one key');
  });

  it("is named by clients and by doctor, lets the user's own keys detach, and is left to recover", async () => {
    const { qtm, terminal, server, expectGot } = await recorder(
      'set -g prefix C-a; bind C-a send-prefix; unbind d; bind q detach',
    );
    const [idle, hasty] = [qtm.open(['attach']), qtm.spawn('sh', ['-c', 'qtm attach; stty -a; exec cat'])];
    for (const each of [idle, hasty]) await each.waitFor('ready');
    onTestFinished(() => signalIfAlive(server, 'SIGCONT'));
    process.kill(server, 'SIGSTOP');
    const doctor = qtm.run('doctor');

    hasty.type('\x01q');
    await hasty.waitFor(/detached from a stuck server.* icanon .* echo /s);
    expect(hasty.screen.buffer.active.type).toBe('normal');
    await terminal.waitForStatus('C-a q detaches');
    terminal.type('\x01\x01q\x1b[200~\x01q\x1b[201~');
    if (process.platform === 'linux') await idle.waitForStatus('The server is stuck');
    expect(await doctor).toMatchObject({ status: 1, stdout: expect.stringContaining(`does not answer; ${CURE}`) });

    process.kill(server, 'SIGCONT');
    for (const each of [terminal, idle]) await each.waitUntilGone('stuck');
    await expectGot('\x01q\x01q');
    expect([terminal.exit, await qtm.serverPid()]).toEqual([undefined, server]);
  });

  it('is not killed unless a living standby holds every pane', async () => {
    const { qtm, terminal, server, endAtLast } = await recorder();
    endAtLast();
    qtm.write('hang', '');
    terminal.press('c');
    await expect.poll(() => qtm.read('hung')).toBe('yes');
    expect((await qtm.run('restart-server', '--force')).stderr).toContain('its standby lacks the terminal of 1 pane');
    await ended(qtm.keepers().standby, 'SIGKILL');
    expect((await qtm.run('restart-server', '--force')).stderr).toContain('it has no standby');
    expect(isRunning(server)).toBe(true);
  });

  it('is not what --force finds in one that answers, which hands over as usual', async () => {
    const { qtm, terminal } = await recorder();
    await qtm.ok('restart-server', '--force');
    await terminal.waitForStatus('the server is now');
  });
});

describe('across a crash', () => {
  it('the key after the prefix is still a binding, and a cleaner costs no key', async () => {
    const { qtm, terminal, server, expectGot } = await recorder('bind k send-keys bound');
    const live = join(qtm.checkpoints, 'live');
    const records = () => readdirSync(live).filter((name) => name.startsWith('input-'));
    rmSync(join(live, records()[0]));
    terminal.type('a\x02');
    await expect.poll(() => qtm.ok('lsc', '-F', '#{client_key_table}')).toBe('prefix');
    process.kill(server, 'SIGSTOP');
    terminal.type('kz');
    await ended(server, 'SIGKILL');
    await expectGot('aboundz');
    terminal.press('d');
    await expect.poll(records).toEqual([]);
  });

  it('on a disk that takes no byte, the client stays and no key is lost or doubled', async () => {
    const qtm = new Qtm();
    const start = ['-c', "ulimit -f 0; qtm new -d 'stty raw -echo; printf ready; exec cat'; echo started"];
    await qtm.spawn('sh', start).waitFor('started');
    const terminal = qtm.open(['attach']);
    await terminal.waitFor('Problems');
    terminal.type('q');
    await terminal.waitFor('ready');
    terminal.type('one');
    await terminal.waitFor('readyone');
    const server = Number((await qtm.run('display', '-p', '#{pid}')).stdout);
    process.kill(server, 'SIGSTOP');
    terminal.type('two');
    await terminal.waitForStatus(CURE);
    expect((await qtm.run('restart-server', '--force')).status).toBe(0);
    terminal.type('three');
    await terminal.waitFor(/^twothree$/m);
  });
});
