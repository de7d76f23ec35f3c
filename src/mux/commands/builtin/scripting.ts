/** Starting agents, prompting them and reading what they did. */

import type { Turn } from '../../../agents/pane-status.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { captureLines } from '../../../vt/capture.ts';
import { agentFacts } from '../../attention/agent-facts.ts';
import { UserError } from '../../errors.ts';
import { failure } from '../../fleet/exit-statuses.ts';
import { Guard } from '../../fleet/guard.ts';
import { checkName, openWindow } from '../../fleet/opening.ts';
import { Patience, TIMEOUT_FLAG } from '../../fleet/patience.ts';
import { type PromptProgress, prompt, typeableText } from '../../fleet/prompting.ts';
import { AGENT_TARGET, namedPane } from '../../fleet/targets.ts';
import { worktreeFor } from '../../fleet/worktrees.ts';
import { agentNamed } from '../../integrations/discovery.ts';
import type { Pane } from '../../model/state.ts';
import type { PaneHost } from '../../pane/host.ts';
import { checkRunnable } from '../../pane/program.ts';
import { decodeText } from '../../server/config.ts';
import type { Command, Context } from '../definition.ts';
import { readStandardInput } from '../files.ts';
import { launchFrom, operandWords } from '../launching.ts';
import { integerFlag } from '../numbers.ts';
import { currentPlace } from '../targets/current.ts';

const START_TIMEOUT_SECONDS = 60;
/** An agent says that it is idle a moment before it takes keys, so its drawing must pause too. One that animates never does. */
const QUIET_MS = 300;
const MAX_SETTLING_MS = 3000;

/** The operands, or else standard input. */
export async function textOperand(context: Context): Promise<string> {
  const words = operandWords(context);
  const isPiped = words.length === 0 || words.join() === '-';
  return typeableText(isPiped ? decodeText(await readStandardInput(context)) : words.join(' '));
}

function nonEmpty(text: string): string {
  if (text.trim() === '') throw new UserError('the prompt is empty');
  return text;
}

async function launchAgent(context: Context, guard: Guard): Promise<Pane> {
  const { server, state, args, caller } = context;
  const [id, ...flags] = operandWords(context);
  const command = [agentNamed(id).commands[0], ...flags];
  const [name, branch] = [args.value('name'), args.value('worktree')];
  const check = (): void => {
    checkName(state, name);
    guard.checkRoom();
  };
  check();
  guard.checkCommand(command);
  const launch = { ...launchFrom(context, currentPlace(server, caller)), command, isDirect: true };
  checkRunnable(command[0], launch.directory, launch.environment.PATH ?? state.environment.get('PATH'));
  if (branch !== undefined) launch.directory = await worktreeFor(server, launch.directory, branch);
  check();
  const { pane } = openWindow(context, launch, name ?? branch);
  Object.assign(pane, { agentName: name, openedBy: guard.agent?.id, agentStartedAt: monotonicMs() });
  server.settle();
  await server.survival.commit();
  return pane;
}

async function untilReady(
  { server, caller }: Context,
  patience: Patience<PromptProgress>,
  id: number,
  reports: boolean,
): Promise<void> {
  const host = server.host(patience.pane(id));
  let readySince: number | undefined;
  let hasTold = false;
  await patience.until(() => {
    const { status, agentStartedAt } = patience.pane(id);
    const state = status.current?.state;
    if (!agentStartedAt) throw failure('noAgent', `the agent in %${id} ended as it started:\n${textOf(host, 10)}`);
    if (state === 'waiting' && !hasTold) caller.complain(`%${id} is waiting for an answer before it starts`);
    hasTold ||= state === 'waiting';
    patience.awaited = `the agent in %${id} is ${state ?? 'silent'}`;
    const isReady =
      state === 'unknown'
        ? !reports && host.terminal.inputModes.bracketedPaste
        : state !== undefined && state !== 'waiting';
    readySince = isReady ? (readySince ?? monotonicMs()) : undefined;
    const hasSettled =
      monotonicMs() - host.lastOutputAt >= QUIET_MS || monotonicMs() - (readySince ?? 0) >= MAX_SETTLING_MS;
    return (isReady && hasSettled) || undefined;
  }, QUIET_MS / 3);
}

function start(context: Context): Promise<void> {
  const { server, args, caller, json } = context;
  const written = args.value('prompt');
  const text = written === undefined ? undefined : nonEmpty(typeableText(written));
  const guard = new Guard(context);
  const reports = agentNamed(operandWords(context)[0]).builtIn?.includes('status') === true;
  const work = async (patience: Patience<PromptProgress>): Promise<void> => {
    const progress = patience.resumed ?? { pane: (await launchAgent(context, guard)).id, text };
    patience.remember(progress);
    if (progress.after === undefined) await untilReady(context, patience, progress.pane, reports);
    if (text !== undefined)
      await prompt(server, patience, progress, { waits: false, check: (pane) => guard.checkControl(pane) });
    caller.print(json ? JSON.stringify(agentFacts(server, patience.pane(progress.pane))) : `%${progress.pane}`);
  };
  return Patience.during(context, work, START_TIMEOUT_SECONDS);
}

function reportTurn({ caller, json }: Context, id: number, { number, outcome }: Turn, waits: boolean): void {
  const ended = waits ? outcome : undefined;
  const facts = {
    pane: `%${id}`,
    turn: number,
    state: ended ? (ended.state ?? null) : 'working',
    message: ended?.message ?? null,
  };
  if (json) caller.print(JSON.stringify(facts));
  else if (ended?.state) caller.print(ended.state);
  if (ended?.state === 'error')
    throw failure('turnFailed', `the turn in %${id} failed${ended.message ? `: ${ended.message}` : ''}`);
  if (ended && (ended.state ?? 'unknown') === 'unknown')
    throw failure('noAgent', `the agent in %${id} stopped reporting during the turn`);
}

function promptCommand(context: Context): Promise<void> {
  const guard = new Guard(context);
  const waits = context.args.has('wait');
  return Patience.during(context, async (patience: Patience<PromptProgress>) => {
    const progress = patience.resumed ?? { pane: namedPane(context).id, text: nonEmpty(await textOperand(context)) };
    const turn = await prompt(context.server, patience, progress, { waits, check: (pane) => guard.checkControl(pane) });
    reportTurn(context, progress.pane, turn, waits);
  });
}

/** The last `count` lines, or the screen. A full-screen program has no history of its own. */
export function textOf({ terminal }: PaneHost, count?: number): string {
  const history = terminal.onAlternateScreen ? 0 : terminal.historySize;
  let start = count === undefined ? 0 : -Math.min(history, count);
  const linesFrom = (): string[] => {
    while (start > -history && terminal.rowAt(start - 1).wrapped) start--;
    const lines = captureLines(terminal, { start, end: terminal.rows - 1, joinWrapped: true });
    return lines
      .map((line) => line.trimEnd())
      .join('\n')
      .replace(/^\n+|\n+$/g, '')
      .split('\n');
  };
  let lines = linesFrom();
  // Wrapped lines take several rows each.
  while (count !== undefined && lines.length < count && start > -history) {
    start = Math.max(-history, 2 * start);
    lines = linesFrom();
  }
  return lines.slice(count === undefined ? 0 : -count).join('\n');
}

function read(context: Context): void {
  const { server, args, caller, json } = context;
  const pane = namedPane(context);
  const text = textOf(
    server.host(pane),
    args.has('all') ? Number.POSITIVE_INFINITY : integerFlag(context, 'lines', 'lines', 1),
  );
  caller.print(json ? JSON.stringify({ pane: `%${pane.id}`, state: pane.status.current?.state ?? null, text }) : text);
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
    },
    operands: 'agent [argument ...]',
    run: start,
  },
  {
    name: 'agent prompt',
    summary: 'Wait until an agent is free, submit the text or standard input, and confirm that a turn began.',
    own: true,
    json: true,
    flags: { ...AGENT_TARGET, ...TIMEOUT_FLAG, '--wait': 'Wait for that turn to end, and print how.' },
    operands: '[text ...]',
    run: promptCommand,
  },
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
    run: read,
  },
];
