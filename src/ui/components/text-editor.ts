/** Text of one or many lines, edited with readline's keys. */
import { type Key, typedText } from '../../vt/input/key.ts';
import { keyName } from '../../vt/input/key-names.ts';

const MAX_PROMPT_LINE_LENGTH = 65_536;
export const CUT_PASTE_NOTICE = `the paste was cut at ${MAX_PROMPT_LINE_LENGTH} characters; qtm agent prompt takes more`;

/** Made when first needed, since it loads ICU's break rules. */
let segmenter: Intl.Segmenter | undefined;

function graphemeAt(text: string, index: number): Intl.SegmentData | undefined {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text).containing(index);
}

export interface EditedText {
  text: string;
  /** In UTF-16 units. */
  cursor: number;
}

/** In a text of many lines. Enter itself is left to the dialog, unless it follows a backslash. */
const NEW_LINE_KEYS = ['M-Enter', 'S-Enter', 'C-j'];

export class TextEditor implements EditedText {
  cursor: number;
  private killed = '';
  private readonly isMultiline: boolean;

  constructor(
    public text = '',
    { isMultiline = false } = {},
  ) {
    this.cursor = text.length;
    this.isMultiline = isMultiline;
  }

  /** As plain data, for a view. */
  get value(): EditedText {
    return { text: this.text, cursor: this.cursor };
  }

  /** How many more UTF-16 units it takes. */
  get room(): number {
    return Math.max(0, MAX_PROMPT_LINE_LENGTH - this.text.length);
  }

  replace(text: string): void {
    this.text = text;
    this.cursor = text.length;
  }

  insert(pasted: string): void {
    const controls = this.isMultiline ? /[^\P{Cc}\n\t]/gu : /\p{Cc}/gu;
    const added = pasted.replace(/\r\n?/g, '\n').replace(controls, ' ').slice(0, this.room);
    this.text = this.text.slice(0, this.cursor) + added + this.text.slice(this.cursor);
    this.cursor += added.length;
  }

  /** Returns false for a key that means nothing here. */
  key(key: Key): boolean {
    const name = keyName(key);
    const typed = this.isMultiline && NEW_LINE_KEYS.includes(name) ? '\n' : typedText(key);
    const movesTo = this.destination(name);
    const deletesTo = this.destination(DELETIONS.get(name) ?? '');
    if (typed !== undefined) this.insert(typed);
    else if (name === 'Enter' && this.isMultiline && this.text[this.cursor - 1] === '\\') {
      this.deleteTo(this.cursor - 1);
      this.insert('\n');
    } else if (movesTo !== undefined) this.cursor = movesTo;
    else if (deletesTo !== undefined) this.deleteTo(deletesTo);
    else if (name === 'C-u') {
      this.cursor = this.lineEnd(this.cursor);
      this.deleteTo(this.lineStart(this.cursor));
    } else if (name === 'C-y') this.insert(this.killed);
    else return false;
    return true;
  }

  private lineStart(position: number): number {
    return this.text.slice(0, position).lastIndexOf('\n') + 1;
  }

  private lineEnd(position: number): number {
    const end = this.text.indexOf('\n', position);
    return end < 0 ? this.text.length : end;
  }

  /** The cursor's column, on the line that holds `position`. Undefined if there is no such line. */
  private sameColumnAt(position: number): number | undefined {
    if (position < 0 || position > this.text.length) return undefined;
    const column = this.cursor - this.lineStart(this.cursor);
    const wanted = Math.min(this.lineStart(position) + column, this.lineEnd(position));
    return graphemeAt(this.text, wanted)?.index ?? wanted;
  }

  private destination(name: string): number | undefined {
    const { text, cursor } = this;
    switch (name) {
      case 'Left':
      case 'C-b':
        return graphemeAt(text, cursor - 1)?.index ?? 0;
      case 'Right':
      case 'C-f':
        return cursor + (graphemeAt(text, cursor)?.segment.length ?? 0);
      case 'Home':
      case 'C-a':
        return this.lineStart(cursor);
      case 'End':
      case 'C-e':
        return this.lineEnd(cursor);
      case 'Up':
        return this.sameColumnAt(this.lineStart(cursor) - 1);
      case 'Down':
        return this.sameColumnAt(this.lineEnd(cursor) + 1);
      case 'M-b':
      case 'C-Left':
        return text.slice(0, cursor).trimEnd().replaceAll('\n', ' ').lastIndexOf(' ') + 1;
      case 'M-f':
      case 'C-Right':
        return cursor + (/^\s*\S*/.exec(text.slice(cursor))?.[0].length ?? 0);
      default:
        return undefined;
    }
  }

  private deleteTo(position: number): void {
    const [start, end] = [Math.min(position, this.cursor), Math.max(position, this.cursor)];
    if (end - start > 1) this.killed = this.text.slice(start, end);
    this.text = this.text.slice(0, start) + this.text.slice(end);
    this.cursor = start;
  }
}

/** Each deletes as far as the other key would move. */
const DELETIONS = new Map([
  ['BSpace', 'Left'],
  ['S-BSpace', 'Left'],
  ['C-h', 'Left'],
  ['DC', 'Right'],
  ['C-d', 'Right'],
  ['C-k', 'End'],
  ['C-w', 'M-b'],
  ['M-BSpace', 'M-b'],
  ['M-d', 'M-f'],
]);
