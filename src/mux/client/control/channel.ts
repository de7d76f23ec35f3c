/** The stream of control mode (`-C`): commands come as lines, and replies, pane output and notifications go back as tmux's `%` lines. */

import type { Log } from '../../../os/log.ts';
import { andThen, type MaybePromise } from '../../../os/maybe-promise.ts';
import { linkTo } from '../../model/places.ts';
import type { Pane, Session } from '../../model/state.ts';
import type { Connection } from '../../protocol/connection.ts';
import { MAX_FRAME_BYTES } from '../../protocol/framing.ts';
import { Outbox, type Piece } from './outbox.ts';
import { ControlSettings } from './settings.ts';

/** A program never waits for a client, so one that is this far behind is let go, unless it has asked for pauses. */
const MAX_UNREAD_CONTROL_BYTES = 64 * 1024 * 1024;
/** What a command causes is told after its reply. One that takes longer than this is waiting, and holds nothing up. */
const HOLD_MS = 1000;
/** Less than the time for which a restart waits for connections to close. */
const RESTART_WAIT_MS = 800;

/** Control characters and backslashes in octal, and all other bytes as they are. */
export function escapeOutput(bytes: Buffer): Buffer {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return Buffer.from(bytes.toString('latin1').replace(/[\x00-\x1f\\]/g, octal), 'latin1');
}

const NEWLINE = Buffer.from('\n');

export class ControlChannel {
  readonly settings = new ControlSettings();
  private readonly outbox: Outbox;
  private unfinished = '';
  private endedWithReturn = false;
  private readonly decoder = new TextDecoder();
  /** Lets the lines run. They wait for this, so that the command line's own commands come first. */
  open = (): void => {};
  private queue: Promise<unknown> = new Promise<void>((resolve) => {
    this.open = resolve;
  });
  private commandCount = 0;
  /** Lines that have come, and have not finished. */
  private openLineCount = 0;
  /** While a command runs: its reply so far. A block is sent whole, so nothing else can land inside it. */
  private reply: Uint8Array[] | undefined;
  /** What has happened since the running command began. */
  private held: Piece[] | undefined;
  /** Set if the client is to leave once the running command has been answered. */
  private afterHold: (() => void) | undefined;
  private hasEnded = false;

  constructor(
    private readonly connection: Pick<Connection, 'write' | 'cork' | 'close' | 'exit' | 'isBackedUp' | 'onDrain'>,
    private readonly log: Pick<Log, 'fault'>,
    private readonly runLine: (text: string) => unknown,
  ) {
    this.outbox = new Outbox(connection, (piece, ageMs) => this.send(piece, ageMs));
  }

  receive(bytes: Uint8Array): void {
    const text = this.decoder.decode(bytes, { stream: true });
    // The second half of a CRLF is not an empty line, which would detach.
    const fresh = this.endedWithReturn ? text.replace(/^\n/, '') : text;
    this.endedWithReturn = text.endsWith('\r');
    const lines = (this.unfinished + fresh).split(/\r\n?|\n/);
    this.unfinished = lines.pop() as string;
    if (this.unfinished.length > MAX_FRAME_BYTES) this.end(1, 'line too long');
    this.openLineCount += lines.length;
    for (const line of lines) {
      this.enqueue(() => (line === '' ? this.end(0) : this.runLine(line)));
      this.enqueue(() => this.openLineCount--);
    }
  }

  /** A client matches answers to its lines by counting, so each line gets one before the next server takes over. */
  closeForRestart(): void {
    const close = (): void => {
      clearTimeout(timer);
      if (this.hasEnded) return;
      for (let count = 0; count < this.openLineCount; count++) {
        const guard = this.nextGuard({ isFromLine: true });
        const block = `%begin ${guard}the server restarted before this had finished\n%error ${guard}`;
        this.outbox.add({ bytes: Buffer.from(block) });
      }
      this.release();
      this.outbox.flush();
      this.hasEnded = true;
      this.connection.close();
    };
    const timer = setTimeout(close, RESTART_WAIT_MS);
    this.enqueue(close);
  }

  inputEnded(): void {
    this.enqueue(() => this.end(0));
  }

  end(status: number, reason?: string): void {
    if (this.held) this.afterHold ??= () => this.exit(status, reason);
    else this.exit(status, reason);
  }

  paneOutput(session: Session, pane: Pane, bytes: Uint8Array): void {
    const { outbox, settings } = this;
    if (!this.takesOutputOf(pane.id) || !pane.window || !linkTo(session, pane.window)) return;
    if (this.isOverdue(outbox.ageMs(pane.id))) this.pause(pane.id);
    else this.notify({ paneId: pane.id, bytes: Buffer.from(bytes) });
    if (outbox.byteCount <= MAX_UNREAD_CONTROL_BYTES) return;
    const behind = outbox.panesBehind();
    if (settings.pauseAfterSeconds !== undefined && behind.length > 0) this.pause(behind[0]);
    else {
      for (const id of behind) outbox.dropOutputOf(id);
      this.exit(1, 'too far behind');
    }
  }

  /** The client hears no more of the pane, and reads its screen again when it continues. The program runs on. */
  pause(paneId: number): void {
    if (this.settings.pausedPanes.has(paneId)) return;
    this.settings.pausedPanes.add(paneId);
    this.outbox.dropOutputOf(paneId);
    this.say(`%pause %${paneId}`);
  }

  continue(paneId: number): void {
    if (this.settings.pausedPanes.delete(paneId)) this.say(`%continue %${paneId}`);
  }

  say(line: string): void {
    this.notify({ bytes: Buffer.from(`${line.replaceAll('\n', ' ')}\n`) });
  }

  /** A line of a command's reply. What a command prints after its block has ended comes bare, as in tmux. */
  print(line: string | Uint8Array): void {
    const bytes = Buffer.concat([Buffer.from(line), NEWLINE]);
    if (this.reply) this.reply.push(bytes);
    else this.notify({ bytes });
  }

  /** Runs one command between `%begin` and `%end`. tmux marks the blocks of commands that came as lines. */
  inBlock(options: { isFromLine: boolean }, work: () => MaybePromise<boolean>): MaybePromise<boolean> {
    const guard = this.nextGuard(options);
    const reply = [Buffer.from(`%begin ${guard}`)];
    this.reply = reply;
    this.held = [];
    const outcome = work();
    const timer = outcome instanceof Promise ? setTimeout(() => this.release(), HOLD_MS) : undefined;
    return andThen(outcome, (ok) => {
      clearTimeout(timer);
      this.reply = undefined;
      this.outbox.add({ bytes: Buffer.concat([...reply, Buffer.from(`${ok ? '%end' : '%error'} ${guard}`)]) });
      this.release();
      return ok;
    });
  }

  private nextGuard({ isFromLine }: { isFromLine: boolean }): string {
    return `${Math.floor(Date.now() / 1000)} ${++this.commandCount} ${Number(isFromLine)}\n`;
  }

  private release(): void {
    const { held = [], afterHold } = this;
    this.held = undefined;
    for (const piece of held) if (piece.paneId === undefined || this.takesOutputOf(piece.paneId)) this.notify(piece);
    afterHold?.();
  }

  private exit(status: number, reason: string | undefined): void {
    if (this.hasEnded) return;
    // The client's process must know whether to wait by the time that anyone answers the last line.
    this.connection.cork();
    this.outbox.flush();
    this.connection.write(Buffer.from(`%exit${reason ? ` ${reason}` : ''}\n`));
    this.hasEnded = true;
    this.connection.exit(status, undefined, { waitsForEmptyLine: this.settings.waitsAtExit });
  }

  private takesOutputOf(paneId: number): boolean {
    const { wantsOutput, mutedPanes, pausedPanes } = this.settings;
    return wantsOutput && !this.hasEnded && !mutedPanes.has(paneId) && !pausedPanes.has(paneId);
  }

  private isOverdue(ageMs: number): boolean {
    const { pauseAfterSeconds } = this.settings;
    return pauseAfterSeconds !== undefined && ageMs > pauseAfterSeconds * 1000;
  }

  private enqueue(work: () => unknown): void {
    this.queue = this.queue.then(() => this.hasEnded || work()).catch((error) => this.log.fault('control mode', error));
  }

  private notify(piece: Piece): void {
    if (this.held) this.held.push(piece);
    else this.outbox.add(piece);
  }

  private send({ bytes, paneId }: Piece, ageMs: number): void {
    if (this.hasEnded) return;
    if (paneId === undefined) this.connection.write(bytes);
    else if (this.isOverdue(ageMs)) this.pause(paneId);
    else {
      const isTimed = this.settings.pauseAfterSeconds !== undefined;
      const head = isTimed ? `%extended-output %${paneId} ${Math.floor(ageMs)} : ` : `%output %${paneId} `;
      this.connection.write(Buffer.concat([Buffer.from(head), escapeOutput(bytes), NEWLINE]));
    }
  }
}
