/**
 * Everything the server knows, as plain data: no functions, handles or class instances, so it can be saved whole.
 * Ptys, emulators and connections live beside it in the server, which makes them match after every change.
 *
 * A session holds links to windows, and a window may be linked more than once. A session has at least one link and a
 * window at least one pane; the functions in this folder remove whatever becomes empty. Times are milliseconds since
 * the epoch.
 */

import type { StateCounts } from '../../agents/status/state.ts';
import type { PresetName } from '../../layout/presets.ts';
import type { LayoutNode, Rect } from '../../layout/tree.ts';
import type { OuterTerminal } from '../../vt/colors.ts';
import type { CellPixels } from '../../vt/images/cell-pixels.ts';
import type { KeyTables } from './keys/bindings.ts';
import { createOptions, type Options } from './options/store.ts';
import type { PaneAgent } from './pane-agent.ts';

/** `null` removes a variable that a wider level would pass on. */
export type Environment = Map<string, string | null>;

export interface Launch {
  /** Empty for the default shell; one word is shell text, more are an argument vector. */
  command: string[];
  /** Even one word is an argument vector. */
  isDirect?: boolean;
  directory: string;
  environment: Record<string, string>;
  /** Variables that it does not inherit. */
  unset?: string[];
  /** Its exit status must be known even to a later server. */
  keepsStatus?: boolean;
  /** A command that runs first. It is given the program's words, and becomes that program. */
  wrapper?: string[];
}

/** `unknown` is for a process that is not this server's child, and whose status nothing recorded. */
export type PaneExit = { kind: 'status'; status: number } | { kind: 'signal'; signal: number } | { kind: 'unknown' };

/** What the command of `pipe-pane` does. */
export interface PipeDirections {
  getsOutput: boolean;
  /** What it prints is typed into the pane. */
  types: boolean;
}

export interface Pane {
  id: number;
  window?: Window;
  /** Within the window; the whole of it while zoomed. */
  rect: Rect;
  launch: Launch;
  historyLimit: number;
  pid: number;
  tty: string;
  /** The `TERM` that its program was started with. */
  term?: string;
  /** None until a terminal has said. */
  cellPixels?: CellPixels;
  exit?: PaneExit;
  exitedAt?: number;
  lastSearch?: string;
  /** Keys and pastes are dropped (`select-pane -d`). */
  inputOff?: boolean;
  /** The client that has a paste open there. If it does not come back after a restart, the server ends the paste. */
  pastingClientPid?: number;
  /** The last local directory that the program announced (OSC 7). */
  announcedDirectory?: string;
  agent: PaneAgent;
  /** Fresh for each start: the token of OSC 7577, and what a hook shows to prove that it runs in this pane. */
  secrets: { resume: string; hook: string };
  /** Set if this pane shows a pane of another machine. */
  views?: { host: string; pane: string };
  /** Where its program was when it last went quiet. */
  directory?: string;
  /** Set once the pane has been closed. Until this time, that can be undone. */
  closesAt?: number;
  /** The position in its journal up to which the state has taken in what its program declared. */
  heardUpTo?: number;
  /** A crash has cost it output that came too fast to be saved, or while the disk was full. */
  hasLostOutput?: boolean;
  /** Of its latest `pipe-pane`. */
  pipeDirections?: PipeDirections;
  options: Options;
}

export interface Window {
  id: number;
  name: string;
  width: number;
  height: number;
  layout: LayoutNode;
  /** In index order. */
  panes: Pane[];
  active: Pane;
  /** Formerly active panes, latest first. */
  recent: Pane[];
  zoomed: boolean;
  lastPreset?: PresetName;
  /** The layout string before the last `select-layout`. */
  previousLayout?: string;
  activityAt: number;
  /** From then on it keeps a row for its top panes' titles, whenever it has several panes. */
  hasHeldAgent?: boolean;
  options: Options;
}

export type Alert = 'activity' | 'bell' | 'silence';

export interface WindowLink {
  index: number;
  window: Window;
  /** What has happened there since it was last current. */
  alerts?: Partial<Record<Alert, boolean>> & {
    /** The ids of the panes that rang the bell, if each held an agent with a known state. */
    ringingAgents?: number[];
  };
}

export interface Session {
  id: number;
  name: string;
  directory: string;
  /** In index order. */
  links: WindowLink[];
  current: WindowLink;
  /** Formerly current links, latest first. */
  recent: WindowLink[];
  createdAt: number;
  activityAt: number;
  lastAttachedAt?: number;
  /** Sessions of one group hold the same windows. */
  group?: string;
  environment: Environment;
  options: Options;
}

export interface PasteBuffer {
  name: string;
  data: Uint8Array;
  createdAt: number;
  /** qtm named it. */
  isAutomatic: boolean;
}

/** A channel of `wait-for`. Times are on the monotonic clock. */
export interface Channel {
  /** It was signalled while nobody waited, so the next wait returns at once. */
  isSignalled: boolean;
  /** For a waiter that was between two servers then. */
  signalledAt?: number;
  /** When the holder of its lock asked for it. */
  lockedFor?: number;
}

export interface State {
  sessions: Map<number, Session>;
  windows: Map<number, Window>;
  panes: Map<number, Pane>;
  nextId: { session: number; window: number; pane: number; buffer: number };
  /** Server options. */
  options: Options;
  sessionDefaults: Options;
  windowDefaults: Options;
  environment: Environment;
  keyTables: KeyTables;
  buffers: Map<string, PasteBuffer>;
  markedPane?: Pane;
  /** The user has pinned the sidebar, so a client that attaches gets it too. */
  isSidebarPinned?: boolean;
  /** What the terminal that was used last said of itself, for panes that ask while none is attached. */
  outerTerminal?: OuterTerminal;
  /** What was written in a dialog and not yet sent, by where it was written. */
  drafts: Map<string, string>;
  /** The agents of other machines, as far as their states are current. */
  remoteTotals?: StateCounts;
  /** Variables that formats can read and programs do not get. */
  hiddenVariables: Set<string>;
  /** By the type of prompt, oldest first. */
  promptHistory: Map<string, string[]>;
  channels: Map<string, Channel>;
}

/** A pane, and the way to it. */
export interface Place {
  session: Session;
  link: WindowLink;
  window: Window;
  pane: Pane;
}

export function createState(): State {
  return {
    sessions: new Map(),
    windows: new Map(),
    panes: new Map(),
    drafts: new Map(),
    nextId: { session: 0, window: 0, pane: 0, buffer: 0 },
    options: createOptions(),
    sessionDefaults: createOptions(),
    windowDefaults: createOptions(),
    environment: new Map(),
    keyTables: new Map(),
    buffers: new Map(),
    hiddenVariables: new Set(),
    promptHistory: new Map(),
    channels: new Map(),
  };
}

/** As a shell gives it: 128 plus the number for a signal. */
export function exitStatusOf(exit: PaneExit): number | undefined {
  if (exit.kind === 'status') return exit.status;
  return exit.kind === 'signal' ? 128 + exit.signal : undefined;
}
