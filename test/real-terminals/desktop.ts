/** An X display of the test's own, with real terminals on it. It needs Xvfb, ImageMagick, xdotool, xterm and kitty 0.28 or later. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import type { Qtm } from '../support/qtm.ts';

export const SCREEN = { width: 1200, height: 800 };
export const COLS = 120;
export const ROWS = 40;

const kittyOptions = (...options: string[]) => options.flatMap((option) => ['-o', option]);

/** What comes between a terminal's own options and the program that it runs. */
const TERMINALS = {
  kitty: (options: string[]) => [
    process.env.QTM_TEST_KITTY ?? 'kitty',
    ...kittyOptions('font_size=10', 'remember_window_size=no', 'update_check_interval=0'),
    ...kittyOptions(`initial_window_width=${COLS}c`, `initial_window_height=${ROWS}c`),
    ...options,
    '--',
  ],
  xterm: (options: string[]) => [
    ...['xterm', '-ti', 'vt340', '-tn', 'xterm-256color', '-xrm', '*numColorRegisters: 256'],
    ...['-fa', 'DejaVu Sans Mono', '-fs', '10', '-bg', 'black', '-fg', 'gray90', '-geometry', `${COLS}x${ROWS}`],
    ...options,
    '-e',
  ],
};

export type TerminalName = keyof typeof TERMINALS;

export class Desktop {
  static async start(qtm: Qtm): Promise<Desktop> {
    const screen = `${SCREEN.width}x${SCREEN.height}x24`;
    const server = spawn('Xvfb', ['-displayfd', '1', '-noreset', '-screen', '0', screen], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    onTestFinished(() => void server.kill());
    const [number] = await once(server.stdout, 'data');
    return new Desktop({ ...qtm.env, DISPLAY: `:${String(number).trim()}` });
  }

  private constructor(readonly env: Record<string, string>) {}

  /** The terminal closes when `command` ends. */
  open(name: TerminalName, command: string[], options: string[] = []) {
    const [file, ...args] = [...TERMINALS[name](options), ...command];
    const child = spawn(file, args, { env: this.env, cwd: this.env.HOME, stdio: 'ignore' });
    onTestFinished(() => void child.kill());
    return { closed: once(child, 'exit') };
  }

  async run(file: string, ...args: string[]): Promise<Buffer> {
    const options = { env: this.env, cwd: this.env.HOME, encoding: 'buffer' as const, maxBuffer: 2 ** 26 };
    return (await promisify(execFile)(file, args, options)).stdout;
  }

  /** The whole screen, three bytes for each pixel. */
  pixels(): Promise<Buffer> {
    return this.run('import', '-silent', '-window', 'root', '-depth', '8', 'rgb:-');
  }

  /** Saves a picture if `QTM_TEST_SCREENSHOTS` names a folder. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.QTM_TEST_SCREENSHOTS;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    await this.run('import', '-silent', '-window', 'root', join(folder, `${name}.png`));
  }
}
