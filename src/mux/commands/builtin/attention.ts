import { UserError } from '../../../os/errors.ts';
import { nextStop, stopsOf } from '../../attention/queue.ts';
import { openBoard } from '../../client/dialogs/board.ts';
import { agentState, canBeKept, type JumpTrail, recordJump, retraceJump } from '../../model/attention.ts';
import { latestSession, placeIn, placeOf } from '../../model/places.ts';
import { showPlace } from '../../model/selection.ts';
import type { Launch, Place } from '../../model/state.ts';
import { checkCanAttach } from '../attaching.ts';
import type { Command, Context } from '../definition.ts';
import { HOST_FLAG, includeHosts } from '../forwarding.ts';
import { Guard } from '../guard.ts';
import { startDirectory } from '../launching.ts';
import { openWindow } from '../opening.ts';
import { AGENT_TARGET, namedPane } from '../targets/agents.ts';
import { callingPane } from '../targets/current.ts';
import { findPlace, optionalClient, targetClient } from '../targets/find.ts';

/** `choose` gets where the user is and their trail. With no client, the jump decides what the next attach shows. */
function jump(context: Context, choose: (from: Place, trail: JumpTrail) => Place | string): void {
  const { detachedTrail, caller } = context;
  const client = optionalClient(context, 'c');
  const from = client ? placeIn(client.session) : findPlace(context, 'pane', undefined);
  const to = choose(from, client?.trail ?? detachedTrail);
  if (typeof to === 'string') {
    if (!caller.client) throw new UserError(to);
    caller.client.showMessage(to);
    return;
  }
  showPlace(to);
  client?.switchTo(to.session);
  caller.current = to;
}

function board(context: Context): void {
  const { attention, attach, state, args, caller } = context;
  const isOutside = !caller.client && !args.has('c') && !args.has('p') && !callingPane(context, caller);
  if (isOutside && caller.connection) {
    checkCanAttach(context);
    // A client takes its options from a session, so one that is there only for other machines needs one too.
    const launch = (): Launch => ({
      command: [],
      directory: startDirectory(context, undefined, 'directory'),
      environment: {},
    });
    const hasHosts = includeHosts(context).length + attention.machines.links.size > 0;
    const session =
      latestSession(state.sessions.values()) ?? (hasHosts && openWindow(context, launch(), undefined).session);
    if (!session) throw new UserError('no sessions');
    caller.client = attach(caller.connection, session, { isBoardOnly: true });
  }
  const client = targetClient(context, 'c');
  includeHosts({ ...context, caller: { ...caller, client } });
  if (args.has('p')) client.toggleSidebar();
  else openBoard(client.parts, client);
}

function keep(context: Context): void {
  const { attention, args, caller, json } = context;
  const pane = namedPane(context);
  new Guard(context).checkControl(pane);
  if (args.has('off')) pane.agent.isKept = undefined;
  else if (canBeKept(pane)) {
    pane.agent.isKept = true;
    pane.agent.status.seen = true;
  } else throw new UserError(`%${pane.id} has no result to keep: it is ${agentState(pane) ?? 'without a state'}`);
  if (json) caller.print(JSON.stringify(attention.listing.factsOf(pane)));
}

export const KEEP_COMMAND: Command = {
  name: 'agent keep',
  summary: "Keep an agent's result for later: it calls for you, after fresh ones, until its next turn.",
  own: true,
  json: true,
  flags: { ...AGENT_TARGET, '--off': 'Release it.' },
  examples: ['agent keep -t api', 'agent keep -t api --off'],
  run: keep,
};

const flags = { 'c target-client': 'The client to move.' };

export const ATTENTION_COMMANDS: Command[] = [
  {
    name: 'board',
    summary:
      'Show every agent, most urgent first. From outside qtm this is a client of its own, which never resizes a pane.',
    own: true,
    flags: { ...HOST_FLAG, p: 'Pin it as a sidebar, or unpin it.', 'c target-client': 'The client that shows it.' },
    examples: ['board', 'board --host build --host gpu'],
    usesPaths: true,
    run: board,
  },
  {
    name: 'jump-waiting',
    summary:
      'Go to the pane that has waited longest, in any session; again for the next, then unseen errors and results, then kept ones.',
    own: true,
    flags,
    examples: ['jump-waiting'],
    run: (context) =>
      jump(context, (from, trail) => {
        const queue = stopsOf(context, context.attention.machines.agents);
        const next = nextStop(queue, trail, from.pane);
        const to = next && placeOf(context.state, next.reach(from.session), from.session);
        if (!to) return queue.length > 0 ? 'no other agent is waiting' : 'no agent is waiting';
        recordJump(trail, from, to.pane, next);
        return to;
      }),
  },
  {
    name: 'jump-back',
    summary: 'Go back to where the last jump started.',
    own: true,
    flags,
    examples: ['jump-back'],
    run: (context) =>
      jump(context, (from, trail) => {
        const origin = retraceJump(context.state, trail, from.pane);
        return (origin && placeOf(context.state, origin.pane, origin.session)) ?? 'no jump to go back from';
      }),
  },
];
