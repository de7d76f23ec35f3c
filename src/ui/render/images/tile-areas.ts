/** Finds the rectangles that the tiles on a screen make up. */
import type { Row } from '../../../vt/grid/row.ts';
import { isTile, tileAt } from '../../../vt/images/tiles.ts';
import type { TileArea } from './painter.ts';

export function hasTiles(row: Row): boolean {
  if (!row.extras) return false;
  for (let x = 0; x < row.used; x++) if (isTile(row.contentAt(x))) return true;
  return false;
}

/** The areas of one row, each one cell high. */
export function runsOf(row: Row, y: number): TileArea[] {
  const runs: TileArea[] = [];
  for (let x = 0; x < row.used; x++) {
    const tile = tileAt(row, x);
    if (!tile) continue;
    const first = row.contentAt(x);
    let width = 1;
    while (
      x + width < row.used &&
      row.contentAt(x + width) === first + width &&
      row.extras?.[x + width]?.placement === tile.placement
    )
      width++;
    runs.push({ ...tile, x, y, width, height: 1 });
    x += width - 1;
  }
  return runs;
}

function continues(area: TileArea, run: TileArea): boolean {
  return (
    run.placement === area.placement &&
    run.width === area.width &&
    run.column === area.column &&
    run.y === area.y + area.height &&
    run.row === area.row + area.height
  );
}

/** Joins runs that lie straight below one another. They must come from top to bottom. */
export function joinRuns(runs: readonly TileArea[]): TileArea[] {
  const areas: TileArea[] = [];
  const lowestAt = new Map<number, TileArea>();
  for (const run of runs) {
    const above = lowestAt.get(run.x);
    if (above && continues(above, run)) {
      above.height++;
      continue;
    }
    const area = { ...run };
    areas.push(area);
    lowestAt.set(run.x, area);
  }
  return areas;
}
