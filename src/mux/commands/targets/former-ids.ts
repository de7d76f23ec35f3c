/** A pane that a key has respawned is a new pane, so that the old one can come back. Its old id still works as a target. */
import type { Pane, State } from '../../model/state.ts';

const formerIds = new WeakMap<Pane, Set<number>>();

export function inheritIds(heir: Pane, former: Pane): void {
  formerIds.set(heir, new Set([former.id, ...(formerIds.get(former) ?? [])]));
}

export function paneWithId(state: State, id: number): Pane | undefined {
  const pane = state.panes.get(id);
  if (pane?.window) return pane;
  return [...state.panes.values()].find((each) => each.window && formerIds.get(each)?.has(id)) ?? pane;
}
