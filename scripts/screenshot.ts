/** Takes the README's pictures: `qtm demo` in an xterm. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const QTM = fileURLToPath(new URL('../bin/qtm', import.meta.url));
const DOCS = fileURLToPath(new URL('../docs', import.meta.url));
const TIMEOUT_MS = 60_000;
/** Nothing tells when xterm has drawn. */
const DRAWING_MS = 2500;
/** Long enough for the agents' notices to leave the status line. */
const NOTICES_MS = 6000;

/** The default colours of xterm are harsher than those of most terminals. */
const PALETTE = ['#16161e', '#f0757f', '#98c97a', '#e6c070', '#7aa5f0', '#bb9af0', '#70c5d8', '#d8d8e0'];
const XTERM_FLAGS = [
  ...['-tn', 'xterm-256color', '-geometry', '132x35+0+0', '-fa', 'DejaVu Sans Mono', '-fs', '14'],
  ...['-bg', PALETTE[0], '-fg', PALETTE[7], '-b', '12', '-bw', '0'],
  ...PALETTE.flatMap((color, index) => ['-xrm', `*color${index}: ${color}`]),
  ...['-xrm', '*boldColors: false'],
];

const home = mkdtempSync(join(tmpdir(), 'qtm-'));
const env: Record<string, string> = {
  PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
  HOME: home,
  QTM_TMPDIR: home,
  LANG: 'C.UTF-8',
};

function run(program: string, ...args: string[]): string {
  return execFileSync(program, args, { env, cwd: home, encoding: 'utf8' });
}

function demoFolder(): string | undefined {
  return readdirSync(home).find((name) => name.startsWith('qtm-demo-'));
}

function demoSocket(): string {
  return join(home, demoFolder() ?? '', `qtm-${process.getuid()}`, 'default');
}

function qtm(...args: string[]): string {
  return run(QTM, '-S', demoSocket(), ...args);
}

async function waitUntil(what: string, isTrue: () => boolean): Promise<void> {
  const deadline = Date.now() + TIMEOUT_MS;
  while (!isTrue()) {
    if (Date.now() > deadline) throw new Error(`timed out waiting until ${what}`);
    await sleep(200);
  }
}

async function press(...keys: string[]): Promise<void> {
  run('xdotool', 'key', '--delay', '80', ...keys);
  await sleep(DRAWING_MS);
}

function save(name: string): void {
  const window = readFileSync(join(home, 'window'), 'utf8').trim();
  run('import', '-window', window, '-strip', `PNG24:${join(DOCS, name)}`);
}

async function photographAgents(): Promise<void> {
  qtm('join-pane', '-dh', '-s', 'auth', '-t', 'billing');
  qtm('join-pane', '-dv', '-s', 'search', '-t', 'billing');
  qtm('join-pane', '-dv', '-s', 'deps', '-t', 'auth');
  await sleep(NOTICES_MS);
  await press('ctrl+b', 'a');
  save('screenshot.png');
}

async function photographReview(): Promise<void> {
  qtm('select-pane', '-t', 'auth');
  await press('ctrl+b', 'v');
  await press('J', 'J', 'bracketright', 'j', 'c');
  run('xdotool', 'type', 'Read this from the config, so that tests can shorten it.');
  await press('Return');
  await press('g');
  save('review.png');
}

async function takePictures(): Promise<void> {
  const display = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '2400x1400x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    env.DISPLAY = `:${String((await once(display.stdout, 'data'))[0]).trim()}`;
    const demo = ['sh', '-c', 'echo $WINDOWID > window; COLORTERM=truecolor exec "$0" demo', QTM];
    spawn('xterm', [...XTERM_FLAGS, '-e', ...demo], { env, cwd: home, stdio: 'ignore' });
    await waitUntil('the demo is attached', () => existsSync(demoSocket()) && qtm('list-clients') !== '');
    // With no window manager, keys go to the window under the pointer.
    run('xdotool', 'mousemove', '5', '5');
    await waitUntil('the last stand-in has a pane', () => qtm('agent', 'list').includes('deps'));
    for (const [name, state] of Object.entries({ auth: 'done', billing: 'request', deps: 'error', search: 'working' }))
      qtm('agent', 'wait', '-t', name, '--until', state, '--timeout', String(TIMEOUT_MS / 1000));
    await photographAgents();
    await photographReview();
  } finally {
    // That closes the xterm, and so ends the demo.
    display.kill();
    await waitUntil('the demo has removed its files', () => demoFolder() === undefined);
    rmSync(home, { recursive: true });
  }
}

void takePictures();
