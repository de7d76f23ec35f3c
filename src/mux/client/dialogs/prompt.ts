import type { DialogScene } from '../../../ui/scene.ts';
import { type Key, typedText } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { CANCEL_KEYS, type Dialog, type Outcome } from './dialog.ts';
import { LineEditor } from './line-editor.ts';

export interface PromptOptions {
  label: string;
  text: string;
  /** The first character typed is the answer. */
  singleKey?: boolean;
}

export class PromptDialog implements Dialog {
  private readonly line: LineEditor;

  /** `answer` gets undefined if the prompt is cancelled. */
  constructor(
    private readonly options: PromptOptions,
    private readonly answer: (text: string | undefined) => void,
  ) {
    this.line = new LineEditor(options.text);
  }

  scene(): DialogScene {
    return { kind: 'prompt', label: this.options.label, text: this.line.text, cursor: this.line.cursor };
  }

  key(key: Key): Outcome {
    const name = keyName(key);
    if (CANCEL_KEYS.includes(name)) return () => this.cancel();
    if (this.options.singleKey) return () => this.answer(typedText(key));
    if (name === 'Enter' || name === 'KPEnter' || name === 'C-j') return () => this.answer(this.line.text);
    this.line.key(key);
    return undefined;
  }

  paste(text: string): void {
    this.line.insert(text);
  }

  cancel(): void {
    this.answer(undefined);
  }
}
