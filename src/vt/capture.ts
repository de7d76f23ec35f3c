import { EscapeWriter } from './capture-escapes.ts';
import { defaultStyle, type Style } from './grid/cell.ts';
import type { Row } from './grid/row.ts';
import { linkTransition, styleTransition } from './sgr-writer.ts';
import type { Terminal } from './terminal.ts';

interface CaptureOptions {
  /** The first row, negative in history. */
  start: number;
  /** The last row. */
  end: number;
  /** Write styles and links as escape sequences. Each line starts and ends in the default style. */
  escapes?: boolean;
  /** Join wrapped rows, and keep trailing spaces. */
  joinWrapped?: boolean;
}

/** The flags of tmux's capture-pane, in which `escapes` gives tmux's bytes. */
interface PaneCaptureOptions extends CaptureOptions {
  /** -N */
  keepTrailingSpaces?: boolean;
  /** -T: stop at the last cell that holds a character. */
  writtenCellsOnly?: boolean;
}

export function captureLines(terminal: Terminal, options: CaptureOptions): string[] {
  const lines: string[] = [];
  const plain = defaultStyle();
  let line = '';
  let pen = plain;
  for (let y = options.start; y <= options.end; y++) {
    const row = terminal.rowAt(y);
    const length = options.joinWrapped ? row.lineLength() : trimmedLength(row);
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

/** What `capture-pane` prints, without the last newline. */
export function capturePaneText(terminal: Pick<Terminal, 'cols' | 'rowAt'>, options: PaneCaptureOptions): string {
  const writer = options.escapes ? new EscapeWriter() : undefined;
  const takesBlanks = !options.joinWrapped && !options.writtenCellsOnly;
  const trims = !options.joinWrapped && !options.keepTrailingSpaces;
  let text = '';
  for (let y = options.start; y <= options.end; y++) {
    const row = terminal.rowAt(y);
    const length = Math.max(row.lineLength(), takesBlanks ? row.used : 0);
    const line = writer?.write(row, length, { endsInBlanks: takesBlanks && length < row.cols }) ?? cellsOf(row, length);
    text += trims ? withoutTrailingSpaces(line) : line;
    if (y < options.end && !(options.joinWrapped && row.wrapped)) text += '\n';
  }
  return text;
}

function cellsOf(row: Row, length: number): string {
  let text = '';
  for (let x = 0; x < length; x++) text += row.textAt(x);
  return text;
}

/** `trimEnd` would take a no-break space too. */
function withoutTrailingSpaces(line: string): string {
  let end = line.length;
  while (line[end - 1] === ' ') end--;
  return line.slice(0, end);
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
