import { UserError } from '../../../os/errors.ts';
import { agentName } from '../../model/agent-names.ts';
import { getOption } from '../../model/options/store.ts';
import type { Pane } from '../../model/state.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import type { Context } from '../definition.ts';
import { findPlace } from './find.ts';

export const AGENT_TARGET = { 't target-pane': "The pane, or its agent's name. `HOST/PANE` is on another machine." };

/** The active panes of the sessions, and of the windows that the user named, which have this name. */
function namesakesOf({ state }: Context, name: string): Pane[] {
  const sessions = [...state.sessions.values()].filter((session) => session.name === name);
  const windows = [...state.windows.values()].filter(
    (window) => window.name === name && !getOption(window, 'automatic-rename'),
  );
  return [...sessions.map(({ current }) => current.window), ...windows].map(({ active }) => active);
}

/** An automatic name can be a session's or a window's too, and a guess could then prompt the wrong agent. */
function paneCalled(context: Context, name: string): Pane | undefined {
  const pane = [...context.state.panes.values()].find((each) => each.window && agentName(each) === name);
  if (!pane || pane.agent.name !== undefined) return pane;
  // A folder may be called `2` or `%1`, which are targets already.
  if (!/^\p{L}[^:]*$/u.test(name)) return undefined;
  const other = namesakesOf(context, name).find((each) => each !== pane);
  if (!other) return pane;
  throw failure(
    'noTarget',
    `${name} is the agent in %${pane.id}, and also a session or window that shows %${other.id}; use the pane's id`,
  );
}

/** These commands never fall back on the current pane: a variable that is empty by mistake must not prompt someone else. */
export function namedPane(context: Context, text = context.args.value('t')): Pane {
  if (!text) throw failure('noTarget', 'name a pane with -t');
  const isName = /^\p{L}[^:.]*$/u.test(text);
  const named = paneCalled(context, text);
  try {
    // A name must be whole: `w-1` is not `w-10`.
    return named ?? findPlace(context, 'pane', isName ? `=${text}` : text).pane;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const remote = context.attention.machines.agents.find(({ facts }) => (facts.name ?? facts.display_name) === text);
    throw failure('noTarget', `can't find pane: ${text}${remote ? ` (there is ${remote.facts.host}/${text})` : ''}`);
  }
}
