/**
 * One paste on its way into one pane.
 *
 * Pasted text must reach only the program that it was meant for, and only between its markers: a shell runs whatever
 * else it reads. So a pane has one open paste at most, and a paste is cut when its program has stopped reading it. Once a
 * paste is cut the rest is dropped, so that no program gets a text with a hole in it.
 */

import { foregroundGroup, isAlive } from '../../os/processes.ts';
import { bytesOf, textOf } from '../../vt/input/bytes.ts';
import { PasteEncoder } from '../../vt/input/paste-encoder.ts';
import { PASTE_END } from '../../vt/input/paste-markers.ts';
import type { PanePasteState } from '../protocol/messages.ts';
import type { PaneHost } from './host.ts';
import type { Pty, QueueWatcher } from './pty.ts';

export type CutReason = 'overflow' | 'program-left' | 'other-input' | 'server-changed';

export interface PanePasteOptions {
  /** The process id of the client whose terminal sends it. Absent for a paste that a command makes all at once. */
  clientPid?: number;
  cut(reason: CutReason): void;
  /** All that was queued has reached the pty. */
  drained?(): void;
}

const latestPastes = new WeakMap<PaneHost, PanePaste>();

/** Other input is about to reach the pane, and must be neither taken for part of a paste nor followed by its rest. */
export function interruptPaste(host: PaneHost): void {
  const paste = latestPastes.get(host);
  if (paste?.isOpen) paste.cut('other-input');
  else closeAbandonedPaste(host);
}

/** Ends a paste whose client has not come back since the server was replaced. */
export function closeAbandonedPaste(host: PaneHost): void {
  const { pane, terminal } = host;
  if (pane.pastingClientPid === undefined || latestPastes.get(host)?.isOpen) return;
  pane.pastingClientPid = undefined;
  if (terminal.inputModes.bracketedPaste) host.write(PASTE_END, { pastLimit: true });
}

export class PanePaste implements QueueWatcher {
  /** `queued`: it has ended, and the program has not yet read all of it. */
  private phase: 'open' | 'queued' | 'over' = 'open';
  private readonly encoder: PasteEncoder;
  private readonly pty: Pty | undefined;
  /** The foreground program's name, when the group was last seen to be the same. */
  private programName: string | undefined;

  /** Nothing is written until `start`. */
  static create(host: PaneHost, options: PanePasteOptions): PanePaste {
    interruptPaste(host);
    const { bracketedPaste: isBracketed } = host.terminal.inputModes;
    host.terminal.state.hasLeftBracketedPaste = false;
    // A script may paste ahead for the shell, while a short command is still running.
    const isForOneProgram = isBracketed || options.clientPid !== undefined;
    const group = isForOneProgram && host.pty ? foregroundGroup(host.pane.pid) : undefined;
    return new PanePaste(host, { group, isBracketed }, options);
  }

  /** Takes over a paste whose start marker was written before its client reconnected. */
  static resume(host: PaneHost, state: PanePasteState, options: PanePasteOptions): PanePaste {
    const paste = new PanePaste(host, state, options);
    paste.encoder.start();
    paste.encoder.write(bytesOf(state.heldText));
    if (!state.isOpen) paste.finish();
    return paste;
  }

  private constructor(
    private readonly host: PaneHost,
    /** `group` is the process group that was in the foreground at the start. */
    private readonly reader: Pick<PanePasteState, 'group' | 'isBracketed'>,
    private readonly options: PanePasteOptions,
  ) {
    this.encoder = new PasteEncoder({ bracketedPaste: reader.isBracketed });
    this.pty = host.pty;
    if (this.pty) this.pty.queueWatcher = this;
    host.pane.pastingClientPid = options.clientPid;
    latestPastes.set(host, this);
  }

  get isOpen(): boolean {
    return this.phase === 'open';
  }

  /** A crash now would lose some of it. */
  get hasQueuedBytes(): boolean {
    return this.phase !== 'over' && (this.pty?.unreadInputBytes ?? 0) > 0;
  }

  /** Undefined once another server would have nothing to do for it. */
  state(): PanePasteState | undefined {
    if (!this.isOpen && !this.hasQueuedBytes) return undefined;
    const { group, isBracketed } = this.reader;
    const heldText = textOf(this.encoder.heldBytes);
    return { pane: this.host.pane.id, isOpen: this.isOpen, isBracketed, group, heldText };
  }

  start(): void {
    if (this.host.write(this.encoder.start())) return;
    this.finish();
    this.options.cut('overflow');
  }

  write(bytes: Uint8Array): void {
    this.checkProgram();
    if (!this.isOpen) return;
    this.host.watch.textSent(bytes, { isBracketed: this.reader.isBracketed });
    if (!this.host.write(this.encoder.write(bytes))) this.cut('overflow');
  }

  checkProgram(): void {
    if (this.isOpen && (this.hasProgramLeft() || this.hasLeftPasteMode())) this.cut('program-left');
  }

  end(): void {
    if (!this.isOpen) return;
    const rest = this.encoder.end();
    // A shell that has taken the program's place saw no start marker, and would show the end marker as text.
    if (!this.hasProgramLeft()) this.host.write(rest, { pastLimit: true });
    this.finish();
  }

  cut(reason: CutReason): void {
    this.end();
    this.options.cut(reason);
  }

  /** Leaves the paste open in the pane, for its client to resume. */
  suspend(): void {
    this.checkProgram();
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
    this.host.pane.pastingClientPid = undefined;
  }

  private hasProgramEnded(): boolean {
    const { group } = this.reader;
    return this.host.pty !== this.pty || (group !== undefined && !isAlive(-group));
  }

  /** Without markers the text is as good as typed, and may itself start programs. */
  private hasProgramLeft(): boolean {
    if (this.hasProgramEnded()) return true;
    const { group, isBracketed } = this.reader;
    if (!isBracketed || group === undefined) return false;
    // The name is compared first, since on macOS reading the group starts `ps`.
    const name = this.pty?.foregroundName();
    if (name === this.programName) return false;
    if (foregroundGroup(this.host.pane.pid) !== group) return true;
    this.programName = name;
    return false;
  }

  /** Behind ssh or in a container, this is the only sign that the program has gone. */
  private hasLeftPasteMode(): boolean {
    const { state, inputModes } = this.host.terminal;
    return this.reader.isBracketed && (state.hasLeftBracketedPaste || !inputModes.bracketedPaste);
  }
}
