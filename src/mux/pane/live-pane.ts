/** The living side of a pane: its program's pty, and the terminal that the program draws on. */

import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { type Repository, repositoryOf } from '../../git/repository.ts';
import { monotonicMs } from '../../os/clock.ts';
import { UserError } from '../../os/errors.ts';
import { foregroundGroup, workingDirectory } from '../../os/processes.ts';
import { QTM_VERSION } from '../../os/version.ts';
import type { TerminalEvent } from '../../vt/events.ts';
import type { Key } from '../../vt/input/key.ts';
import { encodeKey } from '../../vt/input/key-encoder.ts';
import { keyName } from '../../vt/input/key-names.ts';
import { encodeFocus } from '../../vt/input/mouse-encoder.ts';
import { Terminal } from '../../vt/terminal.ts';
import { resetAgent } from '../model/pane-agent.ts';
import type { SessionDraft } from '../model/sessions.ts';
import type { Launch, Pane, PaneExit } from '../model/state.ts';
import type { CopyMode } from './copy-mode/copy-mode.ts';
import type { Program } from './executable.ts';
import type { Job } from './jobs.ts';
import { Pty, type PtyHandle, type PtyListener } from './pty.ts';
import { descriptorShortage, whyForkFailed } from './resources.ts';

/** A program that dies in the middle of a synchronized frame must not freeze its pane. */
const MAX_SYNCHRONIZED_MS = 1000;
/** A program that asks and asks without reading the answers gets no more of them past this. */
const MAX_UNREAD_REPLY_BYTES = 1024 * 1024;

const WHEREABOUTS_CACHE_MS = 1000;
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
  /** The pane's program has said something other than text. */
  event(live: LivePane, event: TerminalEvent): void;
  /** Another program is in the pane's foreground. */
  commandChanged(live: LivePane): void;
  /** Keys are about to be sent to it. */
  keysSent(live: LivePane, keys: Key[]): void;
  /** Text is about to be sent to it, with or without the markers of a paste. */
  textSent(live: LivePane, bytes: Uint8Array, options: { isBracketed: boolean }): void;
  exited(live: LivePane, exit: PaneExit): void;
  /** The pane has left the state, and is about to be hung up. */
  closed(live: LivePane): void;
  fault(live: LivePane, error: unknown): void;
}

/** Says what a pane is to run. */
export type ProgramSource = (pane: Pane, session: SessionDraft) => Program;

export class LivePane {
  readonly terminal: Terminal;
  copyMode: CopyMode | undefined;
  /** The command of `pipe-pane`. */
  pipe: { job: Job; getsOutput: boolean } | undefined;
  /** For a pane without a window: it is called instead of the usual handling. */
  onExit: ((exit: PaneExit) => void) | undefined;
  /** The foreground program when it was last looked at. */
  knownCommand = '';
  /** Goes up with every key, paste or mouse report that the program is sent. */
  inputCount = 0;
  lastInputAt = 0;
  lastOutputAt = 0;
  pty: Pty | undefined;
  private isReplaying = false;
  /** The terminal's `changeCount` if nothing but output has changed it since `takeEdited`. */
  private expectedChangeCount: number;
  private launchedName = '';
  private replies = '';
  private focused = false;
  private located: { directory: string; repository?: Repository; at: number } | undefined;
  private releaseTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly pane: Pane,
    private readonly listener: PaneListener,
    private readonly programFor: ProgramSource,
  ) {
    const { rect, historyLimit } = pane;
    const onEvent = (event: TerminalEvent): void => this.handle(event);
    this.terminal = new Terminal({
      cols: rect.width,
      rows: rect.height,
      historyLimit,
      version: QTM_VERSION,
      listener: onEvent,
    });
    this.terminal.title = hostname();
    this.expectedChangeCount = this.terminal.changeCount;
  }

  /** Whether anything but its program's output has changed the terminal since the last call. */
  takeEdited(): boolean {
    const wasEdited = this.terminal.changeCount !== this.expectedChangeCount;
    this.expectedChangeCount = this.terminal.changeCount;
    return wasEdited;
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
    try {
      this.pty = Pty.spawn(program, terminal.cols, terminal.rows, this.ptyListener());
    } catch (error) {
      throw new UserError(`cannot open a terminal for the pane: ${whyForkFailed(error)}`);
    }
    previous?.hangUp();
    pane.launch = launch;
    pane.secrets = secrets;
    pane.pid = this.pty.pid;
    pane.tty = this.pty.tty;
    pane.agent = resetAgent(pane.agent);
    pane.directory = pane.views = pane.exit = pane.exitedAt = undefined;
    this.listener.started(this);
    this.launchedName = pane.launch.command[0] || program.file;
    this.knownCommand = this.currentCommand();
  }

  /** Takes over the program of an earlier server. */
  adopt(kept: PtyHandle & Pick<Pane, 'secrets'>): void {
    const { pane } = this;
    this.pty = Pty.adopt(kept, this.ptyListener());
    pane.pid = kept.pid;
    pane.tty = kept.tty;
    pane.secrets = kept.secrets;
    pane.exit = undefined;
    // The pty may have been resized after the screen was saved.
    this.pty.resize(this.terminal.cols, this.terminal.rows);
    this.launchedName = pane.launch.command[0] ?? '';
    this.listener.adopted(this);
  }

  /** Draws something that no program has said, so nothing in it is answered or changes a state. */
  replay(sequences: string): void {
    this.isReplaying = true;
    try {
      this.terminal.write(Buffer.from(sequences));
    } finally {
      this.isReplaying = false;
    }
  }

  /** Makes a full-screen program draw everything again. Many ignore the signal unless the size has changed. */
  nudge(): void {
    const { terminal } = this;
    this.pty?.resize(terminal.cols + 1, terminal.rows);
    setTimeout(() => this.pty?.resize(terminal.cols, terminal.rows), NUDGE_MS);
  }

  pause(): void {
    this.pty?.pause(() => this.terminal.isInSequence);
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
  write(bytes: Uint8Array, { pastLimit = false } = {}): boolean {
    if (bytes.length === 0) return true;
    this.inputCount++;
    this.lastInputAt = monotonicMs();
    return !this.pty || this.pty.write(bytes, pastLimit);
  }

  sendKeys(keys: Key[]): boolean {
    const { inputModes } = this.terminal;
    // An agent that qtm started has no shell beneath it in which to type `fg`.
    if (this.pane.agent.startedAt && keys.some((key) => keyName(key) === 'C-z'))
      setTimeout(() => this.pty?.continueJob(), CONTINUE_MS);
    this.listener.keysSent(this, keys);
    return this.write(
      keys.length === 1 ? encodeKey(keys[0], inputModes) : Buffer.concat(keys.map((key) => encodeKey(key, inputModes))),
    );
  }

  /** To be called before text is written, since the text may be left as a draft. */
  announceText(bytes: Uint8Array, options: { isBracketed: boolean }): void {
    this.listener.textSent(this, bytes, options);
  }

  setFocused(focused: boolean): void {
    if (focused !== this.focused) this.pty?.write(encodeFocus(focused, this.terminal.inputModes));
    this.focused = focused;
  }

  /** A program takes itself to be focused until told otherwise, and an agent decides by that whether to notify. */
  restateFocus(): void {
    if (!this.focused) this.replies += Buffer.from(encodeFocus(false, this.terminal.inputModes)).toString();
  }

  /** The pane's directory and repository, as of a moment ago: the board asks for every agent with each scene. */
  whereabouts(): { directory: string; repository?: Repository } {
    if (!this.located || (this.pty && performance.now() - this.located.at > WHEREABOUTS_CACHE_MS)) {
      const directory = this.currentPath();
      this.located = { directory, repository: repositoryOf(directory), at: performance.now() };
    }
    return this.located;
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
    if (terminal.cols !== cols || terminal.rows !== rows) this.pty?.resize(terminal.cols, terminal.rows);
  }

  /** Just after the fork, the child still has the server's name and directory. */
  private hasStarted(name: string | undefined): boolean {
    return name !== undefined && name !== process.title;
  }

  currentCommand(): string {
    const running = this.pty?.foregroundName();
    return basename(((this.hasStarted(running) && running) || this.launchedName).split(' ')[0]).replace(/^-/, '');
  }

  updateCommand(): void {
    const before = this.knownCommand;
    this.knownCommand = this.currentCommand();
    if (this.knownCommand !== before) this.listener.commandChanged(this);
  }

  /** Undefined once its program has gone. */
  liveDirectory(): string | undefined {
    const { pid } = this.pane;
    return this.hasStarted(this.pty?.foregroundName()) ? workingDirectory(foregroundGroup(pid) ?? pid) : undefined;
  }

  currentPath(): string {
    const { launch, announcedDirectory } = this.pane;
    return this.liveDirectory() ?? (this.pty && announcedDirectory ? announcedDirectory : launch.directory);
  }

  dispose(): void {
    this.listener.closed(this);
    this.pipe?.job.endInput();
    clearTimeout(this.releaseTimer);
    this.pty?.hangUp();
    this.pty = undefined;
  }

  private ptyListener(): PtyListener {
    return {
      output: (buffer, length) => this.receive(buffer, length),
      exit: (exit) => this.ended(exit),
    };
  }

  private receive(buffer: Uint8Array, length: number): void {
    const bytes = buffer.subarray(0, length);
    try {
      if (this.pipe?.getsOutput) this.pipe.job.write(bytes);
      this.lastOutputAt = monotonicMs();
      this.listener.beforeOutput(this, bytes);
      this.expectedChangeCount++;
      this.terminal.write(buffer, length);
    } catch (error) {
      this.listener.fault(this, error);
      this.terminal.reset();
    }
    this.flushReplies();
    this.listener.drew(this, length);
  }

  /** In one write, so that a program which reads once gets all the answers to what it sent at once. */
  flushReplies(): void {
    if (this.replies === '') return;
    if ((this.pty?.unreadInputBytes ?? 0) < MAX_UNREAD_REPLY_BYTES) this.pty?.write(Buffer.from(this.replies));
    this.replies = '';
  }

  private handle(event: TerminalEvent): void {
    if (this.isReplaying) return;
    if (event.type === 'reply') this.replies += event.data;
    else if (event.type === 'synchronized') this.watchSynchronized(event.active);
    else this.listener.event(this, event);
  }

  private watchSynchronized(active: boolean): void {
    clearTimeout(this.releaseTimer);
    if (!active) return;
    this.releaseTimer = setTimeout(() => {
      this.terminal.releaseSynchronized();
      this.listener.drew(this, 0);
    }, MAX_SYNCHRONIZED_MS);
  }

  private ended(exit: PaneExit): void {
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
