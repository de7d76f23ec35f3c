/** The table of flags that an agent's row may carry. A row with little room keeps the first ones. */
import { isBusy } from '../../agents/status/state.ts';
import type { RowFlag } from '../../ui/agent-row.ts';
import type { AgentFacts } from '../attention/agent-facts.ts';

function queueFlag({ queued, queue_paused: pause, draft }: AgentFacts): RowFlag | false {
  if (queued === 0) return false;
  if (pause !== null) return { text: `${queued} queued, paused`, short: `${queued} paused`, isWarning: true };
  return draft
    ? { text: `${queued} queued behind a draft`, short: 'draft', isWarning: true }
    : { text: `${queued} queued` };
}

function newsFlag({ unreviewed, merged, state, seen, kept }: AgentFacts): RowFlag | false {
  if (unreviewed && !merged && !isBusy(state ?? undefined)) return { text: 'to review' };
  return !seen && !kept && { text: 'new' };
}

export function conflictFlag({ conflicts }: Pick<AgentFacts, 'conflicts'>): RowFlag | false {
  const names = conflicts.map((each) => each.with);
  const others = names.length > 2 ? `${names[0]} and ${names.length - 1} more` : names.join(' and ');
  return names.length > 0 && { text: `clashes with ${others}`, short: 'clashes', isWarning: true };
}

const FLAGS: ((facts: AgentFacts) => RowFlag | false)[] = [
  ({ stale }) => stale && { text: 'stale', isWarning: true },
  ({ requests }) =>
    requests.some(({ outside }) => outside.length > 0) && {
      text: 'outside its directory',
      short: 'outside',
      isWarning: true,
    },
  ({ binding }) => binding === 'unverified' && { text: 'resume unverified', short: 'unverified', isWarning: true },
  ({ binding }) => binding === 'failed' && { text: 'not running', short: 'stopped', isWarning: true },
  ({ binding, binding_note: note }) =>
    binding === 'active' && note !== null && { text: 'resumed without bypass', short: 'no bypass' },
  conflictFlag,
  queueFlag,
  ({ merged }) => merged && { text: 'merged' },
  ({ kept }) => kept && { text: 'kept for later', short: 'kept' },
  newsFlag,
  ({ binding }) => binding === 'restoring' && { text: 'resuming' },
  ({ progress }) => progress !== null && { text: `${progress}%` },
  ({ subtasks: { length } }) => length > 0 && { text: `${length} subtask${length > 1 ? 's' : ''}` },
];

export function flagsOf(facts: AgentFacts): RowFlag[] {
  return FLAGS.flatMap((flagOf) => flagOf(facts) || []);
}
