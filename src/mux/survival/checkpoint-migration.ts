/** Brings the `structure` file of an earlier release up to today's format. */
import { UNREADABLE } from '../../agents/resume/launch/command-line.ts';
import type { LaunchRecord } from '../../agents/resume/launch/record.ts';
import type { Speaker } from '../../agents/status/speaker.ts';
import { monotonicMs } from '../../os/clock.ts';

interface StatementOfVersion1 {
  /** A process id, or a process group's id made negative. */
  speaker?: number | Speaker;
}

interface AgentSessionOfVersion1 {
  binding: string;
  /** Each is a name, and a value if it takes one. */
  flags?: string[][];
  withholdsFlags?: boolean;
  launch?: LaunchRecord;
  withholdsGrants?: boolean;
}

interface PaneOfVersion1 {
  agentSession?: AgentSessionOfVersion1;
  /** In milliseconds since the epoch. */
  agentStartedAt?: number;
  status: {
    records: [string, StatementOfVersion1][];
    statements: Record<string, StatementOfVersion1>;
    current?: StatementOfVersion1;
    departed?: unknown;
  };
}

/** What version 1 kept in the pane itself, with its name in the pane's `agent`. */
const AGENT_FIELDS = {
  status: 'status',
  agentSession: 'session',
  agentStartedAt: 'startedAt',
  agentName: 'name',
  hasDraft: 'hasDraft',
  openedBy: 'openedBy',
  isTakenOver: 'isTakenOver',
  isGranted: 'isGranted',
};

/** Version 1 recorded only some flags. The doubt makes the server look at a running agent again. */
function migrateAgentSession(bound: AgentSessionOfVersion1): void {
  const mayHaveMore = bound.binding === 'active' && !bound.withholdsFlags;
  bound.launch = { flags: bound.flags?.flat() ?? [], doubts: mayHaveMore ? [UNREADABLE] : [] };
  bound.withholdsGrants = bound.withholdsFlags;
  delete bound.flags;
  delete bound.withholdsFlags;
}

function migratePane(pane: PaneOfVersion1): void {
  if (pane.agentSession) migrateAgentSession(pane.agentSession);
  const { status } = pane;
  for (const statement of [
    ...status.records.map(([, record]) => record),
    ...Object.values(status.statements),
    status.current,
  ]) {
    if (typeof statement?.speaker === 'number')
      statement.speaker = { kind: statement.speaker < 0 ? 'job' : 'process', pid: Math.abs(statement.speaker) };
  }
  delete status.departed;
  if (pane.agentStartedAt !== undefined) pane.agentStartedAt += monotonicMs() - Date.now();
  const fields = pane as unknown as Record<string, unknown>;
  const agent: Record<string, unknown> = {};
  for (const [old, name] of Object.entries(AGENT_FIELDS)) {
    agent[name] = fields[old];
    delete fields[old];
  }
  fields.agent = agent;
}

/** Changes `structure` in place. */
export function migrateStructure(structure: unknown, version: number): void {
  if (version === 1) for (const pane of (structure as { panes: PaneOfVersion1[] }).panes) migratePane(pane);
}
