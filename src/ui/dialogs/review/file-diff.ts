/** One file's section of the page: what has been read of it, and what the user has folded or opened. */
import type { ChangedFile, Comparison, DiffLine } from '../../../git/diff/comparison.ts';
import { findAnchor } from '../../../git/diff/line-anchor.ts';
import { describeError } from '../../../os/errors.ts';
import { type Block, type FileContent, readContent } from './file-content.ts';
import { reasonToFold, reasonToWithhold } from './file-facts.ts';
import { BLANK, type CodeItem, type FileSection, type GapItem, type Item, type NoteItem, numberOn } from './items.ts';
import type { Note, ReviewSource, Side } from './source.ts';

/** How many hidden lines one key shows beside each hunk. */
const REVEALED_LINES = 15;

export interface PageContext {
  readonly source: Pick<ReviewSource, 'isReviewed' | 'syntaxOf'>;
  readonly isSideBySide: boolean;
  /** The same array until the notes change. */
  notesOn(file: ChangedFile): readonly Note[];
}

export class FileDiff implements FileSection {
  content: FileContent | undefined;
  syntax: Record<Side, string[]> | undefined;
  readonly excerptStarts = new Map<DiffLine, number>();
  private reading: Promise<void> | undefined;
  private fault: string | undefined;
  /** The user's choice, which comes before any reason to fold it. */
  private isOpened: boolean | undefined;
  /** Numbers on the new side. */
  private readonly revealed = new Set<number>();
  private built: { items: Item[]; from: unknown[] } | undefined;

  constructor(
    public comparison: Comparison,
    public file: ChangedFile,
    private readonly page: PageContext,
  ) {}

  get isReviewed(): boolean {
    return this.page.source.isReviewed(this.file, this.comparison);
  }

  get notes(): readonly Note[] {
    return this.page.notesOn(this.file);
  }

  get isFolded(): boolean {
    if (this.isOpened !== undefined) return !this.isOpened;
    return this.notes.length === 0 && (this.isReviewed || this.foldReason !== undefined);
  }

  /** It has lines to show, and they have not been read yet. */
  get isUnread(): boolean {
    const { file } = this;
    if (this.content || this.hasFailed || file.isBinary || this.isTooLarge) return false;
    return file.insertions + file.deletions > 0 || this.notes.some(({ anchor }) => anchor);
  }

  private get isTooLarge(): boolean {
    return reasonToWithhold(this.file) !== undefined;
  }

  private get foldReason(): string | undefined {
    if (this.isTooLarge) return undefined;
    return this.content?.endings.isAllThatChanged ? 'Only the line endings changed.' : reasonToFold(this.file);
  }

  /** Undefined leaves it to the rules again. */
  setOpen(isOpened: boolean | undefined): void {
    this.isOpened = isOpened;
  }

  /** Never rejects. */
  read(): Promise<void> {
    if (!this.isUnread) return Promise.resolve();
    this.reading ??= readContent(this.comparison, this.file).then(
      (content) => {
        this.content = content;
      },
      (error) => {
        this.fault = describeError(error);
      },
    );
    return this.reading;
  }

  get hasFailed(): boolean {
    return this.fault !== undefined;
  }

  async colour(): Promise<void> {
    const { file, content, page } = this;
    const syntaxOf = (path: string, lines: string[] = []): Promise<string[]> =>
      page.source.syntaxOf(path, lines.join('\n'));
    const [now, old] = await Promise.all([
      syntaxOf(file.path, content?.lines.new),
      file.deletions > 0 ? syntaxOf(file.oldPath ?? file.path, content?.lines.old) : [],
    ]);
    this.syntax = { old, new: now };
  }

  reveal({ first, count }: GapItem): void {
    const end = first + count;
    const isAtTop = first === 1;
    const isAtBottom = end > (this.content?.lines.new.length ?? 0) && !isAtTop;
    for (let number = first; number < end; number++) {
      const isNear = (number < first + REVEALED_LINES && !isAtTop) || (number >= end - REVEALED_LINES && !isAtBottom);
      if (isNear || count <= 2 * REVEALED_LINES) this.revealed.add(number);
    }
    this.built = undefined;
  }

  showFrom(line: DiffLine, offset: number): void {
    this.excerptStarts.set(line, offset);
    this.built = undefined;
  }

  items(): Item[] {
    const from = [this.content, this.fault, this.isFolded, this.isReviewed, this.notes, this.page.isSideBySide];
    if (!this.built?.from.every((each, at) => each === from[at])) this.built = { items: this.build(), from };
    return this.built.items;
  }

  private build(): Item[] {
    const heading: Item = { kind: 'heading', diff: this };
    const remark = (text: string, tone: 'muted' | 'warning' = 'muted'): Item => ({ kind: 'text', text, tone });
    if (this.isFolded)
      return this.foldReason && !this.isReviewed
        ? [heading, remark(`${this.foldReason} Enter shows it.`), BLANK]
        : [heading, BLANK];
    const notes = this.notes.map((note): NoteItem => ({ kind: 'note', note, line: this.lineOf(note), diff: this }));
    if (this.isUnread) return [heading, ...notes.filter(({ note }) => !note.anchor), remark('Reading…'), BLANK];
    const items: Item[] = [heading, ...notes.filter(({ line }) => line === undefined)];
    if (this.fault !== undefined) items.push(remark(`It cannot be read: ${this.fault}`, 'warning'));
    const withheld = reasonToWithhold(this.file);
    if (withheld) items.push(remark(withheld, 'warning'));
    this.addLines(items, notes);
    items.push(BLANK);
    return items;
  }

  private lineOf({ anchor, side }: Note): number | undefined {
    const { content } = this;
    const line = anchor && content && findAnchor(anchor, content.lines[side]);
    if (!line || side === 'new') return line;
    // A note on removed lines says nothing about the same lines where they have stayed.
    const isRemoved = (block: Block): boolean =>
      block.kind === 'change' && block.pairs.some(({ old }) => old?.oldNumber === line + anchor.quote.length - 1);
    return content.blocks.some(isRemoved) ? line : undefined;
  }

  /** Each note goes under its last line, and its lines are shown even if they are outside every hunk. */
  private addLines(items: Item[], notes: NoteItem[]): void {
    const under = { old: new Map<number | undefined, NoteItem[]>(), new: new Map<number | undefined, NoteItem[]>() };
    for (const item of notes) {
      const { line, note } = item;
      if (line === undefined || !note.anchor) continue;
      const last = line + note.anchor.quote.length - 1;
      under[note.side].set(last, [...(under[note.side].get(last) ?? []), item]);
      for (let number = line; note.side === 'new' && number <= last; number++) this.revealed.add(number);
    }
    const add = (item: Item): void => {
      items.push(item);
      if (notes.length === 0) return;
      const isOnRight = item.kind === 'code' && item.shows === 'both';
      items.push(...(under.old.get(numberOn(item, 'old')) ?? []));
      items.push(...(under.new.get(numberOn(item, 'new')) ?? []).map((each) => ({ ...each, isOnRight })));
    };
    for (const block of this.content?.blocks ?? []) for (const item of this.itemsOf(block)) add(item);
  }

  private itemsOf(block: Block): Item[] {
    // A file with one side gets the whole width.
    const isSideBySide = this.page.isSideBySide && this.file.old !== undefined && this.file.new !== undefined;
    const code = (old: DiffLine | undefined, now: DiffLine | undefined, side: Side): CodeItem => ({
      kind: 'code',
      diff: this,
      old,
      new: now,
      shows: isSideBySide ? 'both' : side,
    });
    if (block.kind === 'context') return [code(block.line, block.line, 'new')];
    if (block.kind === 'change') {
      const shown = (side: Side): CodeItem[] =>
        block.pairs.filter((pair) => isSideBySide || pair[side]).map((pair) => code(pair.old, pair.new, side));
      const items = isSideBySide ? shown('new') : shown('old').concat(shown('new'));
      items[0].startsHunk = block.startsHunk;
      return items;
    }
    const items: Item[] = [];
    for (let offset = 0; offset < block.count; offset++) {
      const newNumber = block.newFirst + offset;
      const last = items.at(-1);
      if (this.revealed.has(newNumber) || block.count === 1) {
        const text = this.content?.lines.new[newNumber - 1] ?? '';
        const line: DiffLine = { kind: 'context', text, oldNumber: block.oldFirst + offset, newNumber };
        items.push(code(line, line, 'new'));
      } else if (last?.kind === 'gap') last.count++;
      else items.push({ kind: 'gap', diff: this, first: newNumber, count: 1, heading: '' });
    }
    const last = items.at(-1);
    if (last?.kind === 'gap') last.heading = block.heading;
    return items;
  }
}
