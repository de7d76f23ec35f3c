/** A review is one long page of sections, each a list of items. An item takes one row or more, and the cursor is on one item. */
import type { ChangedFile, DiffLine } from '../../../git/diff/comparison.ts';
import type { FileContent } from './file-content.ts';
import type { Note, Side } from './source.ts';

/**
 * A line of code. `old` and `new` are the same for an unchanged line, and counterparts in a change. Side by side, one item
 * shows both; otherwise each has an item of its own.
 */
export interface CodeItem {
  kind: 'code';
  diff: FileSection;
  old?: DiffLine;
  new?: DiffLine;
  shows: Side | 'both';
  /** It is the first changed line of its hunk. */
  startsHunk?: boolean;
}

/** Unchanged lines that are not shown. `first` is a number on the new side. */
export interface GapItem {
  kind: 'gap';
  diff: FileSection;
  first: number;
  count: number;
  heading: string;
}

/** Prose, such as the agent's reply. With `foldedRows`, it is cut to that many until the user opens it. */
export interface TextItem {
  kind: 'text';
  text: string;
  label?: string;
  tone?: 'muted' | 'warning';
  foldedRows?: number;
}

export interface NoteItem {
  kind: 'note';
  note: Note;
  /** Where its first line is in this diff. Without that, the note quotes its lines. */
  line?: number;
  /** It is under a line that is shown side by side, and about the right one. */
  isOnRight?: boolean;
  /** Absent if its file is not in this diff. */
  diff?: FileSection;
}

export type Item =
  | CodeItem
  | GapItem
  | TextItem
  | NoteItem
  /** `entry` is a row of the list of files, and `heading` starts the file's own section. */
  | { kind: 'entry' | 'heading'; diff: FileSection }
  | { kind: 'blank' };

export interface Section {
  /** Never empty. The same array until something in it changes. */
  items(): Item[];
}

/** What the items of a file need from it. */
export interface FileSection extends Section {
  readonly file: ChangedFile;
  readonly content: FileContent | undefined;
  /** The runs of each line, once the highlighter has answered. */
  readonly syntax: Record<Side, string[]> | undefined;
  /** For a line too long to show whole: where the part that is shown starts. */
  readonly excerptStarts: ReadonlyMap<DiffLine, number>;
  readonly notes: readonly Note[];
  readonly isReviewed: boolean;
  readonly isFolded: boolean;
  reveal(gap: GapItem): void;
  showFrom(line: DiffLine, offset: number): void;
}

export const BLANK: Item = { kind: 'blank' };

export function lineOn(item: Item, side: Side): DiffLine | undefined {
  if (item.kind !== 'code') return undefined;
  const isShown = item.shows === side || item.shows === 'both' || item.old === item.new;
  return isShown ? item[side] : undefined;
}

export function numberOn(item: Item, side: Side): number | undefined {
  return lineOn(item, side)?.[side === 'old' ? 'oldNumber' : 'newNumber'];
}

/** Whether `b` stands for `a`, after their section has been built again. */
export function isSameItem(a: Item, b: Item): boolean {
  switch (a.kind) {
    case 'code': {
      const side = lineOn(a, 'new') ? 'new' : 'old';
      return numberOn(a, side) === numberOn(b, side);
    }
    case 'gap':
      return b.kind === 'gap' && b.first < a.first + a.count && a.first < b.first + b.count;
    case 'note':
      return b.kind === 'note' && a.note === b.note;
    case 'text':
      return b.kind === 'text' && a.label === b.label && (a.label !== undefined || a.text === b.text);
    case 'blank':
      return false;
    default:
      return b.kind === a.kind && b.diff.file.rawPath === a.diff.file.rawPath;
  }
}
