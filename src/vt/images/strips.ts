/** A placement may hang over the bottom of the screen. Its other rows appear as rows come in under it. */
import type { Strip } from '../grid/cell.ts';
import type { Grid } from '../grid/grid.ts';

/** The strips for the row under one that has these. */
export function stripsBelow(strips: readonly Strip[] | undefined): Strip[] | undefined {
  const below = strips?.filter(({ row, rows }) => row + 1 < rows).map((strip) => ({ ...strip, row: strip.row + 1 }));
  return below?.length ? below : undefined;
}

/** For a grid whose rows from `firstNewRow` on were added under what was the bottom row. */
export function continueStrips(grid: Grid, firstNewRow: number): void {
  for (let y = Math.max(firstNewRow, 1); y < grid.height; y++)
    grid.edit(y).strips = stripsBelow(grid.row(y - 1).strips);
}
