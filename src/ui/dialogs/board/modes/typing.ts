/** The selected agent's pane fills the board, and gets every key but one. */
import type { Key } from '../../../../vt/input/key.ts';
import { bindingNames } from '../../../../vt/input/key-names.ts';
import type { Outcome } from '../../dialog.ts';
import type { Board, Mode } from '../mode.ts';
import type { TypingProps } from '../props.ts';

export class TypingMode implements Mode {
  readonly typesIntoPane = true;

  constructor(private readonly board: Board) {}

  props(): TypingProps {
    return { kind: 'typing', leaveKey: this.board.data.leaveKey() };
  }

  key(key: Key): Outcome {
    if (!bindingNames(key).includes(this.board.data.leaveKey())) return 'pass';
    this.board.leave(this);
    return undefined;
  }
}
