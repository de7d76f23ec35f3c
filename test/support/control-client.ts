/** A program that talks to qtm or tmux in control mode, through a terminal as iTerm2 does. */
import { spawn } from 'node-pty';
import { expect, onTestFinished } from 'vitest';

export interface Block {
  ok: boolean;
  lines: string[];
}

export class ControlClient {
  /** The lines that came outside any block. */
  readonly notifications: string[] = [];
  received = '';
  exitCode: number | undefined;
  private readonly blocks: Block[] = [];
  private open: { guard: string; lines: string[] } | undefined;
  private unfinished = '';
  private readonly pty;

  constructor(file: string, args: string[], options: { cwd: string; env: Record<string, string> }) {
    this.pty = spawn(file, args, options);
    this.pty.onData((text) => {
      this.received += text;
      const lines = (this.unfinished + text).split('\r\n');
      this.unfinished = lines.pop() as string;
      for (const line of lines) this.take(line.replace('\x1bP1000p', ''));
    });
    this.pty.onExit(({ exitCode }) => {
      this.exitCode = exitCode;
    });
    onTestFinished(() => void (this.exitCode === undefined && this.pty.kill('SIGKILL')));
  }

  type(text: string): void {
    this.pty.write(text);
  }

  /** Sends the commands as one line, and gives their answers. Those after one that fails have none. */
  async ask(...commands: string[]): Promise<Block[]> {
    this.type(`${commands.join('; ')}\r`);
    const isAnswered = (): boolean => this.blocks.length >= commands.length || this.blocks.at(-1)?.ok === false;
    await expect.poll(isAnswered, { interval: 2, message: commands.join('; ') }).toBe(true);
    return this.blocks.splice(0);
  }

  /** The text of the answer to a command that must succeed. */
  async ok(command: string): Promise<string> {
    const [{ ok, lines }] = await this.ask(command);
    expect(ok, `${command}: ${lines}`).toBe(true);
    return lines.join('\n');
  }

  /** Waits for a notification, and forgets it and those before it. */
  async hear(wanted: RegExp): Promise<string> {
    await expect.poll(() => this.notifications, { interval: 5 }).toContainEqual(expect.stringMatching(wanted));
    const count = this.notifications.findIndex((line) => wanted.test(line)) + 1;
    return this.notifications.splice(0, count)[count - 1];
  }

  private take(line: string): void {
    const [, word, guard] = /^%(begin|end|error) (\d+ \d+ \d)$/.exec(line) ?? [];
    if (!this.open) {
      if (word === 'begin') this.open = { guard, lines: [] };
      else this.notifications.push(line);
    } else if (guard === this.open.guard) {
      // Only the blocks that end in 1 answer a line.
      if (guard.endsWith('1')) this.blocks.push({ ok: word === 'end', lines: this.open.lines });
      this.open = undefined;
    } else if (/^%(pause|continue) /.test(line)) {
      // tmux 3.6a sends these inside the block of the command that caused them.
      this.notifications.push(line);
    } else this.open.lines.push(line);
  }
}
