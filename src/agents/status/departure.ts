/** What a pane shows once its agent has gone. */
import { isBusy, type Reading } from './state.ts';

const INTERRUPTED_STATUS = 130;

/** What is known as an agent goes. Its exit status may come a moment later, or never. */
export interface Departure {
  /** What it was doing. */
  last: Reading;
  /** qtm has a descriptor for it, so it is known to report the end of a turn. Any other program may just exit. */
  /** When it entered that state, if that was the pane's. */
  since?: number;
  isKnownAgent: boolean;
  /** It took its state back first, as agents do when they quit or are told to by a signal. */
  saidGoodbye: boolean;
  /** A key that can end it was pressed just before. */
  wasAsked: boolean;
}

/** Undefined leaves the agent's own result, if it gave one. */
export function outcomeOf(departure: Departure, exitStatus: number | undefined): Reading | undefined {
  const { last, isKnownAgent, saidGoodbye, wasAsked } = departure;
  const { app } = last;
  const interrupted: Reading = { state: 'idle', app, message: 'interrupted' };
  if (exitStatus === INTERRUPTED_STATUS) return isBusy(last.state) ? interrupted : undefined;
  if (exitStatus !== undefined && exitStatus !== 0)
    return last.state === 'error' ? undefined : { state: 'error', app, message: `exited with status ${exitStatus}` };
  if (!isBusy(last.state)) return undefined;
  if (saidGoodbye && (wasAsked || exitStatus === 0 || !isKnownAgent)) return undefined;
  if (!isKnownAgent) return exitStatus === 0 ? { state: 'done', app } : undefined;
  // A status of 0 proves nothing here: it may be that of a wrapper, or of the last command of a pipeline.
  return wasAsked ? interrupted : { state: 'error', app, message: 'ended in the middle of a turn' };
}

/** A crashed agent keeps its session, so that it can be resumed. */
export function hasCrashed(departure: Departure, exitStatus: number | undefined): boolean {
  if (exitStatus !== undefined && exitStatus !== 0) return exitStatus !== INTERRUPTED_STATUS;
  if (outcomeOf(departure, exitStatus)?.state === 'error') return true;
  const { last, saidGoodbye, wasAsked } = departure;
  return exitStatus === undefined && last.state !== 'unknown' && !saidGoodbye && !wasAsked;
}
