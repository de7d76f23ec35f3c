import type { Context } from '../commands/definition.ts';
import { findPlace } from '../commands/targets/find.ts';
import { describeError, UserError } from '../errors.ts';
import type { Pane } from '../model/state.ts';
import { failure } from './exit-statuses.ts';

export const AGENT_TARGET = { 't target-pane': "The pane, or its agent's name. `HOST/PANE` is on another machine." };

/** These commands never fall back on the current pane: a variable that is empty by mistake must not prompt someone else. */
export function namedPane(context: Context, text = context.args.value('t')): Pane {
  if (!text) throw failure('noTarget', 'name a pane with -t');
  try {
    return findPlace(context, 'pane', text).pane;
  } catch (error) {
    throw error instanceof UserError
      ? failure('noTarget', describeError(error).replace('no current target', `can't find pane: ${text}`))
      : error;
  }
}
