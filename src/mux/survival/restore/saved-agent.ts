/** What a pane keeps of its agent through a reboot, beside the session: its names, its queue, and a result that calls for the user. */
import * as v from 'valibot';
import { applySignal } from '../../../agents/status/pane-status.ts';
import { isBusy } from '../../../agents/status/state.ts';
import { now } from '../../model/clock.ts';
import type { PaneAgent } from '../../model/pane-agent.ts';
import type { Pane, State } from '../../model/state.ts';
import { EXCHANGE } from '../exchange-schema.ts';

/** In milliseconds since the epoch. */
const TIME = v.pipe(v.number(), v.minValue(0), v.maxValue(1e14));
const ID = v.pipe(v.number(), v.integer(), v.minValue(1));

const RESULT = v.object({
  state: v.picklist(['done', 'error']),
  time: TIME,
  app: v.optional(v.string()),
  message: v.optional(v.string()),
  kept: v.optional(v.boolean()),
  exchange: v.optional(EXCHANGE),
});

const PROMPT = v.object({ id: ID, text: v.string(), time: TIME, inDoubt: v.optional(v.boolean()) });

/** These are fields of a saved pane. */
export const SAVED_AGENT = v.object({
  name: v.optional(v.string()),
  automaticName: v.optional(v.object({ stem: v.string(), number: ID })),
  result: v.optional(RESULT),
  queue: v.optional(v.array(PROMPT)),
});

type SavedAgent = v.InferOutput<typeof SAVED_AGENT>;

function describeResult({ status, isKept, exchange }: PaneAgent): SavedAgent['result'] {
  const { current, seen, restored } = status;
  // A dialog of a resumed agent hides the restored result, and does not end it.
  const result = isBusy(current?.state) ? restored : !seen || isKept ? current : undefined;
  if (!result) return undefined;
  const { state, app, caller, message } = result;
  return {
    state: state === 'error' ? 'error' : 'done',
    time: result === current ? current.since : result.at,
    app: app ?? caller,
    message,
    kept: isKept || undefined,
    exchange,
  };
}

export function describeQueue({ queue }: PaneAgent): SavedAgent['queue'] {
  return queue?.prompts.map(({ id, text, at, stage }) => ({
    id,
    text,
    time: at,
    inDoubt: stage !== 'queued' || undefined,
  }));
}

export function describeAgent(agent: PaneAgent): SavedAgent {
  const { name, automaticName } = agent;
  return { name, automaticName, result: describeResult(agent), queue: describeQueue(agent) };
}

/** For a pane that has its program. The queue is paused, since the turn that it waited for may have been cut short. */
export function restoreAgent(state: State, pane: Pane, { name, automaticName, result, queue = [] }: SavedAgent): void {
  const { agent } = pane;
  const others = [...state.panes.values()].filter((other) => other !== pane).map((other) => other.agent);
  if (!others.some((other) => other.name === name)) agent.name = name;
  const isNamesake = ({ automaticName: other }: PaneAgent): boolean =>
    other?.stem === automaticName?.stem && other?.number === automaticName?.number;
  if (!others.some(isNamesake)) agent.automaticName = automaticName;
  if (result) {
    const { time, kept, exchange, ...reading } = result;
    applySignal(agent.status, { type: 'restored', reading, at: time }, { now: now(), isWatched: kept === true });
    agent.isKept = kept;
    agent.exchange = exchange;
  }
  if (queue.length === 0) return;
  agent.receipts = [{ id: Math.max(...queue.map(({ id }) => id)) }];
  agent.queue = {
    prompts: queue.map(({ id, text, time, inDoubt }) => ({
      id,
      text,
      at: time,
      stage: inDoubt ? 'in-doubt' : 'queued',
    })),
    pausedBecause: 'the session was restored',
  };
}
