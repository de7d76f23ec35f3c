/** A file's text as it is shown. Whatever a terminal would obey, reorder or hide is spelled out instead. */
import { clustersOf } from '../../../vt/unicode/width.ts';

const TAB_STOP = 4;
const PRINTABLE_ASCII = /^[ -~]*$/;

const PICTOGRAPH = String.raw`\p{Extended_Pictographic}(?:\ufe0f|\p{Emoji_Modifier})?`;
/** Joiners and selectors have an effect that can be seen only inside these. */
const EMOJI = String.raw`${PICTOGRAPH}(?:\u200d${PICTOGRAPH})*|[#*\d]\ufe0f\u20e3`;
/** Spaces count too, except the plain one and the wide one, which cannot be taken for it. */
const UNSEEN = String.raw`(?![ \u3000])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;
let emojiOrUnseen: RegExp | undefined;

/** What takes one or two cells. */
export interface Glyph {
  text: string;
  width: number;
  /** Of the character that it shows, in UTF-16 units. */
  offset: number;
  /** It is part of the name of a character that cannot be shown. */
  isSpelled: boolean;
}

function nameOf(codePoint: number): string {
  if (codePoint < 0x20 || codePoint === 0x7f) return `^${String.fromCharCode(codePoint ^ 0x40)}`;
  return `<U+${codePoint.toString(16).toUpperCase().padStart(4, '0')}>`;
}

export function glyphsOf(line: string): Glyph[] {
  if (PRINTABLE_ASCII.test(line))
    return line.split('').map((text, offset) => ({ text, width: 1, offset, isSpelled: false }));
  const glyphs: Glyph[] = [];
  let offset = 0;
  let column = 0;
  const add = (text: string, width: number, isSpelled = false): void => {
    glyphs.push({ text, width, offset, isSpelled });
    column += width;
  };
  const spellNext = (): void => {
    const codePoint = line.codePointAt(offset) ?? 0;
    if (line[offset] === '\t') for (const space of ' '.repeat(TAB_STOP - (column % TAB_STOP))) add(space, 1);
    else for (const letter of nameOf(codePoint)) add(letter, 1, true);
    offset += codePoint > 0xffff ? 2 : 1;
  };
  const addUpTo = (end: number): void => {
    for (const { text, width } of clustersOf(line.slice(offset, end))) {
      // `clustersOf` leaves out marks that have nothing to sit on, and those past the length of a cluster.
      while (offset < end && !line.startsWith(text, offset)) spellNext();
      if (offset >= end) return;
      add(text, width);
      offset += text.length;
    }
    while (offset < end) spellNext();
  };
  emojiOrUnseen ??= new RegExp(`${EMOJI}|(${UNSEEN})`, 'gu');
  for (const { 1: unseen, index } of line.matchAll(emojiOrUnseen)) {
    if (unseen === undefined) continue;
    addUpTo(index);
    spellNext();
  }
  addUpTo(line.length);
  return glyphs;
}

/** For a name, in which a tab must not pass for spaces either. */
export function withNothingHidden(text: string): string {
  if (PRINTABLE_ASCII.test(text)) return text;
  return glyphsOf(text.replaceAll('\t', '^I'))
    .map((glyph) => glyph.text)
    .join('');
}

export interface GlyphRow {
  /** Blank cells in front. */
  indent: number;
  glyphs: Glyph[];
}

/** Breaks after a space or a comma where one is near. Later rows start under the line's text, if that leaves enough room. */
export function wrapGlyphs(glyphs: Glyph[], width: number): GlyphRow[] {
  const lead = glyphs.findIndex(({ text }) => text !== ' ');
  const hanging = Math.max(0, Math.min(lead, Math.floor(width / 4)));
  const rows: GlyphRow[] = [];
  let start = 0;
  do {
    const indent = rows.length === 0 ? 0 : hanging;
    let end = start;
    let afterWord = 0;
    for (let used = indent; end < glyphs.length && (end === start || used + glyphs[end].width <= width); end++) {
      used += glyphs[end].width;
      if (used > width / 2 && end > lead && ' ,'.includes(glyphs[end].text)) afterWord = end + 1;
    }
    if (end < glyphs.length && afterWord > 0) end = afterWord;
    rows.push({ indent, glyphs: glyphs.slice(start, end) });
    start = end;
  } while (start < glyphs.length);
  return rows;
}
