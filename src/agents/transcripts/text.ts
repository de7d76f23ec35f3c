/** A transcript's text on its way out, and finding words in it. */
import { stripVTControlCharacters } from 'node:util';

const MAX_MESSAGE_TEXT_LENGTH = 1_000_000;
const MAX_SUMMARY_LINE_LENGTH = 300;

/** Nothing that is left can act on a terminal, end a paste or reorder a line. Joiners and flag tags stay, for emoji. */
function harmless(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(/(?![\n\t\u200c]|\u200d|[\u{e0020}-\u{e007f}])[\p{Cc}\p{Cf}\p{Cs}]/gu, '');
}

export function messageText(text: string): string {
  const extra = text.length - MAX_MESSAGE_TEXT_LENGTH;
  const kept = harmless(text.slice(0, MAX_MESSAGE_TEXT_LENGTH)).replace(/^\n+/, '').trimEnd();
  return extra > 0 ? `${kept}\n… and ${extra} more characters` : kept;
}

export function summaryLine(text: string): string {
  const line = harmless(text.slice(0, MAX_SUMMARY_LINE_LENGTH)).replace(/\s+/g, ' ').trim();
  return text.length > MAX_SUMMARY_LINE_LENGTH ? `${line}…` : line;
}

/** Finds `query` as plain text. As in copy mode, lower case matches either case. */
export function patternFor(query: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), query === query.toLowerCase() ? 'giu' : 'gu');
}
