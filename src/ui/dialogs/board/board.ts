/** The board: every agent in a list, above the selected one's request and a preview of its pane. */

import type { StateCounts } from '../../../agents/status/state.ts';
import { andThen } from '../../../os/maybe-promise.ts';
import type { Key } from '../../../vt/input/key.ts';
import { bindingNames, keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import { type AgentRow, agentKey } from '../../agent-row.ts';
import type { AgentId, ClickTarget } from '../../click-target.ts';
import type { PanePreview } from '../../components/pane-preview.ts';
import { type EditedText, TextEditor } from '../../components/text-editor.ts';
import { steppedIndex, Viewport } from '../../components/viewport.ts';
import {
  CANCEL_KEYS,
  type Dialog,
  type DialogHost,
  isLeftClick,
  listStep,
  type Outcome,
  wheelStep,
} from '../dialog.ts';
import { RequestForm, type RequestProps } from './request-form.ts';
import { arrangeRows } from './row-order.ts';
import type { BoardActions, BoardData } from './source.ts';
import { StartForm, type StartFormProps } from './start-form.ts';

/** For a board on which no age counts seconds. */
const MINUTES_TICK_MS = 10_000;
/** A tick costs more the longer the list, so a long one ticks less often. */
const ROWS_PER_TICK_SECOND = 80;

/** Who gets the keys: the list, the selected agent's pane, or the start form. */
type Mode = { kind: 'list' } | { kind: 'typing' } | { kind: 'start'; form: StartForm };

export interface BoardProps {
  mode:
    | { kind: 'list'; request?: RequestProps }
    | { kind: 'typing'; leaveKey: string }
    | { kind: 'start'; form: StartFormProps };
  query: EditedText;
  rows: AgentRow[];
  /** Whether the filter shows them or not. They set the columns, which so stay still while the user types. */
  allRows: AgentRow[];
  selected: number;
  viewport: Viewport;
  totals: StateCounts;
  unreachableHosts: string[];
  preview?: PanePreview;
  /** Rows come by repository, under headings. */
  isGrouped: boolean;
  isAlone: boolean;
}

export class BoardDialog implements Dialog {
  readonly coversWindow = true;
  private readonly query = new TextEditor();
  private readonly viewport = new Viewport();
  private lastMode: Mode = { kind: 'list' };
  private allRows: AgentRow[] = [];
  private rows: AgentRow[] = [];
  private selected = 0;
  private groupsByRepository = true;
  /** The request that was last drawn, so that a key never acts on one that has not been. */
  private drawnRequest: { form: RequestForm; agent: string; count: number } | undefined;

  constructor(
    private readonly host: DialogHost,
    private readonly data: BoardData,
    private readonly actions: BoardActions,
  ) {
    this.reloadRows();
  }

  get paneId(): number | undefined {
    return this.mode.kind === 'typing' ? this.preview()?.paneId : undefined;
  }

  get tickMs(): number {
    if (!this.drawnRequest && !this.rows.some(({ age }) => age.endsWith('s'))) return MINUTES_TICK_MS;
    return Math.min(1000 * Math.max(1, Math.ceil(this.rows.length / ROWS_PER_TICK_SECOND)), MINUTES_TICK_MS);
  }

  get allowsPrefix(): boolean {
    return this.mode.kind !== 'typing';
  }

  refresh(): void {
    this.reloadRows();
    const id = this.selectedId();
    const requests = id ? this.data.requestsOf(id) : [];
    const drawn = this.drawnRequest?.form;
    if (!id || requests.length === 0) {
      this.drawnRequest = undefined;
      return;
    }
    const form = drawn?.request.identity === requests[0].identity ? drawn : new RequestForm(this.host, requests[0]);
    this.drawnRequest = { form, agent: agentKey(id), count: requests.length };
  }

  props(): BoardProps {
    const { data, rows, allRows, selected, viewport } = this;
    return {
      mode: this.modeProps(),
      query: this.query.value,
      rows,
      allRows,
      selected,
      viewport,
      totals: data.totals(),
      unreachableHosts: data.unreachableHosts(),
      preview: this.preview(),
      isGrouped: this.groupsByRepository && rows.some(({ repository }) => repository),
      isAlone: this.actions.isAlone,
    };
  }

  key(key: Key): Outcome {
    const { mode } = this;
    if (mode.kind === 'list') return this.selectedRequest()?.key(key) ? undefined : this.listKey(key);
    if (mode.kind === 'start') mode.form.key(key);
    else if (bindingNames(key).includes(this.data.leaveKey())) this.setFocus('list');
    else return 'pass';
    return undefined;
  }

  mouse(mouse: Mouse, target: ClickTarget | undefined): Outcome {
    if (this.mode.kind === 'typing' || mouse.action !== 'press') return undefined;
    this.move(wheelStep(mouse));
    if (!isLeftClick(mouse)) return undefined;
    if (target?.kind === 'allow' || target?.kind === 'deny') this.selectedRequest()?.act(target.kind);
    if (target?.kind !== 'agent') return undefined;
    const clicked = this.rows.findIndex(({ id }) => agentKey(id) === agentKey(target.id));
    if (clicked < 0) return undefined;
    this.selected = clicked;
    return this.choose();
  }

  paste(text: string): void {
    const { mode } = this;
    const request = this.drawnRequest?.form;
    if (mode.kind === 'start') mode.form.paste(text);
    else if (request?.isOpen) request.paste(text);
    else this.editQuery(() => this.query.insert(text));
  }

  /** A start form closes by itself once its agent has started. */
  private get mode(): Mode {
    return this.lastMode.kind === 'start' && this.lastMode.form.isClosed ? { kind: 'list' } : this.lastMode;
  }

  private modeProps(): BoardProps['mode'] {
    const { mode, drawnRequest } = this;
    if (mode.kind === 'start') return { kind: 'start', form: mode.form.props() };
    if (mode.kind === 'typing') return { kind: 'typing', leaveKey: this.data.leaveKey() };
    return { kind: 'list', request: drawnRequest?.form.props(drawnRequest.count) };
  }

  private listKey(key: Key): Outcome {
    const { actions } = this;
    const name = keyName(key);
    const step = listStep(name, this.viewport.pageSize);
    if (name === 'C-t') this.openStartForm();
    else if (name === 'C-r') this.toggleGrouping();
    else if (name === 'Escape' && this.query.text) this.editQuery(() => this.query.replace(''));
    else if (CANCEL_KEYS.includes(name)) return actions.isAlone ? () => actions.quit() : 'close';
    else if (name === 'Tab') this.startTyping();
    else if (name === 'Enter') return this.choose();
    else if (name === 'C-s' && !actions.isAlone) return () => actions.toggleSidebar();
    else if (step !== undefined) this.move(step);
    else this.editQuery(() => this.query.key(key));
    return undefined;
  }

  private selectedId(): AgentId | undefined {
    return this.rows.at(this.selected)?.id;
  }

  private preview(): PanePreview | undefined {
    const id = this.selectedId();
    return id && this.data.previewOf(id);
  }

  /** Undefined if the selection has moved since the last drawing. */
  private selectedRequest(): RequestForm | undefined {
    const id = this.selectedId();
    return id && this.drawnRequest?.agent === agentKey(id) ? this.drawnRequest.form : undefined;
  }

  private openStartForm(): void {
    andThen(this.data.startDefaults(this.selectedId()), (defaults) => {
      this.lastMode = { kind: 'start', form: new StartForm(this.host, this.actions, defaults) };
      this.actions.redraw();
    });
  }

  /** A board of its own has no window to jump to, and must not move anyone else's. */
  private choose(): Outcome {
    const id = this.selectedId();
    if (id && !this.actions.isAlone) return () => this.actions.jumpTo(id);
    // Typing would close the form, and lose what is in it.
    if (this.mode.kind !== 'start') this.startTyping();
    return undefined;
  }

  private startTyping(): void {
    if (this.preview()) this.setFocus('typing');
  }

  private setFocus(kind: 'list' | 'typing'): void {
    this.lastMode = { kind };
    this.actions.focusChanged();
  }

  private move(step: number): void {
    this.selected = steppedIndex(this.selected, step, this.rows.length);
  }

  private toggleGrouping(): void {
    this.groupsByRepository = !this.groupsByRepository;
    this.startOver();
  }

  private editQuery(change: () => void): void {
    const before = this.query.text;
    change();
    if (this.query.text !== before) this.startOver();
  }

  /** Lets go of the rows that were held, and selects the most urgent. */
  private startOver(): void {
    this.rows = [];
    this.selected = 0;
    this.reloadRows();
  }

  private reloadRows(): void {
    const { groupsByRepository } = this;
    const held = this.rows.slice(0, this.selected + 1);
    this.allRows = this.data.rows();
    this.rows = arrangeRows(this.allRows, { held, query: this.query.text, groupsByRepository });
  }
}
