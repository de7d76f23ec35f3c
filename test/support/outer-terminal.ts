/** A program in a real pty, shown on @xterm/headless. */
import { writeSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Terminal } from '@xterm/headless';
import { type IPty, spawn } from 'node-pty';
import { expect } from 'vitest';

const PREFIX = '\x02';

export interface TerminalOptions {
  cols?: number;
  rows?: number;
  cwd?: string;
  env?: Record<string, string>;
  /** Answers for queries that xterm.js leaves unanswered. */
  answers?: Record<string, string>;
  /** It answers no query at all. */
  isMute?: boolean;
}

export class OuterTerminal {
  readonly screen: Terminal;
  readonly pty: IPty;
  /** Everything that the program has written. */
  received = '';
  title = '';
  exit: { exitCode: number; signal?: number } | undefined;

  constructor(file: string, args: string[], { cols = 80, rows = 24, cwd, env, answers = {}, isMute }: TerminalOptions) {
    this.screen = new Terminal({ cols, rows, allowProposedApi: true, logLevel: 'off' });
    this.pty = spawn(file, args, { cols, rows, cwd, env, name: env.TERM });
    this.pty.onData((data) => {
      this.received += data;
      for (const [query, answer] of Object.entries(answers)) if (data.includes(query)) this.type(answer);
      this.screen.write(data);
    });
    if (!isMute) this.screen.onData((reply) => this.type(reply));
    this.screen.onTitleChange((title) => {
      this.title = title;
    });
    this.pty.onExit((exit) => {
      this.exit = exit;
    });
  }

  type(text: string): void {
    if (!this.exit) this.pty.write(text);
  }

  /** For a great deal of input: node-pty's own writer pauses after every few kilobytes. */
  async pour(text: string): Promise<void> {
    for (let rest = Buffer.from(text); rest.length > 0; ) {
      try {
        rest = rest.subarray(writeSync(this.pty.fd, rest));
      } catch (error) {
        if (error.code !== 'EAGAIN') throw error;
        await nextTurn();
      }
    }
  }

  /** Presses the prefix, then `keys`. */
  press(keys: string): void {
    this.type(PREFIX + keys);
  }

  resize(cols: number, rows: number): void {
    this.screen.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  lines(): string[] {
    const buffer = this.screen.buffer.active;
    return Array.from({ length: this.screen.rows }, (_, y) =>
      buffer
        .getLine(buffer.baseY + y)
        .translateToString(true)
        .trimEnd(),
    );
  }

  text(): string {
    return this.lines().join('\n');
  }

  statusLine(): string {
    return this.lines().at(-1);
  }

  cell(x: number, y: number) {
    const buffer = this.screen.buffer.active;
    return buffer.getLine(buffer.baseY + y).getCell(x);
  }

  /** A server's first frame may have only an ellipsis for its status line. */
  private awaitsChrome(): boolean {
    const lines = this.lines();
    return lines[0] === '…' || lines.at(-1) === '…';
  }

  async waitFor(wanted: string | RegExp): Promise<void> {
    await expect.poll(() => (this.awaitsChrome() ? '' : this.text())).toMatch(wanted);
  }

  async waitForStatus(wanted: string | RegExp): Promise<void> {
    await expect.poll(() => this.statusLine()).toMatch(wanted);
  }

  async waitUntilGone(unwanted: string | RegExp): Promise<void> {
    await expect.poll(() => this.text()).not.toMatch(unwanted);
  }

  async exited(): Promise<number> {
    await expect.poll(() => this.exit, { message: 'the program exits' }).toBeDefined();
    await new Promise<void>((resolve) => this.screen.write('', resolve));
    return this.exit.exitCode;
  }

  dispose(): void {
    if (this.exit) return;
    this.pty.resume();
    this.pty.kill('SIGKILL');
  }
}
