/** Prompting agents. */

import { randomUUID } from 'node:crypto';
import type { Turn } from '../../../agents/status/pane-status.ts';
import { UserError } from '../../../os/errors.ts';
import { type PromptProgress, prompt } from '../../attention/prompts/prompting.ts';
import { queueFacts } from '../../attention/prompts/queue-facts.ts';
import { promptText, typeableText } from '../../attention/prompts/typing.ts';
import type { Waiter } from '../../attention/prompts/waiter.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import { decodeText } from '../config.ts';
import type { Command, Context } from '../definition.ts';
import { readDescriptor } from '../files.ts';
import { Guard } from '../guard.ts';
import { operandWords } from '../launching.ts';
import { AGENT_TARGET, namedPane } from '../targets/agents.ts';
import { TIMEOUT_FLAG, withWaiter } from '../waits.ts';

/** The operands, or else standard input. */
export async function writtenText(context: Context): Promise<string> {
  const words = operandWords(context);
  const isPiped = words.length === 0 || words.join() === '-';
  return isPiped ? decodeText(await readDescriptor(context, 0)) : words.join(' ');
}

export async function textOperand(context: Context): Promise<string> {
  return typeableText(await writtenText(context));
}

async function reportTurn({ attention, args, caller, json }: Context, id: number, turn: Turn): Promise<void> {
  const ended = args.has('wait') ? turn.outcome : undefined;
  const facts = {
    pane: `%${id}`,
    turn: turn.number,
    state: ended ? (ended.state ?? null) : 'working',
    message: ended?.message ?? null,
    reply: ended && json ? await attention.exchanges.replyTo(id, turn) : null,
  };
  if (json) caller.print(JSON.stringify(facts));
  else if (ended?.state) caller.print(ended.state);
  if (ended?.state === 'error')
    throw failure('turnFailed', `the turn in %${id} failed${ended.message ? `: ${ended.message}` : ''}`);
  if (ended && (ended.state ?? 'unknown') === 'unknown')
    throw failure('noAgent', `the agent in %${id} stopped reporting during the turn`);
}

function queuePrompt(context: Context): Promise<void> {
  const { attention, args, caller, json } = context;
  const waiting = ['wait', 'timeout'].find((flag) => args.has(flag));
  if (waiting) throw new UserError(`--queue returns at once, so --${waiting} does not go with it; use agent wait`);
  const guard = new Guard(context);
  return withWaiter(context, async (waiter: Waiter<{ pane: number; text: string; requestId: string }>) => {
    const request = waiter.resumed ?? {
      pane: namedPane(context).id,
      text: promptText(await writtenText(context)),
      requestId: randomUUID(),
    };
    const { text, requestId } = request;
    const pane = waiter.pane(request.pane);
    guard.checkControl(pane);
    waiter.remember(request);
    const origin = { sender: guard.agent?.id, isUnchecked: args.has('unchecked'), requestId };
    const id = await attention.queues.add(pane, text, origin);
    const facts = queueFacts(pane);
    caller.print(json ? JSON.stringify({ pane: `%${pane.id}`, id, ...facts }) : `${id}`);
    if (facts.queue_paused && !json)
      caller.complain(`the queue is paused: ${facts.queue_paused}; agent queue --resume goes on`);
  });
}

function promptCommand(context: Context): Promise<void> {
  if (context.args.has('queue')) return queuePrompt(context);
  const guard = new Guard(context);
  const waits = context.args.has('wait');
  return withWaiter(context, async (waiter: Waiter<PromptProgress>) => {
    const progress = waiter.resumed ?? { pane: namedPane(context).id, text: promptText(await writtenText(context)) };
    const turn = await prompt(context.attention.prompting, waiter, progress, {
      waits,
      isUnchecked: context.args.has('unchecked'),
      check: (pane) => guard.checkControl(pane),
    });
    await reportTurn(context, progress.pane, turn);
  });
}

export const SCRIPTING_COMMANDS: Command[] = [
  {
    name: 'agent prompt',
    summary: 'Wait until an agent is free, submit the text or standard input, and confirm that a turn began.',
    own: true,
    json: true,
    flags: {
      ...AGENT_TARGET,
      ...TIMEOUT_FLAG,
      '--wait': 'Wait for that turn to end, and print how.',
      '--queue': 'Return at once, and print its id in the queue. It is delivered when the agent is free.',
      '--unchecked': 'Type it even where qtm cannot see that the agent still runs, as behind ssh.',
    },
    operands: '[text ...]',
    examples: [
      "agent prompt -t api --wait 'Make the login test pass'",
      "agent prompt -t api --queue 'Then update the docs'",
    ],
    run: promptCommand,
  },
];
