/** Looking at a pane's queue of prompts, and changing it. */
import { UserError } from '../../../os/errors.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { alignedColumns } from '../../../ui/columns.ts';
import { queueItems } from '../../attention/prompts/queue-facts.ts';
import type { Pane } from '../../model/state.ts';
import type { Command, Context } from '../definition.ts';
import { Guard } from '../guard.ts';
import { operandWords } from '../launching.ts';
import { integerFlag } from '../numbers.ts';
import { AGENT_TARGET, namedPane } from '../targets/agents.ts';
import { writtenText } from './scripting.ts';

const ACTIONS = ['drop', 'edit', 'pause', 'resume'] as const;
type Action = (typeof ACTIONS)[number];

function actionOf(context: Context): Action | undefined {
  const { args } = context;
  const [action, other] = ACTIONS.filter((each) => args.has(each));
  if (other) throw new UserError(`--${action} and --${other} do not go together`);
  if (args.has('id') && (!action || action === 'pause'))
    throw new UserError('--id goes with --drop, --edit or --resume');
  if (action !== 'edit' && operandWords(context).length > 0)
    throw new UserError('text goes only with --edit; agent prompt --queue adds a prompt');
  return action;
}

async function change(context: Context, pane: Pane, action: Action): Promise<void> {
  const { queues } = context.attention;
  const guard = new Guard(context);
  const id = integerFlag(context, 'id', '--id is', 1);
  const origin = { sender: guard.agent?.id };
  guard.checkControl(pane);
  if (action === 'drop') queues.drop(pane, id);
  else if (action === 'pause') queues.pause(pane);
  else if (action === 'resume') await queues.resume(pane, id, origin);
  else if (id === undefined) throw new UserError('--edit needs --id');
  else queues.edit(pane, id, await writtenText(context), origin);
}

function print({ caller }: Context, pane: Pane): void {
  const rows = queueItems(pane).flatMap(({ id, state, text }) =>
    text.split('\n').map((line, at) => (at === 0 ? [`${id}`, state, clean(line)] : ['', '', clean(line)])),
  );
  const reason = pane.agent.queue?.pausedBecause;
  if (reason) caller.print(`paused: ${reason}`);
  else if (pane.agent.hasDraft && pane.agent.queue?.prompts[0].stage === 'queued')
    caller.print(`held: %${pane.id} holds a draft (Enter or Ctrl+C there ends that)`);
  if (rows.length > 0) caller.print(alignedColumns(rows));
}

async function queue(context: Context): Promise<void> {
  const action = actionOf(context);
  const pane = namedPane(context);
  if (action) await change(context, pane, action);
  if (context.json) context.caller.print(JSON.stringify(queueItems(pane)));
  else if (!action) print(context, pane);
}

export const QUEUE_COMMAND: Command = {
  name: 'agent queue',
  summary: 'List the prompts that are queued for an agent, or change them.',
  own: true,
  json: true,
  flags: {
    ...AGENT_TARGET,
    '--id number': 'One prompt of the queue.',
    '--drop': 'Drop that prompt, or without `--id` all of them.',
    '--edit': "Replace that prompt's text with the operands or standard input.",
    '--pause': 'Deliver nothing until the queue is resumed.',
    '--resume': 'Go on after a pause. With `--id`, type again a prompt that is in doubt.',
  },
  operands: '[text ...]',
  readOnly: (args) => !ACTIONS.some((action) => args.has(action)),
  examples: [
    'agent queue -t api',
    'agent queue -t api --drop --id 2',
    "agent queue -t api --edit --id 3 'Update the docs too'",
    'agent queue -t api --resume',
  ],
  run: queue,
};
