import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../../os/errors.ts';
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import { isTruthy } from '../../language/formats/expand.ts';
import type { JobResult } from '../../pane/jobs.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { callerDirectory } from '../files.ts';
import { expand, expandFlag, expandForShell } from '../formats.ts';
import { inBackground, runNested } from '../runner.ts';
import { optionalTarget } from '../targets/find.ts';
import { waitFor } from './wait-for.ts';

/** The longest that a timer can run. */
const MAX_DELAY_SECONDS = 2_000_000;

function runJob(context: Context, text: string): { command: string; done: Promise<JobResult> } {
  const place = optionalTarget(context, 'pane');
  const { command, environment } = expandForShell(context, text, place);
  const directory = expandFlag(context, 'c', place) ?? callerDirectory(context);
  const withErrors = context.args.has('E');
  const options = { session: place?.session, directory, environment, withErrors };
  const job = context.jobs.start(command, options);
  return { command, done: job.started.then(() => job.done) };
}

function delayOf({ args }: Context): number | undefined {
  const text = args.value('d');
  if (text !== undefined && !(Number(text) >= 0 && Number(text) <= MAX_DELAY_SECONDS))
    throw new UserError(`invalid delay time: ${text}`);
  return text === undefined ? undefined : Number(text) * 1000;
}

async function runAndReport(context: Context, text: string): Promise<void> {
  const { caller } = context;
  const { command, done } = runJob(context, text);
  const { status, signal, output } = await done;
  if (output) caller.print(output.replace(/\n$/, ''));
  if (status === 0) return;
  caller.print(`'${command}' ${signal ? `terminated by signal ${signal}` : `returned ${status}`}`);
  caller.exitStatus = status;
}

function runShell(context: Context): MaybePromise<void> {
  const { args, caller } = context;
  const [word] = args.positional;
  const act = (): MaybePromise<void> => {
    if (word === undefined) return undefined;
    if (!args.has('C')) return runAndReport(context, args.text(0) as string);
    return runNested(
      context,
      caller,
      Array.isArray(word) ? word : expand(context, word, optionalTarget(context, 'pane')),
    );
  };
  const delayMs = delayOf(context);
  return delayMs === undefined ? act() : sleep(delayMs).then(act);
}

function ifShell(context: Context): MaybePromise<void> {
  const { args, caller } = context;
  const branch = (holds: boolean): MaybePromise<void> => {
    const word = args.positional.at(holds ? 1 : 2);
    return word === undefined ? undefined : runNested(context, caller, word);
  };
  const condition = args.text(0) as string;
  if (args.has('F')) return branch(isTruthy(expand(context, condition, optionalTarget(context, 'pane'))));
  return runJob(context, condition).done.then(({ status }) => branch(status === 0));
}

const BACKGROUND_FLAG = { b: 'Do not wait for it.' };

export const SHELL_COMMANDS: Command[] = [
  {
    name: 'run-shell',
    alias: 'run',
    summary: 'Run a shell command outside any pane, and show what it prints.',
    flags: {
      ...TARGET_PANE,
      ...BACKGROUND_FLAG,
      C: 'It is a qtm command.',
      E: 'Show its errors too.',
      'c start-directory': 'Run it there.',
      'd delay': 'Wait this many seconds first.',
    },
    operands: '[shell-command]',
    needsProcess: (args) => args.has('C'),
    run: (context) => (context.args.has('b') ? inBackground(context, runShell) : runShell(context)),
  },
  {
    name: 'if-shell',
    alias: 'if',
    summary: 'Run the first command if a shell command succeeds, and otherwise the second.',
    flags: { ...TARGET_PANE, ...BACKGROUND_FLAG, F: 'The condition is a format.' },
    operands: 'shell-command command [command]',
    needsProcess: true,
    run: (context) => (context.args.has('b') ? inBackground(context, ifShell) : ifShell(context)),
  },
  {
    name: 'wait-for',
    alias: 'wait',
    summary: 'Wait until a channel is signalled.',
    flags: { L: 'Lock it instead, waiting until it is free.', S: 'Signal it.', U: 'Unlock it.' },
    operands: 'channel',
    needsProcess: (args) => !args.has('S') && !args.has('U'),
    run: waitFor,
  },
];
