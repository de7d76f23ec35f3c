/** Naming an agent. */

import { UserError } from '../../../os/errors.ts';
import { agentName } from '../../model/agent-names.ts';
import { getOption } from '../../model/options/store.ts';
import type { Command, Context } from '../definition.ts';
import { Guard } from '../guard.ts';
import { operandWords } from '../launching.ts';
import { checkName } from '../opening.ts';
import { AGENT_TARGET, namedPane } from '../targets/agents.ts';

function rename(context: Context): void {
  const { state, changes, attention, caller, json } = context;
  const pane = namedPane(context);
  const name = operandWords(context)[0] || undefined;
  const guard = new Guard(context);
  if (guard.agent !== pane) guard.checkControl(pane);
  if (name !== agentName(pane)) checkName(state, name, agentName);
  const before = agentName(pane);
  if (name === undefined && before === undefined) throw new UserError(`%${pane.id} has no name`);
  pane.agent.name = name;
  // The window that was opened under the agent's name follows it from here on.
  const { window } = pane;
  if (window && window.name === before && !getOption(window, 'automatic-rename')) {
    if (name === undefined) window.options.values.delete('automatic-rename');
    else window.name = name;
  }
  changes.structureChanged();
  if (json) caller.print(JSON.stringify(attention.listing.factsOf(pane)));
}

export const RENAME_COMMAND: Command = {
  name: 'agent rename',
  summary: 'Name an agent. With no name, it is called after its branch or folder again.',
  own: true,
  json: true,
  flags: AGENT_TARGET,
  operands: '[name]',
  examples: ['agent rename -t %3 billing', 'agent rename -t billing'],
  run: rename,
};
