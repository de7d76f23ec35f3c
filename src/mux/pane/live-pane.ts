/** The living side of a pane: its program's pty, and the terminal that the program draws on. */

import { randomBytes } from 'node:crypto';
import { monotonicMs } from '../../os/clock.ts';
import { UserError } from '../../os/errors.ts';
import type { OuterTerminal } from '../../vt/colors.ts';
import type { TerminalEvent } from '../../vt/events.ts';
import type { Key } from '../../vt/input/key.ts';
import { encodeKey } from '../../vt/input/key-encoder.ts';
import { keyName } from '../../vt/input/key-names.ts';
import { encodeFocus } from '../../vt/input/mouse-encoder.ts';
import { terminfoKeysOf } from '../../vt/input/terminfo-keys.ts';
import type { Terminal } from '../../vt/terminal.ts';
import { getOption } from '../model/options/store.ts';
import { resetAgent } from '../model/pane-agent.ts';
import type { SessionDraft } from '../model/sessions.ts';
import type { Launch, Pane, PaneExit } from '../model/state.ts';
import type { CopyMode } from './copy-mode/copy-mode.ts';
import type { Program } from './executable.ts';
import { ExitRecord } from './exit-record.ts';
import { Foreground, type ForegroundChange, type Whereabouts } from './foreground.ts';
import type { LiveFiles } from './live-files.ts';
import { OutputRun } from './output-run.ts';
import { PaneOutput } from './pane-output.ts';
import type { PanePipe, PipeListener } from './pane-pipe.ts';
import { hangUpProcess, Pty, type PtyHandle, type PtyListener } from './pty.ts';
import { descriptorShortage, whyForkFailed } from './resources.ts';

const NUDGE_MS = 150;
const CONTINUE_MS = 500;

/** Hears what happens in a pane, so that the pane need know nothing of agents, clients or restoring. */
export interface PaneListener {
  /** The pane has a new program. */
  started(live: LivePane): void;
  /** The pane has taken over the program of an earlier server. */
  adopted(live: LivePane): void;
  /** Output has been read and is about to be parsed. `bytes` is reused after the call. */
  beforeOutput(live: LivePane, bytes: Uint8Array): void;
  /** The pane's cells have changed, by `byteCount` bytes of output. */
  drew(live: LivePane, byteCount: number): void;
  /** The pane's terminal has a new size. */
  resized(live: LivePane): void;
  /** The pane's program has said something other than text. */
  event(live: LivePane, event: TerminalEvent): void;
  /** The pane's program asks about the outer terminal. Returns how long to wait for that terminal's own answer, in ms. */
  askedAboutOuter(live: LivePane): number;
  /** The pane's foreground has turned out to be another program, or to be somewhere else. */
  foregroundChanged(live: LivePane, what: ForegroundChange): void;
  /** Keys are about to be sent to it. */
  keysSent(live: LivePane, keys: Key[]): void;
  /** Text is about to be sent to it, with or without the markers of a paste. */
  textSent(live: LivePane, bytes: Uint8Array, options: { isBracketed: boolean }): void;
  exited(live: LivePane, exit: PaneExit): void;
  /** The pane has left the state, and is about to be hung up. */
  closed(live: LivePane): void;
  fault(live: LivePane, error: unknown): void;
}

interface WriteOptions {
  pastLimit?: boolean;
  /** Called at the last moment. */
  beforeWrite?(): void;
}

/** Says what a pane is to run. */
export type ProgramSource = (pane: Pane, session: SessionDraft) => Program;

/** An agent's status decides its state, and that of a pane which remains is shown. */
function needsExitRecord(pane: Pane, { command, isDirect, keepsStatus }: Launch): boolean {
  return isDirect || keepsStatus || (command.length > 0 && getOption(pane, 'remain-on-exit') !== 'off');
}

export class LivePane {
  readonly terminal: Terminal;
  readonly output: PaneOutput;
  readonly foreground: Foreground = new Foreground(this, (what) => this.listener.foregroundChanged(this, what));
  copyMode: CopyMode | undefined;
  /** What a terminal that draws this pane itself has reported. It counts for more than the outer terminal's. */
  ownColors: OuterTerminal | undefined;
  /** The command of `pipe-pane`. */
  pipe: PanePipe | undefined;
  /** Resolves once `pane.pid` is that of the program, and no longer that of its parent. */
  starting: Promise<void> | undefined;
  /** For a pane without a window: it is called instead of the usual handling. */
  onExit: ((exit: PaneExit) => void) | undefined;
  /** Goes up with every key, paste or mouse report that the program is sent. */
  inputCount = 0;
  lastInputAt = 0;
  readonly outputRun = new OutputRun();
  pty: Pty | undefined;
  private exitRecord: ExitRecord | undefined;
  private focused = false;
  private outerFacts: OuterTerminal | undefined;
  private readonly afterPaste = new Map<string, () => void>();

  constructor(
    readonly pane: Pane,
    private readonly listener: PaneListener,
    private readonly programFor: ProgramSource,
    readonly files: LiveFiles,
  ) {
    this.output = new PaneOutput(this, {
      beforeOutput: (bytes) => listener.beforeOutput(this, bytes),
      drew: (byteCount) => listener.drew(this, byteCount),
      event: (event) => listener.event(this, event),
      askedAboutOuter: () => listener.askedAboutOuter(this),
      fault: (error) => listener.fault(this, error),
    });
    this.terminal = this.output.terminal;
    if (pane.cellPixels) this.terminal.cellPixels = pane.cellPixels;
  }

  get lastOutputAt(): number {
    return this.outputRun.lastOutputAt;
  }

  /** Whatever ran before is ended only once the new program has started. */
  start(launch: Launch, session: SessionDraft): void {
    const { pane, terminal } = this;
    const secret = (): string => randomBytes(24).toString('base64url');
    const secrets = { resume: secret(), hook: secret() };
    const program = this.programFor({ ...pane, launch, secrets }, session);
    const previous = this.pty;
    const shortage = descriptorShortage();
    if (shortage) throw new UserError(`cannot open a terminal for the pane: ${shortage}`);
    const record = new ExitRecord(this.files, secrets);
    const wrapped = needsExitRecord(pane, launch) ? record.wrap(program) : undefined;
    try {
      this.pty = Pty.spawn(wrapped ?? program, terminal.cols, terminal.rows, this.ptyListener(), this.files);
    } catch (error) {
      record.remove();
      throw new UserError(`cannot open a terminal for the pane: ${whyForkFailed(error)}`);
    }
    this.sizePty();
    this.hangUp(previous);
    this.exitRecord = wrapped && record;
    this.output.journal.appendSize(terminal.cols, terminal.rows);
    pane.launch = launch;
    pane.secrets = secrets;
    pane.term = program.environment.TERM;
    pane.pid = this.pty.pid;
    pane.tty = this.pty.tty;
    pane.agent = resetAgent(pane.agent);
    pane.directory = pane.views = pane.exit = pane.exitedAt = undefined;
    this.starting = wrapped && this.learnProgramPid(record);
    this.listener.started(this);
    this.foreground.started(pane.launch.command[0] || program.file);
  }

  /** Takes over the program of an earlier server. Without `kept`, that program has ended. */
  adopt(kept: (PtyHandle & Pick<Pane, 'secrets'>) | undefined): void {
    const { pane } = this;
    this.exitRecord = new ExitRecord(this.files, (kept ?? pane).secrets);
    if (!kept) return;
    this.pty = Pty.adopt(kept, this.ptyListener(), this.files);
    const isKnown = pane.secrets.hook === kept.secrets.hook && pane.pid > 0;
    pane.pid = this.exitRecord.programPid() ?? (isKnown ? pane.pid : kept.pid);
    pane.tty = kept.tty;
    pane.secrets = kept.secrets;
    pane.exit = undefined;
    this.foreground.started(pane.launch.command[0] ?? '');
    this.listener.adopted(this);
  }

  /** How a program ended whose end the earlier server did not get to save. */
  recordedExit(): PaneExit | undefined {
    return this.exitRecord?.exit();
  }

  /** Draws something that no program has said, so nothing in it is answered or changes a state. */
  replay(sequences: string): void {
    this.output.replay(Buffer.from(sequences));
  }

  /** Makes a full-screen program draw everything again. Many ignore the signal unless the size has changed. */
  nudge(): void {
    const { terminal } = this;
    this.pty?.resize(terminal.cols + 1, terminal.rows, terminal.cellPixels);
    setTimeout(() => this.sizePty(), NUDGE_MS);
  }

  pause(): void {
    this.output.releaseReplies();
    this.pty?.pause();
    this.output.slicer.pause();
    this.pipe?.pause();
  }

  resume(): void {
    this.pipe?.resume();
    this.output.slicer.resume();
    this.pty?.resume();
  }

  restart(launch: Launch, session: SessionDraft): void {
    this.start(launch, session);
    this.copyMode = undefined;
    this.resetTerminal();
  }

  resetTerminal(): void {
    this.terminal.reset();
    this.listener.drew(this, 0);
  }

  /** Returns false if the program has too much unread input to take this. */
  write(bytes: Uint8Array, { pastLimit = false, beforeWrite }: WriteOptions = {}): boolean {
    if (bytes.length === 0) return true;
    this.inputCount++;
    this.lastInputAt = monotonicMs();
    this.foreground.inputSent(bytes);
    beforeWrite?.();
    return !this.pty || this.pty.write(bytes, pastLimit);
  }

  sendKeys(keys: Key[], beforeWrite?: () => void): boolean {
    const { inputModes } = this.terminal;
    // An agent that qtm started has no shell beneath it in which to type `fg`.
    if (this.pane.agent.startedAt && keys.some((key) => keyName(key) === 'C-z'))
      setTimeout(() => this.pty?.continueJob(), CONTINUE_MS);
    this.listener.keysSent(this, keys);
    const terminfoKeys = terminfoKeysOf(this.pane.term ?? '');
    const encoded = keys.map((key) => encodeKey(key, inputModes, terminfoKeys));
    return this.write(encoded.length === 1 ? encoded[0] : Buffer.concat(encoded), { beforeWrite });
  }

  /** Replaces the command of `pipe-pane`. */
  setPipe(open?: (listener: PipeListener) => PanePipe | undefined): void {
    this.pipe?.end();
    const pipe = open?.({
      typed: (bytes) => {
        this.announceText(bytes, { isBracketed: false });
        this.write(bytes);
      },
      ended: () => {
        if (this.pipe === pipe) this.pipe = undefined;
      },
    });
    this.pipe = pipe;
  }

  /** To be called before text is written, since the text may be left as a draft. */
  announceText(bytes: Uint8Array, options: { isBracketed: boolean }): void {
    this.listener.textSent(this, bytes, options);
  }

  setFocused(focused: boolean): void {
    this.outsidePaste('focus', () => {
      if (focused !== this.focused) this.pty?.write(encodeFocus(focused, this.terminal.inputModes));
      this.focused = focused;
    });
  }

  /** For programs that ask for its colours and cell size, or want to hear when those change. */
  setOuterTerminal(facts: OuterTerminal): void {
    if (facts === this.outerFacts) return;
    this.outerFacts = facts;
    this.takeCellPixels(facts);
    this.outsidePaste('outer', () => {
      this.terminal.setOuterTerminal({ ...facts, ...this.ownColors });
      this.output.flushReplies();
    });
  }

  /** A pane keeps the first size that it hears of. Terminals differ, and each gets images scaled to its own cells. */
  private takeCellPixels({ cellWidth: width, cellHeight: height }: OuterTerminal): void {
    if (this.pane.cellPixels || !width || !height) return;
    this.pane.cellPixels = this.terminal.cellPixels = { width, height };
    this.sizePty();
  }

  setOwnColors(colors: OuterTerminal | undefined): void {
    // Without a scheme, the background says whether it is dark or light.
    this.ownColors = colors?.background === undefined ? colors : { ...colors, scheme: undefined };
    this.setOuterTerminal({ ...this.outerFacts });
  }

  /** The end marker of a client's paste has been written. */
  pasteEnded(): void {
    this.pane.pastingClientPid = undefined;
    for (const work of this.afterPaste.values()) work();
    this.afterPaste.clear();
  }

  /** A report that came inside a paste would become part of its text. Only the latest of a kind waits. */
  private outsidePaste(kind: string, work: () => void): void {
    this.afterPaste.delete(kind);
    if (this.pane.pastingClientPid === undefined) work();
    else this.afterPaste.set(kind, work);
  }

  /** A program takes itself to be focused until told otherwise, and an agent decides by that whether to notify. */
  restateFocus(): void {
    if (!this.focused && this.pane.pastingClientPid === undefined)
      this.output.addReply(Buffer.from(encodeFocus(false, this.terminal.inputModes)).toString());
  }

  whereabouts(): Whereabouts {
    return this.foreground.whereabouts();
  }

  get fitsPane(): boolean {
    return this.terminal.cols === this.pane.rect.width && this.terminal.rows === this.pane.rect.height;
  }

  /** Gives the terminal and the pty the pane's size. */
  fit(): void {
    const { terminal, pane } = this;
    const { cols, rows } = terminal;
    terminal.resize(pane.rect.width, pane.rect.height);
    this.copyMode?.resize(terminal.cols, terminal.rows);
    if (terminal.cols === cols && terminal.rows === rows) return;
    this.output.journal.appendSize(terminal.cols, terminal.rows);
    this.sizePty();
    // Each checkpoint empties the journal.
    this.listener.resized(this);
  }

  /** Gives the pty the terminal's size, in cells and in pixels. */
  sizePty(): void {
    const { cols, rows, cellPixels } = this.terminal;
    this.pty?.resize(cols, rows, cellPixels);
  }

  get knownCommand(): string {
    return this.foreground.knownCommand;
  }

  currentCommand(): string {
    return this.foreground.currentCommand();
  }

  updateCommand(): void {
    this.foreground.updateCommand();
  }

  liveDirectory(): string | undefined {
    return this.foreground.liveDirectory();
  }

  currentPath(): string {
    return this.foreground.currentPath();
  }

  dispose(): void {
    this.listener.closed(this);
    this.pipe?.end();
    this.hangUp(this.pty);
    this.pty = undefined;
    this.output.dispose();
  }

  /** Ends the pane's last program, and forgets what is left of its output. */
  private hangUp(pty: Pty | undefined): void {
    pty?.hangUp();
    // The program may have left the group that hears of its parent's end.
    if (pty && pty.pid !== this.pane.pid) hangUpProcess(this.pane.pid);
    this.output.slicer.clear();
    this.output.heldReplies.clear();
    this.exitRecord?.remove();
    this.exitRecord = this.starting = undefined;
  }

  private async learnProgramPid(record: ExitRecord): Promise<void> {
    const pid = await record.started();
    if (this.exitRecord !== record) return;
    this.pane.pid = pid ?? this.pane.pid;
    this.starting = undefined;
  }

  private ptyListener(): PtyListener {
    return {
      output: (buffer, length) => {
        this.outputRun.noteOutput(monotonicMs());
        this.pipe?.write(buffer.subarray(0, length));
        this.output.receive(buffer, length);
      },
      exit: (exit) => this.ended(this.recordedExit() ?? exit),
    };
  }

  /** The pane's program has ended, after its last output. */
  ended(exit: PaneExit): void {
    this.pty = undefined;
    try {
      this.terminal.releaseSynchronized();
      this.terminal.resetInputModes();
      this.listener.exited(this, exit);
    } catch (error) {
      this.listener.fault(this, error);
    }
  }
}
