/** Takes docs/screenshot.png: the built qtm in an xterm, with recordings of real agents playing in its panes. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { castEvents } from '../test/support/cast.ts';

const QTM = fileURLToPath(new URL('../bin/qtm', import.meta.url));
const PICTURE = fileURLToPath(new URL('../docs/screenshot.png', import.meta.url));
/** The recordings are of 100x30. The sidebar, a shell and the status line take the rest. */
const SHELL_ROWS = 8;
const GEOMETRY = `135x${32 + SHELL_ROWS}`;
/** Long enough for the notices of the agents to leave the status line. */
const SETTLE_MS = 4000;

/** Each is stopped while it is in that state for the `nth` time. */
const AGENTS = [
  { window: 'auth', recording: 'claude-basic', state: 'blocked', nth: 1 },
  { window: 'web', recording: 'codex-basic-inline', state: 'working', nth: 1 },
  { window: 'tests', recording: 'pi-basic', state: 'done', nth: 1 },
  { window: 'docs', recording: 'claude-question', state: 'blocked', nth: 1 },
  { window: 'deps', recording: 'claude-subagent', state: 'working', nth: 1 },
];

function outputUntil({ recording, state, nth }: (typeof AGENTS)[number]): string {
  const output = castEvents(`${recording}.100x30.cast`)
    .map(({ text }) => text)
    .join('');
  const reports = [...output.matchAll(/\x1b\]7501;state=(\w+)/g)];
  const chosen = reports.filter(([, name]) => name === state)[nth - 1];
  return output.slice(0, reports.find((report) => report.index > chosen.index && report[1] !== state).index);
}

const home = mkdtempSync(join(tmpdir(), 'qtm-'));
const env: Record<string, string> = {
  PS1: '$ ',
  PATH: `${dirname(QTM)}:${dirname(process.execPath)}:${process.env.PATH}`,
  HOME: home,
  QTM_TMPDIR: home,
  SHELL: '/bin/sh',
  LANG: 'C.UTF-8',
  COLORTERM: 'truecolor',
};
const qtm = (...args: string[]): string => execFileSync(QTM, args, { env, cwd: home, encoding: 'utf8' });

/** A command that plays an agent's recording, and then stays. */
function player(agent: (typeof AGENTS)[number]): string {
  const path = join(home, agent.window);
  writeFileSync(path, outputUntil(agent));
  return `stty raw -echo; cat '${path}'; exec sleep 600`;
}

async function attachXterm(): Promise<void> {
  const looks = ['-fa', 'DejaVu Sans Mono', '-fs', '14', '-bg', '#16161e', '-fg', '#d8d8e0', '-b', '12', '-bw', '0'];
  const attach = ['sh', '-c', `echo $WINDOWID > window; exec "$0" attach ';' board -p`, QTM];
  spawn('xterm', [...looks, '-geometry', GEOMETRY, '-e', ...attach], { env, cwd: home, stdio: 'ignore' });
  for (let tries = 0; qtm('list-clients') === ''; tries++) {
    if (tries === 100) throw new Error('xterm did not attach');
    await sleep(100);
  }
}

async function takePicture(): Promise<void> {
  const display = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '2400x1400x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    env.DISPLAY = `:${String((await once(display.stdout, 'data'))[0]).trim()}`;
    const [shown, ...hidden] = AGENTS;
    qtm('new', '-d', '-s', 'api', '-n', shown.window);
    await attachXterm();
    qtm('split-window', '-d', '-l', String(SHELL_ROWS), 'sh');
    qtm('respawn-pane', '-k', '-t', '%0', player(shown));
    for (const agent of hidden) qtm('new-window', '-d', '-n', agent.window, player(agent));
    await sleep(SETTLE_MS);
    qtm('send-keys', '-t', '%1', 'qtm agent list', 'Enter');
    await sleep(SETTLE_MS);
    execFileSync('sh', ['-c', 'import -window "$(cat window)" -strip "PNG24:$0"', PICTURE], { env, cwd: home });
  } finally {
    display.kill();
    qtm('kill-server');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

void takePicture();
