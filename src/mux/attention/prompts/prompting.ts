/** Gives an agent a prompt: once, in its turn, and never to a shell. */

import type { Turn } from '../../../agents/status/pane-status.ts';
import { submittable } from '../../../agents/status/paste-echo.ts';
import { isBusy } from '../../../agents/status/state.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { UserError } from '../../../os/errors.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import type { AgentWatch } from '../watch/agent-watch.ts';
import { hasInputBox, isEnterDropped, watchForEcho } from './input-box.ts';
import { keyNamed, paste, pasteRead } from './typing.ts';
import type { Waiter } from './waiter.ts';

export type PromptDependencies = Pick<Core, 'panes' | 'changes' | 'lifecycle'> & { watchOf(pane: Pane): AgentWatch };

/** The turn that a person has just submitted takes a moment to be reported. */
const AFTER_TYPING_MS = 1000;
const MAX_ENTER_PRESSES = 4;
const TURN_START_MS = 30_000;

export interface PromptProgress {
  pane: number;
  /** Absent once it may have been typed, so that it is never typed twice. */
  text?: string;
  /** The number of the turn before its own. */
  after?: number;
  /** It has been pasted, and Enter has not been pressed. */
  awaitsEnter?: boolean;
  /** Its turn has begun. */
  hasBegun?: boolean;
}

export interface PromptOptions {
  /** Resolve when the turn has ended, rather than when it has begun. */
  waits: boolean;
  /** Type it even if the agent is out of sight, behind ssh or the like. */
  isUnchecked?: boolean;
  /** May refuse the pane at any time. */
  check(pane: Pane): void;
  /** The text is about to be pasted. */
  onPaste?(): void;
}

/** The commands that wait to prompt each pane, in order. */
const queues = new WeakMap<Pane, Waiter<PromptProgress>[]>();

function queueOf(pane: Pane): Waiter<PromptProgress>[] {
  const queue = queues.get(pane) ?? [];
  queues.set(pane, queue);
  return queue;
}

function checkReports({ id, agent, exit }: Pane): void {
  const { current } = agent.status;
  if (exit) throw failure('paneClosed', `the program in %${id} has ended`);
  if (!current) throw failure('noAgent', `nothing in %${id} reports a state`);
  if (current.state === 'unknown') throw failure('noAgent', `the state of %${id} is unknown`);
  if (current.isLeftOver) throw failure('noAgent', `the program that reported in %${id} has gone`);
}

/** The program that reported must be the one that would read. The process table must just have been read. */
function checkReader(pane: Pane, watch: AgentWatch, { isUnchecked }: PromptOptions): void {
  const fault = watch.readerFault();
  checkReports(pane);
  if (fault?.kind === 'gone') throw failure('noAgent', `the program that reported in %${pane.id} has gone`);
  if (fault?.kind === 'background')
    throw failure('noAgent', `the program that reported in %${pane.id} is not in the foreground`);
  if (fault?.kind === 'unseen' && !isUnchecked)
    throw failure(
      'noAgent',
      `the agent in %${pane.id} is behind ${fault.relay}, so qtm cannot tell whether it or a shell would read the prompt; run it in a qtm on that side and use --host, or add --unchecked`,
    );
}

function notSubmitted(id: number, cause: string): UserError {
  return failure(
    'noTurn',
    `${cause}, so the prompt was pasted into %${id} and not submitted; Enter there submits it, and Ctrl+C drops it`,
  );
}

/** Pastes the text and presses Enter, even if the command times out meanwhile. Until Enter, the text counts as a draft. */
async function type(
  core: PromptDependencies,
  live: LivePane,
  waiter: Waiter<PromptProgress>,
  text: string,
  options: PromptOptions,
): Promise<number> {
  const { pane } = live;
  const watch = core.watchOf(pane);
  const turnsSoFar = (): number => pane.agent.status.turn?.number ?? 0;
  checkReader(pane, watch, options);
  const agent = watch.agentProcess()?.pid;
  const { pid } = pane;
  waiter.remember({ pane: pane.id, after: turnsSoFar(), awaitsEnter: true });
  // A time-out is reported only after Enter, so this is what it must say.
  waiter.awaited = noTurnYet(pane.id);
  options.onPaste?.();
  const isBoxed = hasInputBox(live);
  const hasAppeared = isBoxed ? watchForEcho(live, text) : undefined;
  paste(live, isBoxed ? submittable(text) : text);
  const { editCount } = watch.input;
  await Promise.all([core.changes.committed(), pasteRead(live)]);
  const wasIgnored = (await hasAppeared?.()) === false;
  await watch.readProcesses();
  try {
    checkReader(pane, watch, options);
    if (pane.pid !== pid || watch.agentProcess()?.pid !== agent)
      throw failure('noAgent', `another program has taken over %${pane.id}`);
  } catch (error) {
    // What the agent left unread is now on the shell's line, where a later Enter would run it.
    if (watch.isAtShellPrompt()) live.sendKeys([keyNamed('C-c')]);
    throw error;
  }
  // Enter would answer the dialog.
  if (pane.agent.status.current?.state === 'waiting') throw notSubmitted(pane.id, 'the agent began to wait');
  if (wasIgnored)
    throw failure(
      'noTurn',
      `%${pane.id} did not take the prompt, and may be showing a menu or a dialog, so Enter was not pressed`,
    );
  if (watch.input.editCount !== editCount) throw notSubmitted(pane.id, 'something else was typed');
  const after = turnsSoFar();
  waiter.remember({ pane: pane.id, after });
  // The agent's own commands begin no turn.
  const expectsTurn = isBoxed && !/^[/!]/.test(text) && !isBusy(pane.agent.status.current?.state);
  for (let presses = 1; ; presses++) {
    live.sendKeys([keyNamed('Enter')]);
    if (!expectsTurn) break;
    watch.input.keepDraftUntilTurn(TURN_START_MS);
    const edits = watch.input.editCount;
    const isUnanswered = (): boolean => turnsSoFar() === after && watch.input.editCount === edits;
    if (presses === MAX_ENTER_PRESSES || !(await isEnterDropped(live, text, isUnanswered))) break;
    await watch.readProcesses();
    if (!isUnanswered() || isBusy(pane.agent.status.current?.state)) break;
    checkReader(pane, watch, options);
  }
  return after;
}

function obstacleIn({ pane }: LivePane): string | undefined {
  const state = pane.agent.status.current?.state;
  if (isBusy(state)) return `is ${state}`;
  if (pane.agent.hasDraft) return 'holds a draft (Enter or Ctrl+C there ends that)';
  return pane.closesAt ? 'has been closed' : undefined;
}

/** Resolves to the number of the turn before the prompt's own. */
async function submit(
  core: PromptDependencies,
  live: LivePane,
  waiter: Waiter<PromptProgress>,
  text: string,
  options: PromptOptions,
): Promise<number> {
  const { pane } = live;
  const watch = core.watchOf(pane);
  const promptQueue = queueOf(pane);
  waiter.awaited = `%${pane.id} ${obstacleIn(live) ?? 'was being checked'}, so nothing was typed`;
  await watch.readProcesses();
  // Behind ssh, an agent that was killed as it worked would be waited for without end.
  if (watch.readerFault()?.kind === 'unseen') checkReader(pane, watch, options);
  for (;;) {
    await waiter.until(() => {
      options.check(waiter.pane(pane.id));
      checkReports(pane);
      const obstacle = obstacleIn(live) ?? (promptQueue[0] === waiter ? undefined : 'has earlier prompts');
      waiter.awaited = `%${pane.id} ${obstacle ?? 'was just typed into'}, so nothing was typed`;
      return obstacle || !core.lifecycle.isRunning ? undefined : true;
    });
    await watch.readProcesses();
    options.check(waiter.pane(pane.id));
    watch.input.reviewDraft();
    const tooSoonMs = watch.input.lastTypedAt + AFTER_TYPING_MS - monotonicMs();
    if (tooSoonMs <= 0 && !obstacleIn(live) && core.lifecycle.isRunning && !waiter.signal.aborted) break;
    await waiter.pause(Math.max(0, tooSoonMs));
  }
  if (text.includes('\n') && !live.terminal.inputModes.bracketedPaste)
    throw new UserError(`the program in %${pane.id} does not take pastes, so each line would be submitted by itself`);
  return core.lifecycle.uninterrupted(type(core, live, waiter, text, options));
}

function noTurnYet(id: number): string {
  return `the prompt was submitted, and no turn has begun in %${id}`;
}

function turnAfter(waiter: Waiter<PromptProgress>, pane: Pane, after: number): Promise<Turn> {
  const giveUpAt = monotonicMs() + TURN_START_MS;
  waiter.awaited = noTurnYet(pane.id);
  return waiter.until(() => {
    const { turn } = pane.agent.status;
    if (turn && turn.number > after) return turn;
    if (monotonicMs() >= giveUpAt) throw failure('noTurn', waiter.awaited);
    checkReports(waiter.pane(pane.id));
    return undefined;
  }, 1000);
}

/** Resolves to the turn that the prompt began, once it has begun or, with `waits`, ended. */
export async function prompt(
  core: PromptDependencies,
  waiter: Waiter<PromptProgress>,
  progress: PromptProgress,
  options: PromptOptions,
): Promise<Turn> {
  const { pane: id, text, after = 0 } = progress;
  waiter.remember(progress);
  const live = core.panes.fitted(waiter.pane(id));
  const { pane } = live;
  const watch = core.watchOf(pane);
  const promptQueue = queueOf(pane);
  if (progress.awaitsEnter) {
    watch.input.setDraft(true);
    throw notSubmitted(id, 'the server was replaced');
  }
  let turn: Turn;
  // It keeps its place until its turn begins, or the next prompt would take that pause for its own chance.
  promptQueue.splice(text === undefined ? 0 : promptQueue.length, 0, waiter);
  try {
    turn = await turnAfter(waiter, pane, text === undefined ? after : await submit(core, live, waiter, text, options));
  } finally {
    promptQueue.splice(promptQueue.indexOf(waiter), 1);
    core.changes.agentChanged();
  }
  // The last server's checkpoint may be from between the paste and Enter.
  if (text === undefined && watch.input.editCount === 0 && !progress.hasBegun) watch.input.setDraft(false);
  waiter.awaited = `the prompt was submitted, and the turn in %${id} goes on`;
  // From here on, a draft in a checkpoint is someone else's.
  await core.changes.committed();
  waiter.remember({ pane: id, after: turn.number - 1, hasBegun: true });
  if (options.waits) await waiter.until(() => turn.outcome ?? void waiter.pane(id));
  return turn;
}
