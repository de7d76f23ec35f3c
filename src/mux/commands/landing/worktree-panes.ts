/** The panes in a worktree that is being merged or taken away. */

import { hasLiveAgent, hasWorkUnderWay } from '../../../agents/status/pane-status.ts';
import { UserError } from '../../../os/errors.ts';
import { isWithin } from '../../../os/folders.ts';
import { isFirstInLine } from '../../attention/prompts/prompt-line.ts';
import { agentName, nameOrId } from '../../model/agent-names.ts';
import { agentState } from '../../model/attention.ts';
import { sessionsWith } from '../../model/places.ts';
import type { Pane } from '../../model/state.ts';
import { removePane } from '../../model/windows.ts';
import type { Context } from '../definition.ts';
import { FIRST_IN_LINE } from '../holding-prompts.ts';

type Parts = Pick<Context, 'panes'>;

/** An agent belongs to the worktree that it started in, even while it looks elsewhere. A shell is where it is now. */
export function panesIn({ panes }: Parts, root: string): Pane[] {
  const inside = [...panes.all()].filter(
    (live) =>
      isWithin(live.currentPath(), root) || (live.pane.agent.startedAt && isWithin(live.pane.launch.directory, root)),
  );
  return inside.map(({ pane }) => pane).filter(({ closesAt }) => !closesAt);
}

export function agentIn(parts: Parts, root: string): Pane | undefined {
  return panesIn(parts, root).find(({ agent }) => hasLiveAgent(agent.status));
}

/** Such as `api is working`. Undefined if the pane is at rest. */
export function activityOf(pane: Pane): string | undefined {
  if (hasWorkUnderWay(pane.agent.status))
    return `${nameOrId(pane)} is ${agentState(pane) === 'waiting' ? 'waiting for you' : 'working'}`;
  return isFirstInLine(pane, FIRST_IN_LINE) ? undefined : `${nameOrId(pane)} is being given a prompt`;
}

export function checkAtRest(parts: Parts, root: string): void {
  const [activity] = panesIn(parts, root).flatMap((pane) => activityOf(pane) ?? []);
  if (activity) throw new UserError(`${activity}; merge when its turn has ended`);
}

/** For a plan. */
export function describeClosing(panes: Pane[]): string[] {
  return panes.map((pane) => {
    const queued = pane.agent.queue?.prompts.length;
    const details = [activityOf(pane), queued && 'its queued prompts become a paste buffer'].filter(Boolean);
    const name = agentName(pane);
    return `- Close pane %${pane.id}${name ? ` (${name})` : ''}${details.length > 0 ? `: ${details.join(', and ')}` : ''}.`;
  });
}

/** At once, with no `undo-close`, since their folder has gone. */
export function closePanes({ state, survival, changes }: Context, panes: Pane[]): void {
  for (const pane of panes) {
    if (!pane.window || state.panes.get(pane.id) !== pane) continue;
    survival.saver.endedOnPurpose(sessionsWith(state, pane.window));
    removePane(state, pane);
  }
  changes.structureChanged();
}
