/** The board with nothing open: letters filter, and other keys move, answer or open something. */
import type { Key } from '../../../../vt/input/key.ts';
import { keyName } from '../../../../vt/input/key-names.ts';
import type { ClickTarget } from '../../../click-target.ts';
import { CANCEL_KEYS, listStep, type Outcome } from '../../dialog.ts';
import type { Board, Mode } from '../mode.ts';
import type { ListProps } from '../props.ts';
import { offeredActions, openSelected, perform, refusalOf } from '../row-actions.ts';
import { ActionMenu, openMenuOn } from './menu.ts';
import { TypingMode } from './typing.ts';

export class ListMode implements Mode {
  constructor(private readonly board: Board) {}

  props(): ListProps {
    return { kind: 'list', isAlone: this.board.actions.isAlone };
  }

  key(key: Key): Outcome {
    const { board } = this;
    const { roster, selection } = board;
    if (selection.request?.isOpen) {
      selection.request.key(key);
      return undefined;
    }
    const name = keyName(key);
    const action = offeredActions(board).find(({ shortcut }) => shortcut === name);
    if (action) return perform(action);
    const refusal = refusalOf(board, name);
    if (refusal) {
      board.host.showMessage(refusal);
      return undefined;
    }
    if (name === 'Enter') return openSelected(board);
    if (CANCEL_KEYS.includes(name)) return this.cancel(name);
    const step = listStep(name, roster.viewport.pageSize);
    if (step !== undefined) roster.move(step);
    else if (name === 'S-Down' || name === 'S-Up') selection.scroll(name === 'S-Down' ? 1 : -1);
    else if (name === 'Space' && /(^| )$/.test(roster.queryText)) {
      // The next time takes the same keys.
      roster.editQuery((query) => query.replace(roster.queryText.trimEnd()));
      board.enter(new ActionMenu(board));
    } else roster.editQuery((query) => query.key(key));
    return undefined;
  }

  click(target: ClickTarget | undefined): Outcome {
    const { roster, selection } = this.board;
    const { request } = selection;
    if (target?.kind === 'allow') request?.allow();
    else if (target?.kind === 'deny') request?.deny();
    else if (target?.kind === 'row') request?.pick(target.index);
    else if (target?.kind === 'board' && !request?.isOpen) this.board.enter(new ActionMenu(this.board));
    else if (target?.kind === 'agent' && !(request?.isOpen && roster.isSelected(target.id)))
      openMenuOn(this.board, target.id);
    return undefined;
  }

  wheel(step: number): void {
    this.board.roster.move(step);
  }

  paste(text: string): void {
    const { roster, selection } = this.board;
    if (selection.request?.isOpen) selection.request.paste(text);
    else roster.editQuery((query) => query.insert(text));
  }

  /** The keys then go to the agent too, if it is on this machine, since an image is rarely a whole prompt. */
  pasteImage(): void {
    const { board } = this;
    const row = board.roster.selectedRow;
    if (!row || row.isGone || row.id.kind === 'worktree') {
      board.host.showMessage('no agent is selected', { isError: true });
      return;
    }
    board.actions.pasteImage(row.id);
    if (board.selection.preview) board.enter(new TypingMode(board));
  }

  private cancel(name: string): Outcome {
    const { roster, actions } = this.board;
    if (name !== 'Escape' || !roster.queryText) return actions.isAlone ? () => actions.quit() : 'close';
    roster.editQuery((query) => query.replace(''));
    return undefined;
  }
}
