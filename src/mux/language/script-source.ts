/**
 * A script's text with everything removed that must not change its meaning: a BOM, the CR of CRLF, and each
 * backslash-newline. As in tmux, such a continuation joins lines everywhere, even in quotes and comments. The text
 * always ends in a newline, and offsets in it map back to the lines of the original.
 */
export class ScriptSource {
  readonly text: string;
  /** The offset in `text` at which each original line starts. */
  readonly #lineStarts: number[] = [];

  constructor(original: string) {
    let text = '';
    for (const line of original.replace(/^\ufeff/, '').split(original.includes('\n') ? /\r?\n/ : '\r')) {
      this.#lineStarts.push(text.length);
      text += isContinued(line) ? line.slice(0, -1) : `${line}\n`;
    }
    this.text = `${text}\n`;
  }

  /** The original line, from 1, that an offset came from. */
  lineAt(offset: number): number {
    let low = 0;
    let high = this.#lineStarts.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#lineStarts[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The offset of the newline that ends the joined line around `offset`. */
  lineEnd(offset: number): number {
    return this.text.indexOf('\n', offset);
  }

  lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
  }

  /** The offset after the line around `offset` and the lines below it that are blank or indented further. */
  endOfIndentedRun(offset: number): number {
    const lineFrom = (start: number): string => this.text.slice(start, this.lineEnd(start));
    const indent = lineFrom(this.lineStart(offset)).search(/\S/);
    let start = this.lineEnd(offset) + 1;
    for (; start < this.text.length; start = this.lineEnd(start) + 1) {
      const column = lineFrom(start).search(/\S/);
      if (column !== -1 && column <= indent && this.text[start + column] !== '#') break;
    }
    return start;
  }
}

/** Backslashes pair up from the left, so only an odd one out escapes the newline. */
function isContinued(line: string): boolean {
  let backslashes = 0;
  while (line[line.length - 1 - backslashes] === '\\') backslashes++;
  return backslashes % 2 === 1;
}
