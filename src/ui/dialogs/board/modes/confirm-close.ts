/** Asks before it closes an agent's pane. */
import type { Key } from '../../../../vt/input/key.ts';
import { keyName } from '../../../../vt/input/key-names.ts';
import { type AgentRow, stateWord } from '../../../agent-row.ts';
import type { ClickTarget } from '../../../click-target.ts';
import { type Board, type Mode, reportFailure } from '../mode.ts';
import type { ConfirmProps } from '../props.ts';

const CHOICES = [
  { key: 'y', label: 'Close it' },
  { key: 'n', label: 'Leave it open' },
];

export class ConfirmClose implements Mode {
  constructor(
    private readonly board: Board,
    private readonly row: AgentRow,
  ) {}

  props(): ConfirmProps {
    const row = this.board.roster.selectedRow ?? this.row;
    const dropped = row.queue ? ` Its queue of ${row.queue.length} is dropped.` : '';
    const question = `It is ${stateWord(row)}. Its pane closes, and any worktree stays.${dropped}`;
    return { kind: 'confirm', title: `Close ${row.name}?`, question, choices: CHOICES };
  }

  key(key: Key): undefined {
    this.choose(keyName(key));
  }

  click(target: ClickTarget | undefined): undefined {
    this.choose(target?.kind === 'row' ? CHOICES[target.index]?.key : undefined);
  }

  private choose(key: string | undefined): void {
    const { board } = this;
    board.leave(this);
    if (key === 'y') reportFailure(board, board.actions.runOn(this.row.id, 'close'));
  }
}
