import type { Client } from '../../client/client.ts';
import { ConfirmDialog } from '../../client/dialogs/confirm.ts';
import { PromptDialog } from '../../client/dialogs/prompt.ts';
import { UserError } from '../../errors.ts';
import { variablesOf } from '../../formats/scope.ts';
import { fillTemplate } from '../../language/template.ts';
import { type Caller, type Command, type Context, type Soon, TARGET_CLIENT, TARGET_PANE } from '../definition.ts';
import { expand, expandFlag } from '../formats.ts';
import { canonicalCommands } from '../lookup.ts';
import { integerFlag } from '../numbers.ts';
import { commandsIn, ReportedFailure, reportFailure, runNested } from '../runner.ts';
import { currentPlace, isLive, latestClient } from '../targets/current.ts';
import { optionalClient, optionalTarget, targetClient, targetPane } from '../targets/find.ts';

const DEFAULT_MESSAGE =
  '[#{session_name}] #{window_index}:#{window_name}, current pane #{pane_index} - (%H:%M %d-%b-%y)';

function displayMessage(context: Context): void {
  const { server, args, caller } = context;
  if (args.has('F') && args.positional.length > 0) throw new UserError('only one of -F or argument must be given');
  const place = args.has('t') ? targetPane(context) : optionalTarget(context, 'pane');
  const named = optionalClient(context, 'c');
  const client =
    args.has('c') || named?.session === place?.session
      ? named
      : (latestClient(server.clientsOf(place?.session)) ?? named);
  const subject = { ...place, client };
  if (args.has('a')) {
    for (const [name, value] of variablesOf(server, subject)) caller.print(`${name}=${value}`);
    return;
  }
  const template = args.text(0) ?? args.value('F') ?? DEFAULT_MESSAGE;
  const text = args.has('l') ? template : expand(context, template, subject, new Date());
  if (args.has('p')) caller.print(text);
  else named?.showMessage(text, { durationMs: integerFlag(context, 'd', 'delay') });
}

/**
 * `open` shows a dialog, and later calls `finish` with what is to be run. That happens within the key that answers,
 * so that keys typed right behind it find the work done. With `-b`, the caller does not wait.
 */
function ask(
  context: Context,
  open: (client: Client, finish: (work: (caller: Caller) => Soon<void>) => void) => void,
): Soon<void> {
  const client = targetClient(context);
  const waits = !context.args.has('b');
  const caller = waits ? context.caller : client.asCaller();
  const answered = new Promise<void>((resolve, reject) =>
    open(client, (work) => {
      try {
        resolve(work(caller));
      } catch (error) {
        reject(error);
      }
    }),
  );
  if (waits) return answered;
  answered.catch((error) => reportFailure(context.server, caller, error));
}

function commandPrompt(context: Context): Soon<void> {
  const { server, args } = context;
  const template = args.has('F') ? expand(context, args.text(0) ?? '%1') : (args.positional[0] ?? '%1');
  const split = (text: string | undefined): string[] | undefined =>
    args.has('l') && text !== undefined ? [text] : text?.split(',');
  const firstCommand = args.text(0)?.split(/[ ,]/)[0];
  const labels = split(args.value('p'))?.map((label) => `${expand(context, label)} `) ?? [
    firstCommand ? `(${firstCommand}) ` : ':',
  ];
  const initial = split(args.value('I'))?.map((text) => expand(context, text)) ?? [];
  return ask(context, (client, finish) => {
    const askNext = (answers: string[]): void => {
      const options = { label: labels[answers.length], text: initial[answers.length] ?? '', singleKey: args.has('1') };
      const dialog = new PromptDialog(options, (answer) => {
        if (answer === undefined) finish(() => undefined);
        else if (answers.length + 1 < labels.length) askNext([...answers, answer]);
        else finish((caller) => runNested(server, caller, fillTemplate(template, [...answers, answer])));
      });
      client.open(dialog);
    };
    askNext([]);
  });
}

function confirmBefore(context: Context): Soon<void> {
  const { server, args } = context;
  const commands = canonicalCommands(server.commands, commandsIn(server, context.caller, args.positional[0]));
  const yesKey = args.value('c') ?? 'y';
  if (!/^[!-~]$/.test(yesKey)) throw new UserError('invalid confirm key');
  const question = expandFlag(context, 'p') ?? `Confirm '${commands[0]?.words[0]}'? (${yesKey}/n)`;
  // The answer is about what the question named, whatever is current by then.
  const current = currentPlace(server, context.caller);
  const act = (caller: Caller, confirmed: boolean): Soon<void> => {
    if (!confirmed) throw new ReportedFailure();
    if (current && !isLive(server.state, current)) throw new UserError('that pane has closed meanwhile');
    return runNested(server, { ...caller, current }, commands);
  };
  return ask(context, (client, finish) => {
    const yesKeys = args.has('y') ? [yesKey, 'Enter'] : [yesKey];
    client.open(new ConfirmDialog(question, yesKeys, (confirmed) => finish((caller) => act(caller, confirmed))));
  });
}

export const DIALOG_COMMANDS: Command[] = [
  {
    name: 'display-message',
    alias: 'display',
    summary: 'Expand a format, and show it on the status line or print it.',
    flags: {
      ...TARGET_PANE,
      a: 'Print every variable with its value.',
      l: 'Do not expand it.',
      p: 'Print it.',
      'c target-client': 'The client that shows it.',
      'd delay': 'Milliseconds that it stays; 0 waits for a key.',
      'F format': 'The message.',
    },
    operands: '[message]',
    run: displayMessage,
  },
  {
    name: 'command-prompt',
    summary: 'Ask for a command, or for text that replaces `%%` (or `%1`, `%2`) in one.',
    flags: {
      ...TARGET_CLIENT,
      1: 'Take a single key.',
      b: 'Do not wait for the answer.',
      F: 'Expand formats in the template.',
      l: 'Do not split at commas.',
      'I inputs': 'The text that each answer starts as, with commas between.',
      'p prompts': 'The questions, with commas between.',
    },
    operands: '[template]',
    run: commandPrompt,
  },
  {
    name: 'confirm-before',
    alias: 'confirm',
    summary: 'Ask before running a command.',
    flags: {
      ...TARGET_CLIENT,
      b: 'Do not wait for the answer.',
      y: 'Enter means yes.',
      'c confirm-key': 'The key that means yes.',
      'p prompt': 'The question.',
    },
    operands: 'command',
    run: confirmBefore,
  },
];
