import { captureLines } from '../../../vt/capture.ts';
import { type Key, textKey } from '../../../vt/input/key.ts';
import { parseKeyName } from '../../../vt/input/key-names.ts';
import { UserError } from '../../errors.ts';
import { getOption } from '../../options/store.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { expand, expandFlag } from '../formats.ts';
import { operandWords } from '../launching.ts';
import { integerFlag } from '../numbers.ts';
import { targetPane } from '../targets/find.ts';

export const MAX_KEY_REPEATS = 100_000;

function keysOf({ args }: Context, word: string): Key[] {
  if (args.has('H')) {
    if (!/^(0x)?[0-9a-f]{1,2}$/i.test(word)) throw new UserError(`not a hexadecimal byte: ${word}`);
    const byte = Number.parseInt(word, 16);
    return [{ ...textKey(byte), verbatim: [byte] }];
  }
  const named = args.has('l') ? undefined : parseKeyName(word);
  return named ? [named] : [...word].map((character) => literalKey(character.codePointAt(0) as number));
}

function literalKey(codePoint: number): Key {
  return codePoint < 0x20 || codePoint === 0x7f ? { ...textKey(codePoint), verbatim: [codePoint] } : textKey(codePoint);
}

function sendKeys(context: Context): void {
  const { server, args } = context;
  const place = targetPane(context);
  const words = operandWords(context).map((word) => (args.has('F') ? expand(context, word, place) : word));
  const keys = words.flatMap((word) => keysOf(context, word));
  const repeats = integerFlag(context, 'N', 'repeat count', 1, MAX_KEY_REPEATS) ?? 1;
  if (args.has('R')) server.host(place.pane).resetTerminal();
  for (const host of server.inputTargets(place.pane)) {
    for (let turn = 0; turn < repeats; turn++) {
      if (!host.sendKeys(keys)) throw new UserError(`pane %${host.pane.id} is not reading its input`);
    }
  }
}

function capturePane(context: Context): void {
  const { server, args, caller } = context;
  const place = targetPane(context);
  const { terminal } = server.host(place.pane);
  const [top, bottom] = [-terminal.historySize, terminal.rows - 1];
  const line = (flag: string, extreme: number, fallback: number): number => {
    const text = expandFlag(context, flag, place) ?? '';
    if (text === '-') return extreme;
    return /^[+-]?\d+$/.test(text) ? Math.max(top, Math.min(bottom, Number(text))) : fallback;
  };
  const [start, end] = [line('S', top, 0), line('E', bottom, bottom)].sort((a, b) => a - b);
  const options = { start, end, escapes: args.has('e'), joinWrapped: args.has('J'), keepTrailingSpaces: args.has('N') };
  const text = captureLines(terminal, options).join('\n');
  if (!args.has('p')) throw new UserError('capture-pane needs -p');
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
      if (key) for (const host of context.server.inputTargets(pane)) host.sendKeys([key]);
    },
  },
  {
    name: 'capture-pane',
    alias: 'capturep',
    summary: "Read a pane's text. Line 0 is the top of the screen, negative lines are history, and `-` is either end.",
    flags: {
      ...TARGET_PANE,
      C: 'Write escape characters in octal.',
      e: 'Keep colours and styles, as escape sequences.',
      J: 'Join wrapped lines.',
      N: 'Keep trailing spaces.',
      p: 'Print it.',
      q: 'Accepted for tmux scripts.',
      T: 'Leave out cells that were never written, as qtm always does.',
      'E end-line': 'The last line.',
      'S start-line': 'The first line.',
    },
    run: capturePane,
  },
  {
    name: 'clear-history',
    alias: 'clearhist',
    summary: "Empty a pane's scrollback.",
    flags: TARGET_PANE,
    run: (context) => context.server.host(targetPane(context).pane).terminal.clearHistory(),
  },
];
