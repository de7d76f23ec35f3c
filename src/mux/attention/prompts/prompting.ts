/** Gives an agent a prompt: once, in its turn, and never to a shell. */

import { setTimeout as sleep } from 'node:timers/promises';
import { agentCalled } from '../../../agents/descriptors/detection.ts';
import type { Turn } from '../../../agents/status/pane-status.ts';
import { hasEchoed, type ScreenText, submittable } from '../../../agents/status/paste-echo.ts';
import { isBusy } from '../../../agents/status/state.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { UserError } from '../../../os/errors.ts';
import { captureLines } from '../../../vt/capture.ts';
import type { Key } from '../../../vt/input/key.ts';
import { parseKeyName } from '../../../vt/input/key-names.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { pasteInto } from '../../pane/pane-paste.ts';
import { textOf } from '../../pane/screen-text.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import type { AgentWatch } from '../watch/agent-watch.ts';
import type { Waiter } from './waiter.ts';

export type PromptDependencies = Pick<Core, 'panes' | 'changes' | 'lifecycle'> & { watchOf(pane: Pane): AgentWatch };

const MAX_PROMPT_BYTES = 1024 * 1024;
/** Agents take an Enter that follows a paste closely for part of it. */
const PASTE_PAUSE_MS = 200;
const MAX_PASTE_ECHO_MS = 5000;
const MAX_PASTE_READ_MS = 10_000;
/** The turn that a person has just submitted takes a moment to be reported. */
const AFTER_TYPING_MS = 1000;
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

export function keyNamed(name: string): Key {
  const key = parseKeyName(name);
  if (!key) throw new UserError(`unknown key: ${name}`);
  return key;
}

/** Control characters become their pictures, so that none can act as a key. */
export function typeableText(written: string): string {
  if (Buffer.byteLength(written) > MAX_PROMPT_BYTES) throw new UserError(`the text is over ${MAX_PROMPT_BYTES} bytes`);
  return written
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/\n$/, '')
    .replace(/[^\P{Cc}\n\t]/gu, (control) =>
      control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '\ufffd',
    );
}

export function paste(live: LivePane, text: string): void {
  const sink = pasteInto(live, () => {
    throw new UserError(`pane %${live.pane.id} is not reading its input`);
  });
  sink.write(Buffer.from(text));
  sink.end();
}

/** Resolves once an Enter would be read apart from what was pasted. */
export async function pasteRead(live: LivePane): Promise<void> {
  for (let waited = 0; live.pty?.unreadInputBytes && waited < MAX_PASTE_READ_MS; waited += PASTE_PAUSE_MS)
    await sleep(PASTE_PAUSE_MS);
  await sleep(PASTE_PAUSE_MS);
}

/**
 * A known agent that draws an input box, as all that ask for focus events do. Such an agent stays `idle` while a menu or a
 * dialog has its keyboard, and there Enter would pick something.
 */
function hasInputBox({ pane, terminal }: LivePane): boolean {
  const { current, statements } = pane.agent.status;
  return (
    terminal.inputModes.focusEvents && (statements.process !== undefined || agentCalled(current?.app) !== undefined)
  );
}

function screenTextOf(live: LivePane): ScreenText {
  const { terminal } = live;
  const rows = captureLines(terminal, { start: 0, end: terminal.cursorY });
  const cursorRow = rows.pop() ?? '';
  return { whole: textOf(live), beforeCursor: rows.join('') + cursorRow.slice(0, terminal.cursorX) };
}

/** To be called before the paste. What it returns resolves to whether the text has appeared in the input box. */
function watchForEcho(live: LivePane, text: string): () => Promise<boolean> {
  const before = screenTextOf(live);
  return async () => {
    for (let waited = 0; !hasEchoed(text, before, screenTextOf(live)); waited += PASTE_PAUSE_MS) {
      if (waited >= MAX_PASTE_ECHO_MS) return false;
      await sleep(PASTE_PAUSE_MS);
    }
    // The agent may have read the paste only just now.
    await sleep(PASTE_PAUSE_MS / 2);
    return true;
  };
}

function checkReports({ id, agent, exit }: Pane): void {
  const { current } = agent.status;
  if (exit) throw failure('paneClosed', `the program in %${id} has ended`);
  if (!current) throw failure('noAgent', `nothing in %${id} reports a state`);
  if (current.state === 'unknown') throw failure('noAgent', `the state of %${id} is unknown`);
  if (current.isLeftOver) throw failure('noAgent', `the program that reported in %${id} has gone`);
}

/** The program that reported must be the one that would read. */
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
  live.sendKeys([keyNamed('Enter')]);
  // The agent's own commands begin no turn.
  if (isBoxed && !/^[/!]/.test(text) && !isBusy(pane.agent.status.current?.state))
    watch.input.keepDraftUntilTurn(TURN_START_MS);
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
  // Behind ssh, an agent that was killed as it worked would be waited for without end.
  if (watch.readerFault()?.kind === 'unseen') checkReader(pane, watch, options);
  for (;;) {
    await waiter.until(() => {
      options.check(waiter.pane(pane.id));
      checkReports(pane);
      const obstacle = obstacleIn(live) ?? (promptQueue[0] === waiter ? undefined : 'has earlier prompts');
      waiter.awaited = `%${pane.id} ${obstacle ?? 'was just typed into'}, so nothing was typed`;
      return obstacle || core.lifecycle.isHandingOver ? undefined : true;
    });
    watch.input.reviewDraft();
    const tooSoonMs = watch.input.lastTypedAt + AFTER_TYPING_MS - monotonicMs();
    if (tooSoonMs <= 0 && !obstacleIn(live)) break;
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
  waiter.remember({ pane: id, after: turn.number - 1, hasBegun: true });
  if (options.waits) await waiter.until(() => turn.outcome ?? void waiter.pane(id));
  return turn;
}
