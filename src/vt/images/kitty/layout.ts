/** Which part of an image a command shows, and on how many cells. */
import type { CellPixels } from '../cell-pixels.ts';
import type { Area, Image, Placement } from '../image.ts';
import { withinCellLimit } from '../placing.ts';
import type { Command } from './command.ts';

/** So that an error of rounding does not take another cell. */
const TOLERANCE = 1e-9;

/** With both `c` and `r` the image is stretched, and with one it keeps its shape. Undefined if the crop misses the image. */
export function layOut(image: Image, command: Command, cell: CellPixels): Placement | undefined {
  const crop = cropOf(image, command);
  if (crop.width <= 0 || crop.height <= 0) return undefined;
  const x = Math.min(command.offsetX ?? 0, cell.width - 1) / cell.width;
  const y = Math.min(command.offsetY ?? 0, cell.height - 1) / cell.height;
  const natural = { width: crop.width / cell.width, height: crop.height / cell.height };
  const scaleX = command.cols ? (command.cols - x) / natural.width : undefined;
  const scaleY = command.rows ? (command.rows - y) / natural.height : undefined;
  const width = natural.width * (scaleX ?? scaleY ?? 1);
  const height = natural.height * (scaleY ?? scaleX ?? 1);
  const target = { x, y, width, height };
  return withinCellLimit({ image, crop, target, cols: wholeCells(x + width), rows: wholeCells(y + height) });
}

/** For placeholders: the whole image, as large as fits the block without changing its shape, in the middle. */
export function layOutVirtual(image: Image, command: Command, cell: CellPixels): Placement {
  const natural = { width: image.width / cell.width, height: image.height / cell.height };
  const cols =
    command.cols || wholeCells(command.rows ? (natural.width * command.rows) / natural.height : natural.width);
  const rows = command.rows || wholeCells(command.cols ? (natural.height * cols) / natural.width : natural.height);
  const scale = Math.min(cols / natural.width, rows / natural.height);
  const width = Math.min(natural.width * scale, cols);
  const height = Math.min(natural.height * scale, rows);
  const target = { x: (cols - width) / 2, y: (rows - height) / 2, width, height };
  return withinCellLimit({ image, crop: cropOf(image, {}), target, cols, rows });
}

export function haveSameLayout(a: Placement, b: Placement): boolean {
  return a.cols === b.cols && a.rows === b.rows && isSameArea(a.crop, b.crop) && isSameArea(a.target, b.target);
}

function isSameArea(a: Area, b: Area): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

function cropOf(image: Image, { x = 0, y = 0, cropWidth, cropHeight }: Command): Area {
  const width = Math.min(cropWidth || image.width, image.width - x);
  const height = Math.min(cropHeight || image.height, image.height - y);
  return { x, y, width, height };
}

function wholeCells(cells: number): number {
  return Math.max(1, Math.ceil(cells - TOLERANCE));
}
