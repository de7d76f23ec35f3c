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

/** Never changes shape, so that any two versions can at least name each other. */
export interface Hello {
  protocol: number;
  version: string;
  pid: number;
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

/** How far a server had got with a client's input, the last time that a paste or half a sequence was involved. */
export interface InputProgress {
  serverPid: number;
  /** Of all the bytes that the client has sent, to any server, those read by then. */
  byteCount: number;
  isPasting: boolean;
  /** The decoder's bytes, in Latin-1. */
  held: string;
  expired: string;
  panes: PanePasteState[];
  hasQueuedBytes: boolean;
}

/** The client's own account of what it has sent. A server that crashes may not have read all of it. */
export interface SentInput {
  byteCount: number;
  lastMarker?: SeenMarker;
  unfinishedMarker: string;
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
  controlSize?: TerminalSize;
  refusesOutput?: boolean;
  input?: InputProgress;
}

export interface CommandRequest {
  type: 'command';
  argv: string[];
  cwd: string;
  environment: Record<string, string>;
  /** The process that ran the command line. */
  parentPid?: number;
  isControl?: boolean;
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
  /** Its standard output is a terminal, and colour is not turned off. */
  showsColor?: boolean;
  /** Absent when standard input is not a terminal. */
  terminal?: TerminalSize;
  /** The terminal that it draws on, as `deviceName` gives it. */
  device?: string;
}

export function deviceName({ dev, rdev }: { dev: number; rdev: number }): string {
  return `${dev}:${rdev}`;
}

export type ClientMessage =
  | CommandRequest
  | ({ type: 'resize' } & TerminalSize)
  /** This many more screen bytes have reached the terminal. */
  | { type: 'drawn'; bytes: number }
  | { type: 'input-ended' }
  /** Back from suspension: the terminal's screen and modes are unknown. */
  | { type: 'resumed' };

export type ServerMessage =
  | { type: 'stdout' | 'stderr'; text: string }
  /** Take over the terminal; screen bytes follow. */
  | { type: 'attach' }
  | { type: 'suspend' }
  /** What to write to the terminal when giving it back, beyond the usual. */
  | { type: 'farewell'; text: string }
  /** Send standard input, as bytes and then `input-ended`. */
  | { type: 'read-input' }
  /** If the connection is lost, wait for the next server, and ask again with these changes. */
  | { type: 'resume'; request: Partial<CommandRequest> }
  /** Another server is about to take over, so send this one nothing more. */
  | { type: 'reconnect' }
  | ({ type: 'exit'; status: number; reason?: string } & Parting);

/** What a client does once it has given its terminal back. */
export interface Parting {
  hangsUp?: boolean;
  thenRun?: string;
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

function isClientState(state: ClientState | null): boolean {
  return (
    Number.isInteger(state?.session) &&
    (state?.controlSize === undefined || isSize(state.controlSize)) &&
    (state?.input === undefined || isInputProgress(state.input))
  );
}

function isInputProgress(progress: InputProgress | null): boolean {
  const isPanePaste = (paste: PanePasteState | null): boolean =>
    typeof paste?.heldText === 'string' && (paste.group === undefined || Number.isInteger(paste.group));
  return (
    progress !== null &&
    Number.isInteger(progress.byteCount) &&
    allStrings([progress.held, progress.expired]) &&
    Array.isArray(progress.panes) &&
    progress.panes.every(isPanePaste)
  );
}

function isSentInput(sent: SentInput | null): boolean {
  return Number.isInteger(sent?.byteCount) && typeof sent?.unfinishedMarker === 'string';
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
        (message.hook === undefined || isHookCall(message.hook)) &&
        (message.resumes === undefined || isClientState(message.resumes)) &&
        (message.sentInput === undefined || isSentInput(message.sentInput)) &&
        [message.serverProgram ?? [], message.hosts ?? [], [message.progress ?? '', message.device ?? '']].every(
          (list) => Array.isArray(list) && allStrings(list),
        ) &&
        (message.terminal === undefined || isSize(message.terminal))
      );
    case 'resize':
      return isSize(message);
    case 'drawn':
      return Number.isInteger(message.bytes) && message.bytes >= 0;
    case 'resumed':
    case 'input-ended':
      return true;
    default:
      return false;
  }
}
