/** What `respawn-pane` and `respawn-window` share. */
import type { Launch, Pane, Place, State } from '../model/state.ts';
import { removePane, replacePanes } from '../model/windows.ts';
import { closeIn, isByPerson } from './closing.ts';
import type { Context } from './definition.ts';
import { launchFrom, startPane } from './launching.ts';
import { inheritIds } from './targets/former-ids.ts';

function launchFor(context: Context, place: Place): Launch {
  const { launch } = place.pane;
  const directory = context.args.has('c') ? undefined : launch.directory;
  const asked = launchFrom(context, place, { directory });
  return { ...asked, command: asked.command.length > 0 ? asked.command : launch.command };
}

/** `arriving` takes the cell of `leaving`, which leaves the state. */
function exchange(state: State, leaving: Pane, arriving: Pane): void {
  const { window } = leaving;
  if (!window) return;
  const recent = window.recent.map((pane) => (pane === leaving ? arriving : pane));
  replacePanes(
    window,
    window.panes.map((pane) => (pane === leaving ? arriving : pane)),
  );
  window.recent = recent;
  if (state.markedPane === leaving) state.markedPane = arriving;
  inheritIds(arriving, leaving);
  leaving.window = undefined;
  state.panes.delete(leaving.id);
}

/** The old program needs its pane for as long as it may come back, so the new one gets a pane that is like it. */
function respawnUndoably(context: Context, place: Place, launch: Launch, others: Pane[]): void {
  const { state, caller } = context;
  const { session, window, pane: old } = place;
  const fresh = startPane(context, session, launch, old.rect);
  for (const [name, value] of old.options.values) fresh.options.values.set(name, value);
  fresh.inputOff = old.inputOff;
  fresh.agent.name = old.agent.name;
  fresh.agent.openedBy = old.agent.openedBy;
  fresh.agent.isTakenOver = old.agent.isTakenOver;
  if (caller.current?.pane === old) caller.current = { ...place, pane: fresh };
  const close = (): void => {
    exchange(state, old, fresh);
    for (const other of others) removePane(state, other);
  };
  closeIn(context, [window], close, () => {
    if (state.panes.has(old.id) && state.panes.has(fresh.id)) exchange(state, fresh, old);
  });
}

/** Starts a program in the place of the pane's own, and closes `others`. */
export function respawn(context: Context, place: Place, others: Pane[]): void {
  const { state, panes, caller } = context;
  const launch = launchFor(context, place);
  if (isByPerson(caller) && [place.pane, ...others].some(({ exit }) => !exit)) {
    respawnUndoably(context, place, launch, others);
    return;
  }
  panes.fitted(place.pane).restart(launch, place.session);
  for (const other of others) removePane(state, other);
}
