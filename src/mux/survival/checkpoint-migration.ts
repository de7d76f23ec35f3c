/** Checkpoints of version 1: how they differ from today's, and how they become today's. */
import { crc32 } from 'node:zlib';
import * as v from 'valibot';
import { UNREADABLE } from '../../agents/resume/launch/command-line.ts';
import { SOURCES } from '../../agents/status/pane-status.ts';
import { monotonicMs } from '../../os/clock.ts';
import type { Binding } from '../model/keys/bindings.ts';
import { tableChanges } from '../model/keys/changes.ts';
import {
  AGENT_SESSION,
  BINDING,
  PANE,
  pairsOf,
  SETTINGS,
  STATEMENT,
  STATUS,
  STRUCTURE,
  type StoredPane,
  type StoredSettings,
  type StoredStructure,
} from './checkpoint-schema.ts';
import keyChecksums from './version-1-keys.json';

/** The default keys of the release that wrote version 1, as `checksumOf` each binding, by table and key. */
const DEFAULT_KEYS_1: Record<string, Record<string, number> | undefined> = keyChecksums;

/** The speaker is a process id, or a process group's id made negative. */
const STATEMENT_1 = v.object({ ...STATEMENT.entries, speaker: v.optional(v.number()) });

const STATUS_1 = v.object({
  ...v.omit(STATUS, ['departure', 'withdrawn', 'restored']).entries,
  records: pairsOf(STATEMENT_1),
  statements: v.record(v.picklist(SOURCES), STATEMENT_1),
  current: v.optional(v.object({ ...STATEMENT_1.entries, since: v.number() })),
});

const AGENT_SESSION_1 = v.object({
  ...v.pick(AGENT_SESSION, ['agent', 'id', 'directory', 'binding', 'reason', 'pid', 'time']).entries,
  /** Each is a name, and a value if it takes one. */
  flags: v.array(v.array(v.string())),
  withholdsFlags: v.optional(v.boolean()),
});

/** What is known about the agent is in the pane itself. */
const PANE_1 = v.object({
  ...v.omit(PANE, ['agent']).entries,
  status: STATUS_1,
  agentSession: v.optional(AGENT_SESSION_1),
  /** In milliseconds since the epoch. */
  agentStartedAt: v.optional(v.number()),
  agentName: v.optional(v.string()),
  ...v.pick(PANE.entries.agent, ['hasDraft', 'openedBy', 'isTakenOver', 'isGranted']).entries,
});

const STRUCTURE_1 = v.object({ ...STRUCTURE.entries, panes: v.array(PANE_1) });

/** It has every binding, the defaults too. */
const SETTINGS_1 = v.object({ ...SETTINGS.entries, keyTables: pairsOf(pairsOf(BINDING)) });

type StoredAgent = StoredPane['agent'];

function migrateStatement({
  speaker,
  ...statement
}: v.InferOutput<typeof STATEMENT_1>): v.InferOutput<typeof STATEMENT> {
  if (speaker === undefined) return statement;
  return { ...statement, speaker: { kind: speaker < 0 ? 'job' : 'process', pid: Math.abs(speaker) } };
}

function migrateStatus({
  records,
  statements,
  current,
  ...status
}: v.InferOutput<typeof STATUS_1>): StoredAgent['status'] {
  return {
    ...status,
    records: records.map(([id, record]) => [id, migrateStatement(record)]),
    statements: Object.fromEntries(
      Object.entries(statements).map(([source, each]) => [source, migrateStatement(each)]),
    ),
    current: current && { ...migrateStatement(current), since: current.since },
  };
}

/** Version 1 recorded only some flags. The doubt makes the server read a running agent's command line again. */
export function migrateAgentSession({
  flags,
  withholdsFlags,
  ...session
}: v.InferOutput<typeof AGENT_SESSION_1>): StoredAgent['session'] {
  const mayHaveMore = session.binding === 'active' && !withholdsFlags;
  return {
    ...session,
    launch: { flags: flags.flat(), doubts: mayHaveMore ? [UNREADABLE] : [] },
    withholdsGrants: withholdsFlags,
  };
}

function migratePane(old: v.InferOutput<typeof PANE_1>): StoredPane {
  const { status, agentSession, agentStartedAt, agentName, hasDraft, openedBy, isTakenOver, isGranted, ...pane } = old;
  return {
    ...pane,
    agent: {
      status: migrateStatus(status),
      session: agentSession && migrateAgentSession(agentSession),
      startedAt: agentStartedAt === undefined ? undefined : agentStartedAt - Date.now() + monotonicMs(),
      name: agentName,
      hasDraft,
      openedBy,
      isTakenOver,
      isGranted,
    },
  };
}

function migrateStructure(old: v.InferOutput<typeof STRUCTURE_1>): StoredStructure {
  return { ...old, panes: old.panes.map(migratePane) };
}

function checksumOf({ commands, repeats, note }: Binding): number {
  return crc32(JSON.stringify([commands, repeats, note]));
}

/** A binding that is not what that release started with is the user's own. */
function migrateSettings(old: v.InferOutput<typeof SETTINGS_1>): StoredSettings {
  const keyTables = old.keyTables.map(([name, bindings]): StoredSettings['keyTables'][number] => {
    const defaults = new Map(Object.entries(DEFAULT_KEYS_1[name] ?? {}));
    const isDefault = (key: string, binding: Binding): boolean => defaults.get(key) === checksumOf(binding);
    return [name, tableChanges(new Map(bindings), [...defaults.keys()], isDefault)];
  });
  return { ...old, keyTables };
}

/** Each checks a file of version 1, and gives its content in today's format. */
export const STRUCTURE_FROM_1 = v.pipe(STRUCTURE_1, v.transform(migrateStructure));
export const SETTINGS_FROM_1 = v.pipe(SETTINGS_1, v.transform(migrateSettings));
