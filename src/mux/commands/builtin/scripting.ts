/** Starting agents and prompting them. */

import { randomUUID } from 'node:crypto';
import { agentNamed } from '../../../agents/installer/discovery.ts';
import type { Turn } from '../../../agents/status/pane-status.ts';
import { worktreeFor } from '../../../git/worktrees.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { UserError } from '../../../os/errors.ts';
import { type PromptProgress, prompt } from '../../attention/prompts/prompting.ts';
import { queueFacts } from '../../attention/prompts/queue-facts.ts';
import { untilReady } from '../../attention/prompts/readiness.ts';
import { promptText, typeableText } from '../../attention/prompts/typing.ts';
import type { Waiter } from '../../attention/prompts/waiter.ts';
import { getOption } from '../../model/options/store.ts';
import type { Pane } from '../../model/state.ts';
import { checkRunnable } from '../../pane/program.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import { decodeText } from '../config.ts';
import type { Command, Context } from '../definition.ts';
import { readStandardInput } from '../files.ts';
import { Guard } from '../guard.ts';
import { launchFrom, operandWords } from '../launching.ts';
import { checkName, openWindow } from '../opening.ts';
import { AGENT_TARGET, namedPane } from '../targets/agents.ts';
import { currentPlace } from '../targets/current.ts';
import { TIMEOUT_FLAG, withWaiter } from '../waits.ts';
import { withPaths } from '../with-paths.ts';

const START_TIMEOUT_SECONDS = 60;

/** The operands, or else standard input. */
export async function writtenText(context: Context): Promise<string> {
  const words = operandWords(context);
  const isPiped = words.length === 0 || words.join() === '-';
  return isPiped ? decodeText(await readStandardInput(context)) : words.join(' ');
}

export async function textOperand(context: Context): Promise<string> {
  return typeableText(await writtenText(context));
}

async function launchAgent(context: Context, guard: Guard): Promise<Pane> {
  const { git, changes, state, args, caller } = context;
  const [id, ...flags] = operandWords(context);
  const command = [agentNamed(id).commands[0], ...flags];
  const [name, branch] = [args.value('name'), args.value('worktree')];
  const check = (): void => {
    checkName(state, name);
    guard.checkRoom();
  };
  check();
  guard.checkCommand(command);
  const launch = await withPaths(context, () => {
    const asked = { ...launchFrom(context, currentPlace(context, caller)), command, isDirect: true };
    checkRunnable(command[0], asked.directory, asked.environment.PATH ?? state.environment.get('PATH'));
    return asked;
  });
  const parentFolder = getOption(state, 'worktree-directory').replace(
    /^~(?=\/|$)/,
    () => state.environment.get('HOME') ?? '~',
  );
  if (branch !== undefined) launch.directory = await worktreeFor(git, launch.directory, branch, { parentFolder });
  const pane = await withPaths(context, () => {
    check();
    const { pane } = openWindow(context, launch, name ?? branch);
    pane.agent.name = name;
    pane.agent.openedBy = guard.agent?.id;
    pane.agent.startedAt = monotonicMs();
    changes.structureChanged();
    return pane;
  });
  await changes.committed();
  return pane;
}

function start(context: Context): Promise<void> {
  const { attention, panes, args, caller, json } = context;
  const written = args.value('prompt');
  const text = written === undefined ? undefined : promptText(written);
  const guard = new Guard(context);
  const work = async (waiter: Waiter<PromptProgress>): Promise<void> => {
    const progress = waiter.resumed ?? { pane: (await launchAgent(context, guard)).id, text };
    const pane = waiter.pane(progress.pane);
    if (args.has('no-wait')) {
      if (written !== undefined) attention.queues.addFirst(pane, written, { sender: guard.agent?.id });
    } else {
      waiter.remember(progress);
      const onDialog = (): void => caller.complain(`%${pane.id} is waiting for an answer before it starts`);
      if (progress.after === undefined)
        await untilReady(panes.fitted(pane), waiter, { hasPrompt: text !== undefined, onDialog });
      if (text !== undefined)
        await prompt(attention.prompting, waiter, progress, { waits: false, check: () => guard.checkControl(pane) });
    }
    caller.print(json ? JSON.stringify(await attention.listing.freshFactsOf(waiter.pane(pane.id))) : `%${pane.id}`);
  };
  return withWaiter(context, work, START_TIMEOUT_SECONDS);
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

export const OPENING_FLAGS = {
  '--name name': 'A name that works as a target from then on.',
  'c start-directory': 'Start in this directory.',
  'e environment': 'Set a variable, as `NAME=value`. May be repeated.',
};

export const SCRIPTING_COMMANDS: Command[] = [
  {
    name: 'agent start',
    summary:
      'Start an agent in a new window, wait until it is ready, and print its pane. Put `--` before its own flags.',
    own: true,
    json: true,
    startsServer: true,
    flags: {
      ...OPENING_FLAGS,
      '--timeout seconds': `Give up after this long, with status 124; by default ${START_TIMEOUT_SECONDS}. The pane stays.`,
      '--worktree branch': "Work in this branch's git worktree, making both if need be.",
      '--prompt text': 'Then give it this prompt.',
      '--no-wait': 'Return once its pane is open. The prompt is queued until the agent is ready.',
    },
    operands: 'agent [argument ...]',
    examples: [
      'agent start claude --name api --worktree fix-login -- --model opus',
      "agent start codex --no-wait --prompt 'Update the docs'",
    ],
    run: start,
  },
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
