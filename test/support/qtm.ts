/** The built qtm, kept apart from the user's own: a throwaway home, a bare environment, a private socket folder. */

import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { runDirectly } from './direct-command.ts';
import { OuterTerminal, type TerminalOptions } from './outer-terminal.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const QTM = join(ROOT, 'bin/qtm');

export function isInstalled(program: string): boolean {
  return spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;
}

/** For `it.skipIf`: a title that names what is missing. */
export function needing(program: string, title: string): string {
  return isInstalled(program) ? title : `${title} (skipped: ${program} is not installed)`;
}

function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** A zombie has ended, even if nothing has collected it yet. */
export function isRunning(pid: number): boolean {
  // Polls call this many times, and `ps` is slow to start.
  if (process.platform === 'linux') return /\) [^Z] /.test(readIfThere(`/proc/${pid}/stat`));
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}

export async function ended(pid: number, signal?: string): Promise<void> {
  try {
    if (signal) process.kill(pid, signal);
  } catch {}
  await expect.poll(() => isRunning(pid), { message: `process ${pid} ends` }).toBe(false);
}

/** Commands that only look. */
const LOOKING =
  /^(display(-message)? -p|capture-pane -p|capturep -p|list-|ls[cpw]?\b|show-|agent (list|requests|explain))/;

export class Qtm {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'qtm-')));
  readonly socket = join(this.home, `qtm-${process.getuid()}`, 'default');
  readonly env: Record<string, string> = {
    PATH: `${join(ROOT, 'bin')}:${join(ROOT, 'test/support/bin')}:${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: this.home,
    QTM_TMPDIR: this.home,
    TMUX_TMPDIR: this.home,
    SHELL: '/bin/sh',
    TERM: 'xterm-256color',
    LANG: 'C.UTF-8',
    ...(process.env.QTM_PROCESS_TABLE ? { QTM_PROCESS_TABLE: process.env.QTM_PROCESS_TABLE } : {}),
  };
  /** A test that provokes a fault turns this on. Any other fault in the server's log fails the test. */
  expectsFaults = false;
  program = QTM;
  private readonly terminals: OuterTerminal[] = [];
  private readonly looks = new Set<string>();

  constructor(config?: string) {
    this.write('.profile', "PS1='$ '; PATH=$TEST_PATH\n");
    this.env.TEST_PATH = this.env.PATH;
    if (config !== undefined) this.write('.config/qtm/qtm.conf', config);
    onTestFinished(() => this.dispose());
  }

  write(path: string, content: string | Uint8Array, mode = 0o644): string {
    const full = join(this.home, path);
    mkdirSync(dirname(full), { recursive: true });
    writeFileSync(full, content, { mode });
    return full;
  }

  /** Empty for a file that is not there yet, so that it can be polled. */
  read(path: string): string {
    return readIfThere(join(this.home, path));
  }

  /** Never blocks, so terminals go on reading while a command runs. */
  async run(...args: string[]): Promise<{ status: number; stdout: string; stderr: string }> {
    const stdout = this.isRepeatedLook(args) ? await runDirectly(this.socket, args, this.home, this.env) : undefined;
    return stdout === undefined ? this.feed('', ...args) : { status: 0, stdout, stderr: '' };
  }

  /** A poll starts the binary only for its first try. Starting it for every try would slow the whole suite. */
  private isRepeatedLook(args: string[]): boolean {
    const line = args.join(' ');
    if (!LOOKING.test(line) || args.includes(';') || line.includes('#{pane_tty}') || this.program !== QTM) {
      this.looks.clear();
      return false;
    }
    return this.looks.has(line) || !this.looks.add(line);
  }

  feed(input: string, ...args: string[]): Promise<{ status: number; stdout: string; stderr: string }> {
    return new Promise((resolve) => {
      const options = { cwd: this.home, env: this.env, maxBuffer: 2 ** 28, timeout: 45_000 };
      const child = execFile(process.execPath, [this.program, ...args], options, (_, stdout, stderr) =>
        resolve({ status: child.exitCode ?? -1, stdout, stderr }),
      );
      child.stdin.on('error', () => {}).end(input);
    });
  }

  /** Runs a command that must succeed, and gives what it printed without the last newline. */
  async ok(...args: string[]): Promise<string> {
    const { status, stdout, stderr } = await this.run(...args);
    expect({ status, stderr }, args.join(' ')).toEqual({ status: 0, stderr: '' });
    return stdout.replace(/\n$/, '');
  }

  format(format: string, target?: string): Promise<string> {
    return this.ok('display-message', '-p', ...(target ? ['-t', target] : []), format);
  }

  capture(target?: string): Promise<string> {
    return this.ok('capture-pane', '-p', ...(target ? ['-t', target] : []));
  }

  /** Writes to a pane's terminal as its program would. */
  async emit(target: string, bytes: string | Uint8Array): Promise<void> {
    writeFileSync(await this.format('#{pane_tty}', target), bytes);
  }

  spawn(file: string, args: string[], options: TerminalOptions = {}): OuterTerminal {
    const terminal = new OuterTerminal(file, args, {
      cwd: this.home,
      ...options,
      env: { ...this.env, ...options.env },
    });
    this.terminals.push(terminal);
    return terminal;
  }

  open(args: string[] = [], options: TerminalOptions = {}): OuterTerminal {
    return this.spawn(process.execPath, [this.program, ...args], options);
  }

  /** Opens qtm in a terminal and waits for the shell's prompt. */
  async attach(args: string[] = [], options: TerminalOptions = {}): Promise<OuterTerminal> {
    const terminal = this.open(args, options);
    await terminal.waitFor(/^\$/m);
    return terminal;
  }

  async serverPid(): Promise<number> {
    return Number(await this.format('#{pid}'));
  }

  get checkpoints(): string {
    const folder = dirname(this.socket);
    return join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.live')),
    );
  }

  /** The text of a file in the server's state folder. */
  stateFile(name: string): string {
    return this.read(this.statePath(name));
  }

  statePath(name: string): string {
    return join(this.stateFolders().find((folder) => folder.includes('default-')) ?? 'none', name);
  }

  keepers(): { server: number; standby: number } {
    const { server, standby } = JSON.parse(readFileSync(join(this.checkpoints, 'server.json'), 'utf8'));
    return { server: server.pid, standby: standby?.pid };
  }

  /** Kills the server, and waits for the next. `meanwhile` runs while there is none. */
  async crash(meanwhile: () => unknown = () => {}): Promise<void> {
    await this.serverPid();
    const { server, standby } = this.keepers();
    process.kill(standby, 'SIGSTOP');
    await ended(server, 'SIGKILL');
    try {
      await meanwhile();
    } finally {
      process.kill(standby, 'SIGCONT');
    }
    expect(await this.serverPid()).not.toBe(server);
  }

  /** Ends every process at once, as a power cut would. */
  async powerCut(): Promise<void> {
    const panes = (await this.ok('list-panes', '-aF', '#{pane_pid}')).split('\n').map(Number);
    const { server, standby } = this.keepers();
    process.kill(server, 'SIGSTOP');
    for (const pid of [standby, server, ...panes]) await ended(pid, 'SIGKILL');
  }

  stateFolders(): string[] {
    const base = join(this.home, '.local/state/qtm');
    try {
      return readdirSync(base).map((name) => join('.local/state/qtm', name));
    } catch {
      return [];
    }
  }

  log(): string {
    return this.stateFolders()
      .map((folder) => this.read(join(folder, 'server.log')))
      .join('');
  }

  private async dispose(): Promise<void> {
    const stop = ['display-message', '-p', '#{pid}', ';', 'kill-server'];
    const stdout = (await runDirectly(this.socket, stop, this.home, this.env)) ?? (await this.run(...stop)).stdout;
    for (const terminal of this.terminals) terminal.dispose();
    if (stdout) await ended(Number(stdout));
    const log = this.log();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
    if (!this.expectsFaults) expect(log).not.toContain(' fault in');
  }
}

/** An OSC 7501 report. */
export function report(state: string, fields: Record<string, string> = {}): string {
  const pairs = Object.entries(fields).map(([key, value]) => {
    return `:${key}=${key === 'msg' || key === 'title' ? Buffer.from(value).toString('base64') : value}`;
  });
  return `\x1b]7501;state=${state}${pairs.join('')}\x1b\\`;
}
