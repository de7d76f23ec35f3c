import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { ended, isInstalled, isRunning, needing, Qtm, ROOT, report } from '../support/qtm.ts';

const SHAPE =
  '#S #I #{?automatic-rename,,#W} #{window_active} #{window_zoomed_flag} #P #{pane_active} #{pane_left},#{pane_top} #{pane_width}x#{pane_height} #{pane_current_path}';
const shape = (qtm: Qtm) => qtm.ok('lsp', '-aF', SHAPE);
const names = async (qtm: Qtm) => (await qtm.ok('ls', '-F', '#S')).split('\n');

async function furnished(config?: string) {
  const qtm = new Qtm(config);
  mkdirSync(join(qtm.home, 'a b/#{é}'), { recursive: true });
  await qtm.ok(
    'new',
    '-ds',
    'work',
    '-n',
    'edit #{x}',
    ';',
    'splitw',
    '-hl',
    '20',
    ';',
    'splitw',
    '-b',
    ';',
    'resizep',
    '-Z',
  );
  await qtm.ok(
    'neww',
    '-dt',
    ':7',
    'echo ran >> ran; exec cat',
    ';',
    'new',
    '-ds',
    'play',
    ';',
    'linkw',
    '-ds',
    'work:7',
    '-t',
    'play:3',
  );
  await qtm.ok('send', '-t', '%0', "cd 'a b/#{é}'; echo sec''ret", 'Enter');
  await expect.poll(() => qtm.stateFile('sessions.json')).toContain('#{é}');
  await expect.poll(() => qtm.capture('%0')).toContain('secret');
  return qtm;
}

describe('after a reboot', () => {
  it('restore brings back sessions, layouts, names and directories, and no command or screen', async () => {
    const qtm = await furnished();
    const before = await shape(qtm);
    await qtm.powerCut();
    expect(await qtm.ok('restore')).toMatch(/work +2 windows/);
    await expect.poll(() => shape(qtm)).toBe(before);
    expect(await qtm.format('#{window_id}', 'play:3')).toBe(await qtm.format('#{window_id}', 'work:7'));
    expect([qtm.read('ran'), await qtm.ok('restore', '--json')]).toEqual(['ran\n', '[]']);
    expect(await qtm.capture('work:0.0')).not.toContain('secret');
    expect(statSync(join(qtm.home, qtm.statePath('sessions.json'))).mode & 0o777).toBe(0o600);
  });

  it('qtm attaches to them, with their text if that was asked for, until it is turned off', async () => {
    const qtm = await furnished('set -g restore-screens on');
    await qtm.ok('resizep', '-Zt', 'work:0');
    await ended(await qtm.serverPid(), 'SIGTERM');
    const terminal = qtm.open();
    await terminal.waitForStatus('play');
    expect(await qtm.capture('work:0.0')).toContain('secret');
    await qtm.ok('set', '-g', 'restore-screens', 'off');
    await expect.poll(() => readdirSync(join(qtm.home, qtm.statePath('screens')))).toEqual([]);
  });

  it.each(['SIGHUP', 'SIGKILL'])('nothing is missing although the panes died one by one of %s', async (signal) => {
    const qtm = await furnished();
    const before = await shape(qtm);
    const server = await qtm.serverPid();
    for (const pid of new Set((await qtm.ok('lsp', '-aF', '#{pane_pid}')).split('\n')))
      await ended(Number(pid), signal);
    await ended(server);
    await qtm.ok('restore');
    await expect.poll(() => shape(qtm)).toBe(before);
  });

  it.skipIf(!isInstalled('zsh'))(
    needing('zsh', 'nor although the shell turns the signal into a plain failure'),
    async () => {
      const qtm = new Qtm();
      const [server, shell] = (await qtm.ok('new', '-ds', 'z', '-PF', '#{pid} #{pane_pid}', 'zsh', '-f'))
        .split(' ')
        .map(Number);
      await expect.poll(() => qtm.capture()).toMatch(/[%#]/);
      await ended(shell, 'SIGHUP');
      await ended(server);
      expect(await qtm.ok('restore')).toBe('z  1 window');
    },
  );

  it('sessions that were ended on purpose stay gone', async () => {
    const qtm = await furnished();
    await qtm.ok('new', '-ds', 'typed', ';', 'send', '-t', 'typed', 'exit', 'Enter', ';', 'kill-session', '-t', 'play');
    await expect.poll(() => names(qtm)).toEqual(['work']);
    await expect.poll(() => qtm.stateFile('sessions.json')).not.toMatch(/"typed"|"play"/);
    await qtm.powerCut();
    await qtm.ok('restore');
    expect(await names(qtm)).toEqual(['work']);
    await qtm.ok('kill-server');
    expect(await qtm.ok('restore', '--json')).toBe('[]');
  });

  it('a scripted new-session neither restores nor destroys, and a name that is taken gets a number', async () => {
    const qtm = await furnished();
    await qtm.powerCut();
    await qtm.ok('new', '-ds', 'script');
    expect(await names(qtm)).toEqual(['script']);
    await qtm.ok('kill-server');
    await qtm.ok('new', '-ds', 'work');
    await qtm.crash();
    await qtm.ok('restore');
    expect(await names(qtm)).toEqual(['play', 'work', 'work-2']);
  });

  it('nothing is saved under restore-sessions off', async () => {
    const qtm = new Qtm('set -g restore-sessions off');
    await qtm.ok('new', '-d');
    expect([qtm.stateFile('sessions.json'), (await qtm.run('restore')).stderr]).toEqual([
      '',
      'restore-sessions is off\n',
    ]);
  });
});

describe('the state folder', () => {
  it.each([
    ['{"version":1,"sessions":[{"na', 'is cut short'],
    ['{"version":3,"other":[]}', 'is from a newer qtm (format 3)'],
    ['{"version":1,"sessions":[{"run":1}]}', 'is damaged at sessions.0.name'],
  ])('holding %s is named and left alone, until it is set aside', async (text, said) => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', ';', 'kill-server');
    const path = qtm.write(qtm.statePath('sessions.json'), text);
    expect(await qtm.run('new', '-d')).toMatchObject({ status: 0, stderr: expect.stringContaining(said) });
    await qtm.open().waitFor('qtm restore --discard');
    expect(await qtm.run('restore')).toMatchObject({ status: 1, stderr: expect.stringContaining(said) });
    expect(qtm.stateFile('sessions.json')).toBe(text);
    const aside = (await qtm.ok('restore', '--discard')).replace('set aside as ', '');
    expect(readFileSync(aside, 'utf8')).toBe(text);
    // A command waits only so long for a slow disk, so the new file may come after its answer.
    await expect.poll(() => existsSync(path)).toBe(true);
    expect(await qtm.ok('list-faults')).toBe('');
  });

  it('that cannot be written is named, and a crash is still survived', async () => {
    const qtm = new Qtm();
    qtm.write('.local/state/qtm', 'a file in its place');
    const { status, stdout, stderr } = await qtm.run('new', '-dPF', '#{pane_pid}');
    expect([status, stderr]).toEqual([0, expect.stringMatching(/sessions are not being saved: Not a directory in /)]);
    await ended(qtm.keepers().server, 'SIGKILL');
    expect((await qtm.run('run', 'echo #{pane_pid}')).stdout).toBe(stdout);
  });

  it('on a disk with no room keeps what was saved, and the panes, and refuses a restart', async () => {
    const qtm = await furnished();
    await qtm.powerCut();
    const before = qtm.stateFile('sessions.json');
    const limited = qtm.spawn('sh', ['-c', 'ulimit -f 0; exec qtm new']);
    // Two faults begin at about the same time, and either may be the one that stays on the screen.
    await limited.waitFor(/File too large/);
    await expect
      .poll(async () => (await qtm.run('list-faults')).stdout)
      .toMatch(/a crash would cost screens and layout: File too large/);
    expect((await qtm.run('restart-server')).stderr).toContain('so this one stays');
    expect(isRunning(Number((await qtm.run('display', '-p', '#{pane_pid}')).stdout))).toBe(true);
    expect(qtm.stateFile('sessions.json')).toBe(before);
  });

  it.each([1, 2])('of format %i opens whole', async (format) => {
    const qtm = qtmWithoutAgents();
    await qtm.ok('new', '-d', ';', 'kill-server');
    cpSync(join(ROOT, `test/fixtures/formats/${format}/sessions.json`), join(qtm.home, qtm.statePath('sessions.json')));
    await qtm.ok('restore');
    expect((await shape(qtm)).split('\n')).toEqual([
      'api 0 edit 0 0 0 0 0,1 59x23 /',
      'api 0 edit 0 0 1 1 60,1 20x23 /usr',
      'api 4  1 0 0 1 0,0 80x24 /',
    ]);
    expect(JSON.parse(await qtm.ok('agent', 'list', '--json'))).toMatchObject([
      { agent: 'claude', target: 'api:0.1', name: 'reviewer', binding: 'failed' },
    ]);
    const agentIn = (text) => {
      const { name, queue, agent } = JSON.parse(text).sessions[0].windows[0].panes[1];
      return { name, queue, ...agent };
    };
    const sample = readFileSync(join(ROOT, `test/fixtures/formats/${format}/sessions.json`), 'utf8');
    await expect.poll(() => qtm.stateFile('sessions.json')).not.toBe(sample);
    expect(agentIn(qtm.stateFile('sessions.json'))).toEqual(agentIn(sample));
  });
});

describe('a slip', () => {
  const PLACES = '#S #I #P #D #{pane_pid} #{window_layout} #{pane_active} #{window_active}';

  it('C-b u brings back panes and windows, latest first, as they were', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    await qtm.ok('neww', ';', 'splitw', '-hl', '20', ';', 'splitw', '-b');
    const before = await qtm.ok('lsp', '-aF', PLACES);
    terminal.press('xy');
    await terminal.waitForStatus('C-b u brings it back');
    terminal.press('&y');
    await expect.poll(() => qtm.ok('lsp', '-aF', '#D')).toBe('%0');
    terminal.press('u');
    terminal.press('u');
    await expect.poll(() => qtm.ok('lsp', '-aF', PLACES)).toBe(before);
    await qtm.ok('kill-pane');
    terminal.press('u');
    await terminal.waitForStatus('nothing has been closed');
  });

  it('the last pane can be brought back from outside, and ends when its time is up', async () => {
    const qtm = new Qtm();
    const first = await qtm.attach();
    const [pane, server] = (await qtm.format('#{pane_pid} #{pid}')).split(' ').map(Number);
    first.press('xy');
    await first.waitFor('qtm undo-close');
    await qtm.ok('undo-close');
    (await qtm.attach()).press('xy');
    await expect.poll(() => qtm.ok('ls')).toBe('');
    expect(isRunning(pane)).toBe(true);
    await ended(server);
    await ended(pane);
  });

  it('kill-server and kill-session inside a pane spare busy agents, unless forced', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach([], { cols: 120 });
    await qtm.ok('neww', '-d', 'exec cat', ';', 'new', '-ds', 'calm');
    await qtm.emit('%1', report('working'));
    await terminal.waitForStatus('working');
    terminal.type('qtm kill-server; qtm kill-session; qtm kill-session -t calm && echo o""k\r');
    await terminal.waitFor(/(that would end other agents \(%1 is working\); add --force.*\n){2}ok/);
    terminal.press(':kill-server\r');
    await terminal.waitForStatus('End the server, with 1 busy agent?');
    terminal.type('n');
    terminal.type('qtm kill-server --force\r');
    await terminal.waitFor('[server exited]');
  });
});
