/** Opens a window for `agent start` and `agent run`, out of the way of whoever is working. */

import { UserError } from '../../os/errors.ts';
import { sizeForNewWindow } from '../client/window-sizes.ts';
import { takeMakerEnvironment } from '../model/environment.ts';
import { placeIn } from '../model/places.ts';
import { addSession, draftSession, freeIndex, linkWindow } from '../model/sessions.ts';
import type { Launch, Pane, Place, State } from '../model/state.ts';
import { addWindow, defaultSize } from '../model/windows.ts';
import type { Context } from './definition.ts';
import { startPane } from './launching.ts';
import { currentPlace } from './targets/current.ts';

export const OPENING_FLAGS = {
  '--name name': 'A name that works as a target from then on.',
  'c start-directory': 'Start in this directory.',
  'e environment': 'Set a variable, as `NAME=value`. May be repeated.',
};

/** By default only given names count, and an automatic one gives way: a script cannot know which are in use. */
export function checkName(
  state: State,
  name: string | undefined,
  nameOf = (pane: Pane): string | undefined => pane.agent.name,
): void {
  if (name === undefined) return;
  if (!/^\p{L}[\p{L}\p{N}_-]{0,63}$/u.test(name))
    throw new UserError(`bad name: ${name} (a letter, then up to 63 letters, digits, _ and -)`);
  const holder = [...state.panes.values()].find((pane) => pane.window && nameOf(pane) === name);
  if (holder) throw new UserError(`the name ${name} is taken by %${holder.id}`);
}

/** For a warning beside a success. A dialog that runs a command shows only its failures. */
export function mention({ caller }: Context, text: string): void {
  if (caller.client) caller.client.showMessage(text);
  else caller.complain(text);
}

/** In the current session, or in a new one if there is none. */
export function openWindow(context: Context, launch: Launch, title: string | undefined): Place {
  const { state, caller } = context;
  const existing = currentPlace(context, caller)?.session;
  const draft = existing ?? draftSession(state, undefined, launch.directory);
  if (!existing && caller.connection)
    takeMakerEnvironment(draft, state.environment, caller.connection.request.environment);
  const size = existing ? sizeForNewWindow(context, existing) : defaultSize(draft);
  const window = addWindow(state, startPane(context, draft, launch, size), size, title);
  return existing
    ? placeIn(existing, linkWindow(state, existing, window, freeIndex(existing)))
    : placeIn(addSession(state, draft, window));
}
