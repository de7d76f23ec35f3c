/** What an agent has changed, to read, mark and write notes on. It can be opened again after another dialog has replaced it. */
import type { Scope } from '../../../git/diff/comparison.ts';
import { UserError } from '../../../os/errors.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { ClickTarget } from '../../click-target.ts';
import { Viewport } from '../../components/viewport.ts';
import { type Dialog, isLeftClick, type Outcome, wheelStep } from '../dialog.ts';
import type { FileDiff } from './file-diff.ts';
import { activate, bindingOf, type Review } from './keys.ts';
import type { Mode } from './modes.ts';
import { NoteTaking, type Range } from './note-taking.ts';
import { compareSpots, type PlacedItem } from './position.ts';
import { Reader } from './reader.ts';
import { RowCache } from './row-cache.ts';
import { Search } from './search.ts';
import type { ReviewSource } from './source.ts';

const WHEEL_ROWS = 3;

export interface ReviewProps {
  reader: Reader;
  mode?: Mode;
  range?: Range;
  pattern?: RegExp;
  sidebar: Viewport;
  fileRows: RowCache<FileDiff>;
}

export class ReviewDialog implements Dialog, Review {
  readonly coversWindow = true;
  readonly reader: Reader;
  readonly search: Search;
  readonly noteTaking: NoteTaking;
  mode: Mode | undefined;
  private readonly sidebar = new Viewport();
  private readonly fileRows = new RowCache<FileDiff>();
  private watching: { stop(): void } | 'not-yet' | 'paused' = 'not-yet';
  /** The left button went down on the page and has not come up. */
  private press: { wasOnCursor: boolean; hasMoved: boolean } | undefined;

  constructor(
    readonly source: ReviewSource,
    scope?: Scope,
  ) {
    this.reader = new Reader(source, scope);
    this.search = new Search(this.reader);
    this.noteTaking = new NoteTaking(this.reader);
  }

  /** While text is typed, the prefix may be one of the keys that edit it. */
  get allowsPrefix(): boolean {
    return this.source.allowsPrefix && this.mode?.kind !== 'note';
  }

  refresh(): void {
    const { reader, watching } = this;
    reader.page.refresh();
    if (typeof watching === 'object') return;
    this.watching = { stop: this.source.watch(() => reader.look()) };
    // The editor, a merge or a rewind may have changed the files.
    if (watching === 'paused') reader.load(reader.scope);
  }

  props(): ReviewProps {
    const { reader, mode, sidebar, fileRows } = this;
    return { reader, mode, sidebar, fileRows, range: this.noteTaking.range, pattern: this.search.pattern };
  }

  key(key: Key): Outcome {
    const { reader, mode } = this;
    if (mode) {
      if (mode.key(key) === 'done') this.endMode();
      return reader.waitForView();
    }
    const name = keyName(key);
    const binding = bindingOf(name);
    reader.stopMoving();
    return this.guarded(() => {
      if (binding?.changes && this.source.readOnly) throw new UserError('this client is read-only');
      return binding?.run(this, binding.keys.includes(name) ? 1 : -1) ?? reader.waitForView();
    });
  }

  mouse(mouse: Mouse, target: ClickTarget | undefined): Outcome {
    const { reader, mode } = this;
    const rows = WHEEL_ROWS * wheelStep(mouse);
    if (mode?.kind === 'files' || mode?.kind === 'sheet') mode.scrollBy(rows);
    else if (rows !== 0 && mode?.kind !== 'note' && reader.position.scrollBy(rows)) reader.waitForView();
    if (mode?.kind === 'files' && isLeftClick(mouse) && target?.kind === 'file' && mode.choose(target.index))
      this.endMode();
    if (mode || rows !== 0) return undefined;
    return this.guarded(() => this.point(mouse, target));
  }

  paste(text: string): void {
    const { mode } = this;
    if (!mode || mode.kind === 'sheet') return;
    mode.editor.insert(text);
    mode.edited();
  }

  cancel(): void {
    if (typeof this.watching === 'object') this.watching.stop();
    this.watching = 'paused';
    this.reader.page.stopPreparing();
    this.reader.stopMoving();
    this.endMode();
  }

  leave(next: (() => void) | undefined): Outcome {
    this.cancel();
    return next ?? 'close';
  }

  private endMode(): void {
    if (this.mode?.kind === 'note') this.mode.end();
    this.mode = undefined;
  }

  /** A key that cannot do its work says why, in the review itself. */
  private guarded(work: () => Outcome): Outcome {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.reader.fail(error);
      return undefined;
    }
  }

  /** A click moves the cursor, a drag chooses a range, and a click on the cursor is as Enter. */
  private point(mouse: Mouse, target: ClickTarget | undefined): undefined {
    const { reader, noteTaking, press, source } = this;
    const { position, page } = reader;
    const placed = target?.kind === 'row' ? position.inView().findLast(({ y }) => y <= target.index) : undefined;
    const isElsewhere = placed !== undefined && compareSpots(placed, position.cursor) !== 0;
    if (isLeftClick(mouse)) {
      reader.stopMoving();
      noteTaking.endRange();
      if (target?.kind === 'tab') reader.load(source.scopes[target.index]);
      if (target?.kind === 'file' && page.diffs[target.index]) reader.goToFile(page.diffs[target.index]);
      this.press = placed && placed.item.kind !== 'blank' ? { wasOnCursor: !isElsewhere, hasMoved: false } : undefined;
      if (placed && this.press) position.goTo(placed, { isPointedAt: true });
    } else if (press && mouse.action === 'move' && isElsewhere) {
      this.dragTo(placed);
      press.hasMoved = true;
    } else if (press && mouse.action === 'release') {
      this.press = undefined;
      const opensAtOnce = ['gap', 'entry'].includes(position.cursor.item.kind);
      if (!press.hasMoved && (press.wasOnCursor || opensAtOnce)) activate(this);
    }
    return undefined;
  }

  private dragTo(placed: PlacedItem): void {
    const { reader, noteTaking } = this;
    const { cursor } = reader.position;
    if (placed.item.kind !== 'code' || cursor.item.kind !== 'code' || placed.section !== cursor.section) return;
    if (!noteTaking.range && !this.source.readOnly) noteTaking.startRange();
    reader.position.goTo(placed, { isPointedAt: true });
  }
}
