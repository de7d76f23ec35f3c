/** The state of a form: its fields, and which of them has the keys. */
import type { Key } from '../../vt/input/key.ts';
import { keyName } from '../../vt/input/key-names.ts';
import type { TextEditor } from './text-editor.ts';

export interface FormField {
  label: string;
  editor: TextEditor;
  /** Shown while it is empty. */
  placeholder?: string;
  /** Always shown, after the text. */
  note?: string;
  /** In lines, for an editor that takes many. */
  height?: number;
}

const FOCUS_STEPS = new Map(Object.entries({ Tab: 1, Down: 1, 'C-n': 1, BTab: -1, Up: -1, 'C-p': -1 }));

export class FormFields {
  focused = 0;

  constructor(readonly fields: FormField[]) {}

  /** Returns false for a key that means nothing here. */
  key(key: Key): boolean {
    const { length } = this.fields;
    if (this.fields[this.focused].editor.key(key)) return true;
    const step = FOCUS_STEPS.get(keyName(key)) ?? 0;
    this.focused = (this.focused + step + length) % length;
    return step !== 0;
  }

  /** Returns false if the field is full, so that the text's end may be missing. */
  paste(text: string): boolean {
    const { editor } = this.fields[this.focused];
    editor.insert(text);
    return editor.room > 0;
  }
}
