/** What the commands that end panes share. */
import { hasWorkUnderWay } from '../../agents/status/pane-status.ts';
import { UserError } from '../../os/errors.ts';
import { agentState } from '../model/attention.ts';
import { keysFor } from '../model/keys/hints.ts';
import { sessionsWith } from '../model/places.ts';
import type { Window } from '../model/state.ts';
import type { Caller, Context } from './definition.ts';
import { callingPane } from './targets/current.ts';

export const FORCE_FLAG = { '--force': 'Even from inside a pane while other agents are working or waiting.' };

/** By a key, a menu or a prompt. */
export function isByPerson({ client, connection, hook }: Caller): boolean {
  return client !== undefined && !connection && !hook;
}

/**
 * A script's panes end at once. Those that a person closed can be brought back for a while. If something takes their
 * place, `giveWay` takes that out of the way again before they come back.
 */
export function closeIn(
  { survival, closedPanes, state, caller }: Context,
  windows: Window[],
  close: () => void,
  giveWay?: () => void,
): void {
  survival.saver.endedOnPurpose(windows.flatMap((window) => sessionsWith(state, window)));
  const { client } = caller;
  if (!client || !isByPerson(caller)) close();
  else if (closedPanes.keep(windows, close, giveWay) > 0) {
    const key = keysFor(state, client.session, 'undo-close') ?? 'undo-close';
    client.showMessage(`${giveWay ? 'replaced' : 'closed'}; ${key} brings it back`);
  }
}

/** An agent that means to tidy up after itself must not take the others with it. */
export function spareBusyAgents(context: Context, windows: Window[]): void {
  const { args, caller } = context;
  const own = caller.client ? undefined : callingPane(context, caller);
  if (!own || args.has('force')) return;
  const busy = windows
    .flatMap(({ panes }) => panes)
    .filter((pane) => pane !== own && hasWorkUnderWay(pane.agent.status));
  if (busy.length === 0) return;
  const listed = [...new Set(busy)]
    .map((pane) => `%${pane.id} is ${agentState(pane) === 'waiting' ? 'waiting' : 'working'}`)
    .join(', ');
  throw new UserError(`that would end other agents (${listed}); add --force to do it anyway`);
}
