/** How a placement is said in the terms of kitty's protocol, which has fewer ways to lay an image over cells. */
import type { CellPixels } from '../../../vt/images/cell-pixels.ts';
import type { Placement } from '../../../vt/images/image.ts';
import { PLACEHOLDER_MARKS } from '../../../vt/images/kitty/marks.ts';
import type { TileArea } from './painter.ts';

/** How far placeholders may move an edge of an image: under this many cells, and under this share of its size. */
const EDGE_TOLERANCE_CELLS = 1;
const EDGE_TOLERANCE_SHARE = 0.125;

/** Placeholders always show a whole image, centred in its block and as large as fits there in its own proportions. */
export function suitsPlaceholders({ image, crop, cols, rows, target }: Placement, cell: CellPixels): boolean {
  if (Math.max(cols, rows) > PLACEHOLDER_MARKS.length) return false;
  if (crop.width !== image.width || crop.height !== image.height) return false;
  const scale = Math.min((cols * cell.width) / image.width, (rows * cell.height) / image.height);
  const isNear = (start: number, length: number, fitted: number, block: number): boolean => {
    const margin = (block - fitted) / 2;
    const error = Math.max(Math.abs(margin - start), Math.abs(margin + fitted - start - length));
    return error < Math.min(EDGE_TOLERANCE_CELLS, EDGE_TOLERANCE_SHARE * length);
  };
  return (
    isNear(target.x, target.width, (image.width * scale) / cell.width, cols) &&
    isNear(target.y, target.height, (image.height * scale) / cell.height, rows)
  );
}

/** Part of an image along one axis. */
interface Span {
  /** The first cell, counted in the placement, and how far into it the image starts, in the terminal's pixels. */
  cell: number;
  offset: number;
  cellCount: number;
  /** In the image's pixels. */
  source: number;
  sourceLength: number;
}

type Range = [start: number, end: number];

function visibleSpan(visible: Range, target: Range, crop: Range, cellPixels: number): Span | undefined {
  const start = Math.max(visible[0], target[0]);
  const end = Math.min(visible[1], target[1]);
  if (end <= start) return undefined;
  const sourceAt = (cells: number): number =>
    Math.round(crop[0] + ((cells - target[0]) * (crop[1] - crop[0])) / (target[1] - target[0]));
  const source = Math.min(sourceAt(start), crop[1] - 1);
  const cell = Math.floor(start);
  return {
    cell,
    offset: Math.min(Math.round((start - cell) * cellPixels), cellPixels - 1),
    cellCount: Math.ceil(end) - cell,
    source,
    sourceLength: Math.max(1, sourceAt(end) - source),
  };
}

/** An ordinary placement: the cell of the screen where it starts, and the keys of its command. */
export interface Cutout {
  x: number;
  y: number;
  keys: string;
}

/**
 * Undefined if the area has only the transparent part of its placement. An image that the terminal scales must end on
 * the edge of a cell, so it is taken to the nearest. One that is shown pixel for pixel is exact.
 */
export function cutoutFor(area: TileArea, cell: CellPixels, isCellSizeKnown: boolean): Cutout | undefined {
  const { crop, target } = area.placement;
  const isUnscaled =
    isCellSizeKnown &&
    Math.abs(target.width * cell.width - crop.width) < 0.5 &&
    Math.abs(target.height * cell.height - crop.height) < 0.5;
  const cells = (start: number, length: number): Range => [
    start,
    isUnscaled ? start + length : Math.max(Math.floor(start) + 1, Math.round(start + length)),
  ];
  const across = visibleSpan(
    [area.column, area.column + area.width],
    cells(target.x, target.width),
    [crop.x, crop.x + crop.width],
    cell.width,
  );
  const down = visibleSpan(
    [area.row, area.row + area.height],
    cells(target.y, target.height),
    [crop.y, crop.y + crop.height],
    cell.height,
  );
  if (!across || !down) return undefined;
  const source = `x=${across.source},y=${down.source},w=${across.sourceLength},h=${down.sourceLength}`;
  // An offset that reaches beyond its cell is an error, so none is given for cells of a guessed size.
  const offsets = isCellSizeKnown && across.offset + down.offset > 0 ? `,X=${across.offset},Y=${down.offset}` : '';
  const size = isUnscaled ? '' : `,c=${across.cellCount},r=${down.cellCount}`;
  return { x: area.x + across.cell - area.column, y: area.y + down.cell - area.row, keys: source + offsets + size };
}
