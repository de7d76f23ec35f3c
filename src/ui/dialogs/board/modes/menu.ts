/** The selected row's actions, with a plain key each. It leaves the request in view, since it can allow that. */
import type { Key } from '../../../../vt/input/key.ts';
import { keyName } from '../../../../vt/input/key-names.ts';
import type { AgentId, ClickTarget } from '../../../click-target.ts';
import { steppedIndex } from '../../../components/viewport.ts';
import { CANCEL_KEYS, listStep, type Outcome } from '../../dialog.ts';
import type { Board, Mode } from '../mode.ts';
import type { MenuProps } from '../props.ts';
import { offeredActions, openSelected, perform } from '../row-actions.ts';

const SCROLL_STEPS = new Map(Object.entries({ j: 1, k: -1, 'S-Down': 1, 'S-Up': -1 }));

export class ActionMenu implements Mode {
  /** Actions come and go with the agent's state, so the one that the arrows chose is known by its key. */
  private selectedKey: string | undefined;
  /** In the order of the last drawing, which is what a click points at. */
  private drawnKeys: string[] = [];

  constructor(private readonly board: Board) {}

  props(): MenuProps {
    const choices = offeredActions(this.board).map(({ key, label }) => ({ key, label }));
    this.drawnKeys = choices.map(({ key }) => key);
    const title = this.board.roster.selectedRow?.name ?? 'Board';
    return { kind: 'menu', title, choices, selected: this.selectedIndex() };
  }

  key(key: Key): Outcome {
    const { board } = this;
    const name = keyName(key);
    const step = listStep(name, 1);
    const scrollStep = SCROLL_STEPS.get(name);
    if (name === 'Enter') return this.selectedKey ? this.choose(this.selectedKey) : this.open();
    if ([...CANCEL_KEYS, 'q', 'Space'].includes(name)) board.leave(this);
    else if (scrollStep) board.selection.scroll(scrollStep);
    else if (step !== undefined) this.wheel(step);
    else return this.choose(name);
    return undefined;
  }

  click(target: ClickTarget | undefined): Outcome {
    const { board } = this;
    if (target?.kind === 'row') return this.choose(this.drawnKeys[target.index]);
    if (target?.kind !== 'agent') board.leave(this);
    else if (board.roster.isSelected(target.id)) return this.open();
    else openMenuOn(board, target.id);
    return undefined;
  }

  wheel(step: number): void {
    this.selectedKey = this.drawnKeys[steppedIndex(this.selectedIndex(), step, this.drawnKeys.length)];
  }

  private selectedIndex(): number {
    return this.drawnKeys.indexOf(this.selectedKey ?? '');
  }

  private open(): Outcome {
    this.board.leave(this);
    return openSelected(this.board);
  }

  private choose(name: string): Outcome {
    const action = offeredActions(this.board).find(({ key, shortcut }) => name === key || name === shortcut);
    if (action) this.board.leave(this);
    return perform(action);
  }
}

/** For a click. The menu may open under the pointer, so the second half of a double click must not allow anything. */
export function openMenuOn(board: Board, id: AgentId): void {
  if (!board.roster.select(id)) return;
  board.selection.request?.restartGuard();
  board.enter(new ActionMenu(board));
}
