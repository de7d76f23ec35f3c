import { type Key, typedText } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import { type EditedText, TextEditor } from '../../components/text-editor.ts';
import type { Dialog, Outcome } from '../dialog.ts';
import { PagerDialog, type PagerProps } from '../pager/pager.ts';

export interface ConsentProps extends PagerProps {
  reply: EditedText;
}

/** A diff to read, which is applied only if the user types yes. */
export class ConsentDialog implements Dialog {
  private readonly pager: PagerDialog;
  private readonly reply = new TextEditor();

  constructor(
    title: string,
    lines: string[],
    private readonly apply: () => void,
  ) {
    this.pager = new PagerDialog(title, lines);
  }

  props(): ConsentProps {
    return { ...this.pager.props(), reply: this.reply.value };
  }

  key(key: Key): Outcome {
    const name = keyName(key);
    if (name === 'Enter') return this.reply.text.trim().toLowerCase() === 'yes' ? this.apply : undefined;
    if (typedText(key) === undefined && name !== 'BSpace') return this.pager.key(key);
    this.reply.key(key);
    return undefined;
  }

  mouse(mouse: Mouse): Outcome {
    return this.pager.mouse(mouse);
  }
}
