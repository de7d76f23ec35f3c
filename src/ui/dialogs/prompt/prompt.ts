import { type Key, typedText } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { type EditedText, TextEditor } from '../../components/text-editor.ts';
import { CANCEL_KEYS, type Dialog, type Outcome } from '../dialog.ts';

export interface PromptOptions {
  label: string;
  text: string;
  /** The answer is the first character typed, the name of the first key, or the digits before any other key. */
  takes?: 'character' | 'key' | 'number';
  /** Earlier answers, oldest first. */
  history?: string[];
  /** What could stand in place of the last of `words`. */
  complete?(words: string[]): string[];
  /** Makes the prompt incremental: told `=` when the text changes, and `+` or `-` for the next or previous match. */
  changed?(how: '=' | '+' | '-', text: string): void;
  /** Gets the key that ended a number. */
  passOn?(key: Key): void;
}

export interface PromptProps {
  label: string;
  value: EditedText;
  /** What further presses of Tab would put in. */
  completions?: string[];
}

function commonStart(words: string[]): string {
  return words.reduce((common, word) => {
    let length = 0;
    while (length < common.length && common[length] === word[length]) length++;
    return common.slice(0, length);
  });
}

export class PromptDialog implements Dialog {
  private readonly line: TextEditor;
  /** How far back in the history the text came from, and what had been typed before going there. */
  private recalled = { steps: 0, draft: '' };
  /** While Tab is pressed again and again: the candidates, and which is in place. */
  private offer: { candidates: string[]; position: number; start: number } | undefined;

  /** `answer` gets undefined if the prompt is cancelled. */
  constructor(
    private readonly options: PromptOptions,
    private readonly answer: (text: string | undefined) => void,
  ) {
    this.line = new TextEditor(options.changed ? '' : options.text);
  }

  props(): PromptProps {
    const { options, line, offer } = this;
    return { label: options.label, value: line.value, completions: offer?.candidates.slice(offer.position + 1) };
  }

  key(key: Key): Outcome {
    const { line, options } = this;
    const name = keyName(key);
    if (options.takes === 'key') return () => this.answer(name);
    if (CANCEL_KEYS.includes(name)) return () => this.cancel();
    if (options.takes === 'character') return () => this.answer(typedText(key));
    if (options.takes === 'number' && !/^\d$/.test(name)) {
      return () => {
        this.answer(line.text);
        options.passOn?.(key);
      };
    }
    if (name === 'Enter' || name === 'KPEnter' || name === 'C-j') return () => this.answer(line.text);
    if (name !== 'Tab' && name !== 'BTab') this.offer = undefined;
    if (options.changed && (name === 'C-s' || name === 'C-r')) {
      if (line.text === '') line.replace(options.text || (options.history?.at(-1) ?? ''));
      options.changed(name === 'C-s' ? '+' : '-', line.text);
    } else if (name === 'Tab' || name === 'BTab') this.complete(name === 'Tab' ? 1 : -1);
    else if (['Up', 'C-p', 'Down', 'C-n'].includes(name))
      this.edit(() => this.recall(name === 'Up' || name === 'C-p' ? 1 : -1));
    else this.edit(() => line.key(key));
    return undefined;
  }

  paste(text: string): void {
    this.edit(() => this.line.insert(text));
  }

  cancel(): void {
    this.answer(undefined);
  }

  private edit(change: () => void): void {
    const before = this.line.text;
    change();
    if (this.line.text !== before) this.options.changed?.('=', this.line.text);
  }

  private recall(step: number): void {
    const { history = [] } = this.options;
    const draft = this.recalled.steps === 0 ? this.line.text : this.recalled.draft;
    const steps = Math.max(0, Math.min(this.recalled.steps + step, history.length));
    this.recalled = { steps, draft };
    this.line.replace(steps === 0 ? draft : history[history.length - steps]);
  }

  private complete(step: number): void {
    const { line, offer } = this;
    const put = (start: number, text: string): void => {
      line.text = line.text.slice(0, start) + line.text.slice(line.cursor);
      line.cursor = start;
      line.insert(text);
    };
    if (offer) {
      offer.position =
        (Math.max(offer.position, step > 0 ? -1 : 0) + step + offer.candidates.length) % offer.candidates.length;
      put(offer.start, offer.candidates[offer.position]);
      return;
    }
    const words = line.text
      .slice(0, line.cursor)
      .replace(/^.*;\s/, '')
      .trimStart()
      .split(/ +/);
    const candidates = this.options.complete?.(words) ?? [];
    const start = line.cursor - words[words.length - 1].length;
    if (candidates.length > 0) put(start, candidates.length === 1 ? `${candidates[0]} ` : commonStart(candidates));
    if (candidates.length > 1) this.offer = { candidates, position: -1, start };
  }
}
