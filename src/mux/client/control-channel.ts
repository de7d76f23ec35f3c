/** The stream of control mode (`-C`): commands come as lines, and replies, pane output and notifications go back as tmux's `%` lines. */

import type { Log } from '../../os/log.ts';
import { andThen, type MaybePromise } from '../../os/maybe-promise.ts';
import { linkTo } from '../model/places.ts';
import type { Pane, Session } from '../model/state.ts';
import type { Connection } from '../protocol/connection.ts';
import { MAX_FRAME_BYTES } from '../protocol/framing.ts';

/** A pane is never paused for a client, so one that is this far behind is let go. */
const MAX_UNREAD_CONTROL_BYTES = 64 * 1024 * 1024;

const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;

export class ControlChannel {
  wantsOutput = true;
  /** `refresh-client -C` has given it a size. */
  hasSize = false;
  readonly mutedPanes = new Set<number>();
  private unfinished = '';
  private readonly decoder = new TextDecoder();
  /** Lets the lines run. They wait for this, so that the command line's own commands come first. */
  open = (): void => {};
  private queue: Promise<unknown> = new Promise<void>((resolve) => {
    this.open = resolve;
  });
  private commandCount = 0;
  /** While a command runs: what happened meanwhile, which must not land inside its block. */
  private deferred: Buffer[] | undefined;
  private hasEnded = false;

  constructor(
    private readonly connection: Connection,
    private readonly log: Pick<Log, 'fault'>,
    private readonly runLine: (text: string) => unknown,
  ) {}

  receive(bytes: Uint8Array): void {
    const lines = (this.unfinished + this.decoder.decode(bytes, { stream: true })).split(/\r\n?|\n/);
    this.unfinished = lines.pop() as string;
    if (this.unfinished.length > MAX_FRAME_BYTES) this.end(1, 'line too long');
    for (const line of lines) this.enqueue(() => (line === '' ? this.end(0) : this.runLine(line)));
  }

  inputEnded(): void {
    this.enqueue(() => this.end(0));
  }

  end(status: number, reason?: string): void {
    if (this.hasEnded) return;
    if (this.deferred) {
      this.enqueue(() => this.end(status, reason));
      return;
    }
    this.write(`%exit${reason ? ` ${reason}` : ''}\n`);
    this.hasEnded = true;
    this.connection.exit(status);
  }

  paneOutput(session: Session, pane: Pane, bytes: Uint8Array): void {
    if (!this.wantsOutput || !pane.window || !linkTo(session, pane.window) || this.mutedPanes.has(pane.id)) return;
    const text = Buffer.from(bytes)
      .toString('latin1')
      .replace(/[\x00-\x1f\\]/g, octal);
    this.notify(Buffer.from(`%output %${pane.id} ${text}\n`, 'latin1'));
    if (this.connection.unsentBytes > MAX_UNREAD_CONTROL_BYTES) this.end(1, 'too far behind');
  }

  say(line: string): void {
    this.notify(Buffer.from(`${line.replaceAll('\n', ' ')}\n`));
  }

  /** A line of a command's reply. */
  print(line: string): void {
    this.write(`${line}\n`);
  }

  /** Runs one command between `%begin` and `%end`. tmux marks the blocks of commands that came as lines. */
  inBlock({ isFromLine }: { isFromLine: boolean }, work: () => MaybePromise<boolean>): MaybePromise<boolean> {
    const guard = `${Math.floor(Date.now() / 1000)} ${++this.commandCount} ${Number(isFromLine)}\n`;
    const deferred: Buffer[] = [];
    this.write(`%begin ${guard}`);
    this.deferred = deferred;
    return andThen(work(), (ok) => {
      this.deferred = undefined;
      this.write(Buffer.concat([Buffer.from(`${ok ? '%end' : '%error'} ${guard}`), ...deferred]));
      return ok;
    });
  }

  private enqueue(work: () => unknown): void {
    this.queue = this.queue.then(() => this.hasEnded || work()).catch((error) => this.log.fault('control mode', error));
  }

  private write(data: string | Buffer): void {
    if (!this.hasEnded) this.connection.write(Buffer.from(data));
  }

  private notify(line: Buffer): void {
    if (this.deferred) this.deferred.push(line);
    else this.write(line);
  }
}
