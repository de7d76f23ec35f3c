/** Names windows after what runs in them. Output is the only sign that this has changed, so an idle server never checks. */

import { expandShownText } from '../language/formats/expand.ts';
import { agentName } from '../model/agent-names.ts';
import { getOption } from '../model/options/store.ts';
import { placeOf } from '../model/places.ts';
import type { Window } from '../model/state.ts';
import { scopeOf } from './formats/scope.ts';
import type { FormatSources } from './formats/subject.ts';

/** What a window's name depends on, apart from what runs in its active pane. */
export function namingRuleOf(window: Window): string {
  return `${window.active.id} ${agentName(window.active)} ${getOption(window, 'automatic-rename')} ${getOption(window, 'automatic-rename-format')}`;
}

/** Returns whether the name changed. */
export function updateWindowName(sources: FormatSources, window: Window): boolean {
  // A window is named once even with the option off, unless the user has named it.
  const isUnnamed = window.name === '' && !window.options.values.has('automatic-rename');
  const place = getOption(window, 'automatic-rename') || isUnnamed ? placeOf(sources.state, window.active) : undefined;
  if (!place) return false;
  const before = window.name;
  window.name = expandShownText(getOption(window, 'automatic-rename-format'), scopeOf(sources, place)).replace(
    /\p{Cc}/gu,
    ' ',
  );
  return window.name !== before;
}
