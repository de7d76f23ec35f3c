/** The table that `agent list` prints. */
import { shortDuration } from '../../agents/status/durations.ts';
import type { AgentState } from '../../agents/status/state.ts';
import { alignedColumns, type Cell, type CellStyle, headingRow } from '../../ui/columns.ts';
import { type AgentFacts, summaryOf, whereOf } from '../attention/agent-facts.ts';
import type { Caller } from './definition.ts';

const STATE_STYLES: Record<AgentState, CellStyle | undefined> = {
  waiting: 'yellow',
  error: 'red',
  done: 'green',
  working: 'cyan',
  idle: undefined,
  unknown: 'dim',
};

/** Only a command line's own standard output gets colour. What an attached client is shown is plain text. */
export function printsInColor({ connection, client, write }: Caller): boolean {
  const isCommandLine = write !== undefined && connection !== undefined && !client;
  return isCommandLine && connection.request.showsColor === true;
}

function stateCell({
  state,
  binding,
  seen,
  progress,
  stale,
  draft,
  kept,
  queued,
  queue_paused: pause,
}: AgentFacts): Cell {
  let text: string = state ?? binding ?? 'gone';
  if (!seen) text += '*';
  if (progress !== null) text += ` ${progress}%`;
  if (stale) text += ' (stale)';
  else if (draft) text += ' (draft)';
  if (kept) text += ' (kept)';
  if (queued > 0) text += ` (${queued} queued${pause ? ', paused' : ''})`;
  return { text, style: state && !stale ? STATE_STYLES[state] : 'dim' };
}

export function agentTable(agents: AgentFacts[], { color }: { color: boolean }): string {
  const rows = agents.map((facts): Cell[] => [
    facts.host ? `${facts.host}/${facts.pane}` : facts.pane,
    `${facts.target} ${facts.name ?? facts.display_name}`.trimEnd(),
    stateCell(facts),
    facts.since ? shortDuration(Date.now() - Date.parse(facts.since)) : '',
    { text: facts.agent, style: 'dim' },
    { text: whereOf(facts), style: 'dim' },
    summaryOf(facts),
  ]);
  const heading = headingRow(['PANE', 'TARGET', 'STATE', 'FOR', 'AGENT', 'WHERE', 'MESSAGE']);
  return alignedColumns([heading, ...rows], { color });
}
