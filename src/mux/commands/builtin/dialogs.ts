import { UserError } from '../../../os/errors.ts';
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { ConfirmDialog } from '../../../ui/dialogs/confirm/confirm.ts';
import { PromptDialog, type PromptOptions } from '../../../ui/dialogs/prompt/prompt.ts';
import type { Client } from '../../client/client.ts';
import { latestClient } from '../../client/clients.ts';
import { variablesOf } from '../../client/formats/scope.ts';
import type { PaneMode } from '../../client/pane-modes.ts';
import { strftime } from '../../language/formats/strftime.ts';
import { fillTemplate } from '../../language/template.ts';
import { getOption } from '../../model/options/store.ts';
import { completions, listingFor } from '../completion.ts';
import { type Caller, type Command, type Context, TARGET_CLIENT, TARGET_PANE } from '../definition.ts';
import { expand, expandFlag } from '../formats.ts';
import { canonicalCommands } from '../lookup.ts';
import { integerFlag } from '../numbers.ts';
import { commandsIn, inBackground, ReportedFailure, runChain, runNested } from '../runner.ts';
import { currentPlace, isLive } from '../targets/current.ts';
import { chooserTerminal, optionalClient, optionalTarget, targetClient, targetPane } from '../targets/find.ts';

const DEFAULT_MESSAGE =
  '[#{session_name}] #{window_index}:#{window_name}, current pane #{pane_index} - (%H:%M %d-%b-%y)';

function displayMessage(context: Context): void {
  const { clients, args, caller } = context;
  if (args.has('F') && args.positional.length > 0) throw new UserError('only one of -F or argument must be given');
  const place = args.has('t') && !context.caller.hook ? targetPane(context) : optionalTarget(context, 'pane');
  const named = optionalClient(context, 'c');
  const client =
    args.has('c') || named?.session === place?.session
      ? named
      : (latestClient(clients.ofSession(place?.session)) ?? named);
  const subject = { ...place, client };
  if (args.has('a')) {
    for (const [name, value] of variablesOf(context, subject)) caller.print(`${name}=${value}`);
    return;
  }
  const template = args.text(0) ?? args.value('F') ?? DEFAULT_MESSAGE;
  const trace = args.has('v') ? (line: string): void => caller.print(line) : undefined;
  const text = args.has('l') ? template : expand(context, template, subject, { time: new Date(), trace });
  if (args.has('p')) caller.print(text);
  else named?.showMessage(text, { durationMs: integerFlag(context, 'd', 'delay') });
}

/**
 * `open` shows a dialog, and later calls `finish` with what is to be run. That happens within the key that answers,
 * so that keys typed right behind it find the work done. With `-b`, the caller does not wait.
 */
export function ask(
  context: Context,
  client: Client,
  open: (finish: (work: (caller: Caller) => MaybePromise<void>) => void) => void,
): MaybePromise<void> {
  const asking = ({ caller }: Context): Promise<void> =>
    new Promise((resolve, reject) =>
      open((work) => {
        try {
          resolve(work(caller));
        } catch (error) {
          reject(error);
        }
      }),
    );
  // Only `send-keys -K` can answer for a control client, and its next command may be just that.
  return client.control || (context.args.has('b') && !context.args.value('b'))
    ? inBackground({ ...context, caller: client.asCaller() }, asking)
    : asking(context);
}

/** Opens a chooser or the clock for the target pane, now or once a terminal looks there. */
export function enterMode(context: Context, name: PaneMode['name'], dialogFor: PaneMode['dialogFor']): void {
  const mode = { name, dialogFor, isScripted: context.caller.connection !== undefined };
  context.clients.paneModes.enter(targetPane(context).pane, mode, chooserTerminal(context));
}

function liveNames(context: Context, placeholder: string): string[] {
  const listing = listingFor(placeholder);
  const names: string[] = [];
  const collector = { print: (line: string) => names.push(line), complain: () => {}, hook: {} };
  if (listing) runChain(context, collector, [{ words: [...listing.command, '-F', listing.format], line: 1 }]);
  return names;
}

function remember({ state }: Context, type: string, answer: string): void {
  const history = [...(state.promptHistory.get(type) ?? []).filter((each) => each !== answer), answer];
  state.promptHistory.set(type, history.slice(Math.max(0, history.length - getOption(state, 'prompt-history-limit'))));
}

function commandPrompt(context: Context): MaybePromise<void> {
  const { commands, state, args } = context;
  const client = targetClient(context);
  const template = args.has('F') ? expand(context, args.text(0) ?? '%1') : (args.positional[0] ?? '%1');
  const split = (text: string | undefined): string[] | undefined =>
    args.has('l') && text !== undefined ? [text] : text?.split(',');
  const firstCommand = args.text(0)?.split(/[ ,]/)[0];
  const labels = split(args.value('p'))?.map((label) => `${expand(context, label)} `) ?? [
    firstCommand ? `(${firstCommand}) ` : ':',
  ];
  const initial = split(args.value('I'))?.map((text) => expand(context, text)) ?? [];
  const takes = args.choose(['1', 'character'], ['k', 'key'], ['N', 'number']);
  const type = args.value('T') ?? (firstCommand ? 'text' : 'command');
  const runWith = (caller: Caller, answers: string[]): MaybePromise<void> =>
    runNested(context, caller, fillTemplate(template, answers));
  const options: Omit<PromptOptions, 'label' | 'text'> = {
    takes,
    history: state.promptHistory.get(type),
    complete:
      type === 'command'
        ? (words) => completions(commands, words, (placeholder) => liveNames(context, placeholder))
        : undefined,
    changed: args.has('i')
      ? (how, text) => inBackground(context, ({ caller }) => runWith(caller, [how + text]))
      : undefined,
    passOn: (key) => client.input.keyRouter.route(key),
  };
  return ask(context, client, (finish) => {
    const askNext = (answers: string[]): void => {
      const dialog = new PromptDialog(
        { ...options, label: labels[answers.length], text: initial[answers.length] ?? '' },
        (answer) => {
          if (answer && !takes) remember(context, type, answer);
          if (answer === undefined) options.changed?.('=', '');
          if (answer === undefined || args.has('i')) finish(() => undefined);
          else if (answers.length + 1 < labels.length) askNext([...answers, answer]);
          else finish((caller) => runWith(caller, [...answers, answer]));
        },
      );
      client.open(dialog);
    };
    // An incremental prompt starts by saying that it holds nothing.
    options.changed?.('=', '');
    askNext([]);
  });
}

function confirmBefore(context: Context): MaybePromise<void> {
  const { state, args } = context;
  const commands = canonicalCommands(context.commands, commandsIn(context, context.caller, args.positional[0]));
  const yesKey = args.value('c') ?? 'y';
  if (!/^[!-~]$/.test(yesKey)) throw new UserError('invalid confirm key');
  const question = expandFlag(context, 'p') ?? `Confirm '${commands[0]?.words[0]}'? (${yesKey}/n)`;
  // The answer is about what the question named, whatever is current by then.
  const current = currentPlace(context, context.caller);
  const act = (caller: Caller, confirmed: boolean): MaybePromise<void> => {
    if (!confirmed) throw new ReportedFailure();
    if (current && !isLive(state, current)) throw new UserError('that pane has closed meanwhile');
    return runNested(context, { ...caller, current }, commands);
  };
  const client = targetClient(context);
  return ask(context, client, (finish) => {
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
      v: 'Print each step of expanding it.',
      C: 'Keep drawing the panes, as qtm always does.',
      N: 'Accepted for tmux scripts.',
      'c target-client': 'The client that shows it.',
      'd delay': 'Milliseconds that it stays; 0 waits for a key.',
      'F format': 'The message.',
    },
    operands: '[message]',
    needsProcess: (args) => args.has('I'),
    onlyPrints: (args) => args.has('p') && !args.has('I'),
    run: displayMessage,
  },
  {
    name: 'command-prompt',
    summary: 'Ask for a command, or for text that replaces `%%` (or `%1`, `%2`) in one.',
    flags: {
      ...TARGET_CLIENT,
      1: 'Take a single character.',
      i: 'Run the template at every change.',
      k: "Take a key's name.",
      N: 'Take a number.',
      'T prompt-type': 'Which history it uses.',
      b: 'Do not wait for the answer.',
      F: 'Expand formats in the template.',
      l: 'Do not split at commas.',
      'I inputs': 'The text that each answer starts as, with commas between.',
      'p prompts': 'The questions, with commas between.',
    },
    operands: '[template]',
    needsProcess: true,
    run: commandPrompt,
  },
  {
    name: 'show-messages',
    alias: 'showmsgs',
    summary: 'Print the messages that clients were shown, newest first.',
    flags: TARGET_CLIENT,
    onlyPrints: true,
    run({ reporter, caller }) {
      for (const { at, text } of reporter.messages.toReversed())
        caller.print(`${strftime('%H:%M', new Date(at))}: ${clean(text)}`);
    },
  },
  {
    name: 'show-prompt-history',
    alias: 'showphist',
    summary: 'Print what has been typed at prompts.',
    flags: { 'T prompt-type': 'Only at this kind.' },
    onlyPrints: true,
    run({ state, args, caller }) {
      for (const [type, answers] of state.promptHistory) {
        if ((args.value('T') ?? type) === type)
          caller.print([`History for ${type}:`, '', ...answers.map((text, at) => `${at + 1}: ${text}`), ''].join('\n'));
      }
    },
  },
  {
    name: 'clear-prompt-history',
    alias: 'clearphist',
    summary: 'Forget it.',
    flags: { 'T prompt-type': 'Only at this kind.' },
    run: ({ state, args }) =>
      args.has('T') ? state.promptHistory.delete(args.value('T') ?? '') : state.promptHistory.clear(),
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
    needsProcess: true,
    run: confirmBefore,
  },
];
