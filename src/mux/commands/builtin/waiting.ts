import * as v from 'valibot';
import { AGENT_STATES, isBusy } from '../../../agents/status/state.ts';
import { UserError } from '../../../os/errors.ts';
import { askHost } from '../../attention/machines/remote-commands.ts';
import type { Waiter } from '../../attention/prompts/waiter.ts';
import { isRunning } from '../../model/prompt-queue.ts';
import { isSettingUp } from '../../model/setup.ts';
import { exitStatusOf, type Pane } from '../../model/state.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import type { Command, Context } from '../definition.ts';
import { HOST_FLAG, placeOfTarget } from '../forwarding.ts';
import { namedPane } from '../targets/agents.ts';
import { TIMEOUT_FLAG, withWaiter } from '../waits.ts';

const EXIT = 'exit';
/** A request is ready to be answered a moment after its agent begins to wait. */
const REQUEST = 'request';
const AWAITABLE = [...AGENT_STATES, REQUEST, EXIT];
const TURN_ENDS = ['error', 'done', 'idle'];
const AT_REST = ['waiting', ...TURN_ENDS];

const ARRIVAL = v.object({
  pane: v.pipe(v.string(), v.regex(/^%\d+$/)),
  state: v.picklist(AWAITABLE),
  status: v.nullable(v.number()),
});
type Arrival = v.InferOutput<typeof ARRIVAL> & { host: string | null };

interface Progress {
  panes: number[];
  arrived: Arrival[];
}

function wantedStates({ args }: Context): string[] {
  const states = args.has('until') ? args.values('until').join().split(',') : AT_REST;
  const unknown = states.find((state) => !AWAITABLE.includes(state));
  if (unknown !== undefined) throw new UserError(`unknown state: ${unknown} (it can be ${AWAITABLE.join(', ')})`);
  return states;
}

/** Its agent is at rest only until the next prompt of its queue. */
function isBetweenPrompts(pane: Pane): boolean {
  const { queue, status } = pane.agent;
  return isRunning(queue) && !isSettingUp(pane) && !isBusy(status.current?.state);
}

function describeWaited(id: number, pane: Pane | undefined): string {
  const state = pane?.agent.status.current?.state ?? 'without a state';
  return `%${id} is ${state}${pane && isBetweenPrompts(pane) ? ' and has queued prompts' : ''}`;
}

/** A pane counts from the moment that it is in one of `states`, whatever it does next. */
function waitHere(context: Context, waiter: Waiter<Progress>, targets: string[], states: string[]): Promise<Arrival[]> {
  const progress = waiter.resumed ?? {
    panes: [...new Set(targets.map((text) => namedPane(context, text).id))],
    arrived: [],
  };
  const hadAgent = new Set<number>();
  const known = new Map(progress.panes.map((id) => [id, context.state.panes.get(id)]));
  const arrivalOf = (id: number, pane: Pane | undefined): Arrival | undefined => {
    const state = pane?.agent.status.current?.state;
    const common = { host: null, pane: `%${id}` };
    if (pane && states.includes(REQUEST) && context.attention.requests.of(pane).length > 0)
      return { ...common, state: REQUEST, status: null };
    if (state && states.includes(state) && !isBetweenPrompts(pane)) return { ...common, state, status: null };
    const hasEnded = !pane || pane.exit || !context.state.panes.has(id);
    if (hasEnded && states.includes(EXIT))
      return { ...common, state: EXIT, status: (pane?.exit && exitStatusOf(pane.exit)) ?? null };
    if (hasEnded) throw failure('paneClosed', `pane %${id} has closed`);
    if (state && !pane.agent.status.current?.isLeftOver) hadAgent.add(id);
    else if (hadAgent.has(id) && !states.includes(EXIT)) throw failure('noAgent', `the agent in %${id} has gone`);
    return undefined;
  };
  waiter.remember(progress);
  return waiter.until(() => {
    const pending = [...known].filter(([id]) => !progress.arrived.some(({ pane }) => pane === `%${id}`));
    const arrivals = pending.flatMap(([id, pane]) => arrivalOf(id, pane) ?? []);
    progress.arrived.push(...arrivals);
    if (arrivals.length > 0) waiter.remember(progress);
    waiter.awaited = pending.map(([id, pane]) => describeWaited(id, pane)).join(', ');
    return progress.arrived.length >= (context.args.has('any') ? 1 : known.size) ? progress.arrived : undefined;
  });
}

async function waitThere(
  context: Context,
  waiter: Waiter<Progress>,
  host: string,
  targets: string[],
  states: string[],
): Promise<Arrival[]> {
  const words = ['agent', 'wait', '--json', `--until=${states}`, ...(context.args.has('any') ? ['--any'] : [])];
  const printed = await askHost(context, host, [...words, ...targets.flatMap((text) => ['-t', text])], waiter.signal);
  const arrivals = v.safeParse(v.pipe(v.string(), v.parseJson(), v.array(ARRIVAL)), printed);
  if (!arrivals.success) throw failure('hostDown', `${host}: its answer makes no sense`);
  return arrivals.output.map((arrival) => ({ host, ...arrival }));
}

function wait(context: Context): Promise<void> {
  const { args, caller, json } = context;
  const states = wantedStates(context);
  const targets = (args.has('t') ? args.values('t') : ['']).map((text) => placeOfTarget(context, text));
  return withWaiter(context, async (waiter: Waiter<Progress>) => {
    if (!waiter.resumed) waiter.remember(undefined);
    const waits = [...new Set(targets.map(({ host }) => host))].map(async (host) => {
      const texts = targets.filter((target) => target.host === host).map(({ text }) => text);
      return host === undefined
        ? waitHere(context, waiter, texts, states)
        : waitThere(context, waiter, host, texts, states);
    });
    const arrived = args.has('any') ? await Promise.race(waits) : (await Promise.all(waits)).flat();
    for (const { host, pane, state } of arrived)
      if (host === null && TURN_ENDS.includes(state))
        await context.attention.snapshots.saved(context.state.panes.get(Number(pane.slice(1))), waiter.signal);
    if (json) caller.print(JSON.stringify(arrived));
    else for (const { host, pane, state } of arrived) caller.print(`${host ? `${host}/` : ''}${pane} ${state}`);
  });
}

export const WAIT_COMMAND: Command = {
  name: 'agent wait',
  summary: 'Wait until panes are in a state, and print each with its state.',
  own: true,
  json: true,
  flags: {
    't target-pane': "A pane, or its agent's name. May be repeated.",
    ...TIMEOUT_FLAG,
    ...HOST_FLAG,
    '--until states': `Some of ${AWAITABLE.join(', ')}, with commas between; by default ${AT_REST.join(',')}.`,
    '--any': 'Return when one pane is.',
    '--all': 'Return when each has been (the default).',
  },
  examples: ['agent wait -t api -t web --any --until waiting,error --timeout 600'],
  run: wait,
};
