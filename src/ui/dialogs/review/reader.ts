/** Reading a review: which comparison is shown, where the cursor is in it, and the moves that may have to wait for a file. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Scope } from '../../../git/diff/comparison.ts';
import { anchorAt, findAnchor } from '../../../git/diff/line-anchor.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import type { Span } from '../../chrome/text.ts';
import { themeFor } from '../../theme.ts';
import type { Look } from './code-rows.ts';
import type { FileDiff } from './file-diff.ts';
import { type Item, isSameItem, numberOn, type Section } from './items.ts';
import { Page, type Reading } from './page.ts';
import { Position, type Spot } from './position.ts';
import { RowCache } from './row-cache.ts';
import { rowsOf } from './rows.ts';
import type { ReviewSource } from './source.ts';

const STILL_READING = 'the changes are still being read; try again once they show';

export interface Notice {
  text: string;
  isError?: boolean;
}

export interface Quest {
  direction: 1 | -1;
  accepts(item: Item): boolean;
  /** A folded file is opened if this holds for it, once it has been read. */
  unfolds?(diff: FileDiff): boolean;
  /** A file for which this holds is passed over without being read. */
  skips?(diff: FileDiff): boolean;
  /** It goes on from the other end. */
  wraps?: boolean;
}

export class Reader {
  readonly page: Page;
  readonly position: Position;
  scope: Scope;
  /** What has changed since the page was read. It is shown only when the user asks. */
  news: string | undefined;
  /** The outcome of the last key. */
  notice: Notice | undefined;
  /** The user's choice, which comes before what the width suggests. */
  wantsSideBySide: boolean | undefined;
  writing: Look['writing'];
  /** As of the last drawing. */
  private lastLook: Look = { theme: themeFor({}), width: 78 };
  private readonly codeRows = new RowCache<Item>();
  /** Only the latest load may show what it finds. */
  private loading: Promise<void> | undefined;
  /** A move that waits for files. The next key ends it. */
  private move: AbortController | undefined;

  /** Without a scope, it takes the narrowest that has something to review. */
  constructor(
    readonly source: ReviewSource,
    scope: Scope | undefined,
  ) {
    this.page = new Page(source);
    this.position = new Position(this.page, (item) => this.rowsOf(item).length);
    this.scope = scope ?? source.scopes[0];
    this.load(scope);
  }

  get isBusy(): boolean {
    return this.loading !== undefined || this.move !== undefined;
  }

  /** The file that the cursor is in, or on in the list. */
  get diff(): FileDiff | undefined {
    const { item, section } = this.position.cursor;
    const { diffs } = this.page;
    return item.kind === 'entry' ? diffs.find((diff) => diff === item.diff) : diffs[section - 1];
  }

  fit(look: Look, height: number): void {
    this.lastLook = look;
    this.position.resize(height);
  }

  rowsOf(item: Item, { isChosen = false } = {}): Span[][] {
    const { lastLook: look, writing } = this;
    const make = (): Span[][] => rowsOf(item, { ...look, writing, isChosen });
    // The others can change while they stay the same item.
    if (item.kind !== 'code' || isChosen) return make();
    return this.codeRows.get(item, [look.theme, look.width, look.pattern, item.diff.syntax], make);
  }

  /** The cursor stays on its line, if the new comparison has that. */
  load(scope: Scope | undefined): void {
    this.scope = scope ?? this.scope;
    const work = async (): Promise<void> => {
      const reading = await (scope ? this.read(scope) : this.readNarrowest());
      if (this.loading !== loading) return;
      if (reading.comparison) this.source.showing(reading.comparison);
      if (reading.comparison) await this.source.notes.follow(reading.comparison).catch((error) => this.fail(error));
      const diffs = this.page.diffsFor(reading);
      const first = this.counterpartIn(diffs) ?? diffs.find(({ isFolded }) => !isFolded);
      if (!first?.isFolded) await first?.read();
      if (this.loading !== loading) return;
      this.scope = reading.comparison?.scope ?? this.scope;
      this.news = undefined;
      if (this.notice?.text === STILL_READING) this.notice = undefined;
      this.show(reading, diffs);
    };
    const loading: Promise<void> = work().finally(() => {
      if (this.loading === loading) this.loading = undefined;
    });
    this.loading = loading;
    this.attempt(loading);
  }

  /** Looks at the checkout again. Only a page with no files is replaced at once. */
  async look(): Promise<void> {
    const shown = this.page.reading;
    if (this.loading) return;
    const reading = await this.read(this.scope);
    if (this.loading || this.page.reading !== shown || !reading.comparison) return;
    const news = this.page.newsIn(reading);
    if (this.page.diffs.length === 0 && !this.writing && (news || !shown?.comparison)) this.load(this.scope);
    else if (news !== this.news) {
      this.news = news;
      this.source.redraw();
    }
  }

  /** Keys wait for it, and a failure becomes the notice. */
  attempt(work: Promise<unknown>): void {
    this.source.holdKeys(work.catch((error) => this.fail(error)).then(() => this.source.answerKey()));
  }

  /** Keys wait until the files in view have been read. Otherwise the next page could pass over a file's lines unseen. */
  waitForView(): undefined {
    const unreadInView = (): FileDiff | undefined =>
      [this.diff, ...this.position.inView().map(({ section }) => this.page.diffs[section - 1])].find(
        (diff) => diff?.isUnread && !diff.isFolded,
      );
    const readAll = async (): Promise<void> => {
      for (let diff = unreadInView(); diff; diff = unreadInView()) await diff.read();
    };
    if (unreadInView()) this.attempt(readAll());
    return undefined;
  }

  /** For a key that acts on what is shown. It is not kept for later, since the user has yet to see what it would act on. */
  checkShown(): void {
    if (!this.page.reading) throw new UserError(STILL_READING);
  }

  fail(error: unknown): void {
    this.notice = { text: describeError(error), isError: true };
  }

  stopMoving(): void {
    this.move?.abort();
    this.move = undefined;
    this.notice = undefined;
  }

  goToFile(diff: Section): void {
    this.position.place({ section: this.page.sections.indexOf(diff), index: 0 }, 0);
  }

  /** Goes to the nearest item past `from` that the quest accepts. `done` is told whether there was one. */
  seek(from: Spot, quest: Quest, done: (item: Item | undefined) => void): void {
    this.stopMoving();
    const move = new AbortController();
    this.move = move;
    const work = this.find(from, quest, move.signal).then((spot) => {
      if (move.signal.aborted) return;
      this.move = undefined;
      if (spot) this.position.goTo(spot);
      done(spot && this.position.itemAt(spot));
    });
    this.attempt(work);
  }

  private async find(from: Spot, quest: Quest, signal: AbortSignal): Promise<Spot | undefined> {
    const { direction, accepts, unfolds, skips, wraps } = quest;
    const { sections, diffs } = this.page;
    for (let step = 0; step <= sections.length; step++) {
      const unwrapped = from.section + step * direction;
      const section = (unwrapped + sections.length) % sections.length;
      if (section !== unwrapped && !wraps) return undefined;
      const diff: FileDiff | undefined = diffs[section - 1];
      if (diff && skips?.(diff)) continue;
      if (diff && (unfolds || !diff.isFolded)) await (diff.isUnread ? diff.read() : step > 0 && nextTurn());
      if (signal.aborted || sections !== this.page.sections) return undefined;
      if (diff?.isFolded && unfolds?.(diff)) diff.setOpen(true);
      const isPast = (index: number): boolean => step > 0 || (index - from.index) * direction > 0;
      const isFound = (item: Item, index: number): boolean => isPast(index) && accepts(item);
      const items = sections[section].items();
      const index = direction > 0 ? items.findIndex(isFound) : items.findLastIndex(isFound);
      if (index >= 0) return { section, index };
    }
    return undefined;
  }

  private async read(scope: Scope): Promise<Reading> {
    try {
      return { comparison: await this.source.compare(scope), agent: this.source.agent() };
    } catch (error) {
      return { fault: describeError(error), agent: this.source.agent() };
    }
  }

  private async readNarrowest(): Promise<Reading> {
    const { source } = this;
    const readings: Reading[] = [];
    for (const scope of source.scopes) {
      const reading = await this.read(scope);
      const { comparison } = reading;
      if (comparison?.files.some((file) => !source.isReviewed(file, comparison))) return reading;
      readings.push(reading);
    }
    return readings.find(({ comparison }) => comparison?.files.length) ?? readings[0];
  }

  private counterpartIn(diffs: FileDiff[]): FileDiff | undefined {
    const path = this.page.diffs[this.position.cursor.section - 1]?.file.rawPath;
    if (path === undefined) return undefined;
    return diffs.find(({ file }) => file.rawPath === path) ?? diffs.find(({ file }) => file.rawOldPath === path);
  }

  private show(reading: Reading, diffs: FileDiff[]): void {
    const { page, position } = this;
    const { item, y, section } = position.cursor;
    const [before, after] = [page.diffs[section - 1], this.counterpartIn(diffs)];
    const staysAtEnd = section > page.diffs.length && page.reading?.comparison?.title === reading.comparison?.title;
    page.show(reading, diffs);
    if (!after) {
      if (staysAtEnd) position.goToEnd();
      else position.goToStart();
      return;
    }
    const items = after.items();
    const number = item.kind === 'gap' ? item.first : (numberOn(item, 'new') ?? numberOn(item, 'old'));
    let index = items.findIndex((each) => isSameItem(item, each));
    if (after !== before && number !== undefined) {
      const anchor = numberOn(item, 'new') && before.content && anchorAt(before.content.lines.new, number);
      const line = (anchor && after.content && findAnchor(anchor, after.content.lines.new)) || number;
      index = items.findIndex(
        (each) => (each.kind === 'gap' ? each.first + each.count - 1 : (numberOn(each, 'new') ?? 0)) >= line,
      );
    }
    position.place({ section: page.sections.indexOf(after), index: Math.max(0, index) }, y);
  }
}
