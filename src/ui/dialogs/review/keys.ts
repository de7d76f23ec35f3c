/** The keys of the page. The help lists them in this order. */
import { anchorAt } from '../../../git/diff/line-anchor.ts';
import { UserError } from '../../../os/errors.ts';
import type { Outcome } from '../dialog.ts';
import { excerptStart, MAX_SHOWN_LINE_LENGTH } from './code-rows.ts';
import type { FileDiff } from './file-diff.ts';
import { type CodeItem, type Item, lineOn, numberOn } from './items.ts';
import { FilesMode, type Mode, SearchMode, SheetMode } from './modes.ts';
import type { NoteTaking } from './note-taking.ts';
import type { Reader } from './reader.ts';
import type { Search } from './search.ts';
import type { ReviewActions } from './source.ts';

export interface Review {
  readonly reader: Reader;
  readonly search: Search;
  readonly noteTaking: NoteTaking;
  mode: Mode | undefined;
  /** Closes the review, and then does `next`. */
  leave(next: (() => void) | undefined): Outcome;
}

export interface Binding {
  keys: string[];
  /** The keys of the opposite direction, if it has one. */
  backKeys?: string[];
  /** The keys as the help shows them. */
  label: string;
  help: string;
  /** A read-only client cannot do it. */
  changes?: true;
  // biome-ignore lint/suspicious/noConfusingVoidType: most keys have no outcome
  run(review: Review, direction: 1 | -1): Outcome | void;
}

function fileOf({ reader }: Review): FileDiff {
  reader.checkShown();
  const { diffs } = reader.page;
  if (diffs.length === 0) throw new UserError('there is no changed file here');
  const diff = diffs.length === 1 ? diffs[0] : reader.diff;
  if (!diff) throw new UserError('go to a file first; J goes to the next');
  return diff;
}

function actionOf<Name extends keyof ReviewActions>({ reader }: Review, name: Name): NonNullable<ReviewActions[Name]> {
  const action = reader.source.actions[name];
  if (!action) throw new UserError('that cannot be done from this review');
  return action;
}

function turnPage({ reader: { position } }: Review, rows: number): void {
  if (position.scrollBy(rows)) return;
  if (rows > 0) position.goToEnd();
  else position.goToStart();
}

/** A file with no lines to show, such as a binary or a folded one, counts as one hunk. */
function startsHunk(item: Item): boolean {
  if (item.kind === 'code') return item.startsHunk === true;
  return item.kind === 'heading' && !item.diff.isReviewed && !item.diff.items().some(({ kind }) => kind === 'code');
}

function stepHunk({ reader }: Review, direction: 1 | -1): void {
  reader.seek(reader.position.cursor, { direction, accepts: startsHunk }, (item) => {
    if (!item) reader.notice = { text: `No ${direction > 0 ? 'later' : 'earlier'} hunk` };
  });
}

function stepNote({ reader }: Review, direction: 1 | -1): void {
  const accepts = ({ kind }: Item): boolean => kind === 'note';
  const skips = ({ notes }: FileDiff): boolean => notes.length === 0;
  reader.seek(reader.position.cursor, { direction, accepts, skips, unfolds: () => true, wraps: true }, (item) => {
    if (!item) reader.notice = { text: 'There is no note; c writes one' };
  });
}

/** Backwards, it goes to the top of this file first. */
function stepFile({ reader }: Review, direction: 1 | -1): void {
  const { section, index } = reader.position.cursor;
  const isInsideFile = index > 0 && section <= reader.page.diffs.length;
  const diff = reader.page.diffs[direction < 0 && isInsideFile ? section - 1 : section - 1 + direction];
  if (diff) reader.goToFile(diff);
  else if (direction > 0) reader.position.goToEnd();
  else reader.position.goToStart();
}

/** Returns false unless the item has a line that is too long to show whole. */
function showNextPart(item: CodeItem): boolean {
  let hasLongLine = false;
  for (const side of ['old', 'new'] as const) {
    const line = lineOn(item, side);
    if (!line || line.text.length <= MAX_SHOWN_LINE_LENGTH || (side === 'old' && item.old === item.new)) continue;
    const next = excerptStart(item, side) + MAX_SHOWN_LINE_LENGTH;
    item.diff.showFrom(line, next < line.text.length ? next : 0);
    hasLongLine = true;
  }
  return hasLongLine;
}

/** Does what suits the item under the cursor. */
export function activate(review: Review): void {
  const { reader, noteTaking } = review;
  const { item, y, section, index } = reader.position.cursor;
  const { diff } = reader;
  const writeNote = (): void => {
    if (!reader.source.readOnly) review.mode = noteTaking.write();
  };
  if (noteTaking.range || item.kind === 'note') writeNote();
  else if (item.kind === 'entry') reader.goToFile(item.diff);
  else if (item.kind === 'gap') item.diff.reveal(item);
  else if (item.kind === 'heading' || diff?.isFolded) diff?.setOpen(diff.isFolded);
  else if (item.kind === 'text' && item.label) reader.page.toggleText(item.label);
  else if (item.kind === 'code' && !showNextPart(item)) writeNote();
  // The item may have been scrolled through, and be shorter now.
  if (y < 0 && !review.mode) reader.position.place({ section, index }, 1);
}

/** A reviewed file is folded, and the cursor goes on to one that is not. */
function toggleReviewed(review: Review): void {
  const { reader } = review;
  const diff = fileOf(review);
  const isMarking = !diff.isReviewed;
  const isInList = reader.position.cursor.item.kind === 'entry';
  const mark = async (): Promise<void> => {
    await reader.source.setReviewed(diff.file, isMarking);
    diff.setOpen(isMarking ? false : undefined);
    if (!isMarking || isInList || (reader.diff ?? diff) !== diff) return;
    const { diffs } = reader.page;
    const at = diffs.indexOf(diff);
    const next = [...diffs.slice(at), ...diffs.slice(0, at)].find(({ isReviewed }) => !isReviewed);
    if (next) reader.goToFile(next);
    else reader.position.goToEnd();
  };
  reader.attempt(mark());
}

/** On a removed line or a heading, it opens at the next line that the file has. */
function openEditor(review: Review): void {
  const { reader } = review;
  const diff = fileOf(review);
  const { item, index } = reader.position.cursor;
  const items = diff.items();
  const isAbove = item.kind === 'heading' || item.kind === 'entry' || !reader.diff;
  const from = isAbove ? Math.max(0, items.findIndex(startsHunk)) : index;
  const onNewSide = (each: Item): boolean => numberOn(each, 'new') !== undefined;
  const nearest = items.slice(from).find(onNewSide) ?? items.findLast(onNewSide);
  const ofNote = item.kind === 'note' && item.note.side === 'new' ? item.line : undefined;
  const line = ofNote ?? (nearest && numberOn(nearest, 'new'));
  const anchor = line && diff.content ? anchorAt(diff.content.lines.new, line) : undefined;
  reader.attempt(actionOf(review, 'edit')(diff.file, anchor));
}

function stepScope({ reader }: Review): void {
  const { scopes } = reader.source;
  if (scopes.length === 1) throw new UserError('with no agent here, there is only the whole branch to show');
  reader.load(scopes[(scopes.indexOf(reader.scope) + 1) % scopes.length]);
}

function openNext(review: Review): Outcome {
  const { source } = review.reader;
  if (source.nextName() !== undefined) return review.leave(source.actions.openNext);
  review.reader.notice = { text: 'No other agent has unreviewed work' };
  return undefined;
}

/** Escape ends a range or a search first. */
function backOut(review: Review): Outcome {
  const { noteTaking, search, reader } = review;
  if (noteTaking.range) noteTaking.endRange();
  else if (search.pattern) search.setQuery('');
  else return review.leave(reader.source.actions.goBack);
  return undefined;
}

const MOVES: Binding[] = [
  {
    keys: ['j', 'Down', 'C-n'],
    backKeys: ['k', 'Up', 'C-p'],
    label: 'j k ↓ ↑',
    help: 'Next, previous line',
    run: ({ reader }, direction) => reader.position.step(direction),
  },
  { keys: [']'], backKeys: ['['], label: '] [', help: 'Next, previous hunk', run: stepHunk },
  {
    keys: ['J', 'Right', 'Tab', '}'],
    backKeys: ['K', 'Left', 'BTab', '{'],
    label: 'J K → ←',
    help: 'Next, previous file',
    run: stepFile,
  },
  {
    keys: ['Space', 'NPage', 'C-f', 'C-v'],
    backKeys: ['b', 'PPage', 'M-v'],
    label: 'Space b',
    help: 'A page down, up',
    run: (review, direction) => turnPage(review, direction * review.reader.position.pageRows),
  },
  {
    keys: ['C-d'],
    backKeys: ['C-u'],
    label: 'C-d C-u',
    help: 'Half a page down, up',
    run: (review, direction) => turnPage(review, direction * Math.ceil(review.reader.position.pageRows / 2)),
  },
  {
    keys: ['G', 'End', 'M->'],
    backKeys: ['g', 'Home', 'M-<'],
    label: 'g G',
    help: 'The top, the end',
    run: ({ reader: { position } }, direction) => (direction > 0 ? position.goToEnd() : position.goToStart()),
  },
  {
    keys: ['f'],
    label: 'f',
    help: 'Choose a file',
    run(review) {
      review.mode = new FilesMode(review.reader);
    },
  },
  {
    keys: ['/', 'C-s'],
    label: '/',
    help: 'Search',
    run(review) {
      review.mode = new SearchMode(review.reader, review.search);
    },
  },
  {
    keys: ['n'],
    backKeys: ['N'],
    label: 'n N',
    help: 'Next, previous match',
    run: ({ search }, direction) => search.next(direction),
  },
];

const VIEWS: Binding[] = [
  { keys: ['Enter'], label: 'Enter', help: 'Unfold, fold, or write a note', run: activate },
  { keys: ['s'], label: 's', help: 'Scope: last turn, new, branch', run: stepScope },
  { keys: ['R'], label: 'R', help: 'Read the files again', run: ({ reader }) => reader.load(reader.scope) },
  {
    keys: ['|'],
    label: '|',
    help: 'Side by side, or one column',
    run({ reader }) {
      reader.wantsSideBySide = !reader.page.isSideBySide;
    },
  },
];

const NOTES: Binding[] = [
  {
    keys: ['c'],
    label: 'c',
    help: 'Write or edit a note',
    changes: true,
    run(review) {
      review.mode = review.noteTaking.write();
    },
  },
  {
    keys: ['v', 'V'],
    label: 'v',
    help: 'Start a range for a note',
    changes: true,
    run: ({ noteTaking }) => (noteTaking.range ? noteTaking.endRange() : noteTaking.startRange()),
  },
  { keys: [')'], backKeys: ['('], label: ') (', help: 'Next, previous note', run: stepNote },
  {
    keys: ['d', 'DC'],
    label: 'd',
    help: 'Delete the note',
    changes: true,
    run: ({ noteTaking }) => noteTaking.remove(),
  },
  { keys: ['u'], label: 'u', help: 'Bring it back', changes: true, run: ({ noteTaking }) => noteTaking.undoRemoval() },
  {
    keys: ['S'],
    label: 'S',
    help: 'Send the notes to the agent',
    changes: true,
    run(review) {
      const show = async (): Promise<void> => {
        const sheet = await review.noteTaking.preview();
        review.mode ??= sheet;
      };
      review.reader.attempt(show());
    },
  },
];

const STEPS: Binding[] = [
  { keys: ['r'], label: 'r', help: 'Mark the file as reviewed, or not', changes: true, run: toggleReviewed },
  { keys: ['e'], label: 'e', help: 'Open the file in your editor', changes: true, run: openEditor },
  { keys: ['a'], label: 'a', help: 'Next agent with unreviewed work', run: openNext },
  {
    keys: ['m'],
    label: 'm',
    help: 'Merge the worktree…',
    changes: true,
    run: (review) => review.reader.attempt(actionOf(review, 'merge')()),
  },
  {
    keys: ['U'],
    label: 'U',
    help: 'Rewind the last turn…',
    changes: true,
    run: (review) => actionOf(review, 'rewind')(),
  },
  { keys: ['T'], label: 'T', help: 'Read the conversation', run: (review) => actionOf(review, 'viewConversation')() },
  {
    keys: ['o'],
    label: 'o',
    help: "Go to the agent's pane",
    changes: true,
    run: (review) => review.leave(actionOf(review, 'goToAgent')),
  },
  {
    keys: ['?'],
    label: '?',
    help: 'These keys',
    run(review) {
      review.mode = new SheetMode('Keys', { kind: 'keys', keys: helpFor(review.reader.source.readOnly) });
    },
  },
  { keys: ['Escape', 'C-g'], label: 'Esc', help: 'End a range or a search, or close', run: backOut },
  { keys: ['q', 'C-c'], label: 'q', help: 'Close', run: (review) => review.leave(review.reader.source.actions.goBack) },
];

const GROUPS = [MOVES, VIEWS, NOTES, STEPS];

/** An empty row comes between groups. */
function helpFor(readOnly: boolean): [string, string][] {
  return GROUPS.flatMap((group): [string, string][] => [
    ['', ''],
    ...group.filter(({ changes }) => !changes || !readOnly).map(({ label, help }): [string, string] => [label, help]),
  ]).slice(1);
}

export function bindingOf(name: string): Binding | undefined {
  return GROUPS.flat().find(({ keys, backKeys }) => keys.includes(name) || backKeys?.includes(name));
}
