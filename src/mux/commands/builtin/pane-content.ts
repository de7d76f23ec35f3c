import { UserError } from '../../../os/errors.ts';
import { inOrder, type MaybePromise } from '../../../os/maybe-promise.ts';
import { capturePaneText } from '../../../vt/capture.ts';
import { type Key, textKey } from '../../../vt/input/key.ts';
import { bindingNames, parseKeyName } from '../../../vt/input/key-names.ts';
import { escapeOutput } from '../../client/control/channel.ts';
import { sendMouse } from '../../client/mouse-event.ts';
import { strftime } from '../../language/formats/strftime.ts';
import { findBinding, modeTableOf } from '../../model/keys/bindings.ts';
import { getOption } from '../../model/options/store.ts';
import type { Place } from '../../model/state.ts';
import type { ShellText } from '../../pane/jobs.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { PanePipe } from '../../pane/pane-pipe.ts';
import { runAction } from '../copy-mode-actions.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { expand, expandFlag, expandForShell } from '../formats.ts';
import { operandWords } from '../launching.ts';
import { integerFlag } from '../numbers.ts';
import { runChain } from '../runner.ts';
import { currentClient } from '../targets/current.ts';
import { findPlace, targetClient, targetPane } from '../targets/find.ts';
import { store } from './buffers.ts';

const MAX_KEY_REPEATS = 100_000;

function keysOf({ args }: Context, word: string): Key[] {
  if (args.has('H')) {
    if (!/^(0x)?[0-9a-f]{1,2}$/i.test(word)) throw new UserError(`not a hexadecimal byte: ${word}`);
    const byte = Number.parseInt(word, 16);
    return [{ ...textKey(byte), verbatim: [byte] }];
  }
  const named = args.has('l') ? undefined : parseKeyName(word);
  if (named) return [named];
  // An escape sequence must arrive whole, even in a pane that wants every key encoded.
  const holdsSequence = word.includes('\x1b');
  return [...word].map((character) => {
    const key = textKey(character.codePointAt(0) as number);
    return holdsSequence || character < ' ' || character === '\x7f'
      ? { ...key, verbatim: [...Buffer.from(character)] }
      : key;
  });
}

/** Keys for a pane in copy mode go through that mode's bindings. */
function pressInMode(context: Context, place: Place, keys: Key[]): MaybePromise<unknown> {
  const { panes, state, caller } = context;
  return inOrder(keys, (key) => {
    const live = panes.fitted(place.pane);
    if (!live.copyMode) return live.sendKeys([key]);
    const binding = findBinding(state.keyTables, modeTableOf(place.pane), bindingNames(key));
    return binding ? runChain(context, { ...caller, current: place }, binding.commands) : true;
  });
}

/** The keys after the one that closes a chooser or the clock go to the program. */
function pressInDialog(context: Context, live: LivePane, keys: Key[]): void {
  const { clients, caller } = context;
  for (const key of keys) {
    if (!clients.paneModes.takesKeys(live.pane, caller.client)) live.sendKeys([key]);
    else clients.paneModes.press(live.pane, key, currentClient(context, caller));
  }
}

function sendKeys(context: Context): MaybePromise<unknown> {
  const { panes, args, caller } = context;
  const place = args.has('M') ? findPlace(context, 'pane', '=') : targetPane(context);
  const live = panes.fitted(place.pane);
  const { copyMode } = live;
  const { mouse, client } = caller;
  const words = operandWords(context).map((word) => (args.has('F') ? expand(context, word, place) : word));
  const repeats = integerFlag(context, 'N', 'repeat count', 1, MAX_KEY_REPEATS);
  if (args.has('M')) return mouse && sendMouse(live, mouse.onScreen(place.pane.rect), mouse.mouse);
  if (copyMode && words.length === 0) {
    copyMode.repeats = repeats ?? 1;
    return undefined;
  }
  if (args.has('X')) {
    // After a click's pause, a further click may have ended the mode already.
    if (!copyMode && !mouse) throw new UserError('not in a mode');
    const forShell = (text: string): ShellText => expandForShell(context, text, place);
    return copyMode && runAction(context, place, copyMode, { words, repeats, client, mouse, forShell });
  }
  const keys =
    words.length === 0 && caller.key && !args.has('R') ? [caller.key] : words.flatMap((word) => keysOf(context, word));
  if (args.has('R')) live.resetTerminal();
  for (let turn = 0; turn < (repeats ?? 1); turn++) {
    if (args.has('K')) for (const key of keys) targetClient(context, 'c').input.keyRouter.routeSent(key);
    else if (context.clients.paneModes.takesKeys(place.pane, client)) pressInDialog(context, live, keys);
    else if (copyMode)
      return pressInMode(
        context,
        place,
        Array(repeats ?? 1)
          .fill(keys)
          .flat(),
      );
    else {
      const deaf = panes.inputTargets(place.pane).filter((each) => !each.sendKeys(keys));
      if (deaf.length > 0) throw new UserError(`pane %${deaf[0].pane.id} is not reading its input`);
    }
  }
  return undefined;
}

function pipePane(context: Context): void {
  const { panes, jobs, args } = context;
  const place = targetPane(context);
  const live = panes.fitted(place.pane);
  if (place.pane.exit) throw new UserError('target pane has exited');
  const wasPiped = live.pipe !== undefined;
  live.setPipe();
  const written = args.text(0);
  if (!written || (wasPiped && args.has('o'))) return;
  const { command, environment } = expandForShell(context, strftime(written, new Date()), place);
  const directions = { getsOutput: args.has('O') || !args.has('I'), types: args.has('I') };
  const job = jobs.start(command, { session: place.session, environment, streams: true, onOutput() {} });
  place.pane.pipeDirections = directions;
  live.setPipe((listener) => PanePipe.ofJob(job, directions, listener));
}

/** The output that a control client has been sent and that is not on the screen yet, such as half a sequence. */
function capturePending(context: Context, { output }: LivePane): void {
  const { args, caller } = context;
  const bytes = args.has('C') ? escapeOutput(output.unparsed()) : output.unparsed();
  if (!args.has('p')) store(context, bytes);
  else if (caller.printBytes) caller.printBytes(bytes);
  else if (caller.write) caller.write(Buffer.concat([bytes, Buffer.from('\n')]));
  else caller.print(bytes.toString());
}

function capturePane(context: Context): void {
  const { panes, args, caller } = context;
  const place = targetPane(context);
  const live = panes.fitted(place.pane);
  const { terminal } = live;
  if (args.has('P')) {
    capturePending(context, live);
    return;
  }
  if (args.has('a') && !terminal.onAlternateScreen) {
    if (!args.has('q')) throw new UserError('no alternate screen');
    if (args.has('p')) caller.print('');
    return;
  }
  // What tmux calls the alternate screen is the one that has been put aside. History is no part of it.
  const hidden = args.has('a') ? terminal.state.screen.main.grid : undefined;
  const rows = hidden ? { cols: terminal.cols, rowAt: (y: number) => hidden.row(y) } : terminal;
  const [top, bottom] = [hidden ? 0 : -terminal.historySize, terminal.rows - 1];
  const line = (flag: string, extreme: number, fallback: number): number => {
    const text = expandFlag(context, flag, place) ?? '';
    if (text === '-') return extreme;
    return /^[+-]?\d+$/.test(text) ? Math.max(top, Math.min(bottom, Number(text))) : fallback;
  };
  const [start, end] = [line('S', top, 0), line('E', bottom, bottom)].sort((a, b) => a - b);
  const text = capturePaneText(rows, {
    start,
    end,
    escapes: args.has('e'),
    joinWrapped: args.has('J'),
    keepTrailingSpaces: args.has('N'),
    writtenCellsOnly: args.has('T'),
  });
  if (!args.has('p')) store(context, Buffer.from(`${text}\n`));
  else
    caller.print(
      args.has('C') ? text.replace(/[\x1b\\]/g, (character) => (character === '\\' ? '\\\\' : '\\033')) : text,
    );
}

export const PANE_CONTENT_COMMANDS: Command[] = [
  {
    name: 'send-keys',
    alias: 'send',
    summary: 'Type into a pane. A word that is not the name of a key, such as `Enter` or `C-c`, is typed as text.',
    flags: {
      ...TARGET_PANE,
      F: 'Expand formats in the words.',
      H: 'Each word is a byte in hexadecimal.',
      l: 'Every word is text.',
      R: "Reset the pane's terminal first.",
      K: 'Press the keys on the client instead, so that its bindings apply.',
      M: 'Pass on the mouse event that ran this.',
      X: 'Run an action of copy mode.',
      'c target-client': 'The client for `-K`.',
      'N repeat-count': 'Type it all this many times.',
    },
    operands: '[key ...]',
    run: sendKeys,
  },
  {
    name: 'send-prefix',
    summary: 'Type the prefix key into a pane.',
    flags: { ...TARGET_PANE, 2: 'The second prefix.' },
    run(context) {
      const { session, pane } = targetPane(context);
      const key = parseKeyName(getOption(session, context.args.has('2') ? 'prefix2' : 'prefix'));
      if (key) for (const live of context.panes.inputTargets(pane)) live.sendKeys([key]);
    },
  },
  {
    name: 'capture-pane',
    alias: 'capturep',
    summary: "Read a pane's text. Line 0 is the top of the screen, negative lines are history, and `-` is either end.",
    flags: {
      ...TARGET_PANE,
      a: 'While a program uses the alternate screen, read the screen behind it.',
      C: 'Write escape characters in octal.',
      e: 'Keep colours and styles, as escape sequences.',
      J: 'Join wrapped lines.',
      N: 'Keep trailing spaces.',
      p: 'Print it.',
      T: 'Leave out the cells at the end of a line that hold no character.',
      P: 'Read only the output that has had no effect yet, such as half an escape sequence.',
      q: 'With `-a`, give nothing instead of an error.',
      'b buffer-name': 'Without `-p`, the buffer that gets it; by default a new one.',
      'E end-line': 'The last line.',
      'S start-line': 'The first line.',
    },
    onlyPrints: (args) => args.has('p'),
    run: capturePane,
  },
  {
    name: 'pipe-pane',
    alias: 'pipep',
    summary: "Give a pane's output to a shell command, or with no command stop doing so.",
    flags: {
      ...TARGET_PANE,
      I: "Type the command's output into the pane.",
      O: "Give it the pane's output (the default).",
      o: 'Only start one if there was none.',
    },
    operands: '[shell-command]',
    run: pipePane,
  },
  {
    name: 'clear-history',
    alias: 'clearhist',
    summary: "Empty a pane's scrollback.",
    flags: { ...TARGET_PANE, H: 'Its links too, as qtm always does.' },
    run: (context) => context.panes.fitted(targetPane(context).pane).terminal.clearHistory(),
  },
];
