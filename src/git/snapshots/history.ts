/** What qtm records about one checkout: its turns, its rewinds and what has been reviewed. docs/formats.md describes the file. */
import * as v from 'valibot';
import { LEFT_OUT_REASONS, type LeftOut } from '../diff/comparison.ts';

const HISTORY_VERSION = 1;

const ID = v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/));
const SIDE = v.optional(v.object({ mode: v.string(), id: ID }));

const SNAPSHOT = v.object({
  tree: ID,
  /** Names the list of what was there and was not saved. */
  unsaved: v.optional(ID),
});

const TURN = v.object({
  /** The id of an entry in `agents`. */
  agent: v.number(),
  /** Among that agent's turns, from 1. */
  number: v.number(),
  beganAt: v.number(),
  start: SNAPSHOT,
  endedAt: v.optional(v.number()),
  end: v.optional(SNAPSHOT),
  /** No server saw it end, so its closing snapshot is from later. */
  wasClosedLate: v.optional(v.boolean()),
});

/** Its two trees hold only the files that it changed. */
const REWIND = v.object({
  number: v.number(),
  at: v.number(),
  title: v.string(),
  before: ID,
  after: ID,
  /** Of the files that it removed, by path. */
  permissions: v.array(v.tuple([v.string(), v.number()])),
  isUndo: v.boolean(),
  isUndone: v.optional(v.boolean()),
});

/** One file that an agent's turns have changed. `old` is from `since`, and `new` from `changedAt`. */
const PENDING = v.object({ path: v.string(), old: SIDE, new: SIDE, since: v.number(), changedAt: v.number() });

const AGENT = v.object({
  id: v.number(),
  pane: v.string(),
  session: v.optional(v.string()),
  name: v.string(),
  turnCount: v.number(),
  pending: v.array(PENDING),
  /** A limit has cost `pending` some of its files. */
  isPartial: v.optional(v.boolean()),
});

/** `wasCurrent` if the file had this version when it was marked. */
const MARK = v.object({ path: v.string(), version: v.string(), at: v.number(), wasCurrent: v.boolean() });

export const HISTORY = v.object({
  version: v.literal(HISTORY_VERSION),
  root: v.string(),
  usedAt: v.number(),
  /** The next snapshot starts from this one's index, which is named for the commit. */
  latest: v.optional(v.object({ snapshot: SNAPSHOT, commit: ID })),
  agents: v.array(AGENT),
  turns: v.array(TURN),
  rewinds: v.array(REWIND),
  marks: v.array(MARK),
});

export const UNSAVED = v.array(v.tuple([v.string(), v.picklist(Object.keys(LEFT_OUT_REASONS) as LeftOut['reason'][])]));

export type History = v.InferOutput<typeof HISTORY>;
export type Snapshot = v.InferOutput<typeof SNAPSHOT>;
export type TurnRecord = v.InferOutput<typeof TURN>;
export type RewindRecord = v.InferOutput<typeof REWIND>;
export type AgentRecord = v.InferOutput<typeof AGENT>;
export type PendingFile = v.InferOutput<typeof PENDING>;
export type Mark = v.InferOutput<typeof MARK>;

/** Whose turns they are. An agent is known by its pane, and after a reboot by the session that was resumed. */
export type Owner = Pick<AgentRecord, 'pane' | 'session' | 'name'>;

export function emptyHistory(root: string): History {
  return { version: HISTORY_VERSION, root, usedAt: Date.now(), agents: [], turns: [], rewinds: [], marks: [] };
}

/** Gives up every snapshot. The rewinds, which hold their own files, stay. */
export function forgetSnapshots(history: History): void {
  history.latest = undefined;
  history.turns = [];
  for (const agent of history.agents) {
    agent.isPartial ||= agent.pending.length > 0;
    agent.pending = [];
  }
}

export function agentOf({ agents }: History, { pane, session }: Owner): AgentRecord | undefined {
  return agents.find((each) => each.pane === pane) ?? agents.findLast((each) => session && each.session === session);
}

/** Oldest first. */
export function turnsOf(history: History, owner: Owner): TurnRecord[] {
  const id = agentOf(history, owner)?.id;
  return history.turns.filter(({ agent }) => agent === id);
}

/** The snapshots that the records hold. */
export function snapshotsIn({ latest, turns }: History): Snapshot[] {
  return [latest?.snapshot, ...turns.flatMap(({ start, end }) => [start, end])].flatMap((each) => each ?? []);
}
