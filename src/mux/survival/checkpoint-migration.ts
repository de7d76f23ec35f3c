/** Brings the `structure` file of an earlier release up to today's format. */
import type { Speaker } from '../../agents/speaker.ts';
import { monotonicMs } from '../../os/clock.ts';

interface StatementOfVersion1 {
  /** A process id, or a process group's id made negative. */
  speaker?: number | Speaker;
}

interface PaneOfVersion1 {
  /** In milliseconds since the epoch. */
  agentStartedAt?: number;
  status: {
    records: [string, StatementOfVersion1][];
    statements: Record<string, StatementOfVersion1>;
    current?: StatementOfVersion1;
    departed?: unknown;
  };
}

function migratePane(pane: PaneOfVersion1): void {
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
}

/** Changes `structure` in place. */
export function migrateStructure(structure: unknown, version: number): void {
  if (version === 1) for (const pane of (structure as { panes: PaneOfVersion1[] }).panes) migratePane(pane);
}
