/** The built qtm, kept apart from the user's own: a throwaway home, a bare environment, a private socket folder. */

import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { type Outcome, runDirectly } from './direct-command.ts';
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

const EAGER_TRIES = 3;
const BACKOFF_STEP_MS = 4;
const MAX_BACKOFF_MS = 50;

/** Commands that only look. */
const LOOKING =
  /^(display(-message)? -p|capture-pane -p|capturep -p|list-|ls[cpw]?\b|show-|agent (list|requests|explain))/;

/** The binary does more for these than pass them to a server. */
const NEEDING_BINARY = [
  // Flags of its own, or no command at all.
  /^(-|$)| --help\b/,
  // These need no server.
  /^(completion|demo|doctor|events|help|hook|import-tmux|integrations|progress|relay)( |$)/,
  // These end their server, or may wait and carry on with the next.
  /\b(kill|restart)-server\b|^(wait|wait-for|agent (prompt|run|start|wait|watch))( |$)| --wait\b/,
];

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
  /** Whether `ok` sends a plain command from this process, which is far quicker than any user or script. */
  skipsBinary = true;
  private readonly terminals: OuterTerminal[] = [];
  /** How often each command that only looks has been given since the last of another kind. */
  private readonly looks = new Map<string, number>();
  private runningBinaries = 0;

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

  /** Runs the binary, but only for the first try of a poll. Never blocks, so terminals go on reading meanwhile. */
  async run(...args: string[]): Promise<Outcome> {
    return (await this.lookAgain(args)) ?? this.feed('', ...args);
  }

  /** Undefined unless this repeats a command that only looks, and succeeds. A long poll backs off, to spare the server. */
  private async lookAgain(args: string[]): Promise<Outcome | undefined> {
    const line = args.join(' ');
    if (!LOOKING.test(line) || args.includes(';') || line.includes('#{pane_tty}') || !this.canSkipBinary()) {
      this.looks.clear();
      return undefined;
    }
    const tries = this.looks.get(line) ?? 0;
    this.looks.set(line, tries + 1);
    if (tries === 0) return undefined;
    if (tries > EAGER_TRIES) await sleep(Math.min(tries * BACKOFF_STEP_MS, MAX_BACKOFF_MS));
    const outcome = await this.askServer(args);
    return outcome?.status === 0 && outcome.stderr === '' ? outcome : undefined;
  }

  /** Undefined if the command has not been run. */
  private async askIfPlain(args: string[]): Promise<Outcome | undefined> {
    const line = args.join(' ');
    // This command would overtake a binary that was started before it.
    if (this.runningBinaries > 0 || !this.skipsBinary || !this.canSkipBinary()) return undefined;
    return NEEDING_BINARY.some((pattern) => pattern.test(line)) ? undefined : this.askServer(args);
  }

  private canSkipBinary(): boolean {
    return !process.env.QTM_TEST_BINARY && this.program === QTM && this.env.QTM_TMPDIR === this.home && !this.env.QTM;
  }

  private askServer(argv: string[]): Promise<Outcome | undefined> {
    const installation = [process.execPath, join(ROOT, 'dist/server.cjs')];
    return runDirectly(this.socket, { argv, cwd: this.home, environment: this.env, installation });
  }

  feed(input: string, ...args: string[]): Promise<Outcome> {
    this.runningBinaries++;
    return new Promise((resolve) => {
      const options = { cwd: this.home, env: this.env, maxBuffer: 2 ** 28, timeout: 45_000 };
      const child = execFile(process.execPath, [this.program, ...args], options, (_, stdout, stderr) => {
        this.runningBinaries--;
        resolve({ status: child.exitCode ?? -1, stdout, stderr });
      });
      child.stdin.on('error', () => {}).end(input);
    });
  }

  /**
   * Runs a command that must succeed, and gives what it printed without the last newline. A plain command goes straight
   * to a server that is running, so a test of the command line itself uses `run` or `feed`.
   */
  async ok(...args: string[]): Promise<string> {
    const direct = (await this.lookAgain(args)) ?? (await this.askIfPlain(args));
    const { status, stdout, stderr } = direct ?? (await this.feed('', ...args));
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
    // Through the binary, so that the kill does not follow the last command at once. A server that dies inside a write
    // to a pane rightly drops the rest of a paste, and it writes most often just after one.
    expect(await this.feed('', 'display-message', '-p', '#{pid}')).toMatchObject({ status: 0, stderr: '' });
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
    const direct = await runDirectly(this.socket, { argv: stop, cwd: this.home, environment: this.env });
    const { stdout } = direct?.status === 0 ? direct : await this.run(...stop);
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
