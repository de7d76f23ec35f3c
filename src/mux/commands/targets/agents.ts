import { UserError } from '../../../os/errors.ts';
import type { Pane } from '../../model/state.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import type { Context } from '../definition.ts';
import { findPlace } from './find.ts';

export const AGENT_TARGET = { 't target-pane': "The pane, or its agent's name. `HOST/PANE` is on another machine." };

/** These commands never fall back on the current pane: a variable that is empty by mistake must not prompt someone else. */
export function namedPane(context: Context, text = context.args.value('t')): Pane {
  if (!text) throw failure('noTarget', 'name a pane with -t');
  const isName = /^\p{L}[^:.]*$/u.test(text);
  const named = [...context.state.panes.values()].find(({ agent, window }) => window && agent.name === text);
  try {
    // A name must be whole: `w-1` is not `w-10`.
    return named ?? findPlace(context, 'pane', isName ? `=${text}` : text).pane;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const remote = context.attention.machines.agents.find(({ facts }) => facts.name === text)?.facts;
    throw failure('noTarget', `can't find pane: ${text}${remote ? ` (there is ${remote.host}/${text})` : ''}`);
  }
}
