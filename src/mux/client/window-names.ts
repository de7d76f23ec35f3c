/** Names windows after what runs in them. Output is the only sign that this has changed, so an idle server never looks. */
import { expandText } from '../language/formats/expand.ts';
import { getOption } from '../model/options/store.ts';
import { placeOf } from '../model/places.ts';
import type { Window } from '../model/state.ts';
import type { Server } from '../server/server.ts';
import { scopeOf } from './formats/scope.ts';

/** Returns whether the name changed. */
export function updateWindowName(server: Server, window: Window): boolean {
  // A window is named once even with the option off, unless the user has named it.
  const isUnnamed = window.name === '' && !window.options.values.has('automatic-rename');
  const place = getOption(window, 'automatic-rename') || isUnnamed ? placeOf(server.state, window.active) : undefined;
  if (!place) return false;
  const before = window.name;
  window.name = expandText(getOption(window, 'automatic-rename-format'), scopeOf(server, place)).replace(
    /\p{Cc}/gu,
    ' ',
  );
  return window.name !== before;
}
