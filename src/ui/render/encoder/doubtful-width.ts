/** Terminals agree on the width of old, common characters, and differ on emoji, symbols and clusters. */
import { CELL_WORDS, CLUSTER, CODE_POINT_MASK, WIDE } from '../../../vt/grid/cell.ts';
import type { Row } from '../../../vt/grid/row.ts';
import { isTile } from '../../../vt/images/tiles.ts';
import { isPlaceholder } from '../images/kitty-marks.ts';

function isCertain(codePoint: number): boolean {
  return (
    (codePoint < 0x300 && codePoint !== 0xad) || // Latin; the soft hyphen is 0 or 1
    (codePoint >= 0x370 && codePoint < 0x483) || // Greek, Cyrillic
    (codePoint >= 0x2500 && codePoint < 0x25a0) || // box drawing, blocks
    (codePoint >= 0x2800 && codePoint < 0x2900) || // Braille
    (codePoint >= 0x3041 && codePoint < 0x3100) || // kana
    (codePoint >= 0x4e00 && codePoint < 0x9fa6) || // the original unified ideographs
    (codePoint >= 0xac00 && codePoint < 0xd7a4) // Hangul syllables
  );
}

/** The most cells that any terminal might give the character at `x`, or 0 if all agree on its width. */
export function doubtfulExtent(row: Row, x: number): number {
  const content = row.cells[x * CELL_WORDS];
  if (isTile(content) || isPlaceholder(content & CODE_POINT_MASK)) return 0;
  if (!(content & CLUSTER)) return isCertain(content & CODE_POINT_MASK) ? 0 : 2;
  let extent = 0;
  // A terminal that does not cluster draws the parts side by side.
  for (const part of row.textAt(x)) extent += /[\p{Mn}\p{Me}\p{Cf}]/u.test(part) ? 0 : 2;
  return Math.max(extent, content & WIDE ? 2 : 1);
}
