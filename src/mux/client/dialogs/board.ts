/**
 * The board. Rows below the selection are always in order of urgency, within their repositories. The selected row and
 * those above it stay where they are, so that a key never acts on something that slid into place.
 */

import { repositoryOf } from '../../../git/repository.ts';
import { boardPage, scrolledTo } from '../../../ui/chrome/board-size.ts';
import type { AgentRow, DialogScene } from '../../../ui/scene.ts';
import type { Key } from '../../../vt/input/key.ts';
import { bindingNames, keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import { agentTotals } from '../../model/attention.ts';
import { getOption } from '../../model/options/store.ts';
import type { Pane } from '../../model/state.ts';
import { agentRows } from '../agent-rows.ts';
import type { Client } from '../client.ts';
import { requestsAt } from './board-requests.ts';
import { CANCEL_KEYS, type Dialog, listStep, matchesQuery, type Outcome, wheelStep } from './dialog.ts';
import { LineEditor } from './line-editor.ts';
import { RequestForm } from './request-form.ts';
import { StartForm } from './start-form.ts';

/** For a board on which no age counts seconds. */
const MINUTES_TICK_MS = 10_000;
/** A tick costs more the longer the list, so a long one ticks less often. */
const ROWS_PER_TICK_SECOND = 80;

export class BoardDialog implements Dialog {
  readonly coversWindow = true;
  private readonly query = new LineEditor();
  private rows: AgentRow[] = [];
  private selected = 0;
  private top = 0;
  private isTyping = false;
  /** For the request that was last drawn, so that a key never acts on one that has not been. */
  private form: RequestForm | undefined;
  private formRow: number | undefined;
  private startForm: StartForm | undefined;
  private prefersGroups = true;

  constructor(private readonly client: Client) {
    client.parts.attention.changeCounts.expire();
    this.arrange();
  }

  /** The pane that gets the keys, while typing. */
  get pane(): Pane | undefined {
    return this.isTyping ? this.selectedPane() : undefined;
  }

  get tickMs(): number {
    if (!this.form && !this.rows.some(({ age }) => age.endsWith('s'))) return MINUTES_TICK_MS;
    return 1000 * Math.min(Math.ceil(this.rows.length / ROWS_PER_TICK_SECOND) || 1, MINUTES_TICK_MS / 1000);
  }

  get allowsPrefix(): boolean {
    return !this.isTyping;
  }

  scene(): DialogScene {
    const { client } = this;
    const rect = client.fullArea();
    this.arrange();
    const pane = this.selectedPane();
    this.top = scrolledTo(this.top, this.selected, boardPage(rect));
    this.formRow = this.selectedId();
    const requests = this.formRow === undefined ? [] : requestsAt(client.parts, this.formRow);
    if (requests[0]?.identity !== this.form?.request.identity)
      this.form = requests[0] && new RequestForm(client, requests[0]);
    return {
      kind: 'board',
      request: this.starting ? undefined : this.form?.scene(requests.length),
      form: this.starting?.scene(),
      isGrouped: this.isGrouped(this.rows),
      faults: client.parts.attention.machines.faults,
      rect,
      query: this.query.text,
      rows: this.rows,
      selected: this.selected,
      top: this.top,
      totals: agentTotals(client.parts.state),
      preview: pane && { paneId: pane.id, terminal: client.parts.panes.fitted(pane).terminal },
      isTyping: this.isTyping,
      isAlone: client.isBoardOnly,
      leaveKey: this.leaveKey(),
    };
  }

  key(key: Key): Outcome {
    const { client } = this;
    const name = keyName(key);
    if (this.isTyping) {
      if (!bindingNames(key).includes(this.leaveKey())) return 'pass';
      this.setTyping(false);
    } else if (this.starting) this.starting.key(key);
    else if (this.shownForm()?.key(key)) return undefined;
    else if (name === 'C-t') this.openStartForm();
    else if (name === 'C-r') this.regroup();
    else if (name === 'Escape' && this.query.text) this.edit(() => this.query.replace(''));
    else if (CANCEL_KEYS.includes(name)) return client.isBoardOnly ? () => client.leave(undefined) : 'close';
    else if (name === 'Tab') this.setTyping(true);
    else if (name === 'Enter') return this.choose();
    else if (name === 'C-s' && !client.isBoardOnly) return () => client.toggleSidebar();
    else {
      const step = listStep(name, boardPage(client.fullArea()));
      if (step === undefined) this.edit(() => this.query.key(key));
      else this.move(step);
    }
    return undefined;
  }

  mouse(mouse: Mouse): Outcome {
    if (this.isTyping || mouse.action !== 'press') return undefined;
    this.move(wheelStep(mouse));
    const target = this.client.screen.compositor.targetAt(mouse.x, mouse.y);
    if (mouse.button === 'left' && (target?.kind === 'allow' || target?.kind === 'deny'))
      this.shownForm()?.act(target.kind);
    if (mouse.button !== 'left' || target?.kind !== 'pane') return undefined;
    this.selected = Math.max(
      0,
      this.rows.findIndex(({ paneId }) => paneId === target.id),
    );
    return this.choose();
  }

  paste(text: string): void {
    if (this.starting) this.starting.paste(text);
    else if (this.form?.isOpen) this.form.paste(text);
    else this.edit(() => this.query.insert(text));
  }

  private get starting(): StartForm | undefined {
    return this.startForm?.isClosed ? undefined : this.startForm;
  }

  private shownForm(): RequestForm | undefined {
    return this.formRow === this.selectedId() ? this.form : undefined;
  }

  private leaveKey(): string {
    const prefix = getOption(this.client.session, 'prefix');
    return prefix === 'None' ? 'C-b' : prefix;
  }

  private selectedPane(): Pane | undefined {
    return this.client.parts.state.panes.get(this.selectedId() ?? -1);
  }

  private selectedId(): number | undefined {
    return this.rows.at(this.selected)?.paneId;
  }

  private isGrouped(rows: AgentRow[]): boolean {
    return this.prefersGroups && rows.some(({ repository }) => repository);
  }

  private openStartForm(): void {
    const { client } = this;
    const directory = client.parts.panes.fitted(this.selectedPane() ?? client.activePane).currentPath();
    // A linked worktree is another agent's, to be neither shared nor branched from by default.
    this.startForm = new StartForm(client, repositoryOf(directory)?.mainRoot ?? directory);
  }

  private regroup(): void {
    this.prefersGroups = !this.prefersGroups;
    this.startOver();
  }

  private startOver(): void {
    this.rows = [];
    this.selected = this.top = 0;
    this.arrange();
  }

  /** A board of its own has no window to jump to, and must not move anyone else's. */
  private choose(): Outcome {
    const id = this.selectedId();
    if (id !== undefined && !this.client.isBoardOnly) return () => this.client.jumpToRow(id);
    this.setTyping(true);
    return undefined;
  }

  private setTyping(isTyping: boolean): void {
    this.isTyping = isTyping && this.selectedPane() !== undefined;
    this.client.parts.changes.structureChanged();
  }

  private move(step: number): void {
    this.selected = Math.max(0, Math.min(this.selected + step, this.rows.length - 1));
  }

  private edit(change: () => void): void {
    const before = this.query.text;
    change();
    if (this.query.text !== before) this.startOver();
  }

  private arrange(): void {
    const live = new Map(agentRows(this.client.parts).map((row) => [row.paneId, row]));
    const held = this.rows
      .slice(0, this.selected + 1)
      .map(
        (row) =>
          live.get(row.paneId) ?? { ...row, mark: undefined, binding: undefined, age: '', summary: '', subtasks: [] },
      );
    for (const { paneId } of held) live.delete(paneId);
    const matches = ({ mark, agent, place, where, summary }: AgentRow): boolean =>
      matchesQuery(this.query.text, `${mark?.state} ${agent} ${place} ${where} ${summary}`);
    const rest = this.query.text ? [...live.values()].filter(matches) : [...live.values()];
    // The group of the last held row goes on, and the others follow by their most urgent agent.
    const groups = new Set([...held.slice(-1), ...rest].map(({ repository }) => repository));
    const order = new Map([...groups].map((repository, at) => [repository, at]));
    const groupOf = ({ repository }: AgentRow): number => order.get(repository) ?? 0;
    if (this.isGrouped([...held, ...rest])) rest.sort((a, b) => groupOf(a) - groupOf(b));
    this.rows = [...held, ...rest];
  }
}
