/**
 * The board's list: its rows, filter, selection and marks. Rows below the selection are always in order of urgency.
 * The selected row and those above it are held where they are, so that a key never acts on a row that slid into place.
 * Only an agent that begins to wait rises past them, and the selection then stays on its agent.
 */
import { type AgentRow, agentKey, stateWord } from '../../agent-row.ts';
import type { AgentId } from '../../click-target.ts';
import { TextEditor } from '../../components/text-editor.ts';
import { steppedIndex, Viewport } from '../../components/viewport.ts';
import { matchesQuery } from '../dialog.ts';
import type { RosterProps } from './props.ts';

function asGone({ id, name, program, address, directory, repository, branch }: AgentRow): AgentRow {
  const rest = { isGone: true, age: '', summary: '', flags: [], subtasks: [] };
  return { id, name, program, address, directory, repository, branch, ...rest };
}

function searchedText(row: AgentRow): string {
  const { name, program, address, repository, directory, branch, summary, task, reply, flags } = row;
  const texts = [name, program, address, repository ?? directory, branch, summary, task, reply];
  return [stateWord(row), ...texts, ...flags.map(({ text }) => text)].join(' ');
}

function isWaiting({ mark }: AgentRow): boolean {
  return mark?.state === 'waiting';
}

export class Roster {
  readonly viewport = new Viewport();
  /** Those that the filter shows, in the order of the screen. */
  rows: AgentRow[] = [];
  /** Most urgent first. */
  allRows: AgentRow[] = [];
  groupsByRepository = false;
  private readonly query = new TextEditor();
  private readonly marks = new Set<string>();
  /** The keys of the agents that waited at the last reload. */
  private waiting = new Set<string>();
  private selected = 0;

  constructor(private readonly liveRows: () => AgentRow[]) {
    this.reload();
  }

  get selectedRow(): AgentRow | undefined {
    return this.rows.at(this.selected);
  }

  get queryText(): string {
    return this.query.text;
  }

  /** Also those that the filter hides. */
  get markedRows(): AgentRow[] {
    return this.allRows.filter((row) => this.isMarked(row));
  }

  /** The rows after the selected one, and then those before it. */
  get rowsFromNext(): AgentRow[] {
    return [...this.rows.slice(this.selected + 1), ...this.rows.slice(0, this.selected)];
  }

  props(): RosterProps {
    const { rows, allRows, selected, viewport, marks } = this;
    const isGrouped = this.groupsByRepository && rows.some(({ repository }) => repository);
    return { query: this.query.value, rows, allRows, selected, viewport, marks, isGrouped };
  }

  reload(): void {
    const { text } = this.query;
    this.allRows = this.liveRows();
    const waitedBefore = this.waiting;
    this.waiting = new Set(this.allRows.filter(isWaiting).map(({ id }) => agentKey(id)));
    const unplaced = new Map(this.allRows.map((row) => [agentKey(row.id), row]));
    for (const key of this.marks) if (!unplaced.has(key)) this.marks.delete(key);
    const held = this.rows.slice(0, this.selected + 1).map((row) => unplaced.get(agentKey(row.id)) ?? asGone(row));
    for (const { id } of held) unplaced.delete(agentKey(id));
    const rest = [...unplaced.values()].filter((row) => text === '' || matchesQuery(text, searchedText(row)));
    // A row that only mentions another agent, as in a conflict, must not be selected in place of that agent.
    const rank = ({ name }: AgentRow): number => Number(name === text.trim()) + Number(matchesQuery(text, name));
    rest.sort((a, b) => rank(b) - rank(a));
    if (this.groupsByRepository) {
      // The group of the last held row goes on, and the others follow by their most urgent agent.
      const groups = [...new Set([...held.slice(-1), ...rest].map(({ repository }) => repository))];
      rest.sort((a, b) => groups.indexOf(a.repository) - groups.indexOf(b.repository));
    }
    this.rows = [...held, ...rest];
    // With a filter, the best match comes first instead.
    if (text.trim() !== '') return;
    for (const row of this.rows.filter((each) => isWaiting(each) && !waitedBefore.has(agentKey(each.id))))
      this.lift(row);
    const selected = held.at(-1);
    if (selected) this.select(selected.id);
  }

  move(step: number): void {
    this.selected = steppedIndex(this.selected, step, this.rows.length);
  }

  isSelected(id: AgentId): boolean {
    return this.selectedRow !== undefined && agentKey(this.selectedRow.id) === agentKey(id);
  }

  /** Returns false if it has no row. */
  select(id: AgentId): boolean {
    const index = this.rows.findIndex((row) => agentKey(row.id) === agentKey(id));
    if (index >= 0) this.selected = index;
    return index >= 0;
  }

  isMarked({ id }: AgentRow): boolean {
    return this.marks.has(agentKey(id));
  }

  mark(rows: AgentRow[]): void {
    for (const { id } of rows) this.marks.add(agentKey(id));
  }

  unmark(rows: AgentRow[]): void {
    for (const { id } of rows) this.marks.delete(agentKey(id));
  }

  toggleGrouping(): void {
    this.groupsByRepository = !this.groupsByRepository;
    this.startOver();
  }

  /** A space alone finds nothing new, so it leaves the selection where it is. */
  editQuery(change: (query: TextEditor) => void): void {
    const before = this.query.text.trim();
    change(this.query);
    if (this.query.text.trim() !== before) this.startOver();
  }

  /** Moves a row up until it meets one that waits, or the top of its group. */
  private lift(row: AgentRow): void {
    const { rows, groupsByRepository } = this;
    const from = rows.indexOf(row);
    const stops = (above: AgentRow): boolean =>
      isWaiting(above) || (groupsByRepository && above.repository !== row.repository);
    const to = rows.slice(0, from).findLastIndex(stops) + 1;
    rows.splice(to, 0, ...rows.splice(from, 1));
  }

  /** Lets go of the rows that were held, and selects the most urgent. */
  private startOver(): void {
    this.rows = [];
    this.selected = 0;
    this.reload();
  }
}
