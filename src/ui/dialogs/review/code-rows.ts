/** Lines of code as rows of styled text: the change's tint, then syntax, changed words and what a search has found. */

import { type DiffLine, LINK_MODE } from '../../../git/diff/comparison.ts';
import { counted, withCommas } from '../../../os/counted.ts';
import type { Span } from '../../chrome/text.ts';
import type { EditedText } from '../../components/text-editor.ts';
import { decodeRuns, TOKEN_KINDS } from '../../syntax/tokens.ts';
import type { TextStyle, Theme } from '../../theme.ts';
import { type ChangedWords, changedWords, type Extent } from './changed-words.ts';
import { withoutReturn } from './file-facts.ts';
import { glyphsOf, wrapGlyphs } from './glyphs.ts';
import type { CodeItem, FileSection } from './items.ts';
import type { Note, Side } from './source.ts';

/** A longer line is shown a part at a time. */
export const MAX_SHOWN_LINE_LENGTH = 2000;
/** How much of a long line is shown before the place of interest. */
export const EXCERPT_LEAD = 40;
const SIGNS = { context: ' ', added: '+', removed: '-' };

/** A character's look is the index of its kind of token, with these bits. */
const [TOKEN_MASK, CHANGED, FOUND, SPELLED] = [0x0f, 0x10, 0x20, 0x40];

export interface Look {
  theme: Theme;
  width: number;
  /** What is searched for. */
  pattern?: RegExp;
  /** The cursor is on the item, or it is in the chosen range. */
  isChosen?: boolean;
  writing?: { note: Note; editor: EditedText };
}

const comparedLines = new WeakMap<DiffLine, ChangedWords>();

function changedIn({ old, new: now }: CodeItem, side: Side): Extent[] {
  if (!old || !now || old === now) return [];
  const words = comparedLines.get(now) ?? changedWords(old.text, now.text);
  comparedLines.set(now, words);
  return words[side];
}

/** Where the shown part of a line starts. In a long line that is near its first change, until the user moves it. */
export function excerptStart(item: CodeItem, side: Side): number {
  const line = item[side];
  if (!line || line.text.length <= MAX_SHOWN_LINE_LENGTH) return 0;
  const [firstChange = 0] = changedIn(item, side).at(0) ?? [];
  const usual = firstChange < MAX_SHOWN_LINE_LENGTH - EXCERPT_LEAD ? 0 : firstChange - EXCERPT_LEAD;
  return item.diff.excerptStarts.get(line) ?? usual;
}

export function numberWidth({ content }: FileSection): number {
  return Math.max(3, String(Math.max(content?.lines.old.length ?? 0, content?.lines.new.length ?? 0)).length);
}

function looksOf(
  item: CodeItem,
  side: Side,
  line: DiffLine,
  [start, text]: [number, string],
  { pattern }: Look,
): Uint8Array {
  const { syntax } = item.diff;
  const runs = line.newNumber ? syntax?.new[line.newNumber - 1] : syntax?.old[(line.oldNumber ?? 0) - 1];
  const looks = decodeRuns(line.text.length <= MAX_SHOWN_LINE_LENGTH ? (runs ?? '') : '', text.length);
  const mark = (from: number, to: number, bit: number): void => {
    for (let at = Math.max(0, from); at < Math.min(to, text.length); at++) looks[at] |= bit;
  };
  for (const [from, to] of changedIn(item, side)) mark(from - start, to - start, CHANGED);
  for (const found of pattern ? text.matchAll(pattern) : []) mark(found.index, found.index + found[0].length, FOUND);
  return looks;
}

const mixedStyles = new WeakMap<Theme, Map<string, TextStyle>>();

function styleOf(look: number, { kind }: DiffLine, { theme, isChosen }: Look): TextStyle {
  if (look & FOUND) return isChosen ? theme.alert : theme.match;
  const styles = mixedStyles.get(theme) ?? new Map<string, TextStyle>();
  const known = styles.get(kind + look);
  if (known) return known;
  const change = kind === 'context' ? undefined : theme.code[kind];
  const style = {
    ...theme.syntax[TOKEN_KINDS[look & TOKEN_MASK]],
    ...change?.line,
    ...(look & CHANGED ? change?.words : undefined),
    ...(look & SPELLED ? { ...theme.note, underline: true } : undefined),
  };
  mixedStyles.set(theme, styles.set(kind + look, style));
  return style;
}

/** One side of an item. Each row is exactly as wide as the look allows. */
function sideRows(item: CodeItem, side: Side, look: Look): Span[][] {
  const line = item[side];
  if (!line) return [];
  const { theme, isChosen } = look;
  const digits = numberWidth(item.diff);
  const width = Math.max(2, look.width - digits - 3);
  const change = line.kind === 'context' ? undefined : theme.code[line.kind];
  const tint = change?.line.backgroundColor ? change.line : undefined;
  const whole = item.diff.content?.endings.areMixed ? line.text : withoutReturn(line.text);
  const start = excerptStart(item, side);
  const text = whole.slice(start, start + MAX_SHOWN_LINE_LENGTH);
  const looks = looksOf(item, side, line, [start, text], look);

  const rows = wrapGlyphs(glyphsOf(text), width).map(({ indent, glyphs }): Span[] => {
    const spans: Span[] = [{ text: ' '.repeat(indent), style: tint }];
    let [last, used] = [-1, indent];
    for (const glyph of glyphs) {
      const own = looks[glyph.offset] | (glyph.isSpelled ? SPELLED : 0);
      if (own === last) spans[spans.length - 1].text += glyph.text;
      else spans.push({ text: glyph.text, style: styleOf(own, line, look) });
      last = own;
      used += glyph.width;
    }
    return [...spans, { text: ' '.repeat(Math.max(0, width - used)), style: tint }];
  });
  const remark = (words: string): Span[] => [
    { text: words.padEnd(width).slice(0, width), style: { ...theme.muted, ...tint } },
  ];
  const rest = whole.length - start - text.length;
  if (start > 0) rows.unshift(remark(`… after ${counted(start, 'character')}`));
  if (rest > 0) rows.push(remark(`… Enter shows ${withCommas(rest)} more`));
  if (line.lacksNewline && item.diff.file[side]?.mode !== LINK_MODE) rows.push(remark('\\ no newline at the end'));

  const number = String(side === 'old' ? line.oldNumber : line.newNumber);
  const gutter = change?.gutter ?? theme.faint;
  // A row that goes on from the one above has no number, and keeps its sign for terminals without colour.
  return rows.map((spans, at) => [
    { text: `${(at === 0 ? number : '').padStart(digits)} `, style: isChosen ? theme.selected : gutter },
    { text: `${SIGNS[line.kind]} `, style: gutter },
    ...spans,
  ]);
}

export function codeRows(item: CodeItem, look: Look): Span[][] {
  if (item.shows !== 'both') return sideRows(item, item.shows, look);
  const leftWidth = Math.floor((look.width - 1) / 2);
  const left = sideRows(item, 'old', { ...look, width: leftWidth });
  const right = sideRows(item, 'new', { ...look, width: look.width - 1 - leftWidth });
  return Array.from({ length: Math.max(left.length, right.length) }, (_, at) => [
    ...(left[at] ?? [{ text: ' '.repeat(leftWidth) }]),
    { text: '│', style: look.theme.faint },
    ...(right[at] ?? []),
  ]);
}
