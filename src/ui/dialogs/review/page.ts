/** The sections of a review: what the agent said, then each file, then an ending. Files are read as they come near the view. */

import { type ChangedFile, type Comparison, LEFT_OUT_REASONS } from '../../../git/diff/comparison.ts';
import { counted } from '../../../os/counted.ts';
import { FileDiff, type PageContext } from './file-diff.ts';
import { withNothingHidden } from './glyphs.ts';
import { BLANK, type Item, type Section } from './items.ts';
import { isOnAllChanges, type Note, type ReviewedAgent, type ReviewSource } from './source.ts';

/** Without a list of files at the side, this many are named above the diff. */
const LISTED_FILES = 8;
const NAMED_LEFT_OUT = 200;
/** Files are read this far above and below the view. */
const FILES_AHEAD = 4;
const AFTER_FRAME_MS = 1;
const NO_NOTES: readonly Note[] = [];

/** What one look at the checkout gave. `fault` says why there is no comparison. */
export interface Reading {
  comparison?: Comparison;
  fault?: string;
  agent?: ReviewedAgent;
}

export interface PageLayout {
  isSideBySide: boolean;
  hasSidebar: boolean;
  height: number;
}

function contentKey({ rawPath, rawOldPath, old, new: now }: ChangedFile): string {
  return [rawPath, rawOldPath, old?.mode, old?.id, now?.mode, now?.id].join('\0');
}

function describeEmpty({ scope, title }: Comparison): string {
  if (scope === 'new') return 'Nothing is new since your last review.';
  return scope === 'turn' ? `No file changed in ${title}.` : `No file has changed ${title}.`;
}

/** A section that is built again whenever one of the values that it depends on is another. */
function sectionOf(dependencies: () => unknown[], build: () => Item[]): Section {
  let built: { items: Item[]; from: unknown[] } | undefined;
  return {
    items() {
      const from = dependencies();
      if (!built?.from.every((each, at) => each === from[at])) built = { items: build(), from };
      return built.items;
    },
  };
}

export class Page implements PageContext {
  reading: Reading | undefined;
  diffs: FileDiff[] = [];
  layout: PageLayout = { isSideBySide: false, hasSidebar: false, height: 20 };
  /** The labels of the texts that the user has unfolded. */
  private unfolded: string[] = [];
  private inView: FileDiff[] = [];
  private nearView: FileDiff[] = [];
  private whenIdle: (() => void) | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isReading = false;
  private isColouring = false;
  private closing = '';
  private sorted: { all: readonly Note[]; byPath: Map<string, Note[]>; others: Note[] } | undefined;
  private readonly opening = sectionOf(
    () => [this.reading, this.unfolded, this.layout.hasSidebar, this.layout.height, this.source.notes.all()],
    () => this.openingItems(),
  );
  private readonly ending = sectionOf(
    () => [this.reading, this.sortedNotes().others, this.closing],
    () => this.endingItems(),
  );
  /** The first is the opening, so a file's section comes one after its index in `diffs`. */
  sections: Section[] = [this.opening, this.ending];

  constructor(readonly source: ReviewSource) {}

  get isSideBySide(): boolean {
    return this.layout.isSideBySide;
  }

  get reviewedCount(): number {
    return this.diffs.filter(({ isReviewed }) => isReviewed).length;
  }

  /** Those that would be sent. */
  get finishedNotes(): Note[] {
    return this.source.notes.all().filter(({ isDraft }) => !isDraft);
  }

  /** A file that is as it was keeps what has been read and opened of it. */
  diffsFor({ comparison }: Reading): FileDiff[] {
    const known = new Map(this.diffs.filter((diff) => !diff.hasFailed).map((diff) => [contentKey(diff.file), diff]));
    return (comparison?.files ?? []).map((file) => {
      const diff = known.get(contentKey(file)) ?? new FileDiff(comparison as Comparison, file, this);
      diff.comparison = comparison as Comparison;
      diff.file = file;
      return diff;
    });
  }

  show(reading: Reading, diffs: FileDiff[]): void {
    this.reading = reading;
    this.diffs = diffs;
    this.sorted = undefined;
    this.sections = [this.opening, ...diffs, this.ending];
    this.refresh();
  }

  /** What is new in a later reading, in a few words. Marking a file as reviewed can take it out, which is no news. */
  newsIn({ comparison, agent }: Reading): string | undefined {
    const shown = new Map(this.diffs.map((diff) => [diff.file.rawPath, diff]));
    let count = 0;
    for (const file of comparison?.files ?? []) {
      if (shown.get(file.rawPath)?.file.version !== file.version) count++;
      shown.delete(file.rawPath);
    }
    count += [...shown.values()].filter(({ isReviewed }) => !isReviewed).length;
    if (comparison?.turn?.number !== this.reading?.comparison?.turn?.number) return 'There is a newer turn';
    if (count > 0) return `${counted(count, 'file')} changed meanwhile`;
    return agent?.reply && agent.reply !== this.reading?.agent?.reply ? 'The agent has replied' : undefined;
  }

  notesOn({ rawPath }: ChangedFile): readonly Note[] {
    return this.sortedNotes().byPath.get(rawPath) ?? NO_NOTES;
  }

  /** Reads what changes by itself, such as who else has unreviewed work. */
  refresh(): void {
    this.closing = this.closingWords();
  }

  toggleText(label: string): void {
    const others = this.unfolded.filter((each) => each !== label);
    this.unfolded = others.length < this.unfolded.length ? others : [...others, label];
  }

  /**
   * Reads and colours the files in the sections from `first` to `last`, and then those around them. `whenIdle` is called
   * after the frame, and again each time that more has been read or coloured.
   */
  prepare(first: number, last: number, whenIdle: () => void): void {
    this.whenIdle = whenIdle;
    const start = Math.max(0, first - 1);
    const above = this.diffs.slice(Math.max(0, start - FILES_AHEAD), start).reverse();
    this.inView = this.diffs.slice(start, last);
    this.nearView = [...this.diffs.slice(last, last + FILES_AHEAD), ...above];
    this.prepareSoon();
  }

  /** Nothing that is wanted is left to read or to colour. */
  get isPrepared(): boolean {
    return !this.timer && !this.isReading && !this.isColouring;
  }

  stopPreparing(): void {
    this.inView = this.nearView = [];
    this.whenIdle = undefined;
  }

  /** Starting a process takes milliseconds, so that waits until the frame has gone out. */
  private prepareSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.prepareNext();
      if (!this.isReading) this.whenIdle?.();
    }, AFTER_FRAME_MS);
  }

  private prepareNext(): void {
    const wanted = [...this.inView, ...this.nearView].filter(({ isFolded }) => !isFolded);
    const done = (diff: FileDiff): void => {
      if (this.inView.includes(diff)) this.source.redraw();
      this.prepareSoon();
    };
    const unread = wanted.find(({ isUnread }) => isUnread);
    if (unread && !this.isReading) {
      this.isReading = true;
      unread.read().then(() => {
        this.isReading = false;
        done(unread);
      });
    }
    const plain = wanted.find(({ content, syntax }) => content && !syntax);
    // The text comes first, and starting the highlighter would slow it.
    if (!plain || this.isColouring || (unread && this.inView.includes(unread))) return;
    this.isColouring = true;
    plain.colour().then(() => {
      this.isColouring = false;
      done(plain);
    });
  }

  private sortedNotes(): NonNullable<Page['sorted']> {
    const all = this.source.notes.all();
    if (this.sorted?.all === all) return this.sorted;
    const byPath = new Map<string, Note[]>();
    const others: Note[] = [];
    for (const note of all) {
      const diff =
        this.diffs.find(({ file }) => file.rawPath === note.rawPath) ??
        this.diffs.find(({ file }) => file.rawOldPath === note.rawPath);
      if (diff) byPath.set(diff.file.rawPath, [...(byPath.get(diff.file.rawPath) ?? []), note]);
      else if (!isOnAllChanges(note)) others.push(note);
    }
    this.sorted = { all, byPath, others };
    return this.sorted;
  }

  private openingItems(): Item[] {
    const { reading, diffs, layout } = this;
    if (!reading) return [{ kind: 'text', text: 'Reading…', tone: 'muted' }];
    const { comparison, agent, fault } = reading;
    const labelled = (label: string, text: string | undefined, rows: number, tone?: 'warning'): Item[] =>
      text ? [{ kind: 'text', label, text, tone, foldedRows: this.unfolded.includes(label) ? undefined : rows }] : [];
    const leftOut = comparison?.leftOut ?? [];
    const named = leftOut
      .slice(0, NAMED_LEFT_OUT)
      .map(({ path, reason }) => `${withNothingHidden(path)}: ${LEFT_OUT_REASONS[reason]}`);
    if (leftOut.length > named.length) named.push(`and ${leftOut.length - named.length} more, which agent diff lists`);
    const listed = layout.hasSidebar || diffs.length < 2 ? [] : diffs.slice(0, LISTED_FILES);
    const unlisted = listed.length > 0 ? diffs.length - listed.length : 0;
    const groups: Item[][] = [
      [
        ...labelled('Task', agent?.task, Math.max(2, Math.floor(layout.height / 12))),
        ...labelled('Reply', agent?.reply, Math.max(3, Math.floor(layout.height / 5))),
      ],
      this.source.notes
        .all()
        .filter(isOnAllChanges)
        .map((note): Item => ({ kind: 'note', note })),
      [
        ...(comparison?.notes ?? []).map((text): Item => ({ kind: 'text', text, tone: 'warning' })),
        ...labelled('Left out', named.join('\n'), 3, 'warning'),
      ],
      fault === undefined ? [] : [{ kind: 'text', text: `Nothing to show: ${fault}` }],
      [
        ...listed.map((diff): Item => ({ kind: 'entry', diff })),
        ...(unlisted > 0 ? [{ kind: 'text', text: `and ${unlisted} more; f lists them`, tone: 'muted' } as const] : []),
      ],
    ];
    const items = groups.flatMap((group) => (group.length > 0 ? [...group, BLANK] : []));
    return items.length > 0 ? items : [BLANK];
  }

  private closingWords(): string {
    const { diffs, source } = this;
    if (!this.reading) return '';
    const { comparison } = this.reading;
    const left = diffs.length - this.reviewedCount;
    const noteCount = this.finishedNotes.length;
    const next = source.nextName();
    const sentences = [
      diffs.length === 0 && comparison && describeEmpty(comparison),
      diffs.length > 0 && (left === 0 ? 'All is reviewed.' : `${counted(left, 'file')} left to review.`),
      diffs.length === 0 && source.scopes.length > 1 && 's changes the scope.',
      noteCount > 0 && !source.readOnly && `S sends ${counted(noteCount, 'note')}.`,
      next !== undefined && `a goes on to ${next}.`,
    ];
    return sentences.filter(Boolean).join('  ');
  }

  private endingItems(): Item[] {
    const others = this.sortedNotes().others.map((note): Item => ({ kind: 'note', note }));
    const words = this.closing;
    return [
      ...(others.length > 0 ? [{ kind: 'text', text: 'Notes on other files' } as const, ...others, BLANK] : []),
      words ? { kind: 'text', text: words, tone: this.diffs.length > 0 ? 'muted' : undefined } : BLANK,
    ];
  }
}
