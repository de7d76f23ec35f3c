/** `agent start`. */
import { setupStatement } from '../../../agents/status/setup.ts';
import { type PromptProgress, prompt } from '../../attention/prompts/prompting.ts';
import { untilReady } from '../../attention/prompts/readiness.ts';
import { promptText } from '../../attention/prompts/typing.ts';
import type { Waiter } from '../../attention/prompts/waiter.ts';
import { isSettingUp } from '../../model/setup.ts';
import type { Pane } from '../../model/state.ts';
import { textOf } from '../../pane/screen-text.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import type { Command, Context } from '../definition.ts';
import { Guard } from '../guard.ts';
import { OPENING_FLAGS } from '../opening.ts';
import { launchAgents } from '../starting/launch-agents.ts';
import { startRequest } from '../starting/request.ts';
import { withWaiter } from '../waits.ts';

const START_TIMEOUT_SECONDS = 60;
const FAILURE_LINES = 15;
/** The first prompt that a pane is given. */
const FIRST_PROMPT_ID = 1;

interface Progress extends PromptProgress {
  /** The panes that get the prompt through their queues. Only a single agent that starts at once gets it directly. */
  queued?: number[];
}

async function promptDirectly(
  context: Context,
  guard: Guard,
  waiter: Waiter<Progress>,
  progress: PromptProgress,
): Promise<void> {
  const { attention, panes, args, caller } = context;
  const pane = waiter.pane(progress.pane);
  const hasPrompt = args.has('prompt');
  const onDialog = (): void => caller.complain(`%${pane.id} is waiting for an answer before it starts`);
  waiter.limitTo(START_TIMEOUT_SECONDS);
  if (progress.after === undefined) await untilReady(panes.fitted(pane), waiter, { hasPrompt, onDialog });
  if (hasPrompt)
    await prompt(attention.prompting, waiter, progress, { waits: false, check: () => guard.checkControl(pane) });
}

/** Resolves to the panes whose set-up has failed. */
function afterSetups(waiter: Waiter<Progress>, ids: number[]): Promise<Pane[]> {
  return waiter.until(() => {
    const panes = ids.map((id) => waiter.pane(id)).filter(isSettingUp);
    const running = panes.find(({ agent }) => setupStatement(agent.status.records)?.state === 'working');
    waiter.awaited = running ? `the set-up in %${running.id} goes on, and the agent starts after it` : '';
    return running ? undefined : panes;
  });
}

function untilPrompted({ caller }: Context, waiter: Waiter<Progress>, id: number): Promise<true> {
  let hasTold = false;
  return waiter.until(() => {
    const { queue, status } = waiter.pane(id).agent;
    if (queue?.prompts[0].id !== FIRST_PROMPT_ID) return true;
    if (queue.pausedBecause) throw failure('noTurn', `the prompt stays in the queue of %${id}: ${queue.pausedBecause}`);
    const state = status.current?.state ?? 'silent';
    const showsDialog = state === 'waiting' && queue.prompts[0].stage === 'queued';
    if (showsDialog && !hasTold) caller.complain(`%${id} is waiting for an answer before it starts`);
    hasTold ||= showsDialog;
    waiter.awaited = `the agent in %${id} is ${state}, and the prompt stays in its queue`;
    return undefined;
  });
}

async function awaitQueued(context: Context, waiter: Waiter<Progress>, ids: number[]): Promise<void> {
  const { panes, args, caller } = context;
  const failed = await afterSetups(waiter, ids);
  if (failed.length > 0) {
    const where = failed.map(({ id }) => `%${id}`).join(', ');
    const kept = args.has('prompt') ? ', with its prompt queued' : '';
    const screen = textOf(panes.fitted(failed[0]), FAILURE_LINES);
    throw failure('turnFailed', `the set-up failed in ${where}, where the agent waits${kept}:\n${screen}`);
  }
  waiter.limitTo(START_TIMEOUT_SECONDS);
  for (const id of ids) {
    const onDialog = (): void => caller.complain(`%${id} is waiting for an answer before it starts`);
    if (args.has('prompt')) await untilPrompted(context, waiter, id);
    else await untilReady(panes.fitted(waiter.pane(id)), waiter, { hasPrompt: false, onDialog });
  }
}

function start(context: Context): Promise<void> {
  const { attention, args, caller, json } = context;
  const written = args.value('prompt');
  const text = written === undefined ? undefined : promptText(written);
  const { agents, isAttempts } = startRequest(context);
  const guard = new Guard(context);
  const usesQueue = (pane: Pane): boolean => isAttempts || args.has('no-wait') || pane.launch.wrapper !== undefined;
  const progressWith = (panes: Pane[]): Progress =>
    usesQueue(panes[0]) ? { pane: panes[0].id, queued: panes.map(({ id }) => id) } : { pane: panes[0].id, text };
  const launch = async (waiter: Waiter<Progress>): Promise<Progress> => {
    const panes: Pane[] = [];
    await launchAgents(context, guard, (pane) => {
      if (written !== undefined && usesQueue(pane))
        attention.queues.addFirst(pane, written, { sender: guard.agent?.id });
      if (panes.push(pane) === agents.length) waiter.remember(progressWith(panes));
    });
    return progressWith(panes);
  };
  return withWaiter(context, async (waiter: Waiter<Progress>) => {
    const progress = waiter.resumed ?? (await launch(waiter));
    const ids = progress.queued ?? [progress.pane];
    waiter.remember(progress);
    if (!progress.queued) await promptDirectly(context, guard, waiter, progress);
    else if (!args.has('no-wait')) await awaitQueued(context, waiter, ids);
    if (!json) return caller.print(ids.map((id) => `%${id}`).join('\n'));
    const facts = await Promise.all(ids.map((id) => attention.listing.freshFactsOf(waiter.pane(id))));
    caller.print(JSON.stringify(isAttempts ? facts : facts[0]));
  });
}

export const START_COMMAND: Command = {
  name: 'agent start',
  summary: 'Start an agent in a new window, wait until it is ready, and print its pane. Put `--` before its own flags.',
  own: true,
  json: true,
  startsServer: true,
  flags: {
    ...OPENING_FLAGS,
    '--timeout seconds': `Give up after this long, with status 124; by default ${START_TIMEOUT_SECONDS} after any set-up. The pane stays.`,
    '--worktree branch': "Work in this branch's git worktree, making both if need be.",
    '--base ref':
      'Start a new branch from here, and merge it back here. By default, what the directory has checked out.',
    '--no-setup': 'Run no set-up command in a new worktree.',
    '--count number':
      'Start this many attempts, each in a new worktree. Name several agents, with commas between, to mix them.',
    '--prompt text': 'Then give it this prompt.',
    '--no-wait': 'Return once its pane is open. The prompt is queued until the agent is ready.',
  },
  operands: 'agent [argument ...]',
  examples: [
    'agent start claude --name api --worktree fix-login -- --model opus',
    "agent start codex --no-wait --prompt 'Update the docs'",
    "agent start claude,codex --count 4 --prompt 'Cache the results'",
  ],
  run: start,
};
