/** Real tmux as an oracle, kept apart from the user's own: a throwaway home, a bare environment, a private socket. */

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const PROGRAM = process.env.QTM_TEST_TMUX ?? 'tmux';
const TIMEOUT_MS = 30_000;

const VERSION = Number.parseFloat(
  spawnSync(PROGRAM, ['-V'], { env: { PATH: process.env.PATH }, encoding: 'utf8' }).stdout?.replace(/^\D+/, ''),
);
/** Its own jobs must find the same tmux. */
const PATH = PROGRAM.includes('/') ? `${dirname(PROGRAM)}:${process.env.PATH}` : process.env.PATH;

export const hasTmux = VERSION > 0;
export const hasCurrentTmux = VERSION >= 3.5;

export function currentTmuxTitle(title: string): string {
  return hasCurrentTmux ? title : `${title} (skipped: needs tmux 3.5 or later, which QTM_TEST_TMUX can name)`;
}

/** The title of a suite that is run with `describe.skipIf(!hasTmux)`: it names what is missing. */
export function tmuxTitle(title: string): string {
  return hasTmux ? title : `${title} (skipped: ${PROGRAM} is not installed)`;
}

interface TmuxResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** A tmux server that starts with its first session. Call `dispose` when done. */
export class Tmux {
  readonly home = mkdtempSync(join(tmpdir(), 'qtm-tmux-'));
  readonly command = [PROGRAM, '-u', '-f', '/dev/null', '-S', join(this.home, 'socket')];
  readonly env = { PATH: PATH ?? '', HOME: this.home, SHELL: '/bin/sh', TERM: 'xterm-256color', LANG: 'C.UTF-8' };

  run(...args: string[]): TmuxResult {
    const { status, stdout, stderr, error } = spawnSync(PROGRAM, [...this.command.slice(1), ...args], {
      cwd: this.home,
      env: this.env,
      encoding: 'utf8',
      timeout: TIMEOUT_MS,
      maxBuffer: 64 * 1024 * 1024,
    });
    if (error) throw error;
    return { status, stdout, stderr };
  }

  /** Runs a whole script in one call. A command that fails skips only the rest of its line. */
  source(script: string, ...flags: string[]): TmuxResult {
    writeFileSync(join(this.home, 'script.conf'), script);
    return this.run('source-file', ...flags, 'script.conf');
  }

  dispose(): void {
    try {
      this.run('kill-server');
    } finally {
      rmSync(this.home, { recursive: true, force: true });
    }
  }
}
