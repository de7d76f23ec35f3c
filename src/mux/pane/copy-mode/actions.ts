/** What `send-keys -X` can do, under tmux's names. */

import { UserError } from '../../../os/errors.ts';
import { RowMark } from '../../../vt/grid/row.ts';
import { type Position, Snapshot } from '../../../vt/snapshot.ts';
import type { CopyMode } from './copy-mode.ts';
import { withoutGutter } from './gutter.ts';
import {
  characterInLine,
  indentation,
  lineEnd,
  lineStart,
  markedRow,
  matchingBracket,
  paragraph,
  rowLength,
  type Step,
  stepFrom,
} from './motions.ts';
import { type SelectionUnit, textOf } from './selection.ts';

export interface Delivery {
  /** Also give it to a shell command: this one, or if empty the `copy-command`. */
  pipe?: string;
  toBuffer: boolean;
  toClipboard: boolean;
  bufferPrefix?: string;
  appends?: boolean;
}

interface ActionContext {
  mode: CopyMode;
  operands: string[];
  flags: Set<string>;
  deliver(text: string, delivery: Delivery): void;
  /** If a mouse event is behind this, puts the cursor there and follows the drag. */
  followMouse(): void;
}

interface Action {
  /** Returning `end` leaves copy mode. */
  run(context: ActionContext): unknown;
  /** A repeat count applies to this action. */
  repeats?: boolean;
}

const motion = (to: (mode: CopyMode, context: ActionContext) => Position | undefined): Action => ({
  repeats: true,
  run: (context) => context.mode.moveTo(to(context.mode, context) ?? context.mode.cursor),
});

const change = (run: (mode: CopyMode, context: ActionContext) => unknown): Action => ({
  run: (context) => void run(context.mode, context),
});

const repeatedChange: typeof change = (run) => ({ ...change(run), repeats: true });

function scrolling(rows: (mode: CopyMode) => number, { movesCursor = false, cancelsAtBottom = false } = {}): Action {
  return {
    repeats: true,
    run({ mode }) {
      mode.scroll(rows(mode), { movesCursor });
      const hasReachedBottom = rows(mode) > 0 && mode.scrollPosition === 0;
      return hasReachedBottom && (cancelsAtBottom || (mode.endsAtBottom && !mode.selection)) ? 'end' : undefined;
    },
  };
}

const page = ({ height }: CopyMode): number => Math.max(1, height - 2);
const halfPage = ({ height }: CopyMode): number => Math.max(1, height >> 1);

function wordEnd(mode: CopyMode, separators?: string): Position | undefined {
  const { text, cursor } = mode;
  // vi's cursor is on a character, and emacs's between two.
  if (mode.isVi) return mode.words(separators).end(stepFrom(text, cursor, 1) ?? cursor);
  return stepFrom(text, mode.words(separators).end(cursor), 1);
}

function jump(mode: CopyMode, { reversed = false } = {}): Position | undefined {
  const { text, cursor, lastJump } = mode;
  return (
    lastJump &&
    characterInLine(
      text,
      cursor,
      reversed ? (-lastJump.step as Step) : lastJump.step,
      lastJump.character,
      lastJump.stopsShort,
    )
  );
}

const jumping = (step: Step, { stopsShort = false } = {}): Action =>
  motion((mode, { operands: [character] }) => {
    if (character) mode.lastJump = { step, character, stopsShort };
    return jump(mode);
  });

const prompt = (step: Step): Action =>
  repeatedChange((mode, { flags }) =>
    mode.reveal(markedRow(mode.text, mode.cursor, step, flags.has('o') ? RowMark.Output : RowMark.Prompt)),
  );

const searching = (step: Step, { isRegex }: { isRegex: boolean }): Action =>
  repeatedChange((mode, { operands: [query] }) => {
    if (query && query !== mode.found?.search.query) mode.startSearch(query, step, { isRegex });
    if (mode.found) mode.found.step = step;
    mode.findNext(step);
  });

/** The operand starts with `=` when the text has changed, and with `+` or `-` for the next or previous match. */
const incremental = (step: Step, { isRegex }: { isRegex: boolean }): Action =>
  change((mode, { operands: [operand = ''] }) => {
    const query = operand.slice(1);
    mode.searchOrigin ??= { cursor: mode.cursor, top: mode.top };
    if (operand[0] === '=' || query !== mode.found?.search.query) {
      mode.cursor = mode.searchOrigin.cursor;
      mode.top = mode.searchOrigin.top;
      mode.startSearch(query, step, { isRegex });
    }
    if (operand[0] === '=') mode.findNext(step, { includesCursor: true });
    else mode.findNext(operand[0] === '+' ? 1 : -1);
  });

const selecting = (unit: SelectionUnit): Action =>
  change((mode, { followMouse }) => {
    mode.isDragged = false;
    followMouse();
    mode.selection = { anchor: mode.cursor, unit };
    if (unit !== 'character') mode.isBlock = false;
  });

const UNITS: SelectionUnit[] = ['character', 'word', 'line'];

function clearSelection(mode: CopyMode): void {
  mode.selection = undefined;
}

const SOURCES: Record<string, (mode: CopyMode) => string | undefined> = {
  selection: (mode) => mode.selectedText(),
  line: ({ text, cursor }) =>
    textOf(text, { start: lineStart(text, cursor), end: lineEnd(text, cursor), isBlock: false }),
  'end-of-line': ({ text, cursor, isVi }) =>
    textOf(text, { start: cursor, end: lineEnd(text, cursor), isBlock: false }) + (isVi ? '\n' : ''),
  clean(mode) {
    const selected = mode.selectedText();
    const region = mode.region();
    return selected && withoutGutter(selected, region && !region.isBlock ? region.start.x : 0);
  },
};

/** A family of actions: the plain one, and those that end in `-and-cancel` and `-no-clear`. */
function copying(name: string, source: string, how: 'copy' | 'copy-pipe' | 'pipe' | 'append'): [string, Action][] {
  return ['', '-and-cancel', '-no-clear'].map((ending) => {
    const run = ({ mode, operands, flags, deliver }: ActionContext): unknown => {
      const text = SOURCES[source](mode);
      const pipes = how === 'copy-pipe' || how === 'pipe';
      if (text) {
        deliver(text, {
          pipe: pipes ? (operands[0] ?? '') : undefined,
          toBuffer: how !== 'pipe' && !flags.has('P'),
          toClipboard: how !== 'pipe' && !flags.has('C'),
          bufferPrefix: operands[pipes ? 1 : 0],
          appends: how === 'append',
        });
      }
      if (ending === '') clearSelection(mode);
      return ending === '-and-cancel' ? 'end' : undefined;
    };
    return [name + ending, { run }];
  });
}

const scrollCursorTo = (row: (mode: CopyMode) => number): Action =>
  change((mode) => mode.scroll(mode.cursor.y - row(mode) - mode.top));

export const ACTIONS: ReadonlyMap<string, Action> = new Map([
  ...Object.entries<Action>({
    cancel: { run: () => 'end' },

    'cursor-left': motion(({ text, cursor, isBlock }) =>
      isBlock ? { ...cursor, x: cursor.x - 1 } : stepFrom(text, cursor, -1),
    ),
    'cursor-right': motion(({ text, cursor, isBlock }) =>
      isBlock && cursor.x >= rowLength(text, cursor.y)
        ? { ...cursor, x: Math.min(cursor.x + 1, text.width - 1) }
        : stepFrom(text, cursor, 1),
    ),
    'cursor-up': repeatedChange((mode) => mode.moveRows(-1)),
    'cursor-down': repeatedChange((mode) => mode.moveRows(1)),
    'cursor-down-and-cancel': {
      repeats: true,
      run: ({ mode }) => (mode.cursor.y >= mode.text.rowCount - 1 ? 'end' : mode.moveRows(1)),
    },
    'cursor-centre-vertical': motion(({ cursor, top, height }) => ({ ...cursor, y: top + (height >> 1) })),
    'cursor-centre-horizontal': motion(({ cursor, text }) => ({ ...cursor, x: text.width >> 1 })),
    'start-of-line': motion(({ text, cursor }) => lineStart(text, cursor)),
    'end-of-line': motion(({ text, cursor }) => lineEnd(text, cursor)),
    'back-to-indentation': motion(({ text, cursor }) => indentation(text, cursor)),
    'top-line': motion(({ top }) => ({ x: 0, y: top })),
    'middle-line': motion(({ top, height }) => ({ x: 0, y: top + ((height - 1) >> 1) })),
    'bottom-line': motion(({ top, height }) => ({ x: 0, y: top + height - 1 })),
    'history-top': motion(() => ({ x: 0, y: 0 })),
    'history-bottom': motion(({ text }) => lineEnd(text, { x: 0, y: text.rowCount - 1 })),
    'next-word': motion((mode) => mode.words().next(mode.cursor)),
    'next-space': motion((mode) => mode.words('').next(mode.cursor)),
    'previous-word': motion((mode) => mode.words().previous(mode.cursor)),
    'previous-space': motion((mode) => mode.words('').previous(mode.cursor)),
    'next-word-end': motion((mode) => wordEnd(mode)),
    'next-space-end': motion((mode) => wordEnd(mode, '')),
    'next-paragraph': motion(({ text, cursor }) => paragraph(text, cursor, 1)),
    'previous-paragraph': motion(({ text, cursor }) => paragraph(text, cursor, -1)),
    'next-matching-bracket': motion(({ text, cursor }) => matchingBracket(text, cursor, 1)),
    'previous-matching-bracket': motion(({ text, cursor }) => matchingBracket(text, cursor, -1)),
    'next-prompt': prompt(1),
    'previous-prompt': prompt(-1),
    'jump-forward': jumping(1),
    'jump-backward': jumping(-1),
    'jump-to-forward': jumping(1, { stopsShort: true }),
    'jump-to-backward': jumping(-1, { stopsShort: true }),
    'jump-again': motion((mode) => jump(mode)),
    'jump-reverse': motion((mode) => jump(mode, { reversed: true })),
    'set-mark': change((mode) => {
      mode.mark = mode.cursor;
    }),
    'jump-to-mark': change((mode) => {
      const { mark, cursor } = mode;
      if (!mark) return;
      mode.mark = cursor;
      mode.reveal(mark);
    }),
    'goto-line': change((mode, { operands: [line = ''] }) => {
      if (!/^\d+$/.test(line)) throw new UserError(`not a line number: ${line}`);
      mode.scroll(mode.scrollPosition - Math.min(Number(line), mode.bottomTop), { movesCursor: true });
    }),

    'scroll-up': scrolling(() => -1),
    'scroll-down': scrolling(() => 1),
    'scroll-down-and-cancel': scrolling(() => 1, { cancelsAtBottom: true }),
    'page-up': scrolling((mode) => -page(mode), { movesCursor: true }),
    'page-down': scrolling(page, { movesCursor: true }),
    'page-down-and-cancel': scrolling(page, { movesCursor: true, cancelsAtBottom: true }),
    'halfpage-up': scrolling((mode) => -halfPage(mode), { movesCursor: true }),
    'halfpage-down': scrolling(halfPage, { movesCursor: true }),
    'halfpage-down-and-cancel': scrolling(halfPage, { movesCursor: true, cancelsAtBottom: true }),
    'scroll-top': scrollCursorTo(() => 0),
    'scroll-middle': scrollCursorTo(({ height }) => (height - 1) >> 1),
    'scroll-bottom': scrollCursorTo(({ height }) => height - 1),
    'toggle-position': change((mode) => {
      mode.showsPosition = !mode.showsPosition;
    }),
    'refresh-from-pane': change((mode) => mode.replaceText(new Snapshot(mode.source))),

    'search-forward': searching(1, { isRegex: true }),
    'search-backward': searching(-1, { isRegex: true }),
    'search-forward-text': searching(1, { isRegex: false }),
    'search-backward-text': searching(-1, { isRegex: false }),
    'search-forward-incremental': incremental(1, { isRegex: false }),
    'search-backward-incremental': incremental(-1, { isRegex: false }),
    'search-forward-incremental-regex': incremental(1, { isRegex: true }),
    'search-backward-incremental-regex': incremental(-1, { isRegex: true }),
    'search-again': repeatedChange((mode) => mode.findNext(mode.found?.step ?? 1)),
    'search-reverse': repeatedChange((mode) => mode.findNext(mode.found?.step === -1 ? 1 : -1)),

    'begin-selection': selecting('character'),
    'select-word': selecting('word'),
    'select-line': selecting('line'),
    'stop-selection': change(({ selection, cursor }) => {
      if (selection) selection.fixedEnd = cursor;
    }),
    'clear-selection': change((mode) => {
      if (!mode.selection && mode.found) mode.found.isShown = false;
      clearSelection(mode);
    }),
    'other-end': change((mode) => {
      const { selection, cursor } = mode;
      if (!selection) return;
      mode.selection = { unit: selection.unit, anchor: selection.fixedEnd ?? cursor };
      mode.moveTo(selection.anchor);
    }),
    'selection-mode': change(({ selection }, { operands: [unit = 'c'] }) => {
      if (selection) selection.unit = UNITS.find((name) => name[0] === unit[0]) ?? 'character';
    }),
    'rectangle-on': change((mode) => {
      mode.isBlock = true;
    }),
    'rectangle-off': change((mode) => {
      mode.isBlock = false;
    }),
    'rectangle-toggle': change((mode) => {
      mode.isBlock = !mode.isBlock;
    }),
  }),
  ...copying('copy-selection', 'selection', 'copy'),
  ...copying('copy-line', 'line', 'copy'),
  ...copying('copy-end-of-line', 'end-of-line', 'copy'),
  ...copying('copy-pipe', 'selection', 'copy-pipe'),
  ...copying('copy-pipe-line', 'line', 'copy-pipe'),
  ...copying('copy-pipe-end-of-line', 'end-of-line', 'copy-pipe'),
  ...copying('copy-pipe-clean', 'clean', 'copy-pipe'),
  ...copying('pipe', 'selection', 'pipe'),
  ...copying('append-selection', 'selection', 'append'),
]);
