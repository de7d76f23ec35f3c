/** Gives an agent a prompt: once, in its turn, and never to a shell. */

import { setTimeout as sleep } from 'node:timers/promises';
import { agentCalled } from '../../../agents/descriptors/detection.ts';
import type { Turn } from '../../../agents/status/pane-status.ts';
import { countEchoes } from '../../../agents/status/paste-echo.ts';
import { isBusy } from '../../../agents/status/state.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { UserError } from '../../../os/errors.ts';
import type { Key } from '../../../vt/input/key.ts';
import { parseKeyName } from '../../../vt/input/key-names.ts';
import { pasteInto } from '../../client/paste.ts';
import type { Pane } from '../../model/state.ts';
import type { PaneHost } from '../../pane/host.ts';
import { textOf } from '../../pane/screen-text.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import type { Server } from '../../server/server.ts';
import type { Patience } from './waiter.ts';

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

interface PromptOptions {
  /** Resolve when the turn has ended, rather than when it has begun. */
  waits: boolean;
  /** Type it even if the agent is out of sight, behind ssh or the like. */
  isUnchecked?: boolean;
  /** May refuse the pane at any time. */
  check(pane: Pane): void;
  /** The text is about to be pasted. */
  onPaste?(): void;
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

export function paste(host: PaneHost, text: string): void {
  const sink = pasteInto(host, () => {
    throw new UserError(`pane %${host.pane.id} is not reading its input`);
  });
  sink.write(Buffer.from(text));
  sink.end();
}

/** Resolves once an Enter would be read apart from what was pasted. */
export async function pasteRead(host: PaneHost): Promise<void> {
  for (let waited = 0; host.pty?.unreadInputBytes && waited < MAX_PASTE_READ_MS; waited += PASTE_PAUSE_MS)
    await sleep(PASTE_PAUSE_MS);
  await sleep(PASTE_PAUSE_MS);
}

/** To be called before the paste. What it returns resolves to whether the agent has taken the text, as far as that is in doubt. */
function watchForEcho(host: PaneHost, text: string): () => Promise<boolean> {
  const placeholder = agentCalled(host.pane.status.statements.process?.app)?.unreportedDialogs?.pastePlaceholder;
  if (placeholder === undefined) return async () => true;
  const echoes = (): number => countEchoes(textOf(host), text, placeholder);
  const before = echoes();
  return async () => {
    for (let waited = 0; echoes() <= before && waited < MAX_PASTE_ECHO_MS; waited += PASTE_PAUSE_MS)
      await sleep(PASTE_PAUSE_MS);
    return echoes() > before;
  };
}

function checkReports({ id, status: { current }, exit }: Pane): void {
  if (exit) throw failure('paneClosed', `the program in %${id} has ended`);
  if (!current) throw failure('noAgent', `nothing in %${id} reports a state`);
  if (current.state === 'unknown') throw failure('noAgent', `the state of %${id} is unknown`);
  if (current.isLeftOver) throw failure('noAgent', `the program that reported in %${id} has gone`);
}

/** The program that reported must be the one that would read. */
function checkReader({ pane, watch }: PaneHost, { isUnchecked }: PromptOptions): void {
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
  server: Server,
  host: PaneHost,
  patience: Patience<PromptProgress>,
  text: string,
  options: PromptOptions,
): Promise<number> {
  const { pane, watch } = host;
  const turnsSoFar = (): number => pane.status.turn?.number ?? 0;
  checkReader(host, options);
  const agent = watch.agentProcess()?.pid;
  const { pid } = pane;
  patience.remember({ pane: pane.id, after: turnsSoFar(), awaitsEnter: true });
  // A time-out is reported only after Enter, so this is what it must say.
  patience.awaited = noTurnYet(pane.id);
  options.onPaste?.();
  const hasEchoed = watchForEcho(host, text);
  paste(host, text);
  const { editCount } = watch;
  await Promise.all([server.survival.commit(), pasteRead(host)]);
  const wasIgnored = !(await hasEchoed());
  try {
    checkReader(host, options);
    if (pane.pid !== pid || watch.agentProcess()?.pid !== agent)
      throw failure('noAgent', `another program has taken over %${pane.id}`);
  } catch (error) {
    // What the agent left unread is now on the shell's line, where a later Enter would run it.
    if (watch.isAtShellPrompt()) host.sendKeys([keyNamed('C-c')]);
    throw error;
  }
  // Enter would answer the dialog.
  if (pane.status.current?.state === 'waiting') throw notSubmitted(pane.id, 'the agent began to wait');
  if (wasIgnored)
    throw failure(
      'noTurn',
      `%${pane.id} did not take the prompt, and may be showing a dialog, so Enter was not pressed`,
    );
  if (watch.editCount !== editCount) throw notSubmitted(pane.id, 'something else was typed');
  const after = turnsSoFar();
  patience.remember({ pane: pane.id, after });
  host.sendKeys([keyNamed('Enter')]);
  return after;
}

function obstacleIn({ pane }: PaneHost): string | undefined {
  const state = pane.status.current?.state;
  if (isBusy(state)) return `is ${state}`;
  if (pane.hasDraft) return 'holds a draft (Enter or Ctrl+C there ends that)';
  return pane.closesAt ? 'has been closed' : undefined;
}

/** Resolves to the number of the turn before the prompt's own. */
async function submit(
  server: Server,
  host: PaneHost,
  patience: Patience<PromptProgress>,
  text: string,
  options: PromptOptions,
): Promise<number> {
  const { pane, promptQueue } = host;
  // Behind ssh, an agent that was killed as it worked would be waited for without end.
  if (host.watch.readerFault()?.kind === 'unseen') checkReader(host, options);
  for (;;) {
    await patience.until(() => {
      options.check(patience.pane(pane.id));
      checkReports(pane);
      const obstacle = obstacleIn(host) ?? (promptQueue[0] === patience ? undefined : 'has earlier prompts');
      patience.awaited = `%${pane.id} ${obstacle ?? 'was just typed into'}, so nothing was typed`;
      return obstacle || server.heldSockets ? undefined : true;
    });
    host.watch.reviewDraft();
    const tooSoonMs = host.lastTypedAt + AFTER_TYPING_MS - monotonicMs();
    if (tooSoonMs <= 0 && !obstacleIn(host)) break;
    await patience.pause(Math.max(0, tooSoonMs));
  }
  if (text.includes('\n') && !host.terminal.inputModes.bracketedPaste)
    throw new UserError(`the program in %${pane.id} does not take pastes, so each line would be submitted by itself`);
  return server.uninterrupted(type(server, host, patience, text, options));
}

function noTurnYet(id: number): string {
  return `the prompt was submitted, and no turn has begun in %${id}`;
}

function turnAfter(patience: Patience<PromptProgress>, pane: Pane, after: number): Promise<Turn> {
  const giveUpAt = monotonicMs() + TURN_START_MS;
  patience.awaited = noTurnYet(pane.id);
  return patience.until(() => {
    const { turn } = pane.status;
    if (turn && turn.number > after) return turn;
    if (monotonicMs() >= giveUpAt) throw failure('noTurn', patience.awaited);
    checkReports(patience.pane(pane.id));
    return undefined;
  }, 1000);
}

/** Resolves to the turn that the prompt began, once it has begun or, with `waits`, ended. */
export async function prompt(
  server: Server,
  patience: Patience<PromptProgress>,
  progress: PromptProgress,
  options: PromptOptions,
): Promise<Turn> {
  const { pane: id, text, after = 0 } = progress;
  patience.remember(progress);
  const host = server.host(patience.pane(id));
  const { pane, promptQueue } = host;
  if (progress.awaitsEnter) {
    host.watch.setDraft(true);
    throw notSubmitted(id, 'the server was replaced');
  }
  let turn: Turn;
  // It keeps its place until its turn begins, or the next prompt would take that pause for its own chance.
  promptQueue.splice(text === undefined ? 0 : promptQueue.length, 0, patience);
  try {
    turn = await turnAfter(
      patience,
      pane,
      text === undefined ? after : await submit(server, host, patience, text, options),
    );
  } finally {
    promptQueue.splice(promptQueue.indexOf(patience), 1);
    server.wakeWatchers();
  }
  // The last server's checkpoint may be from between the paste and Enter.
  if (text === undefined && host.watch.editCount === 0 && !progress.hasBegun) host.watch.setDraft(false);
  patience.awaited = `the prompt was submitted, and the turn in %${id} goes on`;
  patience.remember({ pane: id, after: turn.number - 1, hasBegun: true });
  if (options.waits) await patience.until(() => turn.outcome ?? void patience.pane(id));
  return turn;
}
