import { textWidth } from '../vt/unicode/width.ts';

/** Rows of cells as lines of text, with every column as wide as its widest cell. */
export function alignedColumns(rows: string[][]): string {
  const widths = rows[0].map((_, column) => rows.reduce((widest, row) => Math.max(widest, textWidth(row[column])), 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell + ' '.repeat(widths[column] - textWidth(cell)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
