/** All that qtm knows about one agent. docs/agents/README.md explains each field, and what leaving it out means. */

import type { Answer, RequestDraft } from '../requests.ts';
import type { LaunchRules } from '../resume/launch/rules.ts';
import type { Reading } from '../status/state.ts';
import type { ScreenDialog } from './screen-dialogs.ts';

export const LAYERS = ['status', 'resume', 'approvals', 'turns', 'skill'] as const;
export type Layer = (typeof LAYERS)[number];

export type Support =
  { level: 'verified'; version: string } | { level: 'documented' } | { level: 'unsupported'; reason: string };

/** A hook's JSON. It comes from outside, so nothing in it has a known type. */
export type Payload = Record<string, unknown>;

/** What a hook tells of the pane's own conversation. */
export interface TurnReport {
  /** A turn begins. `text` is absent if the prompt is the agent's own message and not the user's. */
  prompt?: { text?: string };
  /** A turn ends. `reply` is absent if it was interrupted, failed or said nothing. */
  end?: { reply?: string };
  model?: string;
  context?: { tokens?: number; percent?: number };
  /** The agent has left this conversation, and names its next one only later. */
  endsConversation?: boolean;
}

/** How an agent's hooks tell of its conversation. */
export interface TurnReader {
  isOfSubagent?(payload: Payload): boolean;
  /** This is asked for the calls of every layer. `environment` is the hook's own. */
  transcriptPath(payload: Payload, environment: Record<string, string>): string | undefined;
  /** For a call of the `turns` layer. */
  read(event: string, payload: Payload): TurnReport;
  /** What the transcript's last entries add when a turn ends. Undefined if they do not reach that end yet. */
  readTranscript?(entries: Payload[], payload: Payload): TurnReport | undefined;
}

/** What one call of a hook says. */
export interface HookMeaning {
  sessionId?: string;
  /** `null` ends the state. */
  reading?: Reading | null;
  request?: RequestDraft;
  /** Requests that are over: every one of the pane, or the oldest with this key. */
  settles?: 'all' | { key: string };
  /** The call with this key has a dialog, on screen or queued behind another. */
  opens?: { key: string };
  /** For a call that does not say whether the turn has failed. */
  transcript?: TranscriptCheck;
  /** The result, if the very next call says `done`. */
  insteadOfDone?: Reading;
}

/** It is read when the hook calls, and again for as long as that call leaves the agent `working`. */
export interface TranscriptCheck {
  path: string;
  /** Gets the file's last entries, or nothing if it cannot be read. A reading replaces the hook's own. */
  read(entries: Payload[] | undefined): Reading | undefined;
}

/** How a request whose method is `type` is answered. */
export interface DialogKeys {
  /** By tmux's names. */
  allow: string;
  deny: string;
  /** For an agent that drops keys while its dialog is new: the request is offered only this long after that appeared. */
  readyAfterMs?: number;
  /** Its requests also come for calls that get no dialog, so one counts only once a hook `opens` it. */
  awaitsOpening?: boolean;
  /** Whether the dialog on screen asks for this request, and `allow` would allow it just once. */
  shows?(dialog: ScreenDialog, request: RequestDraft): boolean;
}

export interface HookEvent {
  name: string;
  /** Which tools it is for, in the agent's own notation. */
  matcher?: string;
  /** It may wait for an answer, so it needs a long timeout. */
  waits?: boolean;
}

/** One change to one of the agent's files. `file` is relative to its settings folder. */
export type Patch =
  /** Adds an item to the JSON array at `path`. `mark` is text that only this item holds. */
  | { kind: 'item'; file: string; path: string[]; value: unknown; mark: string }
  | { kind: 'value'; file: string; path: string[]; value: unknown }
  /** A file that is wholly qtm's. */
  | { kind: 'file'; file: string; content: string };

/** How a patch calls qtm. */
export interface HookCommand {
  /** Shell text that runs the hook, and does nothing if qtm has been removed. */
  shell(event: string): string;
  /** For a plugin: the program and its arguments, to which the event's name is added. */
  argv: string[];
}

export interface Hooks {
  events: Partial<Record<Layer, HookEvent[]>>;
  patches(layer: Layer, events: HookEvent[], command: HookCommand): Patch[];
  /** `environment` is the hook's own. */
  read(event: string, payload: Payload, tools: ToolInventory, environment: Record<string, string>): HookMeaning;
  /** What the hook prints to give an answer, for requests whose method is `race` or `hold`. */
  reply?(event: string, payload: Payload, answer: Answer): unknown;
  turns?: TurnReader;
  keys?: DialogKeys;
  /** A hook `settles` each request as soon as it is answered, wherever that was. */
  reportsAnswers?: boolean;
  /** No hook says that it waits, so `working` holds only while it keeps drawing. */
  waitsSilently?: boolean;
  /** They run in a process that several panes share, so only the session id says whose they are. */
  runInDaemon?: boolean;
  /** Other agents run these hooks too. A call that has one of these variables is theirs. */
  foreignVariables?: string[];
  /** With one of these on its command line the agent asks nobody, and nothing is held. */
  unattendedFlags?: string[];
  /** What stands between the installed hooks and their running. `read` gives the text of a file in the settings folder. */
  obstacle?(read: (file: string) => string | undefined): string | undefined;
}

export interface ToolInventory {
  /** For each tool, the fields of its input that say what a call does. The first is its summary. */
  summaries?: Record<string, string[]>;
  /** The tools that ask the user a question. */
  questions?: string[];
}

export interface AgentDescriptor {
  id: string;
  name: string;
  support: Support;
  /** The names of its executable. */
  commands: string[];
  /** What it calls itself in OSC 7501, if that is neither its id nor its command. */
  app?: string;
  /** For a command that is an agent only with this argument. */
  subcommand?: string;
  /** Its npm packages, for when it runs as `node path/to/script`. */
  packages?: string[];
  /** What makes it print its version; by default `--version`. */
  versionArguments?: string[];
  /** The versions that this descriptor is for, where another has the same command. */
  versions?: RegExp;
  /** What `qtm doctor` says on a Node older than 22.15. */
  oldNodeNote?: string;
  /** What it does with nothing installed. */
  builtIn?: Layer[];
  /** When a turn is interrupted early, it puts that turn's prompt back in its input box. */
  restoresInterruptedPrompt?: boolean;
  /** As it starts, it reports `idle` before its input box takes keys, and turns bracketed paste on only then. */
  isIdleBeforeInputBox?: boolean;
  /** For an agent whose terminal title states what it is doing. The first that matches counts. */
  titles?: [pattern: RegExp, reading: Reading][];
  /** Its settings folder: below the first of `overrides` that is set, or else at `home` below the home folder. */
  settings?: { home: string; overrides?: [variable: string, below: string][] };
  /** The arguments that resume a session, with `{id}` for its id. */
  resume?: string[];
  /** A verified agent resumes by itself from this version up. */
  minimumVersion?: string;
  /** What its flags and variables mean for resuming it, and for starting it from another agent. */
  launch?: LaunchRules;
  /**
   * It runs commands in a daemon that has the variables of whichever pane started that, unless it is given `optOut`. Versions
   * that do so leave `folder` in the settings folder. `optOut` cannot go with the flag `conflictsWith`.
   */
  daemon?: { folder: string; optOut: string; conflictsWith: string };
  /** Where in its settings folder the skill file goes. */
  skillFile?: string;
  tools?: ToolInventory;
  hooks?: Hooks;
}
