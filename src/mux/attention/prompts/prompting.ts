/** Gives an agent a prompt: once, in its turn, and never to a shell. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Turn } from '../../../agents/status/pane-status.ts';
import { submittable } from '../../../agents/status/paste-echo.ts';
import { isBusy } from '../../../agents/status/state.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { UserError } from '../../../os/errors.ts';
import { now } from '../../model/clock.ts';
import { isSettingUp } from '../../model/setup.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import type { TurnSnapshots } from '../snapshots/turn-snapshots.ts';
import { noteSentPrompt } from '../turns/pending.ts';
import type { AgentWatch } from '../watch/agent-watch.ts';
import type { ReaderFault } from '../watch/reader-fault.ts';
import { hasInputBox, isEnterDropped, isInputBoxDue, watchForEcho } from './input-box.ts';
import { isFirstInLine, joinLine, type Ticket } from './prompt-line.ts';
import { untilReady } from './readiness.ts';
import { isAgentCommand, keyNamed, paste, pasteRead } from './typing.ts';
import type { Waiter } from './waiter.ts';

export type PromptDependencies = Pick<Core, 'panes' | 'changes' | 'lifecycle'> & {
  watchOf(pane: Pane): AgentWatch;
  snapshots: Pick<TurnSnapshots, 'beforePrompt' | 'saved'>;
};

/** The turn that a person has just submitted takes a moment to be reported. */
const AFTER_TYPING_MS = 1000;
const MAX_ENTER_PRESSES = 4;
const TURN_START_MS = 30_000;
/** How long Enter waits for a turn that the agent began after the paste. */
const OWN_TURN_MS = 30_000;
const POLL_MS = 100;

export interface PromptProgress {
  pane: number;
  /** When it was given, which is its place in the line. By default, now. */
  askedAt?: number;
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
  /** May refuse the program that would read, just before the paste and before Enter. */
  checkReader?(): void;
  /** Wait while the state is `unknown`, rather than fail. */
  outlastsUnknown?: boolean;
  /** How long the agent must have rested since its last turn. */
  afterTurnMs?(): number;
  /** How long its turn may take to begin. */
  turnStartMs?: number;
  /** Writes down that the text is about to be typed. */
  record?(): Promise<void>;
  /** The agent was no longer free after `record`, so nothing was typed. */
  retract?(): void;
}

/** Throws unless something that has reported is still there. */
export function checkPresent({ id, agent, exit }: Pane): void {
  const { current } = agent.status;
  if (exit) throw failure('paneClosed', `the program in %${id} has ended`);
  if (!current) throw failure('noAgent', `nothing in %${id} reports a state`);
  if (current.isLeftOver) throw failure('noAgent', `the program that reported in %${id} has gone`);
}

export function checkReports(pane: Pane): void {
  checkPresent(pane);
  if (pane.agent.status.current?.state === 'unknown') throw failure('noAgent', `the state of %${pane.id} is unknown`);
}

export function checkVisible(
  { id }: Pane,
  fault: ReaderFault | undefined,
  { isUnchecked }: Pick<PromptOptions, 'isUnchecked'>,
): void {
  if (fault?.kind === 'unseen' && !isUnchecked)
    throw failure(
      'noAgent',
      `the agent in %${id} is behind ${fault.relay}, so qtm cannot tell whether it or a shell would read the prompt; run it in a qtm on that side and use --host, or add --unchecked`,
    );
}

/** The program that reported must be the one that would read. The process table must just have been read. */
function checkReader(pane: Pane, watch: AgentWatch, options: PromptOptions): void {
  const fault = watch.readerFault();
  checkReports(pane);
  if (fault?.kind === 'gone') throw failure('noAgent', `the program that reported in %${pane.id} has gone`);
  if (fault?.kind === 'background')
    throw failure('noAgent', `the program that reported in %${pane.id} is not in the foreground`);
  checkVisible(pane, fault, options);
  options.checkReader?.();
}

function notSubmitted(id: number, cause: string): UserError {
  return failure(
    'noTurn',
    `${cause}, so the prompt was pasted into %${id} and not submitted; Enter there submits it, and Ctrl+C drops it`,
  );
}

/**
 * An agent may begin a turn by itself after the paste, as for a subagent's report. Some would take the prompt into that turn
 * with no sign of it, so Enter waits, though not past a time-out or a restart. Ends with the process table just read.
 */
async function outwaitOwnTurn(core: PromptDependencies, pane: Pane, signal: AbortSignal): Promise<void> {
  const giveUpAt = monotonicMs() + OWN_TURN_MS;
  const mustWait = (): boolean =>
    pane.agent.status.current?.state === 'working' &&
    core.lifecycle.isRunning &&
    !signal.aborted &&
    monotonicMs() < giveUpAt;
  do {
    while (mustWait()) await sleep(POLL_MS);
    await core.watchOf(pane).readProcesses();
  } while (mustWait());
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
  const isBoxed = hasInputBox(live);
  const hasAppeared = isBoxed ? watchForEcho(live, text) : undefined;
  paste(live, isBoxed ? submittable(text) : text);
  const { editCount } = watch.input;
  await Promise.all([core.changes.committed(), pasteRead(live)]);
  const wasIgnored = (await hasAppeared?.()) === false;
  await outwaitOwnTurn(core, pane, waiter.signal);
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
  noteSentPrompt(pane, text);
  const expectsTurn = isBoxed && !isAgentCommand(text) && !isBusy(pane.agent.status.current?.state);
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

function obstacleIn(pane: Pane, ticket: Ticket): string | undefined {
  const state = pane.agent.status.current?.state;
  if (isBusy(state) || state === 'unknown') return `is ${state}`;
  if (pane.agent.hasDraft) return 'holds a draft (Enter or Ctrl+C there ends that)';
  if (pane.closesAt) return 'has been closed';
  return isFirstInLine(pane, ticket) ? undefined : 'has earlier prompts';
}

/** How much longer the agent's start, the last key or the last turn may still have an effect. */
function unsettledMs(live: LivePane, { input, stateChangedAt }: AgentWatch, { afterTurnMs }: PromptOptions): number {
  if (isInputBoxDue(live)) return POLL_MS;
  const restedAt = afterTurnMs && live.pane.agent.status.turn ? stateChangedAt + afterTurnMs() : 0;
  return Math.max(input.lastTypedAt + AFTER_TYPING_MS, restedAt) - monotonicMs();
}

/** Resolves to the number of the turn before the prompt's own. */
async function submit(
  core: PromptDependencies,
  live: LivePane,
  waiter: Waiter<PromptProgress>,
  { text, ticket }: { text: string; ticket: Ticket },
  options: PromptOptions,
): Promise<number> {
  const { pane } = live;
  const watch = core.watchOf(pane);
  const isFree = (): boolean => !obstacleIn(pane, ticket) && core.lifecycle.isRunning;
  const typeIfFree = async (): Promise<number | undefined> => {
    await options.record?.();
    await watch.readProcesses();
    options.check(waiter.pane(pane.id));
    watch.input.reviewDraft();
    if (!isFree() || unsettledMs(live, watch, options) > 0 || waiter.signal.aborted) return void options.retract?.();
    if (text.includes('\n') && !live.terminal.inputModes.bracketedPaste)
      throw new UserError(`the program in %${pane.id} does not take pastes, so each line would be submitted by itself`);
    ticket.isTyping = true;
    return type(core, live, waiter, text, options);
  };
  if (isSettingUp(pane)) await untilReady(live, waiter, { hasPrompt: true });
  waiter.awaited = `%${pane.id} ${obstacleIn(pane, ticket) ?? 'was being checked'}, so nothing was typed`;
  await watch.readProcesses();
  // Behind ssh, an agent that was killed as it worked would be waited for without end.
  checkVisible(pane, watch.readerFault(), options);
  for (;;) {
    await waiter.until(() => {
      options.check(waiter.pane(pane.id));
      if (options.outlastsUnknown) checkPresent(pane);
      else checkReports(pane);
      const unsettled = isInputBoxDue(live) ? 'was still starting' : 'was just typed into';
      waiter.awaited = `%${pane.id} ${obstacleIn(pane, ticket) ?? unsettled}, so nothing was typed`;
      return isFree() || undefined;
    });
    const delayMs = unsettledMs(live, watch, options);
    if (delayMs <= 0) await core.snapshots.beforePrompt(pane, waiter.signal);
    const after = delayMs <= 0 && isFree() ? await core.lifecycle.uninterrupted(typeIfFree()) : undefined;
    if (after !== undefined) return after;
    // The delay may shrink meanwhile.
    await waiter.pause(Math.min(Math.max(0, delayMs), AFTER_TYPING_MS));
  }
}

function noTurnYet(id: number): string {
  return `the prompt was submitted, and no turn has begun in %${id}`;
}

function turnAfter(waiter: Waiter<PromptProgress>, pane: Pane, after: number, withinMs = TURN_START_MS): Promise<Turn> {
  const giveUpAt = monotonicMs() + withinMs;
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
  const { pane: id, text, after = 0, askedAt = now() } = progress;
  waiter.remember({ ...progress, askedAt });
  const live = core.panes.fitted(waiter.pane(id));
  const { pane } = live;
  const watch = core.watchOf(pane);
  if (progress.awaitsEnter) {
    watch.input.setDraft(true);
    throw notSubmitted(id, 'the server was replaced');
  }
  let turn: Turn;
  const ticket: Ticket = { askedAt, isTyping: text === undefined };
  const leaveLine = joinLine(pane, ticket);
  try {
    const before = text === undefined ? after : await submit(core, live, waiter, { text, ticket }, options);
    turn = await turnAfter(waiter, pane, before, options.turnStartMs);
  } finally {
    leaveLine();
    core.changes.agentChanged();
  }
  // The last server's checkpoint may be from between the paste and Enter.
  if (text === undefined && watch.input.editCount === 0 && !progress.hasBegun) watch.input.setDraft(false);
  waiter.awaited = `the prompt was submitted, and the turn in %${id} goes on`;
  // From here on, a draft in a checkpoint is someone else's.
  await core.changes.committed();
  waiter.remember({ pane: id, after: turn.number - 1, hasBegun: true });
  if (!options.waits) return turn;
  await waiter.until(() => turn.outcome ?? void waiter.pane(id));
  await core.snapshots.saved(pane, waiter.signal);
  return turn;
}
