/** Tells a spinner from news. A program may say with every frame that it is still working. */
import { isDeepStrictEqual } from 'node:util';
import { allStatements, type PaneStatus, type Statement, type StatusSignal } from './pane-status.ts';

const SPINNING_SIGNALS: StatusSignal['type'][] = ['title', 'progress', 'program-status'];

function saysTheSame(before: Statement, after: Statement): boolean {
  return before === after || isDeepStrictEqual({ ...before, at: after.at }, after);
}

/** Call this before the signal is applied. The result says afterwards whether it only repeated that the agent works. */
export function watchForRepeat(status: PaneStatus, signal: StatusSignal): () => boolean {
  const { current } = status;
  if (current?.state !== 'working' || !SPINNING_SIGNALS.includes(signal.type)) return () => false;
  const before = [current, ...allStatements(status)];
  return () => {
    const after = status.current ? [status.current, ...allStatements(status)] : [];
    return after.length === before.length && after.every((statement, index) => saysTheSame(before[index], statement));
  };
}
