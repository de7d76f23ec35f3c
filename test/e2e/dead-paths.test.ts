/** Paths that do not answer, and the order of commands that have to wait for a path. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ended, Qtm, report } from '../support/qtm.ts';

/** A FUSE mount that nobody serves, so that every call on it waits. Only the namespace of this shell has it. */
const MOUNT_DEAD = 'exec 7<>/dev/fuse && mount -i -t fuse -o fd=7,rootmode=40000,user_id=0,group_id=0 dead "$0"';
const canMount = spawnSync('unshare', ['-m', 'sh', '-c', MOUNT_DEAD, '/mnt'], { timeout: 5000 }).status === 0;

/** Calls under `folder` wait for a pipe that nobody writes: on the event loop if synchronous, and otherwise in a thread. */
function hangingPreload(folder: string, pipe: string): string {
  return `const fs = require('node:fs');
const { readFileSync, promises: { readFile } } = fs;
const hangUnder = (api, name, hang) => {
  const real = api[name];
  const isDead = (path) => process.title.startsWith('qtm') && \`\${path}/\`.startsWith(${JSON.stringify(`${folder}/`)});
  api[name] = Object.assign((...args) => (isDead(args[0]) ? hang(${JSON.stringify(pipe)}) : real(...args)), real);
};
for (const name of Object.keys(fs)) if (name.endsWith('Sync') && fs[name]) hangUnder(fs, name, readFileSync);
for (const name of Object.keys(fs.promises)) if (name !== 'constants') hangUnder(fs.promises, name, readFile);`;
}

async function failsNaming(qtm: Qtm, path: string, ...args: string[]): Promise<void> {
  const { status, stderr } = await qtm.run(...args);
  expect({ status, stderr }, args.join(' ')).toEqual({ status: 1, stderr: expect.stringContaining(path) });
  expect(stderr).toContain('did not answer within 3 seconds');
}

describe('a path that does not answer', () => {
  it.skipIf(!canMount)('fails the commands that need it, and nothing else (needs FUSE and unshare)', async () => {
    const qtm = new Qtm();
    const dead = join(qtm.home, 'dead');
    mkdirSync(dead);
    // The server's own state folder dies with the rest.
    const start = `XDG_STATE_HOME="$0/state" qtm new -d && ${MOUNT_DEAD} && qtm attach`;
    const terminal = qtm.spawn('unshare', ['-m', 'sh', '-c', start, dead], { cols: 200 });
    await terminal.waitFor(/^\$/m);

    const many = Array.from({ length: 40 }, (_, index) => ['run', '-bC', `neww -c ${dead}/${index}`, ';']).flat();
    const failures = Promise.all([
      qtm.run(...many, 'start-server'),
      failsNaming(qtm, `${dead}/a`, 'split-window', '-c', `${dead}/a`),
      failsNaming(qtm, `${dead}/b`, 'new-window', '-e', `PATH=${dead}/b:/bin`, 'sleep', '9'),
      failsNaming(qtm, `${dead}/c`, 'source-file', '-q', `${dead}/c/*.conf`),
      failsNaming(qtm, `${dead}/d`, 'load-buffer', `${dead}/d`),
      failsNaming(qtm, `${dead}/e`, 'set-buffer', 'text', ';', 'save-buffer', `${dead}/e`),
      failsNaming(qtm, `${dead}/f`, 'run-shell', '-c', `${dead}/f`, `: >${qtm.home}/ran`),
      failsNaming(qtm, `${dead}/g`, 'worktree', 'list', '-c', `${dead}/g`),
      failsNaming(qtm, `${dead}/h`, 'set', '-g', 'default-shell', `${dead}/h`),
    ]);
    expect((await qtm.run('new-window', '-dP', '-F', '#{window_index}', 'exec cat')).stdout).toBe('1\n');
    await failures;
    expect((await qtm.run('run-shell', 'echo healthy')).stdout).toBe('healthy\n');
    expect(readdirSync(qtm.home)).not.toContain('ran');

    const { server } = qtm.keepers();
    expect((await qtm.run('restart-server')).status).toBe(0);
    await ended(server);
    expect((await qtm.run('list-windows', '-F', '#I')).stdout).toBe('0\n1\n');
    const successor = qtm.keepers().server;
    await qtm.run('kill-server');
    await ended(successor);
  });

  it('holds up neither typing, checkpoints nor a restart when the calls themselves hang', async () => {
    const qtm = new Qtm();
    const [dead, pipe] = [join(qtm.home, 'dead'), join(qtm.home, 'pipe')];
    execFileSync('mkfifo', [pipe]);
    qtm.env.NODE_OPTIONS = `--require ${qtm.write('hang.cjs', hangingPreload(dead, pipe))}`;
    const terminal = await qtm.attach();
    for (let index = 1; index <= 6; index++) {
      qtm.write(`dead/${index}/file`, '');
      const script = `cd dead/${index}; printf '%s' '${report('working', { app: 'wren' })}'; exec cat`;
      await qtm.ok('new-window', '-d', '-c', qtm.home, script);
    }
    await terminal.waitForStatus('● 6');
    const piped = Array.from({ length: 5 }, () => ['run', '-bC', `load-buffer ${pipe}`, ';']).flat();
    await qtm.ok(...piped, 'agent', 'list');
    const failure = failsNaming(qtm, `${dead}/1/file`, 'source-file', `${dead}/1/file`);
    terminal.type('echo ty""ped\r');
    await terminal.waitFor('typed');
    await failure;
    await qtm.ok('new-window', '-d', '-n', 'healthy', 'exec cat');

    const server = await qtm.serverPid();
    await qtm.ok('restart-server');
    await ended(server);
    expect(await qtm.ok('list-windows', '-F', '#W')).toContain('healthy');
  });
});

describe('a command that waits for a path', () => {
  it('keeps the keys behind it for its pane, and the order of hooks', async () => {
    const qtm = new Qtm(
      [
        'bind S split-window \\; split-window',
        'set-hook -g after-new-window[0] split-window',
        'set-hook -g after-new-window[1] \'set -gF @panes "#{window_panes}"\'',
        "set-hook -g session-renamed 'new-session -d'",
        "set-hook -g session-created 'set -ga @created x'",
      ].join('\n'),
    );
    const terminal = await qtm.attach([], { rows: 40 });
    terminal.type('\x02%echo $QTM_PANE >one\r\x02Secho $QTM_PANE >three\r');
    await expect.poll(() => qtm.read('one') + qtm.read('three')).toBe('%1\n%3\n');
    expect(await qtm.ok('new-window', ';', 'display', '-p', '#{window_panes} #{@panes}')).toBe('2 2');
    // What a hook does sets off no further hooks, even after it has waited.
    expect(await qtm.ok('rename', 'other', ';', 'display', '-p', '#{server_sessions} #{@created}')).toBe('2 x');
  });

  it('sees what an earlier command of its chain has done to the disk', async () => {
    const qtm = new Qtm();
    const made = join(qtm.home, 'made');
    // Not selected, since the current pane's own directory is passed over once it is deleted.
    const inMade = ['new-window', '-dc', made, ';'];
    const { stderr } = await qtm.run(
      'new',
      '-d',
      ';',
      'run',
      'mkdir made',
      ';',
      ...inMade,
      'run',
      'rmdir made',
      ';',
      ...inMade,
    );
    expect(stderr).toContain(`cannot start in ${made}: No such file`);
    expect(await qtm.format('#{session_windows}')).toBe('2');
  });

  it('reads and writes a buffer through a named pipe', async () => {
    const qtm = new Qtm();
    execFileSync('mkfifo', [join(qtm.home, 'pipe')]);
    await qtm.ok('new', '-d', ';', 'set-buffer', '-b', 'from', 'piped');
    await Promise.all([qtm.ok('load-buffer', '-b', 'to', 'pipe'), qtm.ok('save-buffer', '-b', 'from', 'pipe')]);
    expect(await qtm.ok('show-buffer', '-b', 'to')).toBe('piped');
  });

  it.each(['kill-server', 'a crash'])('leaves no process waiting on a named pipe after %s', async (ending) => {
    const qtm = new Qtm();
    const pipe = join(qtm.home, 'pipe');
    execFileSync('mkfifo', [pipe]);
    const isWaitedOn = () => execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' }).includes(pipe);
    await qtm.ok('new', '-d');
    await qtm.ok('run', '-bC', 'load-buffer pipe');
    await expect.poll(isWaitedOn).toBe(true);
    await (ending === 'a crash' ? qtm.crash() : qtm.ok('kill-server'));
    await expect.poll(isWaitedOn).toBe(false);
  });
});

it.runIf(process.platform === 'linux')('no job, git, agent version or path probe is handed a pty master', async () => {
  const qtm = new Qtm();
  const listing = (name: string) => `#!/bin/sh\nls -l /proc/$$/fd >>${qtm.home}/${name}.fds\n`;
  for (const name of ['git', 'opencode', 'job']) qtm.write(`bin/${name}`, listing(name), 0o755);
  qtm.write('bin/git', `${listing('git')}printf 'worktree /\\nbare\\n'\n`);
  qtm.env.PATH = `${qtm.home}/bin:${join(qtm.program, '..')}:${join(process.execPath, '..')}:/usr/bin:/bin`;
  await qtm.attach();
  await qtm.ok('new-window', ';', 'new-window', ';', 'restart-server');
  await qtm.ok('new-window', ';', 'run-shell', 'exec job', ';', 'worktree', 'list', ';', 'choose-integration');
  for (const name of ['git', 'opencode', 'job']) {
    expect(qtm.read(`${name}.fds`), name).toContain('/dev/null');
    expect(qtm.read(`${name}.fds`), name).not.toContain('ptmx');
  }
  const children = execFileSync('ps', ['-o', 'pid=,args=', '--ppid', String(await qtm.serverPid())], {
    encoding: 'utf8',
  });
  const folder = `/proc/${/(\d+) .*qtm-paths/.exec(children)?.[1]}/fd`;
  expect(
    readdirSync(folder)
      .map((fd) => readlinkSync(join(folder, fd)))
      .join(),
  ).not.toContain('ptmx');
});
