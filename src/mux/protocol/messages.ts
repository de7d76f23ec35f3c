/**
 * What client and server say to each other. Each side opens with a hello line, then sends frames: terminal bytes
 * (keys one way, screen updates the other) or one of the JSON messages below.
 */

import type { SeenMarker } from '../../vt/input/marker-tracker.ts';

export const PROTOCOL_VERSION = 1;

/** Every version asks for these, and answers them, in the frames and messages of protocol 1. */
export function crossesVersions([name]: string[]): boolean {
  return ['restart-server', 'kill-server', 'list-sessions', 'ls'].includes(name);
}

/** Never loses or changes a field, so that any two versions can at least name each other. */
export interface Hello {
  protocol: number;
  version: string;
  pid: number;
  /** The server takes `ping` and `leaving`. One that does not would end the connection. */
  answersPings?: boolean;
}

export interface TerminalSize {
  cols: number;
  rows: number;
}

/** Not named as a token or key, since some agents keep such variables from their hooks. */
export const PANE_PROOF_VARIABLE = 'QTM_PANE_PROOF';
/** A larger call is left to the agent's own dialog. */
export const MAX_HOOK_PAYLOAD_BYTES = 2 * 1024 * 1024;

export interface HookCall {
  agent: string;
  layer: string;
  event: string;
  /** JSON, as the agent wrote it. */
  payload: string;
}

/** A paste that is open in a pane, or has ended and is still queued for it. */
export interface PanePasteState {
  pane: number;
  isOpen: boolean;
  isBracketed: boolean;
  /** The process group that it is for. */
  group?: number;
  /** The end of the text so far, if that is held back because it may become a marker. */
  heldText: string;
}

/** How far a server had got with a client's input. */
export interface InputProgress {
  serverPid: number;
  clientPid: number;
  /** Of all the bytes that the client has sent, to any server, those read by then. */
  byteCount: number;
  /** Of the events in the read after those bytes, how many the server had begun to act on. */
  eventsBegun: number;
  isPasting: boolean;
  /** The decoder's bytes, in Latin-1. */
  held: string;
  expired: string;
  panes: PanePasteState[];
  /** The key table in which the next key is looked up, as after the prefix. */
  keyTable?: string;
  /** The client is told of every step. Otherwise it hears only of those that involve a paste or half a sequence. */
  isToldAtEveryStep?: boolean;
}

/** The client's own account of what it has sent. A server that crashes may not have read all of it. */
export interface SentInput {
  byteCount: number;
  /** For each read that it has not sent yet: the count after it, and when it came, on the monotonic clock. */
  unsent: [byteCount: number, at: number][];
  /** A server has said that it is done with this many. */
  confirmedCount: number;
  /** The client can send the bytes again from this one on. */
  keptFrom: number;
  lastMarker?: SeenMarker;
  unfinishedMarker: string;
}

/** The names of the keys that detach a client. */
export interface DetachKeys {
  prefixes: string[];
  afterPrefix: string[];
  alone: string[];
}

/** `what` is `%1`, `%*`, `@1`, `@*`, or anything else for the session. */
export interface Subscription {
  what: string;
  format: string;
}

/** As 0xrrggbb. */
export interface PaneColors {
  foreground?: number;
  background?: number;
}

/** A control client's `ControlSettings`, as plain data. */
export interface ControlState {
  waitsAtExit: boolean;
  pauseAfterSeconds?: number;
  mutedPanes: number[];
  pausedPanes: number[];
  windowSizes: [windowId: number, size: { width: number; height: number }][];
  paneColors: [paneId: number, colors: PaneColors][];
  subscriptions: [name: string, subscription: Subscription][];
}

/** What an attached client carries from one server to the next. */
export interface ClientState {
  session: number;
  lastSession?: number;
  readOnly?: boolean;
  ignoresSize?: boolean;
  hasSidebar?: boolean;
  isNested?: boolean;
  isBoardOnly?: boolean;
  isUnfocused?: boolean;
  /** Its keys go to a dialog or to copy mode. */
  isInDialog?: boolean;
  isPastingImage?: boolean;
  controlSize?: TerminalSize;
  refusesOutput?: boolean;
  control?: ControlState;
  staysAttached?: boolean;
  input?: InputProgress;
}

export interface CommandRequest {
  type: 'command';
  argv: string[];
  cwd: string;
  environment: Record<string, string>;
  umask?: number;
  /** The process that ran the command line. */
  parentPid?: number;
  /** The same on all of a client's connections. A client that has one keeps its input, and takes `detach-keys`. */
  clientId?: string;
  isControl?: boolean;
  /** The `tmux` shim has started this process, since it could not ask by itself. */
  isFromShim?: boolean;
  /** In place of a command line. */
  hook?: HookCall;
  /** In place of a command line. */
  resumes?: ClientState;
  /** With `resumes`. */
  sentInput?: SentInput;
  /** How far its command had got with an earlier server, in that command's own terms. */
  progress?: string;
  /** Other machines to follow while it is connected. */
  hosts?: string[];
  /** For `restart-server`: the caller's own Node and server script. */
  serverProgram?: string[];
  /** The caller's own Node and server script, for a standby whose own have gone. */
  installation?: string[];
  /** Its standard output is a terminal, and colour is not turned off. */
  showsColor?: boolean;
  /** False if its standard output is a pipe or a file. */
  printsToTerminal?: boolean;
  /** Someone is there to answer `ask`. */
  canAsk?: boolean;
  /** The client takes `lock`. */
  canLock?: boolean;
  /** With `resumes`: its `lock-command` is still running. */
  isLocked?: boolean;
  /** Absent when standard input is not a terminal. */
  terminal?: TerminalSize;
  /** The terminal that it draws on, as `deviceName` gives it. */
  device?: string;
}

export function deviceName({ dev, rdev }: { dev: number; rdev: number }): string {
  return `${dev}:${rdev}`;
}

/** What a command is about to do, for the user to approve. */
export interface Question {
  /** Such as `Discard fix-login`. With a question mark, it is what the user is asked. */
  title: string;
  lines: string[];
}

export type ClientMessage =
  | CommandRequest
  | { type: 'answer'; isYes: boolean }
  | ({ type: 'resize' } & TerminalSize)
  /** This many more screen bytes have reached the terminal. */
  | { type: 'drawn'; bytes: number }
  | { type: 'input-ended' }
  | { type: 'ping' }
  /** The client has given its terminal back or, in control mode, has sent this server its last line. */
  | { type: 'leaving' }
  /** Back from suspension or a lock: the terminal's screen and modes are unknown. */
  | { type: 'resumed'; lockFailure?: string };

export type ServerMessage =
  | { type: 'stdout' | 'stderr'; text: string }
  /** Take over the terminal; screen bytes follow. With `inputFrom`, send input from that byte on, and keep it. */
  | { type: 'attach'; inputFrom?: number }
  /** The server is done with this many bytes of input. */
  | { type: 'pong'; inputCount: number }
  | { type: 'detach-keys'; keys: DetachKeys }
  | { type: 'suspend' }
  /** Give the terminal to this shell command, and send `resumed` when it has ended. */
  | { type: 'lock'; command: string }
  /** What to write to the terminal when giving it back, beyond the usual. `images` deletes those that were sent. */
  | { type: 'farewell'; text: string; images?: string }
  /** Send what this descriptor holds, as bytes and then `input-ended`. */
  | { type: 'read-input'; fd?: number }
  /** The bytes that follow are for this descriptor, or with none for standard output again. */
  | { type: 'redirect'; fd?: number }
  /** Show this on the terminal, and send an `answer`. */
  | ({ type: 'ask' } & Question)
  /** If the connection is lost, wait for the next server, and ask again with these changes. */
  | { type: 'resume'; request: Partial<CommandRequest> }
  /**
   * Another server is about to take over, so send this one nothing more. With `answersFirst`, say `leaving` in place of
   * closing, and the server closes once it has answered every line.
   */
  | { type: 'reconnect'; answersFirst?: boolean }
  | ({ type: 'exit'; status: number; reason?: string } & Parting);

/** What a client does once it has given its terminal back. */
export interface Parting {
  hangsUp?: boolean;
  thenRun?: string;
  /** In control mode: read standard input up to an empty line first. */
  waitsForEmptyLine?: boolean;
  /** The name of a command that could not be parsed, for the client to print advice about. */
  misusedCommand?: string[];
}

/** The client reports progress in steps of this size, and before it sends a key. */
export const DRAWN_STEP_BYTES = 4096;

/** With more than this on its way to a terminal, frames are skipped until it catches up. */
export const MAX_UNDRAWN_BYTES = 32 * 1024;

function isSize(value: unknown): value is TerminalSize {
  const size = value as Partial<TerminalSize> | null;
  return Number.isInteger(size?.cols) && Number.isInteger(size?.rows);
}

function isHookCall(call: HookCall | null): boolean {
  return (
    call !== null &&
    allStrings([call.agent, call.layer, call.event, call.payload]) &&
    call.payload.length <= MAX_HOOK_PAYLOAD_BYTES
  );
}

function isControlState(state: ControlState | null): boolean {
  const isListOf = <Value>(pairs: [unknown, Value][] | undefined, isValid: (value: Value) => boolean): boolean =>
    Array.isArray(pairs) && pairs.every((pair) => pair?.[1] instanceof Object && isValid(pair[1]));
  return (
    state !== null &&
    [state.mutedPanes, state.pausedPanes].every(Array.isArray) &&
    Number.isInteger(state.pauseAfterSeconds ?? 0) &&
    isListOf(state.windowSizes, ({ width, height }) => isSize({ cols: width, rows: height })) &&
    isListOf(state.paneColors, (colors) => Object.values(colors).every(Number.isInteger)) &&
    isListOf(state.subscriptions, ({ what, format }) => allStrings([what, format]))
  );
}

function isClientState(state: ClientState | null): boolean {
  return (
    Number.isInteger(state?.session) &&
    (state?.controlSize === undefined || isSize(state.controlSize)) &&
    (state?.control === undefined || isControlState(state.control)) &&
    (state?.input === undefined || isInputProgress(state.input))
  );
}

export function isInputProgress(progress: InputProgress | null): progress is InputProgress {
  const isPanePaste = (paste: PanePasteState | null): boolean =>
    typeof paste?.heldText === 'string' && (paste.group === undefined || Number.isInteger(paste.group));
  return (
    progress !== null &&
    [progress.byteCount, progress.eventsBegun, progress.clientPid].every(Number.isInteger) &&
    allStrings([progress.held, progress.expired, progress.keyTable ?? '']) &&
    Array.isArray(progress.panes) &&
    progress.panes.every(isPanePaste)
  );
}

function isSentInput(sent: SentInput | null): boolean {
  const counts = [sent?.byteCount, sent?.confirmedCount, sent?.keptFrom];
  const hasTimes = Array.isArray(sent?.unsent) && sent.unsent.every(Array.isArray);
  return counts.every(Number.isInteger) && hasTimes && typeof sent?.unfinishedMarker === 'string';
}

function allStrings(values: unknown[]): boolean {
  return values.every((value) => typeof value === 'string');
}

export function isClientMessage(value: unknown): value is ClientMessage {
  const message = value as ClientMessage | null;
  switch (message?.type) {
    case 'command':
      return (
        Array.isArray(message.argv) &&
        message.environment instanceof Object &&
        allStrings([message.cwd, ...message.argv, ...Object.values(message.environment)]) &&
        (message.parentPid === undefined || (Number.isInteger(message.parentPid) && message.parentPid >= 0)) &&
        // It becomes part of a file's name.
        (message.clientId === undefined || /^[\w-]{1,64}$/.test(message.clientId)) &&
        (message.hook === undefined || isHookCall(message.hook)) &&
        (message.resumes === undefined || isClientState(message.resumes)) &&
        (message.sentInput === undefined || isSentInput(message.sentInput)) &&
        [
          message.serverProgram ?? [],
          message.installation ?? [],
          message.hosts ?? [],
          [message.progress ?? '', message.device ?? ''],
        ].every((list) => Array.isArray(list) && allStrings(list)) &&
        (message.terminal === undefined || isSize(message.terminal))
      );
    case 'resize':
      return isSize(message);
    case 'answer':
      return typeof message.isYes === 'boolean';
    case 'drawn':
      return Number.isInteger(message.bytes) && message.bytes >= 0;
    case 'resumed':
      return typeof (message.lockFailure ?? '') === 'string';
    case 'ping':
    case 'leaving':
    case 'input-ended':
      return true;
    default:
      return false;
  }
}
