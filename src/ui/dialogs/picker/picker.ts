/** A list or tree to choose from, filtered by typing, above a preview. */
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { AgentMark } from '../../agent-row.ts';
import type { ClickTarget } from '../../click-target.ts';
import type { PanePreview } from '../../components/pane-preview.ts';
import { type EditedText, TextEditor } from '../../components/text-editor.ts';
import { steppedIndex, Viewport } from '../../components/viewport.ts';
import { ConfirmDialog } from '../confirm/confirm.ts';
import {
  CANCEL_KEYS,
  type Dialog,
  type DialogHost,
  isLeftClick,
  listStep,
  type Outcome,
  wheelStep,
} from '../dialog.ts';

export type PickerPreview = PanePreview | { lines: string[]; wraps?: boolean };

export interface PickerItem {
  /** Says which item is which when the list is made again. */
  key?: string;
  label: string;
  note: string;
  marks?: AgentMark[];
  children?: PickerItem[];
  isFolded?: boolean;
  /** The first such item starts selected. */
  isCurrent?: boolean;
  /** Undefined for a pane that has closed. */
  preview(): PickerPreview | undefined;
  choose(): void;
  remove?: { question: string; run(): void };
}

interface PickerOptions {
  title: string;
  placeholder: string;
  query?: string;
  /** The items can change by themselves, and are cheap to list again. */
  isLive?: boolean;
  /** Letters are tmux's keys for a list, until `/` starts a filter. */
  isModal?: boolean;
  hasPreview?: boolean;
  /** `d` and `D` remove without a question, as in tmux's lists of buffers and clients. */
  removesUnasked?: boolean;
  items(query: string): PickerItem[];
  /** For items that come late: what is still going on, or has gone wrong. */
  status?(): string | undefined;
}

const LETTER_KEYS = new Map(
  Object.entries({
    j: 'Down',
    k: 'Up',
    h: 'Left',
    l: 'Right',
    '-': 'Left',
    '+': 'Right',
    q: 'Escape',
    x: 'C-x',
    g: 'Home',
    G: 'End',
  }),
);
const FILTER_KEYS = ['/', 'f', 'C-s'];

export interface PickerRow {
  item: PickerItem;
  depth: number;
  isFolded: boolean;
}

export interface PickerProps {
  title: string;
  placeholder: string;
  query: EditedText;
  rows: PickerRow[];
  selected: number;
  viewport: Viewport;
  hasPreview: boolean;
  preview?: PickerPreview;
  status?: string;
}

export class PickerDialog implements Dialog {
  readonly coversWindow = true;
  readonly allowsPrefix = true;
  private readonly query: TextEditor;
  private readonly folds = new Map<string | undefined, boolean>();
  /** The keys of the items that `X` and `D` act on. */
  private readonly tags = new Set<string | undefined>();
  private rows: PickerRow[] = [];
  private selected = 0;
  private readonly viewport = new Viewport();
  private isFiltering: boolean;

  constructor(
    private readonly host: DialogHost,
    private readonly options: PickerOptions,
  ) {
    this.query = new TextEditor(options.query);
    this.isFiltering = !options.isModal;
    this.reload({ keepsSelection: false });
  }

  refresh(): void {
    if (this.options.isLive) this.itemsChanged();
  }

  itemsChanged(): void {
    this.reload({ keepsSelection: true });
  }

  props(): PickerProps {
    const { rows, selected, viewport } = this;
    const { title, placeholder, hasPreview = true } = this.options;
    return {
      title,
      placeholder: this.isFiltering ? placeholder : '/ to filter',
      query: this.query.value,
      rows: rows.map((row) =>
        this.tags.has(row.item.key) ? { ...row, item: { ...row.item, label: `* ${row.item.label}` } } : row,
      ),
      selected,
      viewport,
      hasPreview,
      preview: hasPreview ? rows.at(selected)?.item.preview() : undefined,
      status: this.options.status?.(),
    };
  }

  key(key: Key): Outcome {
    const name = (!this.isFiltering && LETTER_KEYS.get(keyName(key))) || keyName(key);
    const row = this.rows.at(this.selected);
    const step = listStep(name, this.viewport.pageSize);
    if (CANCEL_KEYS.includes(name)) return 'close';
    if (name === 'Enter') return row?.item.choose;
    if (name === 'C-x') return row?.item.remove && (() => this.confirmRemoval([row.item]));
    if (step !== undefined) this.move(step);
    else if (name === 'Left' || name === 'Right') this.fold(name === 'Left' ? 'close' : 'open');
    else if (this.isFiltering) this.edit(() => this.query.key(key));
    else if (name === 'Home' || name === 'End') this.move(name === 'End' ? this.rows.length : -this.rows.length);
    else if (/^\d$/.test(name)) return this.rows.at(Number(name))?.item.choose;
    else if (FILTER_KEYS.includes(name)) this.isFiltering = true;
    else if (row) return this.tagOrRemove(name, row.item);
    return undefined;
  }

  private tagOrRemove(name: string, item: PickerItem): Outcome {
    const { tags, options } = this;
    const tagged = this.rows.map((row) => row.item).filter(({ key, remove }) => remove && tags.has(key));
    if (name === 'X' && tagged.length > 0) return () => this.confirmRemoval(tagged);
    if ((name === 'd' || name === 'D') && options.removesUnasked) {
      for (const { remove } of name === 'd' ? [item] : tagged) remove?.run();
      if (options.items('').length === 0) return 'close';
    } else if (name === 'T') tags.clear();
    else if (name === 'C-t') for (const row of this.rows.filter(({ depth }) => depth === 0)) tags.add(row.item.key);
    else if (name === 't') {
      if (!tags.delete(item.key)) tags.add(item.key);
      this.move(1);
    }
    this.reload({ keepsSelection: true });
    return undefined;
  }

  mouse(mouse: Mouse, target: ClickTarget | undefined): Outcome {
    if (mouse.action !== 'press') return undefined;
    this.move(wheelStep(mouse));
    return isLeftClick(mouse) && target?.kind === 'row' ? this.rows.at(target.index)?.item.choose : undefined;
  }

  paste(text: string): void {
    this.edit(() => this.query.insert(text));
  }

  private confirmRemoval(items: PickerItem[]): void {
    const { host } = this;
    const answer = (confirmed: boolean): void => {
      // What an item holds comes after it, and must go before it.
      if (confirmed) for (const { remove } of items.toReversed()) remove?.run();
      if (!host.dialog) host.open(this);
    };
    const question = items.length === 1 ? items[0].remove?.question : `Remove the ${items.length} that are tagged?`;
    host.open(new ConfirmDialog(`${question} (y/n)`, ['y'], answer));
  }

  private move(step: number): void {
    this.selected = steppedIndex(this.selected, step, this.rows.length);
  }

  /** Folding what is not open goes to its parent. */
  private fold(action: 'open' | 'close'): void {
    const folds = action === 'close';
    const row = this.rows.at(this.selected);
    if (!row) return;
    if (folds && (row.isFolded || !row.item.children?.length)) {
      this.selected = this.rows.findLastIndex(({ depth }, at) => at <= this.selected && depth < Math.max(1, row.depth));
    } else this.folds.set(row.item.key, folds);
    this.reload({ keepsSelection: true });
  }

  private edit(change: () => void): void {
    const before = this.query.text;
    change();
    if (this.query.text === before) return;
    this.folds.clear();
    this.reload({ keepsSelection: false });
  }

  private reload({ keepsSelection }: { keepsSelection: boolean }): void {
    const key = this.rows.at(this.selected)?.item.key;
    const flatten = (items: PickerItem[], depth: number): PickerRow[] =>
      items.flatMap((item) => {
        const isFolded = this.folds.get(item.key) ?? item.isFolded ?? false;
        return [{ item, depth, isFolded }, ...flatten(isFolded ? [] : (item.children ?? []), depth + 1)];
      });
    this.rows = flatten(this.options.items(this.query.text), 0);
    const found = this.rows.findIndex(({ item }) =>
      keepsSelection ? key !== undefined && item.key === key : item.isCurrent,
    );
    this.selected = found >= 0 ? found : keepsSelection ? this.selected : 0;
    this.move(0);
  }
}
