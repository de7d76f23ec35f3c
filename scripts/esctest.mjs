/**
 * Runs esctest2 as the child of a pane and prints how many of its tests pass.
 *
 *   node scripts/esctest.mjs CHECKOUT [--tmux]
 *
 * It uses the built qtm, or with `--tmux` the tmux on PATH, on a private socket and with a throwaway home.
 */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const REQUIRED_TARGETS = 430;
const GIVE_UP_MS = 30 * 60_000;
const SUITE_FLAGS = [
  ...['--expected-terminal', 'xterm', '--max-vt-level', '4', '--xterm-checksum', '334'],
  ...['--options', 'xtermWinopsEnabled', '--timeout', '0.5', '--no-print-logs'],
];

/** tmux has no DECRQCRA, which would fail every test that reads the screen, so its cells come from capture-pane. */
const READ_THROUGH_TMUX = `
import runpy, subprocess
import esccmd, escutil  # They import each other, and load only in this order.
def checksum(rect):
    escutil.GetCursorPosition()  # Once this is answered, tmux has drawn everything before it.
    rows = subprocess.check_output(['tmux', 'capture-pane', '-p'], text=True).split('\\n')
    return sum(ord(rows[point.y() - 1].ljust(point.x())[point.x() - 1]) for point in rect.points())
escutil.GetChecksumOfRect = checksum
runpy.run_path('esctest.py')
`;

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Returns the suite's log. */
async function runSuite(suite, useTmux) {
  // Resolved now, since a version manager's shim may need the real home.
  const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
  const home = mkdtempSync(join(tmpdir(), 'qtm-esctest-'));
  const [config, log] = [join(home, 'config'), join(home, 'log')];
  const [program, ...start] = useTmux ? ['tmux'] : [process.execPath, inProject('bin/qtm')];
  const env = { PATH: process.env.PATH, HOME: home, QTM_TMPDIR: home, SHELL: '/bin/sh', LANG: 'C.UTF-8' };
  const run = (...args) =>
    spawnSync(program, [...start, '-S', join(home, 'socket'), '-f', config, ...args], { env, encoding: 'utf8' });

  writeFileSync(config, `set -g status off\n${useTmux ? '' : 'set -g allow-checksum on\n'}`);
  try {
    const entry = useTmux ? ['-c', READ_THROUGH_TMUX] : ['esctest.py'];
    const command = [python, '-B', ...entry, ...SUITE_FLAGS, '--logfile', log];
    const { status, stderr, error } = run('new-session', '-d', '-x', '80', '-y', '25', '-c', suite, ...command);
    if (status !== 0) throw new Error(`cannot start a pane: ${error?.message ?? stderr}`);
    for (const deadline = Date.now() + GIVE_UP_MS; run('has-session').status === 0; await sleep(1000)) {
      if (Date.now() > deadline) throw new Error('the suite did not finish');
    }
    if (!existsSync(log)) throw new Error('the suite did not start');
    return readFileSync(log, 'utf8');
  } finally {
    run('kill-server');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Only passes count, since the suite's "known bugs" include the tests that it skips. */
function report(log) {
  if (!/^\*\*\* \d+ tests? passed/m.test(log)) throw new Error(`the suite stopped early:\n${log.slice(-2000)}`);
  const entries = log.split(/^Run test: /m).slice(1);
  const passed = new Set(entries.filter((entry) => /^Passed\.$/m.test(entry)).map((entry) => entry.split('\n')[0]));
  const targets = readFileSync(inProject('test/fixtures/esctest-targets.txt'), 'utf8').trim().split('\n');
  const missed = targets.filter((name) => !passed.has(name));
  for (const name of missed) console.log(`missed ${name}`);
  console.log(`targets: ${targets.length - missed.length} of ${targets.length}`);
  console.log(`whole suite: ${passed.size} of ${entries.length}`);
  return targets.length - missed.length;
}

const [checkout, flag] = process.argv.slice(2);
if (!checkout || !existsSync(join(checkout, 'esctest/esctest.py')) || (flag && flag !== '--tmux')) {
  console.error('usage: esctest.mjs CHECKOUT [--tmux]\nCHECKOUT is a clone of github.com/ThomasDickey/esctest2.');
  process.exit(2);
}
const passes = report(await runSuite(resolve(checkout, 'esctest'), flag === '--tmux'));
if (!flag && passes < REQUIRED_TARGETS) process.exitCode = 1;
