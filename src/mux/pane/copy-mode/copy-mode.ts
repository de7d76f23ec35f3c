/** A pane in copy mode: a still picture of its text, a cursor in that, a selection and a search. */
import { type Position, Snapshot } from '../../../vt/snapshot.ts';
import type { Terminal } from '../../../vt/terminal.ts';
import { getOption } from '../../model/options/store.ts';
import type { Pane } from '../../model/state.ts';
import { characterStart, rowLength, type Step, Words } from './motions.ts';
import { MAX_COUNTED_MATCHES, type Match, Search } from './search.ts';
import { type Region, regionOf, type Selection, textOf } from './selection.ts';

interface ActiveSearch {
  search: Search;
  step: Step;
  /** Where each counted match starts. */
  starts: number[];
  current?: Match;
  /** Off after Escape, while `n` still works. */
  isShown: boolean;
}

export class CopyMode {
  text: Snapshot;
  cursor: Position;
  /** The first row shown. */
  top: number;
  height: number;
  selection: Selection | undefined;
  isBlock = false;
  mark: Position | undefined;
  found: ActiveSearch | undefined;
  /** Where an incremental search began. */
  searchOrigin: { cursor: Position; top: number } | undefined;
  lastJump: { step: Step; character: string; stopsShort: boolean } | undefined;
  /** How many times the next command runs. */
  repeats = 1;
  /** Scrolling to the bottom ends the mode, as it should when the wheel began it. */
  endsAtBottom = false;
  showsPosition = true;
  /** The selection is being made with the mouse, which takes in the cell under it. */
  isDragged = false;
  wordSeparators = '';
  /** The column that moving up and down tries to keep, and the length of the row where it was chosen. */
  private goal = { x: 0, length: 0 };

  constructor(
    readonly pane: Pane,
    public source: Terminal,
  ) {
    this.text = new Snapshot(source);
    this.height = source.rows;
    this.top = this.bottomTop;
    this.cursor = { x: source.cursorX, y: this.top + source.cursorY };
  }

  get isVi(): boolean {
    return getOption(this.pane, 'mode-keys') === 'vi';
  }

  /** `top` when scrolled all the way down. */
  get bottomTop(): number {
    return Math.max(0, this.text.rowCount - this.height);
  }

  get scrollPosition(): number {
    return this.bottomTop - this.top;
  }

  words(separators = this.wordSeparators): Words {
    return new Words(this.text, separators);
  }

  region(): Region | undefined {
    const { text, selection, cursor, isBlock } = this;
    return (
      selection &&
      regionOf(text, selection, cursor, this.words(), {
        isBlock,
        isInclusive: this.isVi || (this.isDragged && selection.unit === 'character'),
      })
    );
  }

  /** With nothing selected, the match under the cursor. */
  selectedText(): string | undefined {
    const region = this.region();
    if (region) return textOf(this.text, region);
    const match = this.found?.isShown ? this.found.current : undefined;
    return match && this.text.text.slice(match.start, match.end);
  }

  moveTo({ x, y }: Position): void {
    const row = Math.max(0, Math.min(y, this.text.rowCount - 1));
    this.cursor = characterStart(this.text, { x: Math.max(0, Math.min(x, this.text.width)), y: row });
    this.top = Math.max(Math.min(this.top, row), row - this.height + 1);
  }

  /** As in tmux, a cursor at the end of a line goes to the ends of the others, unless it came there from within one. */
  moveRows(count: number): void {
    const { cursor, text } = this;
    const length = rowLength(text, cursor.y);
    if (cursor.x !== length) this.goal = { x: cursor.x, length };
    const y = Math.max(0, Math.min(cursor.y + count, text.rowCount - 1));
    const { x, length: goalLength } = this.goal;
    const end = rowLength(text, y);
    if (y === cursor.y) return;
    if (this.isBlock && this.selection) this.moveTo({ x: cursor.x, y });
    else this.moveTo({ x: x >= goalLength ? end : Math.min(x, end), y });
  }

  /** Moves the view. The cursor keeps its place in the text if it can, or with `movesCursor` its place on the screen. */
  scroll(count: number, { movesCursor = false } = {}): void {
    const top = Math.max(0, Math.min(this.top + count, this.bottomTop));
    const wanted = movesCursor ? this.cursor.y + count : this.cursor.y;
    this.top = top;
    this.moveRows(Math.max(top, Math.min(wanted, top + this.height - 1)) - this.cursor.y);
  }

  /** As `moveTo`, but a place out of sight comes to the middle of the screen. */
  reveal(position: Position): void {
    if (position.y < this.top || position.y >= this.top + this.height) {
      this.top = Math.max(0, Math.min(position.y - (this.height >> 1), this.bottomTop));
    }
    this.moveTo(position);
  }

  startSearch(query: string, step: Step, options: { isRegex: boolean }): void {
    const search = new Search(query, options);
    this.found = query === '' ? undefined : { search, step, starts: this.countMatches(search), isShown: true };
  }

  /** `includesCursor` lets a match at the cursor count. */
  findNext(step: Step, { includesCursor = false } = {}): void {
    const { found, text: snapshot } = this;
    if (!found) return;
    const { search, current } = found;
    const { text } = snapshot;
    const cursor = snapshot.offsetOf(this.cursor);
    const isAtCurrent = current !== undefined && (cursor === current.start || cursor === current.end);
    const [forwardFrom, backwardFrom] = isAtCurrent
      ? [current.end, current.start]
      : [cursor + (includesCursor || !this.isVi ? 0 : 1), cursor];
    const wraps = getOption(this.pane, 'wrap-search');
    const { starts } = found;
    // While the count is complete it says where the next match is, which saves reading the text a second time.
    const isCounted = starts.length < MAX_COUNTED_MATCHES;
    const at = (start: number | undefined): Match | undefined =>
      start === undefined ? undefined : search.firstFrom(text, start);
    const after = (offset: number): Match | undefined =>
      isCounted ? at(starts.find((start) => start >= offset)) : search.firstFrom(text, offset);
    const before = (offset: number): Match | undefined =>
      isCounted ? at(starts.findLast((start) => start < offset)) : search.lastBefore(text, offset);
    const match =
      step > 0
        ? (after(forwardFrom) ?? (wraps ? after(0) : undefined))
        : (before(backwardFrom) ?? (wraps ? before(text.length) : undefined));
    found.isShown = true;
    if (match) this.showMatch(match, { atItsEnd: step > 0 && !this.isVi });
  }

  showMatch(match: Match, { atItsEnd = false } = {}): void {
    if (this.found) this.found.current = match;
    this.reveal(this.text.positionAt(atItsEnd ? match.end : match.start));
  }

  /** Such as `3 of 57`. */
  matchCount(): string | undefined {
    if (!this.found?.isShown) return undefined;
    const { starts, current } = this.found;
    const total = `${starts.length}${starts.length === MAX_COUNTED_MATCHES ? '+' : ''}`;
    const position = current ? starts.indexOf(current.start) + 1 : 0;
    if (starts.length === 0) return 'no matches';
    return position > 0 ? `${position} of ${total}` : `${total} matches`;
  }

  /** For a newer or an older snapshot of the same pane. */
  replaceText(text: Snapshot): void {
    const { scrollPosition, found } = this;
    const row = this.cursor.y - this.top;
    if (text.width !== this.text.width) text.rewrap(this.text.width, []);
    this.text = text;
    this.top = Math.max(0, this.bottomTop - scrollPosition);
    this.selection = this.mark = undefined;
    this.moveTo({ x: this.cursor.x, y: this.top + row });
    if (found) this.found = { ...found, current: undefined, starts: this.countMatches(found.search) };
  }

  private countMatches(search: Search): number[] {
    const { text } = this.text;
    return search.matches(text, 0, text.length).map(({ start }) => start);
  }

  resize(width: number, height: number): void {
    if (width === this.text.width && height === this.height) return;
    const row = this.cursor.y - this.top;
    const { selection } = this;
    const positions = [this.cursor, selection?.anchor, selection?.fixedEnd, this.mark].filter(
      (position) => position !== undefined,
    );
    if (width !== this.text.width) this.text.rewrap(width, [...new Set(positions)]);
    this.height = height;
    this.top = Math.max(0, Math.min(this.cursor.y - Math.min(row, height - 1), this.bottomTop));
    this.moveTo(this.cursor);
  }
}
