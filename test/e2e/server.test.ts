import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { version } from '../../package.json';
import { isRunning, Qtm, ROOT } from '../support/qtm.ts';

describe('the server', () => {
  it('is started once by commands that start together', async () => {
    const qtm = new Qtm();
    const pids = await Promise.all(Array.from({ length: 6 }, () => qtm.ok('new-session', '-dPF', '#{pid}')));
    expect(new Set(pids).size).toBe(1);
    expect(await qtm.ok('ls', '-F', '#S')).toBe('0\n1\n2\n3\n4\n5');
  });

  it('replaces a stale socket and a stale lock', async () => {
    const qtm = new Qtm();
    mkdirSync(dirname(qtm.socket), { mode: 0o700 });
    const listenAndDie = "require('net').createServer().listen(process.argv[1], () => process.kill(process.pid, 9))";
    const { pid } = spawnSync(process.execPath, ['-e', listenAndDie, qtm.socket]);
    symlinkSync(String(pid), `${qtm.socket}.lock`);
    expect(await qtm.run('ls')).toMatchObject({ status: 1, stderr: `no server running on ${qtm.socket}\n` });
    expect(await qtm.ok('new', '-dP')).toBe('0:');
    expect(statSync(qtm.socket).mode & 0o777).toBe(0o600);
  });

  it('leaves no socket or process after kill-server', async () => {
    const qtm = new Qtm();
    const pids = (await qtm.ok('new', '-dPF', '#{pid} #{pane_pid}')).split(' ').map(Number);
    await qtm.ok('kill-server');
    expect(existsSync(qtm.socket)).toBe(false);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  });

  it('refuses a socket folder that others can enter, or that is a link', async () => {
    const qtm = new Qtm();
    mkdirSync(dirname(qtm.socket));
    chmodSync(dirname(qtm.socket), 0o755);
    expect((await qtm.run('new', '-d')).stderr).toMatch(/is not private: its permissions are 755/);
    qtm.env.QTM_TMPDIR = join(qtm.home, 'other');
    mkdirSync(qtm.env.QTM_TMPDIR);
    symlinkSync(qtm.home, join(qtm.env.QTM_TMPDIR, `qtm-${process.getuid()}`));
    expect((await qtm.run('new', '-d')).stderr).toMatch(/is not private: it is a symbolic link/);
  });

  it('never replaces a file that is not a socket, nor cuts a long path', async () => {
    const qtm = new Qtm();
    const path = qtm.write('notes', 'precious');
    expect((await qtm.run('-S', path, 'new', '-d')).stderr).toBe(
      `cannot start the server: ${path} exists and is not a socket\n`,
    );
    expect(qtm.read('notes')).toBe('precious');
    expect((await qtm.run('-L', 'x'.repeat(120), 'new', '-d')).stderr).toMatch(/^socket path is too long/);
  });

  it('drops a connection that is not qtm, and goes on', async () => {
    const qtm = new Qtm();
    qtm.expectsFaults = true;
    await qtm.ok('new', '-d');
    const hello = '{"protocol":1,"version":"0","pid":1}\n';
    for (const bytes of ['nonsense\n', `${hello}\x01\x7f\x7f\x7f\x7f`, `${hello}\x01\0\0\0\x02{}`]) {
      await new Promise((resolve) => connect(qtm.socket).on('close', resolve).resume().write(bytes));
    }
    expect(await qtm.format('#D')).toBe('%0');
    expect(qtm.log()).toMatch(/not JSON.*is over 16777216.*malformed/s);
  });

  it('is named, with both versions, by a client that cannot talk to it', async () => {
    const qtm = new Qtm();
    const path = join(qtm.home, 'future');
    const future = createServer((socket) =>
      socket.on('error', () => {}).write('{"protocol":999,"version":"9.0.0","pid":1}\n'),
    ).listen(path);
    onTestFinished(() => void future.close());
    const { status, stderr } = await qtm.run('-S', path, 'lsw');
    expect(status).toBe(1);
    expect(stderr).toContain(`is qtm 9.0.0, which qtm ${version} cannot talk to; qtm restart-server`);
  });
});

describe('the command line', () => {
  it('has help and a version, with no server', async () => {
    const qtm = new Qtm();
    expect(await qtm.ok('--version')).toBe(`qtm ${version}`);
    expect(await qtm.ok('--help', '--all')).toMatch(/^usage: qtm .*jump-waiting.*split-window/s);
    expect(await qtm.ok('splitw', '--help')).toMatch(/^usage: qtm split-window \[-bdfhPvZ\].*-h +Side by side\./s);
    expect(existsSync(qtm.socket)).toBe(false);
  });

  it.each([
    [['frobnicate'], 'unknown command: frobnicate'],
    [['jump-w'], 'unknown command: jump-w'],
    [['frobnicate', '--help'], 'unknown command: frobnicate'],
    [['ls', '-Z'], 'command list-sessions: unknown flag -Z'],
    [['ls', '--all'], 'command list-sessions: unknown flag --all'],
    [['-Z'], 'unknown flag -Z (see qtm --help)'],
  ])('answers %j with one line, with a server or without', async (args, line) => {
    const qtm = new Qtm();
    expect(await qtm.run(...args)).toEqual({ status: 1, stdout: '', stderr: `${line}\n` });
    await qtm.ok('new', '-d');
    expect(await qtm.run(...args)).toEqual({ status: 1, stdout: '', stderr: `${line}\n` });
  });

  it('lists as JSON, with numbers and flags typed', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', '-s', 'a"b', '-x', '90', '-y', '30');
    expect(JSON.parse(await qtm.ok('ls', '--json'))).toMatchObject([{ session_name: 'a"b', session_windows: 1 }]);
    expect(JSON.parse(await qtm.ok('lsp', '--json'))).toMatchObject([
      { pane_id: '%0', pane_width: 90, pane_active: true, pane_agent_state: null },
    ]);
    expect(JSON.parse(await qtm.ok('lsc', '--json'))).toEqual([]);
  });
});

describe('the config file', () => {
  const config = 'set -g prefix C-a\nfrobnicate\nset -g status sideways\nbind "x\nset -g @last applied';

  it('has each bad line reported by file and line, and the rest applied', async () => {
    const qtm = new Qtm(config);
    const file = join(qtm.home, '.config/qtm/qtm.conf');
    const { status, stderr } = await qtm.run('new', '-d');
    expect(status).toBe(0);
    expect(stderr.split('\n')).toEqual([
      `${file}:2: unknown command: frobnicate`,
      `${file}:3: unknown value: sideways`,
      expect.stringContaining(`${file}:4: `),
      '',
    ]);
    expect(await qtm.format('#{prefix} #{@last}')).toBe('C-a applied');
  });

  it('has its faults shown to the first client', async () => {
    const terminal = new Qtm(config).open([], { cols: 120 });
    await terminal.waitFor('qtm.conf:2: unknown command: frobnicate');
    terminal.type('q');
    await terminal.waitUntilGone('frobnicate');
    await terminal.waitForStatus('Ctrl+a then');
  });

  it.each([
    ['CRLF and a BOM', Buffer.from('\ufeffset -g @a é\r\nset -g @b \\\r\n2\r\n')],
    ['CR alone', Buffer.from('set -g @a é\rset -g @b 2\r')],
    ['UTF-16', Buffer.from('\ufeffset -g @a é\r\nset -g @b 2', 'utf16le')],
    ['Latin-1', Buffer.from('set -g @a é\nset -g @b 2', 'latin1')],
  ])('works when saved with %s', async (_, bytes) => {
    const qtm = new Qtm();
    expect(await qtm.ok('-f', qtm.write('saved.conf', bytes), 'new', '-dPF', '#{@a}|#{@b}')).toBe('é|2');
  });

  it('may not source itself', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d');
    const [a, b] = [qtm.write('a.conf', 'source b.conf\nset -g @after yes'), qtm.write('b.conf', '\nsource a.conf')];
    expect(await qtm.run('source', 'a.conf')).toMatchObject({ status: 1, stderr: `${b}:2: ${a}: it sources itself\n` });
    expect(await qtm.format('#{@after}')).toBe('yes');
  });
});

describe('npm start', () => {
  it("leaves npm's additions out of the environment that panes get", async () => {
    const qtm = new Qtm();
    const env = { ...qtm.env, npm_config_update_notifier: 'false' };
    expect(spawnSync('npm', ['start', '--', 'new', '-d'], { cwd: ROOT, env }).status).toBe(0);
    expect(await qtm.ok('showenv', '-g', 'PATH')).toBe(`PATH=${qtm.env.PATH}`);
    expect(await qtm.ok('showenv', '-g')).not.toMatch(/^(npm_|EDITOR|INIT_CWD)/m);
  });
});
