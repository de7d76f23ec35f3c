/** What `respawn-pane` and `respawn-window` share. */

import { reassignPanes } from '../../layout/tree.ts';
import { ownFields } from '../model/pane-agent.ts';
import type { Launch, Pane, Place, State } from '../model/state.ts';
import { draftPane, removePane, replacePanes } from '../model/windows.ts';
import { programFor } from '../pane/program.ts';
import { closeIn, isByPerson } from './closing.ts';
import type { Context } from './definition.ts';
import { launchFrom } from './launching.ts';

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
  leaving.window = undefined;
  state.panes.delete(leaving.id);
}

function renumber({ panes }: Context, pane: Pane, id: number): void {
  const { window } = pane;
  if (window)
    reassignPanes(window.layout, new Map(window.panes.map((each) => [each.id, each === pane ? id : each.id])));
  panes.renumber(pane, id);
}

/** A pane that has all that outlasts a program, its id included. The queue stays with the old program, which may come back. */
function draftLike(state: State, pane: Pane, launch: Launch): Pane {
  const { id, rect, historyLimit, inputOff, options } = pane;
  const draft = { ...draftPane(state, launch, rect, historyLimit), id, inputOff };
  draft.agent = { ...draft.agent, ...ownFields(pane.agent) };
  draft.options = { ...options, values: new Map(options.values) };
  return draft;
}

/** The old program keeps its pane for as long as it may come back, under another id. The new one gets a pane like it. */
function respawnUndoably(context: Context, place: Place, launch: Launch, others: Pane[]): void {
  const { state, panes, socketPath, caller } = context;
  const { session, window, pane: old } = place;
  const { id } = old;
  const fresh = draftLike(state, old, launch);
  // Nothing may change until this has had its facts about paths.
  programFor(state, session, fresh, socketPath);
  renumber(context, old, state.nextId.pane);
  try {
    panes.start(fresh, session);
  } catch (error) {
    renumber(context, old, id);
    throw error;
  }
  if (caller.current?.pane === old) caller.current = { ...caller.current, pane: fresh };
  const close = (): void => {
    exchange(state, old, fresh);
    for (const other of others) removePane(state, other);
  };
  closeIn(context, [window], close, () => {
    if (state.panes.get(old.id) !== old) return;
    if (state.panes.get(id) === fresh) exchange(state, fresh, old);
    if (!state.panes.has(id)) renumber(context, old, id);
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
