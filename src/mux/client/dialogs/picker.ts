/** A list or tree to choose from, filtered by typing, above a preview. */
import { pickerPage, scrolledTo } from '../../../ui/chrome/board-size.ts';
import type { AgentMark, DialogScene } from '../../../ui/scene.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { ParsedCommand } from '../../language/syntax.ts';
import type { Pane } from '../../model/state.ts';
import type { Client } from '../client.ts';
import { ConfirmDialog } from './confirm.ts';
import { CANCEL_KEYS, type Dialog, listStep, type Outcome, wheelStep } from './dialog.ts';
import { LineEditor } from './line-editor.ts';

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
  preview(): { pane: Pane; top?: number } | { lines: string[] };
  choose(): void;
  remove?: { question: string; commands: ParsedCommand[] };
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
  items(query: string): PickerItem[];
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

interface PickerRow {
  item: PickerItem;
  depth: number;
  isFolded: boolean;
}

export class PickerDialog implements Dialog {
  readonly coversWindow = true;
  readonly allowsPrefix = true;
  private readonly query: LineEditor;
  private readonly folds = new Map<string | undefined, boolean>();
  private rows: PickerRow[] = [];
  private selected = 0;
  private top = 0;
  private isFiltering: boolean;

  constructor(
    private readonly client: Client,
    private readonly options: PickerOptions,
  ) {
    this.query = new LineEditor(options.query);
    this.isFiltering = !options.isModal;
    this.list(false);
  }

  scene(): DialogScene {
    const { client, options } = this;
    if (options.isLive) this.list(true);
    const rect = client.fullArea();
    const page = this.page();
    this.top = scrolledTo(this.top, this.selected, page);
    const item = this.rows.at(this.selected)?.item;
    const shown = options.hasPreview === false ? undefined : item?.preview();
    const live = shown && 'pane' in shown && client.parts.state.panes.has(shown.pane.id) ? shown : undefined;
    return {
      kind: 'picker',
      rect,
      title: options.title,
      placeholder: this.isFiltering ? options.placeholder : '/ to filter',
      query: this.query.text,
      rows: this.rows
        .slice(this.top, this.top + page)
        .map(({ item: { label, note, marks = [], children = [] }, depth, isFolded }) => ({
          label,
          note,
          marks,
          depth,
          fold: children.length === 0 ? undefined : isFolded ? 'closed' : 'open',
        })),
      top: this.top,
      selected: this.selected,
      count: this.rows.length,
      canRemove: item?.remove !== undefined,
      preview: live && {
        paneId: live.pane.id,
        terminal: client.parts.panes.fitted(live.pane).terminal,
        top: live.top,
      },
      previewLines: shown && 'lines' in shown ? shown.lines : undefined,
    };
  }

  key(key: Key): Outcome {
    const name = (!this.isFiltering && LETTER_KEYS.get(keyName(key))) || keyName(key);
    const row = this.rows.at(this.selected);
    const step = listStep(name, this.page());
    if (CANCEL_KEYS.includes(name)) return 'close';
    if (name === 'Enter') return row?.item.choose;
    if (name === 'C-x') return row?.item.remove && (() => this.confirmRemoval(row.item));
    if (step !== undefined) this.move(step);
    else if (name === 'Left' || name === 'Right') this.fold(name === 'Left');
    else if (this.isFiltering) this.edit(() => this.query.key(key));
    else if (name === 'Home' || name === 'End') this.move(name === 'End' ? this.rows.length : -this.rows.length);
    else if (/^\d$/.test(name)) return this.rows.at(Number(name))?.item.choose;
    else this.isFiltering = FILTER_KEYS.includes(name);
    return undefined;
  }

  mouse(mouse: Mouse): Outcome {
    if (mouse.action !== 'press') return undefined;
    this.move(wheelStep(mouse));
    const target = this.client.screen.compositor.targetAt(mouse.x, mouse.y);
    return mouse.button === 'left' && target?.kind === 'row' ? this.rows.at(target.index)?.item.choose : undefined;
  }

  paste(text: string): void {
    this.edit(() => this.query.insert(text));
  }

  private page(): number {
    return pickerPage(this.client.fullArea(), this.options.hasPreview !== false);
  }

  private confirmRemoval({ remove }: PickerItem): void {
    const { client } = this;
    const answer = (confirmed: boolean): void => {
      if (confirmed && remove) client.keys.runCommands(remove.commands);
      if (!client.dialog) client.open(this);
    };
    client.open(new ConfirmDialog(`${remove?.question} (y/n)`, ['y'], answer));
  }

  private move(step: number): void {
    this.selected = Math.max(0, Math.min(this.selected + step, this.rows.length - 1));
  }

  /** Folding what is not open goes to its parent. */
  private fold(folds: boolean): void {
    const row = this.rows.at(this.selected);
    if (!row) return;
    if (folds && (row.isFolded || !row.item.children?.length)) {
      this.selected = this.rows.findLastIndex(({ depth }, at) => at <= this.selected && depth < Math.max(1, row.depth));
    } else this.folds.set(row.item.key, folds);
    this.list(true);
  }

  private edit(change: () => void): void {
    const before = this.query.text;
    change();
    if (this.query.text === before) return;
    this.folds.clear();
    this.list(false);
  }

  private list(keepsSelection: boolean): void {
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
