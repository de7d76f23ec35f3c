import wrapAnsi from 'wrap-ansi';
import { withoutControls } from '../chrome/text.ts';

/** Enough for the texts of the agents that a selection passes over. */
const REMEMBERED_TEXTS = 32;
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
