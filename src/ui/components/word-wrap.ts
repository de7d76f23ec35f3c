import wrapAnsi from 'wrap-ansi';
import { textWidth } from '../../vt/unicode/width.ts';
import { withoutControls } from '../chrome/text.ts';

/** Enough for the texts of the agents that a selection passes over. */
const REMEMBERED_TEXTS = 32;
const CHARACTER = /.(?:\u200d.|\p{M}|\p{Emoji_Modifier})*/gsu;
const wrapped = new Map<string, string[]>();

/** The rest of a line that starts with spaces, or with a list's bullet, lines up under its text. */
function wrapLine(line: string, width: number): string[] {
  const [lead] = /^ *(?:[-*•] |\d{1,3}\. )?/.exec(line) ?? [''];
  const kept = lead.length < width / 2 ? lead : '';
  return wrapAnsi(line.slice(kept.length), width - kept.length, { hard: true })
    .split('\n')
    .map((row, at) => (at === 0 ? kept : ' '.repeat(kept.length)) + row);
}

/** Outside text as harmless rows of at most `width` cells, broken at words. */
export function wrapWords(text: string, width: number): string[] {
  const key = `${width} ${text}`;
  const rows =
    wrapped.get(key) ??
    text
      .trimEnd()
      .split('\n')
      .flatMap((line) => wrapLine(withoutControls(line.replaceAll('\t', '  ')), Math.max(2, width)));
  if (wrapped.size >= REMEMBERED_TEXTS) wrapped.clear();
  wrapped.set(key, rows);
  return rows;
}

export interface TypedRow {
  text: string;
  /** Its place in the whole text, in UTF-16 units. */
  start: number;
}

/**
 * Text that is being edited, as rows that break after a space where they can. Unlike `wrapWords` it keeps every
 * character, so that each place of the cursor is in one row. The last column of `width` is left for the cursor.
 */
export function typedRows(text: string, width: number): TypedRow[] {
  const rows: TypedRow[] = [];
  let start = 0;
  for (const line of text.replaceAll('\t', ' ').split('\n')) {
    let row = { text: '', start };
    let used = 0;
    rows.push(row);
    for (const piece of piecesOf(line, width - 1)) {
      const pieceWidth = textWidth(piece);
      if (used > 0 && used + pieceWidth > width - 1) {
        row = { text: '', start };
        used = 0;
        rows.push(row);
      }
      row.text += piece;
      used += pieceWidth;
      start += piece.length;
    }
    start++;
  }
  return rows;
}

/** Words, each with the space after it. One that is wider than `width` comes as single characters with their marks. */
function piecesOf(line: string, width: number): string[] {
  return line.split(/(?<= )/).flatMap((word) => (textWidth(word) <= width ? word : (word.match(CHARACTER) ?? [])));
}
