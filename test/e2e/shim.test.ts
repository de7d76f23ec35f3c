/** The `tmux` shim, which answers without starting Node where it can. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { SHIM_SLOTS } from '../../src/mux/pane/compat/shim-script.ts';
import { ended, isInstalled, QTM, Qtm } from '../support/qtm.ts';

const SHELLS = [['/bin/sh'], ['bash', '--posix'], ['busybox', 'sh']].filter(([shell]) => isInstalled(shell));

async function serverWithShim() {
  const qtm = new Qtm();
  await qtm.ok('new', '-d', ';', 'run', 'command -v tmux > shim');
  const counter = qtm.write('count.cjs', `require('fs').appendFileSync(${JSON.stringify(`${qtm.home}/nodes`)}, '.')`);
  const env = { ...qtm.env, NODE_OPTIONS: `--require ${counter}` };
  const start = ([file, ...args]: string[], { input = '', cwd = qtm.home } = {}) => {
    const child = spawn(file, args, { env, cwd });
    child.stdin.on('error', () => {}).end(input);
    const result = Promise.all([buffer(child.stdout), buffer(child.stderr), once(child, 'exit')]).then(
      ([stdout, stderr, [status]]) => ({ stdout: stdout.toString('latin1'), stderr: stderr.toString(), status }),
    );
    return { child, result };
  };
  const shim = qtm.read('shim').trim();
  const tmux = (...words: string[]) => start([shim, ...words]).result;
  const nodeStarts = () => qtm.read('nodes').length;
  const untilFast = () =>
    expect
      .poll(async () => {
        const before = nodeStarts();
        await tmux('has-session');
        return nodeStarts() - before;
      })
      .toBe(0);
  const callsFolder = qtm.checkpoints.replace(/live$/, 'calls');
  const claims = () => readdirSync(callsFolder, { recursive: true }).filter((name) => /call$|reply$/.test(`${name}`));
  await untilFast();
  return { qtm, shim, start, tmux, nodeStarts, untilFast, callsFolder, claims };
}

it('gives the same bytes and status as the qtm command, in each shell, without Node', async () => {
  const { qtm, shim, start, nodeStarts } = await serverWithShim();
  const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  await qtm.ok('loadb', '-b', 'bytes', qtm.write('bytes', everyByte));
  await qtm.ok('loadb', '-b', 'large', qtm.write('large', Buffer.concat(Array(2000).fill(everyByte))));
  mkdirSync(join(qtm.home, 'a\nb'));
  const cwd = join(qtm.home, 'link');
  symlinkSync('a\nb', cwd);
  const lines = [
    ['display', '-p', '--', '-\'"$(touch ran)`touch ran` %% \\n\\0 \\c\né日本'],
    ['showb', '-b', 'bytes'],
    ['showb', '-b', 'large'],
    ['set', '-g', '@empty', '', ';', 'show', '-g', '@empty', ';', 'show', '-g', '@missing'],
    ['has-session', '-t', 'nowhere'],
    ['run-shell', 'exit 3'],
    ['load-buffer', 'missing'],
  ];
  for (const words of lines) {
    const expected = await start([QTM, ...words], { cwd }).result;
    const before = nodeStarts();
    for (const shell of SHELLS)
      expect(await start([...shell, shim, '-uS', qtm.socket, ...words], { cwd }).result).toEqual(expected);
    expect(nodeStarts(), words.join(' ')).toBe(before);
  }
  expect(readdirSync(cwd)).toEqual([]);
  expect(await start(['sh', '-c', `(${shim} showb -b large; echo $? >&2) | head -c 1`]).result).toEqual({
    stdout: '\0',
    stderr: '0\n',
    status: 0,
  });
});

it('starts Node for standard input, advice and a deleted directory', async () => {
  const { qtm, shim, start, tmux } = await serverWithShim();
  await start([shim, 'set', '-ga', '@runs', 'x', ';', 'loadb', '-'], { input: 'piped' }).result;
  expect((await tmux('show', '-gv', '@runs', ';', 'showb')).stdout).toBe('x\npiped');
  expect(await tmux('list-pains')).toEqual(await qtm.run('list-pains'));
  const inDeleted = `mkdir gone; cd gone; rmdir ../gone; ${shim} saveb saved`;
  expect((await start(['sh', '-c', inDeleted]).result).status).toBe(0);
  expect(qtm.read('saved')).toBe('piped');
});

it("reads and writes its caller's descriptors, with its caller's umask", async () => {
  const { qtm, shim, start } = await serverWithShim();
  const script = `echo one | $0 loadb /dev/stdin && $0 saveb /dev/stdout
    $0 loadb <(echo two) && $0 saveb /dev/fd/5 \\; display -p three 5>five && cat five
    $0 source <(echo display -p four) && umask 077 && $0 saveb private && $0 loadb /dev/fd/99`;
  expect(await start(['bash', '-c', script, shim]).result).toEqual({
    stdout: 'one\nthree\ntwo\nfour\n',
    stderr: expect.stringMatching(/: \/dev\/fd\/99\n$/),
    status: 1,
  });
  expect(statSync(join(qtm.home, 'private')).mode & 0o777).toBe(0o600);
});

it('names a restart that cuts a command short', async () => {
  const { qtm, shim, start } = await serverWithShim();
  const calls = [shim, QTM].map((program) =>
    start([program, 'run', 'echo >> begun; while [ -e begun ]; do sleep 0.1; done']),
  );
  await expect.poll(() => qtm.read('begun')).toBe('\n\n');
  await qtm.ok('restart-server');
  for (const { result } of calls) expect((await result).stderr).toMatch(/^the server was restarted before/);
});

it('takes more calls at once than it has slots, and runs each once', async () => {
  const { qtm, tmux, claims } = await serverWithShim();
  const gate = 'echo >> waiting; until [ -e open ]; do sleep 0.1; done';
  const numbers = Array.from({ length: SHIM_SLOTS + 2 }, (_, number) => `${number}`);
  const calls = numbers.map((each) =>
    tmux('set', '-ga', '@runs', `${each} `, ';', 'run', gate, ';', 'display', '-p', each),
  );
  await expect.poll(() => qtm.read('waiting').length).toBe(numbers.length);
  qtm.write('open', '');
  expect((await Promise.all(calls)).map(({ stdout }) => stdout.trim())).toEqual(numbers);
  expect((await qtm.format('#{@runs}')).trim().split(' ').sort()).toEqual(numbers.sort());
  await expect.poll(claims).toEqual([]);
});

it("frees a killed caller's slot, and gives its answer to nobody", async () => {
  const { qtm, shim, start, tmux, claims } = await serverWithShim();
  const { child } = start([shim, 'run', 'echo > began; until [ -e open ]; do sleep 0.05; done; echo late']);
  await expect.poll(() => qtm.read('began')).toBe('\n');
  child.kill('SIGKILL');
  await expect.poll(claims).toEqual([]);
  expect((await tmux('run', 'touch open; sleep 0.2', ';', 'display', '-p', 'mine')).stdout).toBe('mine\n');
});

it('runs a command once, whenever the server dies, and never waits for a dead one', async () => {
  const { qtm, tmux, untilFast, claims, callsFolder } = await serverWithShim();
  const begun = tmux('run', 'echo >> begun; while [ -e begun ]; do sleep 0.1; done');
  await expect.poll(() => qtm.read('begun')).toBe('\n');
  await expect.poll(claims).toHaveLength(1);
  const { server } = qtm.keepers();
  process.kill(server, 'SIGSTOP');
  const unseen = tmux('set', '-ga', '@runs', 'x');
  await expect.poll(claims).toHaveLength(2);
  await ended(server, 'SIGKILL');
  expect(await begun).toEqual({ stdout: '', stderr: 'server exited unexpectedly\n', status: 1 });
  expect((await unseen).status).toBe(0);
  expect([qtm.read('begun'), await qtm.format('#{@runs}')]).toEqual(['\n', 'x']);
  rmSync(join(qtm.home, 'begun'));

  await untilFast();
  rmSync(callsFolder, { recursive: true });
  await untilFast();
  await qtm.powerCut();
  expect((await tmux('ls')).stderr).toMatch(/^no server running/);
  await qtm.ok('new', '-d', ';', 'kill-server');
  expect(readdirSync(dirname(callsFolder)).filter((name) => name.endsWith('.calls'))).toEqual([]);
});
