/** The agents that call for the user, here and on other machines, in the order in which `jump-waiting` visits them. */

import { attentionQueue, byStanding, type JumpTrail, type Standing, standingOf } from '../model/attention.ts';
import type { Pane, Session } from '../model/state.ts';
import type { RemoteAgent } from './machines/host-link.ts';
import { type ViewerDependencies, viewerOf } from './machines/viewer.ts';

interface Stop extends Standing {
  isShownIn(pane: Pane): boolean;
  /** The pane to go to, which for another machine's is made on the spot. */
  reach(session: Session): Pane;
}

export function stopsOf(core: ViewerDependencies, remoteAgents: RemoteAgent[]): Stop[] {
  const local = attentionQueue(core.state).map(
    (pane): Stop => ({ ...standingOf(pane), isShownIn: (other) => other === pane, reach: () => pane }),
  );
  const remote = remoteAgents
    .filter(({ facts }) => !facts.stale && (facts.state === 'waiting' || !facts.seen || facts.kept))
    .map(
      ({ facts, attention }): Stop => ({
        state: attention ?? 'unknown',
        since: Date.parse(facts.since ?? '') || 0,
        isKept: facts.kept,
        isShownIn: ({ views, exit }) => !exit && views?.host === facts.host && views.pane === facts.pane,
        reach: (session) => viewerOf(core, session, facts),
      }),
    );
  return [...local, ...remote].sort(byStanding);
}

/** Skipping the stop that the last jump led to goes on down the queue; anything else starts from its head. */
export function nextStop(stops: Stop[], { landed }: JumpTrail, current: Pane): Stop | undefined {
  const { since } = stops.find((stop) => stop.isShownIn(current)) ?? standingOf(current);
  const skipping = landed?.paneId === current.id && landed.since === since;
  const others = stops.filter((stop) => !stop.isShownIn(current));
  // What began to wait since the last jump comes before any further result.
  return others.find((stop) => skipping && (byStanding(stop, landed) > 0 || stop.since > landed.at)) ?? others[0];
}
