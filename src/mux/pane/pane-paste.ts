/**
 * One paste on its way into one pane.
 *
 * Pasted text must reach only the program that it was meant for, and only between its markers: a shell runs whatever
 * else it reads. So a pane has one open paste at most, and a paste is cut when its program has stopped reading it. Once a
 * paste is cut the rest is dropped, so that no program gets a text with a hole in it.
 */

import { andThen, type MaybePromise } from '../../os/maybe-promise.ts';
import { isAlive } from '../../os/processes.ts';
import { bytesOf, textOf } from '../../vt/input/bytes.ts';
import { PasteEncoder } from '../../vt/input/paste-encoder.ts';
import { PASTE_END } from '../../vt/input/paste-markers.ts';
import type { PanePasteState } from '../protocol/messages.ts';
import type { LivePane } from './live-pane.ts';
import type { Pty, QueueWatcher } from './pty.ts';

export type CutReason = 'overflow' | 'program-left' | 'other-input' | 'server-changed';

export interface PanePasteOptions {
  /** The process id of the client whose terminal sends it. Absent for a paste that a command makes all at once. */
  clientPid?: number;
  cut(reason: CutReason): void;
  /** All that was queued has reached the pty. */
  drained?(): void;
}

/** `group` is the process group that was in the foreground at the start. */
type PasteReader = Pick<PanePasteState, 'group' | 'isBracketed'>;

const latestPastes = new WeakMap<LivePane, PanePaste>();

const interruptedPanes = new WeakSet<LivePane>();
const abandonmentListeners = new WeakMap<LivePane, () => void>();

/** Other input is about to reach the pane, and must be neither taken for part of a paste nor followed by its rest. */
export function interruptPaste(live: LivePane): void {
  const paste = latestPastes.get(live);
  interruptedPanes.add(live);
  if (paste?.isOpen) paste.cut('other-input');
  else closeAbandonedPaste(live);
}

/** Whether this server has sent the pane anything that an earlier server's paste must not follow. */
export function hasHadOtherInput(live: LivePane): boolean {
  return interruptedPanes.has(live);
}

/** For the paste that an earlier server left open in this pane. */
export function whenPasteIsAbandoned(live: LivePane, listener: () => void): void {
  abandonmentListeners.set(live, listener);
}

/** Ends a paste whose client has not come back since the server was replaced. */
export function closeAbandonedPaste(live: LivePane): void {
  const { pane, terminal } = live;
  if (pane.pastingClientPid === undefined || latestPastes.get(live)?.isOpen) return;
  interruptedPanes.add(live);
  if (terminal.inputModes.bracketedPaste) live.write(PASTE_END, { pastLimit: true });
  live.pasteEnded();
  abandonmentListeners.get(live)?.();
  abandonmentListeners.delete(live);
}

export class PanePaste implements QueueWatcher {
  /** Where `ps` must be asked. Text that is written before this resolves could end the program unseen. */
  findingProgram: MaybePromise<void> = undefined;
  /** `queued`: it has ended, and the program has not yet read all of it. */
  private phase: 'open' | 'queued' | 'over' = 'open';
  private readonly encoder: PasteEncoder;
  private readonly pty: Pty | undefined;

  /** Nothing is written until `start`. */
  static create(live: LivePane, options: PanePasteOptions): PanePaste {
    interruptPaste(live);
    const { bracketedPaste: isBracketed } = live.terminal.inputModes;
    live.terminal.state.hasLeftBracketedPaste = false;
    // A script may paste ahead for the shell, while a short command is still running.
    const isForOneProgram = isBracketed || options.clientPid !== undefined;
    const reader: PasteReader = { isBracketed };
    const paste = new PanePaste(live, reader, options);
    if (isForOneProgram && live.pty) {
      paste.findingProgram = andThen(live.foreground.readGroup(), (group) => {
        reader.group = group;
      });
    }
    return paste;
  }

  /** Takes over a paste whose start marker was written before its client reconnected. */
  static resume(live: LivePane, state: PanePasteState, options: PanePasteOptions): PanePaste {
    const paste = new PanePaste(live, state, options);
    paste.encoder.start();
    paste.encoder.write(bytesOf(state.heldText));
    if (!state.isOpen) paste.finish();
    return paste;
  }

  private constructor(
    private readonly live: LivePane,
    private readonly reader: PasteReader,
    private readonly options: PanePasteOptions,
  ) {
    this.encoder = new PasteEncoder({ bracketedPaste: reader.isBracketed });
    this.pty = live.pty;
    if (this.pty) this.pty.queueWatcher = this;
    live.pane.pastingClientPid = options.clientPid;
    latestPastes.set(live, this);
    abandonmentListeners.delete(live);
  }

  get isOpen(): boolean {
    return this.phase === 'open';
  }

  private get hasQueuedBytes(): boolean {
    return this.phase !== 'over' && (this.pty?.unreadInputBytes ?? 0) > 0;
  }

  /** Undefined once another server would have nothing to do for it. */
  state(): PanePasteState | undefined {
    if (!this.isOpen && !this.hasQueuedBytes) return undefined;
    const { group, isBracketed } = this.reader;
    const heldText = textOf(this.encoder.heldBytes);
    return { pane: this.live.pane.id, isOpen: this.isOpen, isBracketed, group, heldText };
  }

  start(): void {
    if (this.live.write(this.encoder.start())) return;
    this.finish();
    this.options.cut('overflow');
  }

  write(bytes: Uint8Array): void {
    this.checkProgram();
    if (!this.isOpen) return;
    this.live.announceText(bytes, { isBracketed: this.reader.isBracketed });
    if (!this.live.write(this.encoder.write(bytes))) this.cut('overflow');
  }

  /** In place of `start`, `write` and `end`. It is one write, so that no crash can come between the markers. */
  writeWhole(text: Uint8Array): void {
    const { live, encoder } = this;
    live.announceText(text, { isBracketed: this.reader.isBracketed });
    const isTaken = live.write(Buffer.concat([encoder.start(), encoder.write(text), encoder.end()]));
    this.finish();
    if (!isTaken) this.options.cut('overflow');
  }

  checkProgram(): void {
    if (this.isOpen && (this.hasProgramLeft() || this.hasLeftPasteMode())) this.cut('program-left');
  }

  end(): void {
    if (!this.isOpen) return;
    const rest = this.encoder.end();
    // A shell that has taken the program's place saw no start marker, and would show the end marker as text.
    if (!this.hasProgramLeft()) this.live.write(rest, { pastLimit: true });
    this.finish();
  }

  cut(reason: CutReason): void {
    this.end();
    this.options.cut(reason);
  }

  /** Leaves the paste open in the pane, for its client to resume. */
  suspend(): void {
    this.phase = 'over';
  }

  wantsQueueDropped(): boolean {
    if (this.phase === 'over' || !this.hasProgramEnded()) return false;
    this.finish();
    this.phase = 'over';
    this.options.cut('program-left');
    return true;
  }

  queueDrained(): void {
    if (this.phase === 'over') return;
    if (this.phase === 'queued') this.phase = 'over';
    this.options.drained?.();
  }

  private finish(): void {
    this.phase = this.hasQueuedBytes ? 'queued' : 'over';
    this.live.pasteEnded();
  }

  private hasProgramEnded(): boolean {
    const { group } = this.reader;
    return this.live.pty !== this.pty || (group !== undefined && !isAlive(-group));
  }

  /** Without markers the text is as good as typed, and may itself start programs. */
  private hasProgramLeft(): boolean {
    if (this.hasProgramEnded()) return true;
    const { group, isBracketed } = this.reader;
    return isBracketed && group !== undefined && this.live.foreground.hasLeft(group);
  }

  /** Behind ssh or in a container, this is the only sign that the program has gone. */
  private hasLeftPasteMode(): boolean {
    const { state, inputModes } = this.live.terminal;
    return this.reader.isBracketed && (state.hasLeftBracketedPaste || !inputModes.bracketedPaste);
  }
}

export interface PasteSink {
  write(bytes: Uint8Array): void;
  end(): void;
}

/** For a command, which writes its whole text at once. `onOverflow` is called from `end`, and may throw. */
export function pasteInto(live: LivePane, onOverflow: () => void): PasteSink {
  const pieces: Uint8Array[] = [];
  return {
    write: (bytes) => void pieces.push(bytes),
    end() {
      const cut = (reason: CutReason): unknown => reason === 'overflow' && onOverflow();
      PanePaste.create(live, { cut }).writeWhole(Buffer.concat(pieces));
    },
  };
}
