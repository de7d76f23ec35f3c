import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { QTM_VERSION } from '../../src/os/version.ts';
import { AgentPane, qtmWithoutAgents, recorded } from '../support/agents.ts';
import { ended, isRunning, Qtm, ROOT, report } from '../support/qtm.ts';

const PANES =
  '#S #I #W #{window_layout} #{window_zoomed_flag} #D #{pane_pid} #{pane_active} #{pane_agent_state} #{pane_agent_seen} #T';
const MODES = '#{alternate_on} #{mouse_sgr_flag} #{keypad_cursor_flag} #{cursor_x},#{cursor_y} #{history_size}';

async function furnished() {
  const qtm = new Qtm('set -g notify-waiting off');
  await qtm.ok(
    'new',
    '-ds',
    'one',
    '-n',
    'first',
    `seq 3000; printf '\\033[31m漢字 e\\314\\201\\033[m the end'; exec cat`,
  );
  await qtm.ok('splitw', '-h', `printf '\\033[?1049h\\033[?1006h\\033[?1h\\033]2;titled\\007full screen'; exec cat`);
  await qtm.ok('new', '-ds', 'two', '-n', 'agent', 'exec cat', ';', 'linkw', '-s', 'two:0', '-t', 'one:5');
  await qtm.ok('set', '-g', '@mine', 'kept', ';', 'bind', 'j', 'display', 'hi', ';', 'setb', '-b', 'note', 'some text');
  await qtm.ok('set', '-g', 'command-alias[9]', 'zz=ls', ';', 'setenv', '-t', 'two', 'A', 'b');
  await qtm.emit('%2', report('blocked', { kind: 'question', msg: 'Sure?' }));
  await expect.poll(() => qtm.capture('%0')).toContain('the end');
  await expect.poll(() => qtm.format('#{pane_agent_state}', '%2')).toBe('waiting');
  return qtm;
}

function everything(qtm: Qtm): Promise<string> {
  const commands = [
    ['list-panes', '-aF', `${PANES} ${MODES}`],
    ['show', '-g'],
    ['show', '-s'],
    ['lsk'],
    ['showb', '-b', 'note'],
    ['showenv', '-t', 'two'],
    ['capturep', '-peS-', '-t%0'],
    ['capturep', '-p', '-t%1'],
  ];
  return qtm.ok(...commands.flatMap((words) => [';', ...words]).slice(1));
}

async function untilCheckpointed(qtm: Qtm, paneId: number, text: string): Promise<void> {
  const path = join(qtm.checkpoints, `pane-${paneId}.screen`);
  await expect.poll(() => (existsSync(path) ? readFileSync(path, 'utf8') : '')).toContain(text);
}

async function expectToTakeInput(qtm: Qtm, pane: string): Promise<void> {
  await qtm.ok('send', '-t', pane, 'still here', 'Enter');
  await expect.poll(() => qtm.capture(pane)).toMatch(/still here\s+still here/);
}

/** A copy of the built qtm, which a test can change or take away. */
function installedCopy(qtm: Qtm, name: string, edit = (text: string) => text): string {
  const folder = join(qtm.home, name);
  for (const part of ['bin', 'dist']) cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  for (const file of readdirSync(join(folder, 'dist')).filter((each) => /js$/.test(each)))
    writeFileSync(join(folder, 'dist', file), edit(readFileSync(join(folder, 'dist', file), 'utf8')));
  return join(folder, 'bin/qtm');
}

describe('after the server is killed', () => {
  it('the next has everything, and what was written meanwhile', async () => {
    const qtm = await furnished();
    await untilCheckpointed(qtm, 0, 'the end');
    await untilCheckpointed(qtm, 1, 'full screen');
    const before = await everything(qtm);
    const tty = await qtm.format('#{pane_tty}', '%2');
    for (let round = 0; round < 2; round++) {
      await qtm.crash();
      expect(await everything(qtm)).toBe(before);
    }
    await qtm.crash(() => writeFileSync(tty, 'meanwhile'));
    await expect.poll(() => qtm.capture('%2')).toContain('meanwhile');
    await expectToTakeInput(qtm, '%0');
    expect(await qtm.ok('neww', '-PF', '#D')).toBe('%3');
  });

  it.each([
    [['clear-history'], '#{history_size}', '0'],
    [['select-pane', '-T', 'mine'], '#T', 'mine'],
    [['select-pane', '-T', ''], '[#T]', '[]'],
    [['send-keys', '-R'], '#{cursor_x},#{cursor_y}', '0,0'],
  ])('what %j did to a quiet pane holds', async (command, format, expected) => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', 'seq 200; printf end; exec cat');
    await untilCheckpointed(qtm, 0, 'end');
    const { server } = qtm.keepers();
    await qtm.ok(...command, '-t', '%0');
    await ended(server, 'SIGKILL');
    expect(await qtm.format(format, '%0')).toBe(expected);
  });

  it('a client carries on, says so, and passes on what was typed meanwhile', async () => {
    const qtm = new Qtm('set -g destroy-unattached on');
    const terminal = await qtm.attach();
    await qtm.crash(async () => {
      await terminal.waitFor('Waiting for a new server');
      terminal.type('echo a$((1+1))b\r');
    });
    await terminal.waitFor('a2b');
    expect(await qtm.ok('show-messages')).toContain('the server crashed and is back');
    await qtm.crash();
    await terminal.waitForStatus('the server crashed and is back');
    terminal.type('exit\r');
    expect(await terminal.exited()).toBe(0);
  });

  it('a full-screen program is made to draw again, and a pane that ends is noticed although a job holds its terminal', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', `trap 'stty size >> sizes' WINCH; printf '\\033[?1049hup'; while :; do sleep 0.05; done`);
    await qtm.ok('neww', 'nohup sleep 60 >/dev/tty 2>&1 & echo $! > job; read x');
    await untilCheckpointed(qtm, 0, 'up');
    await qtm.crash();
    onTestFinished(() => void process.kill(job));
    const job = Number(qtm.read('job'));
    await expect.poll(() => qtm.read('sizes')).toMatch(/24 80\n$/);
    await qtm.ok('send', '-t', '%1', 'Enter');
    await expect.poll(() => qtm.ok('lsp', '-aF', '#D')).toBe('%0');
  });

  it('a request that waits in a hook can still be answered', async () => {
    const qtm = qtmWithoutAgents();
    await qtm.ok('integrations', 'install', 'claude', '--yes');
    const pane = await AgentPane.open(qtm);
    const hook = pane.hook(
      'claude',
      'approvals',
      'PermissionRequest',
      recorded('claude-approvals', 'PermissionRequest'),
    );
    await pane.pending(1);
    await qtm.crash();
    await pane.pending(1);
    await qtm.ok('agent', 'approve', '-t', pane.id);
    expect((await hook.done).output).toContain('"allow"');
  });

  const reframed = (body: string, version = 1) => `qtm-checkpoint ${version} ${crc32(body)}\n${body}`;
  it.each([
    ['a damaged screen', 'pane-0.screen', 'qtm-checkpoint 1 5\n{}', 'is damaged'],
    ['a cut structure', 'structure', 'qtm-chec', 'is damaged'],
    ['a structure that makes no sense', 'structure', reframed('{"panes":[null]}'), 'structure is damaged at nextId'],
    [
      'settings that make no sense',
      'settings',
      reframed('{"facts":{"startedAt":"x"}}', 2),
      'settings is damaged at facts.startedAt',
    ],
    [
      'a screen that makes no sense',
      'pane-0.screen',
      reframed('{"cols":80,"rows":null}', 2),
      'pane-0.screen is damaged at rows',
    ],
    ['a newer format', 'structure', reframed('{}', 999), 'from a newer qtm'],
    ['a checkpoint that has killed four servers', 'loading', '....', 'ended each server'],
  ])('%s costs no program and no layout', async (_, file, content, said) => {
    const qtm = await furnished();
    await untilCheckpointed(qtm, 0, 'the end');
    const places = () => qtm.ok('lsp', '-aF', '#S #I #W #{window_layout} #D #{pane_pid}');
    const before = await places();
    await qtm.crash(() => writeFileSync(join(qtm.checkpoints, file), content));
    expect(await places()).toBe(before);
    expect(await qtm.ok('show-messages')).toContain(said);
    await expectToTakeInput(qtm, '%0');
  });

  it('with every file gone, each program still gets a window', async () => {
    const qtm = await furnished();
    const pids = async () => [...new Set((await qtm.ok('lsp', '-aF', '#D #{pane_pid}')).split('\n'))].sort();
    const before = await pids();
    await qtm.crash(() => {
      rmSync(qtm.checkpoints, { recursive: true });
      rmSync(join(qtm.home, qtm.statePath('sessions.json')));
    });
    expect(await pids()).toEqual(before);
    expect(await qtm.ok('ls', '-F', '#S #{session_windows}')).toBe('recovered 3');
  });

  it("the standby waits for qtm's files, and takes another qtm from PATH", async () => {
    const qtm = new Qtm();
    qtm.program = installedCopy(qtm, 'old');
    const onPath = qtm.write('path/qtm', '#!/bin/sh\necho >> ~/asked\n', 0o755);
    qtm.env.PATH = `${dirname(onPath)}:${qtm.env.PATH}`;
    const pid = await qtm.ok('new', '-dPF', '#{pane_pid}', 'exec cat');
    renameSync(join(qtm.home, 'old'), join(qtm.home, 'new'));
    qtm.program = join(qtm.home, 'new/bin/qtm');
    await ended(qtm.keepers().server, 'SIGKILL');
    await expect.poll(() => qtm.read('asked').length).toBeGreaterThan(2);
    qtm.write('path/qtm', `#!/bin/sh\nexec ${qtm.program} "$@"\n`, 0o755);
    // No command is run until then, since that would tell the standby where qtm is.
    await expect.poll(() => qtm.log()).toContain('crashed and is back');
    expect(await qtm.format('#{pane_pid}', '%0')).toBe(pid);
  });
});

describe('the server', () => {
  it('is replaced after an exception that nothing catches', async () => {
    const qtm = new Qtm();
    qtm.expectsFaults = true;
    qtm.env.NODE_OPTIONS = `--require ${qtm.write('thrower.cjs', "process.on('SIGUSR2', () => { throw new Error('made up'); });")}`;
    await qtm.ok('new', '-d', 'exec cat');
    await ended(await qtm.serverPid(), 'SIGUSR2');
    await expectToTakeInput(qtm, '%0');
    expect(qtm.log()).toContain('made up');
  });

  it('makes a deleted socket again, with its checkpoints, and replaces a standby that is killed', async () => {
    const qtm = await furnished();
    const before = await qtm.serverPid();
    await untilCheckpointed(qtm, 0, 'the end');
    // A running server may write a file into the folder while that is being emptied.
    process.kill(before, 'SIGSTOP');
    try {
      rmSync(dirname(qtm.socket), { recursive: true, maxRetries: 5 });
    } finally {
      process.kill(before, 'SIGCONT');
    }
    expect(await qtm.serverPid()).toBe(before);
    await untilCheckpointed(qtm, 0, 'the end');
    const { standby } = qtm.keepers();
    await ended(standby, 'SIGKILL');
    await expect.poll(() => qtm.keepers().standby).not.toBe(standby);
    await qtm.crash();
    expect(await qtm.capture('%0')).toContain('the end');
  });

  it.each([['kill-server'], ['send', 'C-d']])(
    'leaves no process or file in its folder after %s',
    async (...command) => {
      const qtm = new Qtm();
      const pane = Number(await qtm.ok('new', '-dPF', '#{pane_pid}', 'exec cat'));
      await qtm.crash();
      const { server, standby } = qtm.keepers();
      await qtm.ok(...command);
      for (const pid of [server, standby, pane]) await ended(pid);
      expect(readdirSync(dirname(qtm.socket))).toEqual([]);
      expect(JSON.parse(qtm.stateFile('sessions.json')).sessions).toEqual([]);
    },
  );
});

describe('restart-server', () => {
  it("brings the new release's default keys, and keeps the user's own", async () => {
    const qtm = new Qtm('bind j display mine; unbind c; unbind -a -T root');
    await qtm.ok('new', '-d');
    const keys = async () => (await qtm.ok('lsk')).split('\n').map((line) => line.replace(/ +/g, ' '));
    const before = await keys();
    qtm.program = installedCopy(qtm, 'new', (text) =>
      text.replace(
        /"Show a clock",\s*"clock-mode"/,
        '"","display changed"],["j","","display taken"],["C-M-y","","display added"',
      ),
    );
    await qtm.ok('restart-server');
    const after = await keys();
    expect(before.filter((line) => !after.includes(line))).toEqual(['bind-key -T prefix t clock-mode']);
    expect(after.filter((line) => !before.includes(line))).toEqual([
      expect.stringMatching(/prefix t display\S* changed$/),
      expect.stringMatching(/prefix C-M-y display\S* added$/),
    ]);
  });

  it('hands everything to the version that asks, across protocols, in the middle of a flood and a sequence', async () => {
    const qtm = await furnished();
    await qtm.ok(
      'set',
      '-g',
      'history-limit',
      '100000',
      ';',
      'new',
      '-ds',
      'flood',
      '-n',
      'f',
      `i=0; while [ $i -lt 60000 ]; do i=$((i+1)); printf '\\033[1m%s\\033[m\\n' $i; done; exec cat`,
    );
    await qtm.ok('restart-server');
    await expect.poll(() => qtm.capture('flood')).toContain('60000');
    expect((await qtm.ok('capturep', '-pS-', '-t', 'flood')).trim()).toBe(
      Array.from({ length: 60000 }, (_, at) => at + 1).join('\n'),
    );

    const before = await everything(qtm);
    const old = qtm.keepers();
    qtm.program = installedCopy(qtm, 'next', (text) =>
      text.replaceAll(`"${QTM_VERSION}"`, '"9.9.9"').replace(/(?<=protocol(:| =| [!=]==) )1\b/g, '2'),
    );
    expect((await qtm.run('lsp')).stderr).toContain(
      `is qtm ${QTM_VERSION}, which qtm 9.9.9 cannot talk to; qtm restart-server`,
    );
    await qtm.ok('restart-server');
    expect(await qtm.format('#{qtm_version}')).toBe('9.9.9');
    expect(await everything(qtm)).toBe(before);
    for (const pid of Object.values(old)) await ended(pid);
  });

  it('hands over a pane that got the lowest descriptor, which the first client left free', async () => {
    const qtm = new Qtm();
    const first = await qtm.attach();
    const second = await qtm.attach(['attach']);
    first.type('\x02d');
    await first.waitFor(/detached/);
    for (const index of [1, 2, 3]) {
      second.type('\x02:neww -n cat "exec cat"\r');
      await second.waitForStatus(`${index} cat`);
    }
    await qtm.ok('restart-server');
    await qtm.crash();
    await qtm.ok('restart-server');
    for (const pane of ['%1', '%2', '%3']) await expectToTakeInput(qtm, pane);
  });

  it('keeps clients attached and every key, and stays if the new server cannot start', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    const before = await qtm.serverPid();
    const working = qtm.program;
    qtm.program = installedCopy(qtm, 'broken');
    qtm.write('broken/dist/server.cjs', 'process.exit(3)');
    expect(await qtm.run('restart-server')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('so this one stays'),
    });
    qtm.program = working;
    expect(await qtm.serverPid()).toBe(before);
    terminal.type('cat > typed\r');
    let [count, isDone] = [0, false];
    const restarted = qtm.ok('restart-server').then(() => (isDone = true));
    await expect.poll(() => terminal.type(`${++count}\r`) ?? isDone, { interval: 2 }).toBe(true);
    await restarted;
    await expect.poll(() => qtm.read('typed')).toBe(Array.from({ length: count }, (_, at) => `${at + 1}\n`).join(''));
    await ended(before);
    expect(isRunning(Number(await qtm.format('#{pane_pid}')))).toBe(true);
  });
});
