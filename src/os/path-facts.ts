/**
 * Lets synchronous code use facts that take time to look up, such as whether a directory exists.
 *
 * `withPathFacts` runs the code. When that asks for a fact which is not known yet, `pathFact` starts the look-up and
 * throws, and the code is run again from its start once the answer is in. So it must ask for every fact before it changes
 * anything. In return, its last run is one synchronous step: what it has read of the server's state cannot go stale.
 * Facts last for that one piece of work, unless its caller passes them on to the next.
 */
import { UserError } from './errors.ts';
import type { MaybePromise } from './maybe-promise.ts';

/** Work that asks about other paths on every run, as when a pane keeps changing its directory, ends here. */
const MAX_LOOKUP_ROUNDS = 1000;

/** Each gives the answer, or throws the error that the look-up ended with. */
export type KnownFacts = Map<string, () => unknown>;

interface Facts {
  known: KnownFacts;
  pending: Map<string, Promise<unknown>>;
}

/** Those of the work that is running now. */
let current: Facts | undefined;

class NotYetKnown extends Error {}

/** Whether `pathFact` may be called. */
export function hasPathFacts(): boolean {
  return current !== undefined;
}

/** The answer of `lookUp`, or its error. `key` names the question. */
export function pathFact<Answer>(key: string, lookUp: () => Promise<Answer>): Answer {
  if (!current) throw new Error(`"${key}" was asked outside withPathFacts`);
  const { known, pending } = current;
  const answer = known.get(key);
  if (answer) return answer() as Answer;
  if (!pending.has(key)) {
    const keepAnswer = (found: Answer): unknown => known.set(key, () => found);
    const keepError = (error: unknown): unknown =>
      known.set(key, () => {
        throw error;
      });
    pending.set(key, lookUp().then(keepAnswer, keepError));
  }
  throw new NotYetKnown(key);
}

/** Throws if a fact that this run has asked for is not known yet. Code that catches errors calls it before it goes on. */
export function requireFacts(): void {
  if (current?.pending.size) throw new NotYetKnown();
}

/** Asks for the facts of several steps at once, ahead of taking them. A step's own errors are left for when it is taken. */
export function rehearse(steps: (() => unknown)[]): void {
  for (const step of steps) {
    try {
      step();
    } catch {}
  }
  requireFacts();
}

/**
 * Runs `work` until it has had every fact that it asks for. A run that lacked one counts for nothing, whatever it
 * returned or threw.
 */
export function withPathFacts<Result>(
  work: () => MaybePromise<Result>,
  known: KnownFacts = new Map(),
): MaybePromise<Result> {
  const facts: Facts = { known, pending: new Map() };
  const run = (round: number): MaybePromise<Result> => {
    if (round > MAX_LOOKUP_ROUNDS) throw new UserError('its paths keep changing');
    const outer = current;
    current = facts;
    facts.pending.clear();
    try {
      const result = work();
      if (facts.pending.size === 0) return result;
    } catch (error) {
      if (facts.pending.size === 0) throw error;
    } finally {
      current = outer;
    }
    return Promise.all(facts.pending.values()).then(() => run(round + 1));
  };
  return run(1);
}
