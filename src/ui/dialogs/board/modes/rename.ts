/** Gives an agent another name, through `agent rename`. */
import { describeError } from '../../../../os/errors.ts';
import type { Key } from '../../../../vt/input/key.ts';
import { keyName } from '../../../../vt/input/key-names.ts';
import type { AgentRow } from '../../../agent-row.ts';
import { TextEditor } from '../../../components/text-editor.ts';
import { CANCEL_KEYS } from '../../dialog.ts';
import type { Board, Mode } from '../mode.ts';
import type { RenameProps } from '../props.ts';

export class RenameForm implements Mode {
  private readonly editor = new TextEditor();
  private error: string | undefined;

  constructor(
    private readonly board: Board,
    private readonly row: AgentRow,
  ) {}

  props(): RenameProps {
    return { kind: 'rename', title: `Rename ${this.row.name}`, value: this.editor.value, error: this.error };
  }

  key(key: Key): undefined {
    const name = keyName(key);
    if (CANCEL_KEYS.includes(name)) this.board.leave(this);
    else if (name === 'Enter') this.submit();
    else this.editor.key(key);
  }

  paste(text: string): void {
    this.editor.insert(text);
  }

  private async submit(): Promise<void> {
    const { board } = this;
    try {
      await board.actions.runOn(this.row.id, 'rename', ['--', this.editor.text.trim()]);
      board.leave(this);
    } catch (error) {
      this.error = describeError(error);
      if (!board.shows(this)) board.host.showMessage(this.error, { isError: true });
    }
    board.actions.redraw();
  }
}
