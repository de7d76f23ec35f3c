/** Reading what an agent shows and what it has said. */

import { textOf } from '../../pane/screen-text.ts';
import type { Command, Context } from '../definition.ts';
import { integerFlag } from '../numbers.ts';
import { AGENT_TARGET, namedPane } from '../targets/agents.ts';

function read(context: Context): void {
  const { panes, args, caller, json } = context;
  const pane = namedPane(context);
  const text = textOf(
    panes.fitted(pane),
    args.has('all') ? Number.POSITIVE_INFINITY : integerFlag(context, 'lines', 'lines', 1),
  );
  caller.print(
    json ? JSON.stringify({ pane: `%${pane.id}`, state: pane.agent.status.current?.state ?? null, text }) : text,
  );
}

export const READING_COMMANDS: Command[] = [
  {
    name: 'agent read',
    summary: "Print a pane's screen as plain text, with wrapped lines joined.",
    own: true,
    json: true,
    flags: {
      ...AGENT_TARGET,
      '--lines count': 'The last lines instead, with history.',
      '--all': 'With all the history.',
    },
    readOnly: true,
    examples: ['agent read -t api --lines 100'],
    run: read,
  },
];
