/** Gives an agent a prompt: once, in its turn, and never to a shell. */

import { setTimeout as sleep } from 'node:timers/promises';
import { agentRunning } from '../../agents/descriptors/detection.ts';
import { type Turn, workingState } from '../../agents/pane-status.ts';
import { isBusy } from '../../agents/state.ts';
import { monotonicMs } from '../../os/clock.ts';
import type { Key } from '../../vt/input/key.ts';
import { parseKeyName } from '../../vt/input/key-names.ts';
import { isInteractiveShell } from '../attention/foreground.ts';
import { pasteInto } from '../client/paste.ts';
import { UserError } from '../errors.ts';
import type { Pane } from '../model/state.ts';
import type { PaneHost } from '../pane/host.ts';
import { foregroundGroup, groupOf } from '../pane/processes.ts';
import type { Server } from '../server/server.ts';
import { failure } from './exit-statuses.ts';
import type { Patience } from './patience.ts';

const MAX_PROMPT_BYTES = 1024 * 1024;
/** Agents take an Enter that follows a paste closely for part of it. */
const PASTE_PAUSE_MS = 200;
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

function isAtShell(host: PaneHost): boolean {
  const [leader = []] = host.watch.commandLines();
  return isInteractiveShell(leader) && !host.watch.commandLines().some(agentRunning);
}

function checkReports({ id, status: { current }, exit }: Pane): void {
  if (exit) throw failure('paneClosed', `the program in %${id} has ended`);
  if (!current) throw failure('noAgent', `nothing in %${id} reports a state`);
  if (current.state === 'unknown') throw failure('noAgent', `the state of %${id} is unknown`);
  if (current.isLeftOver) throw failure('noAgent', `the program that reported in %${id} has gone`);
}

/** The job that reported must be the one that would read. Returns its process group. */
function checkReader(host: PaneHost): number {
  const { pane } = host;
  checkReports(pane);
  const { speaker = 0 } = pane.status.current ?? {};
  const group = speaker > 0 ? groupOf(speaker) : -speaker;
  if (!group || group !== foregroundGroup(pane.pid) || isAtShell(host))
    throw failure('noAgent', `the program that reported in %${pane.id} is not in the foreground`);
  return group;
}

async function type(host: PaneHost, text: string, beforeKeys: () => void): Promise<void> {
  const group = checkReader(host);
  beforeKeys();
  paste(host, text);
  await pasteRead(host);
  try {
    if (checkReader(host) !== group) throw failure('noAgent', `another program has taken over %${host.pane.id}`);
  } catch (error) {
    // What the agent left unread is now on the shell's line, where a later Enter would run it.
    if (isAtShell(host)) host.sendKeys([keyNamed('C-c')]);
    throw error;
  }
  // Enter would answer the dialog.
  if (workingState(host.pane.status) === 'waiting')
    throw failure('noTurn', `%${host.pane.id} began to wait, so the prompt was pasted and not submitted`);
  beforeKeys();
  host.sendKeys([keyNamed('Enter')]);
}

function obstacleIn(host: PaneHost): string | undefined {
  const state = workingState(host.pane.status);
  if (isBusy(state)) return `is ${state}`;
  if (host.pane.hasDraft) return 'holds a draft (Enter or Ctrl+C there ends that)';
  return host.pane.closesAt ? 'has been closed' : undefined;
}

/** Resolves to the number of the turn before the prompt's own. */
async function submit(
  server: Server,
  host: PaneHost,
  patience: Patience<PromptProgress>,
  text: string,
  check: (pane: Pane) => void,
): Promise<number> {
  const { pane, promptQueue } = host;
  for (;;) {
    await patience.until(() => {
      check(patience.pane(pane.id));
      checkReports(pane);
      const obstacle = obstacleIn(host) ?? (promptQueue[0] === patience ? undefined : 'has earlier prompts');
      patience.awaited = `%${pane.id} ${obstacle ?? 'was just typed into'}, so nothing was typed`;
      return obstacle || server.heldSockets ? undefined : true;
    });
    const tooSoonMs = host.lastTypedAt + AFTER_TYPING_MS - monotonicMs();
    if (tooSoonMs <= 0 && !obstacleIn(host)) break;
    await patience.pause(Math.max(0, tooSoonMs));
  }
  if (text.includes('\n') && !host.terminal.inputModes.bracketedPaste)
    throw new UserError(`the program in %${pane.id} does not take pastes, so each line would be submitted by itself`);
  let after = 0;
  const beforeKeys = (): void => {
    after = pane.status.turn?.number ?? 0;
    patience.remember({ pane: pane.id, after });
  };
  await server.uninterrupted(type(host, text, beforeKeys));
  return after;
}

function turnAfter(patience: Patience<PromptProgress>, pane: Pane, after: number): Promise<Turn> {
  const giveUpAt = monotonicMs() + TURN_START_MS;
  patience.awaited = `the prompt was submitted, and no turn has begun in %${pane.id}`;
  return patience.until(() => {
    const { turn } = pane.status;
    if (turn && turn.number > after) return turn;
    if (monotonicMs() >= giveUpAt) throw failure('noTurn', patience.awaited);
    checkReports(patience.pane(pane.id));
    return undefined;
  }, 1000);
}

/** Resolves to the turn that the prompt began, once it has begun or, with `waits`, ended. `check` may refuse the pane at any time. */
export async function prompt(
  server: Server,
  patience: Patience<PromptProgress>,
  progress: PromptProgress,
  options: { waits: boolean; check(pane: Pane): void },
): Promise<Turn> {
  const { pane: id, text, after = 0 } = progress;
  patience.remember(progress);
  const host = server.host(patience.pane(id));
  const { pane, promptQueue } = host;
  let turn: Turn;
  // It keeps its place until its turn begins, or the next prompt would take that pause for its own chance.
  promptQueue.splice(text === undefined ? 0 : promptQueue.length, 0, patience);
  try {
    turn = await turnAfter(
      patience,
      pane,
      text === undefined ? after : await submit(server, host, patience, text, options.check),
    );
  } finally {
    promptQueue.splice(promptQueue.indexOf(patience), 1);
    server.wakeWatchers();
  }
  patience.awaited = `the turn in %${id} goes on`;
  if (options.waits) await patience.until(() => turn.outcome ?? void patience.pane(id));
  return turn;
}
