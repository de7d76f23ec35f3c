/** An attached client: pumps bytes between the terminal and the server, and understands only paste markers and its detach keys. */

import { constants } from 'node:os';
import { type ClientMessage, type DetachKeys, DRAWN_STEP_BYTES, type TerminalSize } from '../mux/protocol/messages.ts';
import { noteTyping } from '../os/typing-speed.ts';
import { PASTE_STALL_MS } from '../vt/input/paste-markers.ts';
import { STUCK_CURE } from './connect.ts';
import type { DetachMatcher } from './detach-matcher.ts';
import { runLockCommand } from './lock-screen.ts';
import { OuterPaste } from './outer-paste.ts';
import { OuterTty } from './outer-tty.ts';
import type { ServerChannel } from './server-channel.ts';

/** Left to their defaults, these end the process without running `exit` handlers. */
const FATAL_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR2', 'SIGALRM', 'SIGXCPU'] as const;

/** Keys send these while `lock-command` has the terminal, and must not end the lock. */
const KEY_SIGNALS: readonly string[] = ['SIGINT', 'SIGQUIT'];

const WAIT_NOTICE_MS = 1500;
const LEAVING_NOTICE = 'A paste is open, and the rest of it is dropped. Ctrl+C ends it.';

/** Starts with CAN, since the last frame may have been cut short inside a sequence. */
function bottomLine(text: string): string {
  return `\x18\x1b[?2026l\x1b[999H\x1b[0;7m\x1b[2K ${text} \x1b[m`;
}

function describeKeys({ prefixes, afterPrefix, alone }: DetachKeys): string | undefined {
  return prefixes.length > 0 && afterPrefix.length > 0 ? `${prefixes[0]} ${afterPrefix[0]}` : alone[0];
}

export class Attachment {
  private readonly tty: OuterTty;
  private readonly paste = new OuterPaste();
  /** Gives the terminal back, once the open paste has ended. */
  private afterPaste: (() => void) | undefined;
  private unreportedBytes = 0;
  private waitTimer: NodeJS.Timeout | undefined;
  /** What the bottom line says of the server, if anything. */
  private trouble: 'gone' | 'stuck' | undefined;
  private detachKeys: DetachKeys = { prefixes: [], afterPrefix: [], alone: [] };
  private matcher: DetachMatcher | undefined;
  /** How many bytes of input there were up to the latest detach key. */
  private detachedAt = 0;
  /** Set while `lock-command` has the terminal: its size before, and what waits for the lock to end. */
  private locked: { size: TerminalSize; afterwards?: () => void } | undefined;
  /** A lock has ended, and the next server may have been told that it had not. */
  private hasUnlocked = false;

  constructor(
    private readonly channel: ServerChannel,
    reportedSize: TerminalSize | undefined,
    private readonly finish: (status: number, reason?: string) => void,
  ) {
    this.tty = new OuterTty({
      input: (bytes) => this.receive(bytes),
      written: (byteCount) => this.noteDrawn(byteCount),
      lost: () => {
        finish(1);
        this.stopWaitingForPaste();
      },
    });
    process.on('exit', () => this.tty.restore());
    for (const signal of FATAL_SIGNALS) {
      process.on(signal, () => {
        if (this.locked && KEY_SIGNALS.includes(signal)) return;
        finish(128 + constants.signals[signal], `detached by ${signal}`);
        // A signal must end the process even if the paste's end marker is lost.
        setInterval(() => this.paste.hasStalled && this.stopWaitingForPaste(), PASTE_STALL_MS / 5).unref();
      });
    }
    process.on('SIGWINCH', () => this.reportSize());
    process.on('SIGTSTP', this.suspend);
    // `pkill node` is then no reason to detach.
    process.title = 'qtm';
    this.tty.take();
    // The terminal may have changed while the server was starting.
    if (JSON.stringify(this.tty.size()) !== JSON.stringify(reportedSize)) this.reportSize();
  }

  draw(bytes: Uint8Array): void {
    this.tty.write(bytes);
  }

  setFarewell(text: string, images = ''): void {
    this.tty.imageCleanup = images;
    this.tty.farewell = text;
  }

  /** The decoder is loaded now, since an upgrade may remove its file before it is needed. */
  async setDetachKeys(keys: DetachKeys): Promise<void> {
    this.detachKeys = keys;
    const loaded = await import('./detach-matcher.ts').catch(() => undefined);
    this.matcher ??= loaded && new loaded.DetachMatcher(() => this.detachKeys);
  }

  get isLocked(): boolean {
    return this.locked !== undefined;
  }

  /** Nothing that a server says or does ends the lock: only the end of the command. */
  async lock(command: string): Promise<void> {
    if (this.locked) return;
    this.locked = { size: this.tty.size() };
    this.tty.restore();
    const lockFailure = await runLockCommand(command);
    const { afterwards } = this.locked;
    this.locked = undefined;
    this.hasUnlocked = true;
    this.tty.leaveAlternateScreen();
    if (afterwards) {
      afterwards();
      return;
    }
    this.tty.take();
    this.reportSize();
    this.send({ type: 'resumed', lockFailure });
  }

  readonly suspend = (): void => {
    if (this.locked) return;
    if (this.paste.isOpen) {
      this.afterPaste ??= this.suspend;
      this.tty.write(Buffer.from(bottomLine('A paste is open. Ctrl+C ends it.')));
      return;
    }
    this.tty.restore();
    // With no handler the signal stops the process, and `kill` returns once it is continued.
    process.off('SIGTSTP', this.suspend);
    process.kill(process.pid, 'SIGTSTP');
    process.on('SIGTSTP', this.suspend);
    this.tty.take();
    this.reportSize();
    this.send({ type: 'resumed' });
  };

  size(): TerminalSize {
    return this.locked?.size ?? this.tty.size();
  }

  /** The server has gone, and another is expected. */
  interrupt(): void {
    this.waitTimer ??= setTimeout(() => {
      this.showTrouble('gone', 'Waiting for a new server. Your programs are running. Ctrl+C detaches.');
    }, WAIT_NOTICE_MS);
  }

  serverIsStuck(): void {
    const keys = this.ownDetachKeys() ?? 'Ctrl+C';
    this.showTrouble('stuck', `The server is stuck. ${keys} detaches; qtm restart-server --force replaces it.`);
  }

  serverRecovered(): void {
    this.trouble = undefined;
    // This makes the server draw everything again, over the notice.
    this.reportSize();
  }

  /** The next server has taken the client over. */
  reattach(): void {
    clearTimeout(this.waitTimer);
    this.waitTimer = undefined;
    this.trouble = undefined;
    this.tty.deleteImages();
    // The new server counts only what it has sent.
    this.unreportedBytes = -this.tty.unwrittenBytes;
    this.reportSize();
    if (this.hasUnlocked && !this.locked) this.send({ type: 'resumed' });
  }

  /** Calls `ended` once the terminal has been given back. The rest of an open paste is read and dropped first. */
  end(ended: () => void): void {
    clearTimeout(this.waitTimer);
    if (this.locked) {
      // The shell must not come back before the lock has ended.
      this.locked.afterwards = () => this.end(ended);
      return;
    }
    this.afterPaste = () => {
      this.tty.close();
      ended();
    };
    if (this.paste.isOpen && this.tty.isTaken) this.tty.write(Buffer.from(bottomLine(LEAVING_NOTICE)));
    else this.stopWaitingForPaste();
  }

  private ownDetachKeys(): string | undefined {
    return this.matcher && describeKeys(this.detachKeys);
  }

  private showTrouble(trouble: 'gone' | 'stuck', notice: string): void {
    this.trouble = trouble;
    // In a narrow terminal the end is cut off, and nothing scrolls.
    this.tty.write(Buffer.from(bottomLine(notice.slice(0, Math.max(0, this.size().cols - 2)))));
    // The user may have tried to detach before the notice came.
    if (this.detachedAt > this.channel.inputCounts.confirmedCount) this.leaveWithoutServer();
  }

  private leaveWithoutServer(): void {
    if (this.trouble === 'gone') this.finish(1, 'detached while no server answers');
    else this.finish(1, `detached from a stuck server; ${STUCK_CURE}`);
  }

  private receive(bytes: Uint8Array): void {
    const { paste, trouble } = this;
    // A stuck server still has programs that Ctrl+C may be meant for.
    const interruptDetaches = trouble === 'gone' || (trouble === 'stuck' && !this.ownDetachKeys());
    const isInterrupt = interruptDetaches && paste.isInterrupt(bytes);
    if (!isInterrupt) this.sendKeys(bytes);
    const isDetachKey = this.matcher?.write(bytes, { isInPaste: paste.isOpen });
    if (isDetachKey) this.detachedAt = this.channel.inputCounts.byteCount;
    paste.write(bytes);
    if (isInterrupt || (trouble && isDetachKey)) this.leaveWithoutServer();
    if (this.afterPaste && !paste.isOpen) this.stopWaitingForPaste();
  }

  private stopWaitingForPaste(): void {
    const { afterPaste } = this;
    this.afterPaste = undefined;
    afterPaste?.();
  }

  private reportSize(): void {
    this.send({ type: 'resize', ...this.size() });
  }

  private noteDrawn(byteCount: number): void {
    this.unreportedBytes += byteCount;
    if (this.unreportedBytes >= DRAWN_STEP_BYTES) this.reportDrawn();
  }

  private reportDrawn(): void {
    if (this.unreportedBytes <= 0) return;
    this.send({ type: 'drawn', bytes: this.unreportedBytes });
    this.unreportedBytes = 0;
  }

  /** A server that knows nothing is on its way can write the echo to the terminal itself. */
  private sendKeys(bytes: Uint8Array): void {
    this.reportDrawn();
    this.channel.sendBytes(bytes);
    noteTyping();
  }

  private send(message: ClientMessage): void {
    this.channel.send(message);
  }
}
