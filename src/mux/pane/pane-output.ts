/** The way from a pane's program to its terminal: output is journalled, then parsed in slices, and its queries are answered. */
import { hostname } from 'node:os';
import { QTM_VERSION } from '../../os/version.ts';
import type { TerminalEvent } from '../../vt/events.ts';
import { bytesOf } from '../../vt/parser/unfinished.ts';
import { Terminal } from '../../vt/terminal.ts';
import type { Pane } from '../model/state.ts';
import { HeldReplies } from './held-replies.ts';
import { inflateStart } from './inflate-start.ts';
import type { LiveFiles } from './live-files.ts';
import { type JournalEntry, OutputJournal } from './output-journal.ts';
import { OutputSlicer } from './output-slicer.ts';
import type { Pty } from './pty.ts';

/** A program that dies in the middle of a synchronized frame must not freeze its pane. */
const MAX_SYNCHRONIZED_MS = 1000;
/** A program that asks and asks without reading the answers gets no more of them past this. */
const MAX_UNREAD_REPLY_BYTES = 1024 * 1024;

/** The events from which a state follows. The others are questions and notices, which must not come twice. */
const DECLARATIONS: ReadonlySet<TerminalEvent['type']> = new Set([
  'title',
  'directory',
  'prompt-mark',
  'program-status',
  'progress',
  'resume',
  'tab-status',
  'reset',
]);

interface OutputListener {
  /** `bytes` is about to be parsed, and is reused after the call. */
  beforeOutput(bytes: Uint8Array): void;
  drew(byteCount: number): void;
  event(event: TerminalEvent): void;
  /** Returns how long the answer should wait for the outer terminal's own, in ms. */
  askedAboutOuter(): number;
  fault(error: unknown): void;
}

type Hearing = 'all' | 'declarations' | 'nothing';

export class PaneOutput {
  readonly terminal: Terminal;
  readonly journal: OutputJournal;
  readonly slicer: OutputSlicer;
  readonly heldReplies = new HeldReplies(() => this.releaseReplies());
  /** Which of the terminal's events are passed on. */
  private hears: Hearing = 'all';
  /** The terminal's `changeCount` if nothing but output has changed it since `takeEdited`. */
  private expectedChangeCount: number;
  private replies = '';
  private releaseTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly live: { readonly pane: Pane; readonly pty: Pty | undefined; readonly files: LiveFiles },
    private readonly listener: OutputListener,
  ) {
    const { rect, historyLimit } = live.pane;
    this.terminal = new Terminal({
      inflateStart,
      cols: rect.width,
      rows: rect.height,
      historyLimit,
      version: QTM_VERSION,
      listener: (event) => this.handle(event),
    });
    this.terminal.title = hostname();
    this.expectedChangeCount = this.terminal.changeCount;
    this.journal = new OutputJournal(live.files);
    this.slicer = new OutputSlicer({
      parse: (bytes, start, end) => this.parse(bytes, start, end),
      parsed: (byteCount) => {
        this.journal.noteInString(this.terminal.isInString);
        this.flushReplies();
        listener.drew(byteCount);
      },
      setBehind: (isBehind) => live.pty?.setHeld(isBehind),
    });
  }

  /** Keeps no reference to the bytes. */
  receive(buffer: Uint8Array, length: number): void {
    const bytes = buffer.subarray(0, length);
    this.journal.appendOutput(bytes);
    try {
      this.listener.beforeOutput(bytes);
    } catch (error) {
      this.listener.fault(error);
    }
    this.slicer.take(buffer, length);
  }

  /** Whether anything but its program's output has changed the terminal since the last call. */
  takeEdited(): boolean {
    const wasEdited = this.terminal.changeCount !== this.expectedChangeCount;
    this.expectedChangeCount = this.terminal.changeCount;
    return wasEdited;
  }

  /** Nothing in the bytes is answered or changes a state. */
  replay(bytes: Uint8Array): void {
    this.writeHearing('nothing', bytes);
  }

  /** Repeats what an earlier server had read. It answered the queries and gave the notices; the state may have missed some. */
  replayEntry({ bytes, end }: Extract<JournalEntry, { type: 'output' }>): void {
    const { pane, pty } = this.live;
    const isNew = pty !== undefined && end > (pane.heardUpTo ?? 0);
    if (isNew) this.listener.beforeOutput(bytes);
    this.writeHearing(isNew ? 'declarations' : 'nothing', bytes);
  }

  /** Output that has been read and has had no effect yet. */
  unparsed(): Buffer {
    return Buffer.concat([bytesOf(this.terminal.unfinished()), this.slicer.backlog]);
  }

  /** It goes to the program with the answers to what is being parsed. */
  addReply(reply: string): void {
    if (this.heldReplies.isHolding) this.heldReplies.add(reply);
    else this.replies += reply;
  }

  /** The outer terminal has answered, or has had its time. */
  releaseReplies(): void {
    if (!this.heldReplies.isHolding) return;
    this.replies += this.heldReplies.take(this.terminal.outerTerminal);
    this.flushReplies();
  }

  /** In one write, so that a program which reads once gets all the answers to what it sent at once. */
  flushReplies(): void {
    const { pty } = this.live;
    if (this.replies === '') return;
    if (pty && pty.unreadInputBytes < MAX_UNREAD_REPLY_BYTES) pty.write(Buffer.from(this.replies));
    this.replies = '';
  }

  dispose(): void {
    clearTimeout(this.releaseTimer);
    this.journal.dispose();
    this.terminal.state.images.clear();
  }

  private parse(bytes: Uint8Array, start: number, end: number): number {
    try {
      this.expectedChangeCount++;
      return this.terminal.writeSlice(bytes, start, end);
    } catch (error) {
      this.listener.fault(error);
      this.terminal.reset();
      return end;
    }
  }

  /** Output that made the last server's terminal fail must not end this server. */
  private writeHearing(hears: Hearing, bytes: Uint8Array): void {
    this.hears = hears;
    try {
      this.terminal.write(bytes);
    } catch (error) {
      this.listener.fault(error);
      this.terminal.reset();
    }
    this.hears = 'all';
  }

  private handle(event: TerminalEvent): void {
    if (event.type === 'synchronized') {
      this.watchSynchronized(event.active);
      return;
    }
    const isDeclaration = DECLARATIONS.has(event.type);
    if (this.hears === 'nothing' || (this.hears === 'declarations' && !isDeclaration)) return;
    if (this.hears === 'all' && isDeclaration) this.live.pane.heardUpTo = this.journal.position;
    if (event.type === 'reply') this.answer(event);
    else this.listener.event(event);
  }

  private answer({ data, restate }: Extract<TerminalEvent, { type: 'reply' }>): void {
    const { heldReplies } = this;
    const waitMs = restate && !heldReplies.isHolding ? this.listener.askedAboutOuter() : 0;
    if (waitMs > 0) heldReplies.holdFor(waitMs);
    if (restate && heldReplies.isHolding) heldReplies.add(restate);
    else this.addReply(data);
  }

  private watchSynchronized(active: boolean): void {
    clearTimeout(this.releaseTimer);
    if (!active) return;
    this.releaseTimer = setTimeout(() => {
      this.terminal.releaseSynchronized();
      this.listener.drew(0);
    }, MAX_SYNCHRONIZED_MS);
  }
}
