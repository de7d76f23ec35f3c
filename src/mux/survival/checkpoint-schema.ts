/**
 * What the JSON files of a checkpoint hold: the model with ids in place of references, and lists of pairs in place of maps.
 * docs/formats.md describes them.
 *
 * Every object names the type of the model that it stores, so a field that is added there does not compile until it is added
 * here too. Once a version has been released, only optional fields may be added to it; any other change needs a new version
 * and a migration. The checks are of types alone, since a file that fails them is not used at all.
 */
import * as v from 'valibot';
import type { LaunchRecord } from '../../agents/resume/launch/record.ts';
import {
  type CurrentStatus,
  type PaneStatus,
  SOURCES,
  type Statement,
  type Turn,
} from '../../agents/status/pane-status.ts';
import type { Speaker } from '../../agents/status/speaker.ts';
import { AGENT_STATES, type Reading, WAIT_KINDS } from '../../agents/status/state.ts';
import { PRESET_NAMES } from '../../layout/presets.ts';
import type { GroupNode, LayoutNode, PaneNode, Rect } from '../../layout/tree.ts';
import type { HistoryOutline } from '../../vt/history/history.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import type { Binding } from '../model/keys/bindings.ts';
import type { TableChanges } from '../model/keys/changes.ts';
import type { AgentSession, PaneAgent } from '../model/pane-agent.ts';
import type { RecordedMessage } from '../model/reporter.ts';
import type {
  Alert,
  Channel,
  Launch,
  Pane,
  PaneExit,
  PasteBuffer,
  PipeDirections,
  Session,
  State,
  Window,
  WindowLink,
} from '../model/state.ts';
import { EXCHANGE } from './exchange-schema.ts';
import { IMAGES } from './image-schema.ts';
import { OUTER_TERMINAL } from './outer-terminal-schema.ts';
import { PROMPT_QUEUE, RECEIPT } from './queue-schema.ts';

/** An object that has every field of `Model`, the optional ones too, and no other. */
export type Fields<Model> = Record<keyof Model, unknown>;

const NUMBER = v.number();
const TEXT = v.string();
const TEXTS = v.array(TEXT);
const BOOLEAN = v.boolean();
const VARIABLES = v.record(TEXT, TEXT);

export function pairsOf<Value extends v.GenericSchema>(value: Value) {
  return v.array(v.tuple([TEXT, value]));
}

/** JSON has null where an array option has a gap. */
const OPTIONS = pairsOf(v.union([TEXT, NUMBER, BOOLEAN, v.array(v.nullable(TEXT))]));
const ENVIRONMENT = pairsOf(v.nullable(TEXT));

const RECT = v.object({ x: NUMBER, y: NUMBER, width: NUMBER, height: NUMBER } satisfies Fields<Rect>);

const LAYOUT: v.GenericSchema<LayoutNode> = v.variant('kind', [
  v.object({ kind: v.literal('pane'), paneId: NUMBER, ...RECT.entries } satisfies Fields<PaneNode>),
  v.object({
    kind: v.picklist(['columns', 'rows']),
    ...RECT.entries,
    children: v.array(v.lazy(() => LAYOUT)),
  } satisfies Fields<GroupNode>),
]);

const READING = v.object({
  state: v.picklist(AGENT_STATES),
  kind: v.optional(v.picklist(WAIT_KINDS)),
  app: v.optional(TEXT),
  caller: v.optional(TEXT),
  title: v.optional(TEXT),
  message: v.optional(TEXT),
  progress: v.optional(NUMBER),
} satisfies Fields<Reading>);

export const STATEMENT = v.object({
  ...READING.entries,
  source: v.picklist(SOURCES),
  at: NUMBER,
  speaker: v.optional(
    v.object({
      kind: v.picklist(['process', 'job']),
      pid: NUMBER,
      hasPromptMarks: v.optional(BOOLEAN),
    } satisfies Fields<Speaker>),
  ),
  id: v.optional(TEXT),
  isLeftOver: v.optional(BOOLEAN),
} satisfies Fields<Statement>);

export const STATUS = v.object({
  records: pairsOf(STATEMENT),
  statements: v.record(v.picklist(SOURCES), STATEMENT),
  ignoresProgress: BOOLEAN,
  suspended: BOOLEAN,
  decoration: v.optional(TEXT),
  departure: v.optional(
    v.object({
      last: READING,
      since: v.optional(NUMBER),
      isKnownAgent: BOOLEAN,
      saidGoodbye: BOOLEAN,
      wasAsked: BOOLEAN,
      exitStatus: v.optional(NUMBER),
    } satisfies Fields<NonNullable<PaneStatus['departure']>>),
  ),
  withdrawn: v.optional(READING),
  restored: v.optional(STATEMENT),
  current: v.optional(v.object({ ...STATEMENT.entries, since: NUMBER } satisfies Fields<CurrentStatus>)),
  turn: v.optional(
    v.object({
      number: NUMBER,
      outcome: v.optional(
        v.object({ state: v.optional(v.picklist(AGENT_STATES)), message: v.optional(TEXT) } satisfies Fields<
          NonNullable<Turn['outcome']>
        >),
      ),
    } satisfies Fields<Turn>),
  ),
  seen: BOOLEAN,
} satisfies Fields<PaneStatus>);

export const AGENT_SESSION = v.object({
  agent: TEXT,
  id: TEXT,
  directory: TEXT,
  launch: v.object({
    flags: TEXTS,
    variables: v.optional(VARIABLES),
    secrets: v.optional(TEXTS),
    doubts: v.optional(TEXTS),
  } satisfies Fields<LaunchRecord>),
  observedPid: v.optional(NUMBER),
  binding: v.picklist(['active', 'restoring', 'unverified', 'failed']),
  reason: v.optional(TEXT),
  hasCrashed: v.optional(BOOLEAN),
  withholdsGrants: v.optional(BOOLEAN),
  pid: v.optional(NUMBER),
  time: v.optional(NUMBER),
} satisfies Fields<AgentSession>);

const AGENT = v.object({
  status: STATUS,
  name: v.optional(TEXT),
  automaticName: v.optional(v.object({ stem: TEXT, number: NUMBER })),
  exchange: v.optional(EXCHANGE),
  isKept: v.optional(BOOLEAN),
  openedBy: v.optional(NUMBER),
  isTakenOver: v.optional(BOOLEAN),
  queue: v.optional(PROMPT_QUEUE),
  receipts: v.optional(v.array(RECEIPT)),
  session: v.optional(AGENT_SESSION),
  startedAt: v.optional(NUMBER),
  hasDraft: v.optional(BOOLEAN),
  isGranted: v.optional(BOOLEAN),
} satisfies Fields<PaneAgent>);

type Exit<Kind> = Fields<Extract<PaneExit, { kind: Kind }>>;

/** Its window is the one that lists it. */
export const PANE = v.object({
  id: NUMBER,
  rect: RECT,
  launch: v.object({
    command: TEXTS,
    isDirect: v.optional(BOOLEAN),
    directory: TEXT,
    environment: VARIABLES,
    unset: v.optional(TEXTS),
    keepsStatus: v.optional(BOOLEAN),
    wrapper: v.optional(TEXTS),
  } satisfies Fields<Launch>),
  historyLimit: NUMBER,
  pid: NUMBER,
  tty: TEXT,
  exit: v.optional(
    v.variant('kind', [
      v.object({ kind: v.literal('status'), status: NUMBER } satisfies Exit<'status'>),
      v.object({ kind: v.literal('signal'), signal: NUMBER } satisfies Exit<'signal'>),
      v.object({ kind: v.literal('unknown') } satisfies Exit<'unknown'>),
    ]),
  ),
  exitedAt: v.optional(NUMBER),
  lastSearch: v.optional(TEXT),
  inputOff: v.optional(BOOLEAN),
  pastingClientPid: v.optional(NUMBER),
  announcedDirectory: v.optional(TEXT),
  agent: AGENT,
  secrets: v.object({ resume: TEXT, hook: TEXT } satisfies Fields<Pane['secrets']>),
  views: v.optional(v.object({ host: TEXT, pane: TEXT } satisfies Fields<NonNullable<Pane['views']>>)),
  directory: v.optional(TEXT),
  closesAt: v.optional(NUMBER),
  heardUpTo: v.optional(NUMBER),
  term: v.optional(TEXT),
  cellPixels: v.optional(v.object({ width: NUMBER, height: NUMBER })),
  hasLostOutput: v.optional(BOOLEAN),
  pipeDirections: v.optional(v.object({ getsOutput: BOOLEAN, types: BOOLEAN } satisfies Fields<PipeDirections>)),
  options: OPTIONS,
} satisfies Fields<Omit<Pane, 'window'>>);

/** It names its panes by id. */
const WINDOW = v.object({
  id: NUMBER,
  name: TEXT,
  width: NUMBER,
  height: NUMBER,
  layout: LAYOUT,
  panes: v.array(NUMBER),
  active: NUMBER,
  recent: v.array(NUMBER),
  zoomed: BOOLEAN,
  lastPreset: v.optional(v.picklist(PRESET_NAMES)),
  previousLayout: v.optional(TEXT),
  activityAt: NUMBER,
  hasHeldAgent: v.optional(BOOLEAN),
  options: OPTIONS,
} satisfies Fields<Window>);

const LINK = v.object({
  index: NUMBER,
  window: NUMBER,
  alerts: v.optional(
    v.object({
      activity: v.optional(BOOLEAN),
      bell: v.optional(BOOLEAN),
      silence: v.optional(BOOLEAN),
      ringingAgents: v.optional(v.array(NUMBER)),
    } satisfies Record<Alert | 'ringingAgents', unknown>),
  ),
} satisfies Fields<WindowLink>);

/** `current` and `recent` name its links by index. */
const SESSION = v.object({
  id: NUMBER,
  name: TEXT,
  directory: TEXT,
  links: v.array(LINK),
  current: NUMBER,
  recent: v.array(NUMBER),
  createdAt: NUMBER,
  activityAt: NUMBER,
  lastAttachedAt: v.optional(NUMBER),
  group: v.optional(TEXT),
  environment: ENVIRONMENT,
  options: OPTIONS,
} satisfies Fields<Session>);

const COMMAND: v.GenericSchema<ParsedCommand> = v.object({
  words: v.array(v.union([TEXT, v.array(v.lazy(() => COMMAND))])),
  line: NUMBER,
} satisfies Fields<ParsedCommand>);

export const BINDING = v.object({
  commands: v.array(COMMAND),
  repeats: BOOLEAN,
  note: v.optional(TEXT),
} satisfies Fields<Binding>);

/** What the server knows beside the state. */
const FACTS = v.object({
  startedAt: NUMBER,
  startDirectory: TEXT,
  usesHooks: BOOLEAN,
  messages: v.array(v.object({ at: NUMBER, text: TEXT } satisfies Fields<RecordedMessage>)),
});

/** The file `settings`. Options and keys are only those that differ from the defaults, so a new release brings its own. */
export const SETTINGS = v.object({
  facts: FACTS,
  options: OPTIONS,
  sessionDefaults: OPTIONS,
  windowDefaults: OPTIONS,
  environment: ENVIRONMENT,
  hiddenVariables: TEXTS,
  promptHistory: pairsOf(TEXTS),
  keyTables: pairsOf(
    v.object({ isCleared: BOOLEAN, removed: TEXTS, bound: pairsOf(BINDING) } satisfies Fields<TableChanges>),
  ),
});

/** Other machines say their totals again. */
export type CheckpointedState = Omit<State, 'remoteTotals'>;

/** The file `structure`: all of the state that is not in `settings`. Each buffer's bytes have a file of their own. */
export const STRUCTURE = v.object({
  nextId: v.object({ session: NUMBER, window: NUMBER, pane: NUMBER, buffer: NUMBER } satisfies Fields<State['nextId']>),
  markedPane: v.optional(NUMBER),
  isSidebarPinned: v.optional(BOOLEAN),
  outerTerminal: v.optional(OUTER_TERMINAL),
  drafts: v.optional(pairsOf(TEXT)),
  buffers: v.array(
    v.object({ name: TEXT, createdAt: NUMBER, isAutomatic: BOOLEAN } satisfies Fields<Omit<PasteBuffer, 'data'>>),
  ),
  channels: v.optional(
    pairsOf(
      v.object({
        isSignalled: BOOLEAN,
        signalledAt: v.optional(NUMBER),
        lockedFor: v.optional(NUMBER),
      } satisfies Fields<Channel>),
    ),
  ),
  panes: v.array(PANE),
  windows: v.array(WINDOW),
  sessions: v.array(SESSION),
} satisfies Fields<Omit<CheckpointedState, keyof StoredSettings>>);

/** A file `pane-ID.screen`, in versions 1 and 2. */
export const SCREEN = v.object({
  cols: NUMBER,
  rows: NUMBER,
  sequences: TEXT,
  history: v.object({ lineCount: NUMBER, sealedLines: NUMBER } satisfies Fields<HistoryOutline>),
  blocks: TEXTS,
  /** The position in the pane's journal from which that applies on top of this. */
  journalFrom: v.optional(NUMBER),
  images: v.optional(IMAGES),
  /** In base64: output that had been read and not parsed. */
  unparsed: v.optional(TEXT),
  /** In base64, and only in version 1: what was typed and the program had not read at a restart. */
  unreadInput: v.optional(TEXT),
});

export type ServerFacts = v.InferOutput<typeof FACTS>;
export type StoredOptions = v.InferOutput<typeof OPTIONS>;
export type StoredPane = v.InferOutput<typeof PANE>;
export type StoredSettings = v.InferOutput<typeof SETTINGS>;
export type StoredStructure = v.InferOutput<typeof STRUCTURE>;
export type StoredScreen = v.InferOutput<typeof SCREEN>;
