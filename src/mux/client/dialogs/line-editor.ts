/** One line of text, edited with readline's keys. */
import { type Key, typedText } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';

const MAX_PROMPT_LINE_LENGTH = 65_536;

/** Made when first needed, since it loads ICU's break rules. */
let segmenter: Intl.Segmenter | undefined;

function graphemeAt(text: string, index: number): Intl.SegmentData | undefined {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text).containing(index);
}

export class LineEditor {
  /** In UTF-16 units. */
  cursor: number;
  private killed = '';

  constructor(public text = '') {
    this.cursor = text.length;
  }

  replace(text: string): void {
    this.text = text;
    this.cursor = text.length;
  }

  insert(pasted: string): void {
    const added = pasted.replace(/\r\n|\p{Cc}/gu, ' ').slice(0, Math.max(0, MAX_PROMPT_LINE_LENGTH - this.text.length));
    this.text = this.text.slice(0, this.cursor) + added + this.text.slice(this.cursor);
    this.cursor += added.length;
  }

  key(key: Key): void {
    const typed = typedText(key);
    if (typed !== undefined) {
      this.insert(typed);
      return;
    }
    const name = keyName(key);
    const movesTo = this.destination(name);
    const deletesTo = this.destination(DELETIONS.get(name) ?? '');
    if (movesTo !== undefined) this.cursor = movesTo;
    else if (deletesTo !== undefined) this.deleteTo(deletesTo);
    else if (name === 'C-u') {
      this.cursor = this.text.length;
      this.deleteTo(0);
    } else if (name === 'C-y') this.insert(this.killed);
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
        return 0;
      case 'End':
      case 'C-e':
        return text.length;
      case 'M-b':
      case 'C-Left':
        return text.slice(0, cursor).trimEnd().lastIndexOf(' ') + 1;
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
