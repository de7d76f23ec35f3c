/** Tables of plain text, for what commands print. */
import { Chalk, type ForegroundColorName, type ModifierName } from 'chalk';
import { textWidth } from '../vt/unicode/width.ts';

export type CellStyle = ForegroundColorName | ModifierName;
export type Cell = string | { text: string; style: CellStyle | undefined };

/** The caller decides on colour: chalk's own guess would be about the server. The 16 colours follow the user's theme. */
const chalk = new Chalk({ level: 1 });

function plainText(cell: Cell): string {
  return typeof cell === 'string' ? cell : cell.text;
}

export function cellText(cell: Cell, { color }: { color: boolean }): string {
  return color && typeof cell !== 'string' && cell.style ? chalk[cell.style](cell.text) : plainText(cell);
}

export function headingRow(titles: string[]): Cell[] {
  return titles.map((text) => ({ text, style: 'bold' }));
}

/** Rows of cells as lines of text, with every column as wide as its widest cell. */
export function alignedColumns(rows: Cell[][], { color = false } = {}): string {
  const widthOf = (cell: Cell): number => textWidth(plainText(cell));
  const widths = rows[0].map((_, column) => rows.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0));
  const padded = (cell: Cell, column: number): string =>
    cellText(cell, { color }) + ' '.repeat(widths[column] - widthOf(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}
