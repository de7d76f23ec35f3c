/** What is shown for an image that could not be decoded: blanks, with a few words in the middle. */
import { type Color, DEFAULT_COLOR } from '../../../vt/grid/cell.ts';
import type { Tile } from '../../../vt/images/tiles.ts';
import type { TileText } from './painter.ts';

/** The first that fits is used. */
const LABELS = ['[image could not be read]', '[bad image]', '[?]'];

export function damagedLabel({ placement, row, column }: Tile, background: Color): TileText {
  const label = LABELS.find(({ length }) => length <= placement.cols) ?? '?';
  const isMiddleRow = row === (placement.rows - 1) >> 1;
  const character = isMiddleRow ? label[column - ((placement.cols - label.length) >> 1)] : undefined;
  return { text: character ?? ' ', foreground: DEFAULT_COLOR, background };
}
