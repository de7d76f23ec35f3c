import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CommandLines } from '../../src/os/process-table/command-lines.ts';
import { ProcTable } from '../../src/os/process-table/proc.ts';
import { PsTable, runHelper } from '../../src/os/process-table/ps.ts';
import { parsePs } from '../../src/os/process-table/ps-output.ts';
import { treeOf } from '../../src/os/process-table/table.ts';
import { isInstalled } from '../support/qtm.ts';

function startShell(script: string, options = {}) {
  const shell = spawn('sh', ['-c', script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'], ...options });
  onTestFinished(() => void process.kill(-shell.pid, 'SIGKILL'));
  return shell;
}

describe.each([
  ['/proc', ProcTable, process.platform === 'linux'],
  ['ps and lsof', PsTable, isInstalled('lsof')],
])('the table from %s', (_, Table, isAvailable) => {
  async function freshTree(table, root: number) {
    const ask = () => treeOf(table, root, () => false);
    await table.refresh({ ask });
    return ask();
  }

  it.runIf(isAvailable)('shows a job with its parents, its group and which of it is stopped', async () => {
    const table = new Table();
    const { pid } = startShell('sleep 600 & wait');
    await expect
      .poll(() => freshTree(table, pid))
      .toMatchObject([
        { pid, parent: process.pid, group: pid, terminal: undefined, state: 'running', isStarting: false },
        { parent: pid, group: pid, name: 'sleep', words: ['sleep', '600'] },
      ]);
    const [top, sleep] = await freshTree(table, pid);
    expect(sleep.startedAt).toBeGreaterThanOrEqual(top.startedAt);
    expect(treeOf(table, pid, () => true)).toHaveLength(1);
    process.kill(sleep.pid, 'SIGSTOP');
    await expect.poll(async () => (await freshTree(table, pid))[1].state).toBe('stopped');
  });

  it.runIf(isAvailable)('follows a process that becomes another program of the same name', async () => {
    const table = new Table();
    const shell = startShell('read line; exec sh -c "read other"');
    await freshTree(table, shell.pid);
    const startTime = table.startTime(shell.pid);
    shell.stdin.write('\n');
    await expect.poll(async () => (await freshTree(table, shell.pid))[0].words.join(' ')).toBe('sh -c read other');
    expect([table.startTime(shell.pid), table.bootId()]).toEqual([startTime, expect.stringMatching(/^[\w-]{36}$/)]);
  });

  it.runIf(isAvailable)('gives the directory and the variables of a process', async () => {
    const table = new Table();
    const base = realpathSync(mkdtempSync(join(tmpdir(), 'qtm-')));
    onTestFinished(() => rmSync(base, { recursive: true }));
    const cwd = join(base, 'naïve 日本\tdir');
    mkdirSync(cwd);
    const { pid } = startShell('read line', { cwd, env: { PATH: process.env.PATH, NOTE: 'two words' } });
    await table.readDirectories([pid, 2 ** 22 - 1]);
    expect(table.workingDirectory(pid)).toBe(cwd);
    expect((await table.readLaunch(pid)).environment).toMatchObject({ NOTE: 'two words' });
  });
});

describe('ps', () => {
  it('is run once for all who ask together, and again for one who asks while it runs', async () => {
    const started = [];
    const table = new PsTable((program, args) => new Promise((finish) => started.push({ program, args, finish })));
    const runsOf = (name: string) => started.filter(({ program }) => program.endsWith(name));
    const finishAll = () => started.map(({ finish }) => finish(''));
    const together = [table.refresh({ paceMs: 60_000 }), table.refresh(), table.refresh()];
    await expect.poll(() => runsOf('/ps')).toHaveLength(1);
    const later = vi.fn();
    table.refresh().then(later);
    finishAll();
    await Promise.all(together);
    await expect.poll(() => runsOf('/ps')).toHaveLength(2);
    expect(later).not.toHaveBeenCalled();
    finishAll();
    await expect.poll(() => later).toHaveBeenCalled();

    for (const pid of [7, 8, 9]) table.readDirectories([pid]);
    await expect.poll(() => runsOf('/lsof').map(({ args }) => args.at(-1))).toEqual(['7,8,9']);
  });

  it('leaves nothing known when it fails, rather than what was true before', async () => {
    let program = '/bin/ps';
    const table = new PsTable((_, args) => runHelper(program, args));
    await table.refresh();
    expect(table.info(process.pid).parent).toBe(process.ppid);
    program = '/no/such/ps';
    await table.refresh();
    expect(table.info(process.pid)).toBeUndefined();
  });

  it('is understood with spaces in a name or a path, in the layout that macOS documents', () => {
    const text = [
      '  501     1   501 ??          0 Ss   Code Helper      Tue Dec  1 06:01:16 2026     /Apps/VS Code.app/Code Helper --type=gpu',
      '  700   699   700 ttys003   712 S    zsh              Wed Dec 16 16:00:00 2026     -zsh',
      '  712   700   712 ttys003   712 T+   claude           Wed Dec 16 16:00:01 2026     /Users/a b/bin/claude -c',
    ].join('\n');
    expect(parsePs(text)).toMatchObject([
      { pid: 501, name: 'Code Helper', terminal: undefined, startTime: 'Tue Dec  1 06:01:16 2026' },
      { pid: 700, parent: 699, terminal: 'ttys003', foreground: 712, words: ['-zsh'] },
      { pid: 712, state: 'stopped', program: '/Users/a b/bin/claude' },
    ]);
  });
});

describe('a command line that does not answer', () => {
  it('is asked for once, holds up no other, and is then known by its short name', async () => {
    const answers = [];
    const read = vi.fn(async (pid) => (pid === 1 ? new Promise((answer) => answers.push(answer)) : ['vim', 'a']));
    const lines = new CommandLines(read);
    const stuck = [lines.update(1, 'image', 'make'), lines.update(1, 'image', 'make')];
    await lines.update(2, 'image', 'vim');
    expect([lines.known(1, 'image'), lines.known(2, 'image'), read.mock.calls]).toEqual([
      undefined,
      ['vim', 'a'],
      [[1], [2]],
    ]);
    answers[0](undefined);
    await Promise.all(stuck);
    expect([lines.known(1, 'image'), lines.update(1, 'image', 'make')]).toEqual([['make'], undefined]);
  });
});
