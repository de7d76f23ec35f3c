/**
 * The order of the board's rows. Those below the selection are always in order of urgency, within their repositories.
 * The selected row and those above it are held where they are, so that a key never acts on a row that slid into place.
 */
import { type AgentRow, agentKey } from '../../agent-row.ts';
import { matchesQuery } from '../dialog.ts';

function asClosed(row: AgentRow): AgentRow {
  return { ...row, mark: undefined, resumeStatus: undefined, age: '', summary: '', subtasks: [] };
}

function matches({ mark, agent, place, where, summary }: AgentRow, query: string): boolean {
  return query === '' || matchesQuery(query, `${mark?.state} ${agent} ${place} ${where} ${summary}`);
}

/** `live` is every agent, most urgent first. `held` is the rows as they were, down to the selected one. */
export function arrangeRows(
  live: AgentRow[],
  { held, query, groupsByRepository }: { held: AgentRow[]; query: string; groupsByRepository: boolean },
): AgentRow[] {
  const unplaced = new Map(live.map((row) => [agentKey(row.id), row]));
  const top = held.map((row) => unplaced.get(agentKey(row.id)) ?? asClosed(row));
  for (const { id } of held) unplaced.delete(agentKey(id));
  const rest = [...unplaced.values()].filter((row) => matches(row, query));
  if (!groupsByRepository) return [...top, ...rest];
  // The group of the last held row goes on, and the others follow by their most urgent agent.
  const groups = [...new Set([...top.slice(-1), ...rest].map(({ repository }) => repository))];
  return [...top, ...rest.sort((a, b) => groups.indexOf(a.repository) - groups.indexOf(b.repository))];
}
