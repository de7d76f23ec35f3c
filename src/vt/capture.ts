import { defaultStyle, type Style } from './grid/cell.ts';
import type { Row } from './grid/row.ts';
import { linkTransition, styleTransition } from './sgr-writer.ts';
import type { Terminal } from './terminal.ts';

/** The flags of tmux's capture-pane. */
interface CaptureOptions {
  /** -S: the first row, negative in history. */
  start: number;
  /** -E: the last row. */
  end: number;
  /** -e: write styles and links as escape sequences. Each line starts and ends in the default style. */
  escapes?: boolean;
  /** -J: join wrapped rows, and keep trailing spaces. */
  joinWrapped?: boolean;
  /** -N */
  keepTrailingSpaces?: boolean;
}

export function captureLines(terminal: Terminal, options: CaptureOptions): string[] {
  const lines: string[] = [];
  const plain = defaultStyle();
  let line = '';
  let pen = plain;
  for (let y = options.start; y <= options.end; y++) {
    const row = terminal.rowAt(y);
    const length = options.joinWrapped || options.keepTrailingSpaces ? row.lineLength() : trimmedLength(row);
    for (let x = 0; x < length; x++) {
      if (options.escapes) {
        const style = row.styleAt(x);
        line += transition(pen, style);
        pen = style;
      }
      line += row.textAt(x);
    }
    if (options.joinWrapped && row.wrapped && y < options.end) continue;
    lines.push(line + transition(pen, plain));
    line = '';
    pen = plain;
  }
  return lines;
}

/**
 * The history and the screen as plain text, with wrapped rows joined, and without trailing blanks or blank lines at
 * either end. History is decoded in bulk, which is many times quicker than `captureLines`.
 */
export function captureAll(terminal: Terminal): string {
  const { text } = terminal.state.screen.history.joinedText();
  const screen = captureLines(terminal, { start: 0, end: terminal.rows - 1, joinWrapped: true });
  const lines = (text + screen.join('\n')).split('\n').map((line) => line.trimEnd());
  return lines.slice(lines.findIndex(Boolean), lines.findLastIndex(Boolean) + 1).join('\n');
}

function trimmedLength(row: Row): number {
  let length = row.used;
  while (length > 0 && row.textAt(length - 1) === ' ') length--;
  return length;
}

function transition(from: Style, to: Style): string {
  return styleTransition(from, to) + linkTransition(from.extras?.link, to.extras?.link);
}
