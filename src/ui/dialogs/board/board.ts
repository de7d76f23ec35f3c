/** The board: every agent in a list, above what the selected one asks or said, and a preview of its pane. */
import type { Key } from '../../../vt/input/key.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { ClickTarget } from '../../click-target.ts';
import { type Dialog, type DialogHost, isLeftClick, type Outcome, wheelStep } from '../dialog.ts';
import type { Board, Mode } from './mode.ts';
import { ListMode } from './modes/list.ts';
import type { BoardProps } from './props.ts';
import { Roster } from './roster.ts';
import { Selection } from './selection.ts';
import type { BoardActions, BoardData } from './source.ts';

/** For a board on which no age counts seconds. */
const MINUTES_TICK_MS = 10_000;
/** A tick costs more the longer the list, so a long one ticks less often. */
const ROWS_PER_TICK_SECOND = 80;

export class BoardDialog implements Dialog, Board {
  readonly coversWindow = true;
  readonly roster: Roster;
  readonly selection: Selection;
  private readonly list: Mode = new ListMode(this);
  private mode = this.list;
  private hasTurnsHint = false;
  /** The latest key was the prefix, which ended typing into a pane. */
  private hasJustLeftPane = false;

  constructor(
    readonly host: DialogHost,
    readonly data: BoardData,
    readonly actions: BoardActions,
  ) {
    const roster = new Roster(() => data.rows());
    this.roster = roster;
    this.selection = new Selection({ host, data, actions, roster, isInList: () => this.mode === this.list });
  }

  get paneId(): number | undefined {
    return this.mode.typesIntoPane ? this.selection.preview?.paneId : undefined;
  }

  get tickMs(): number {
    const { rows } = this.roster;
    if (!this.selection.request && !rows.some(({ age }) => age.endsWith('s'))) return MINUTES_TICK_MS;
    return Math.min(1000 * Math.max(1, Math.ceil(rows.length / ROWS_PER_TICK_SECOND)), MINUTES_TICK_MS);
  }

  get allowsPrefix(): boolean {
    return !this.mode.typesIntoPane;
  }

  enter(mode: Mode): void {
    const movesFocus = mode.typesIntoPane !== this.mode.typesIntoPane;
    this.mode = mode;
    if (movesFocus) this.actions.focusChanged();
  }

  leave(mode: Mode): void {
    if (this.mode === mode) this.enter(this.list);
  }

  shows(mode: Mode): boolean {
    return this.mode === mode && this.host.dialog === this;
  }

  refresh(): void {
    this.roster.reload();
    this.selection.refresh();
    this.mode.refresh?.();
    const lacksTurns = this.roster.allRows.some(({ lacksTurnsLayer }) => lacksTurnsLayer);
    this.hasTurnsHint = lacksTurns && (this.hasTurnsHint || this.data.takeTurnsHint());
  }

  /** Another dialog has covered it. If that one comes back here, the request has to be read again. */
  cancel(): void {
    this.selection.request?.restartGuard();
    this.actions.covered();
  }

  props(): BoardProps {
    return {
      mode: this.mode.props(),
      roster: this.roster.props(),
      details: this.selection.props(),
      totals: this.data.totals(),
      unreachableHosts: this.data.unreachableHosts(),
      isLookingForConflicts: this.data.isLookingForConflicts(),
      hasTurnsHint: this.hasTurnsHint,
    };
  }

  key(key: Key): Outcome {
    const { mode, hasJustLeftPane } = this;
    this.hasJustLeftPane = false;
    if (hasJustLeftPane && this.data.pastesImage(key)) {
      this.pasteImage();
      return undefined;
    }
    const outcome = mode.key(key);
    this.hasJustLeftPane = mode.typesIntoPane === true && this.mode !== mode;
    return outcome;
  }

  mouse(mouse: Mouse, target: ClickTarget | undefined): Outcome {
    if (isLeftClick(mouse)) return this.mode.click?.(target);
    const step = mouse.action === 'press' ? wheelStep(mouse) : 0;
    if (step === 0) return undefined;
    if (target?.kind === 'details') this.selection.scroll(step);
    else this.mode.wheel?.(step);
    return undefined;
  }

  paste(text: string): void {
    this.mode.paste?.(text);
  }

  pasteImage(): void {
    if (this.mode.pasteImage) this.mode.pasteImage();
    else this.host.showMessage('an image can go to an agent or into a prompt, and not here', { isError: true });
  }
}
