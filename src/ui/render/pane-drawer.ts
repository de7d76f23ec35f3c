import type { Rect } from '../../layout/tree.ts';
import type { Row } from '../../vt/grid/row.ts';
import type { PaneScene } from '../scene.ts';
import { type Frame, intersect } from './frame.ts';
import { panePicture } from './pane-colors.ts';

/** Copies a pane's rows to a frame, leaving out those that it has copied before. An echoed key then costs one row. */
export class PaneDrawer {
  private readonly visible: Rect;
  private readonly drawnRows: Row[] = [];
  private readonly drawnRevisions: number[] = [];

  /** `placed` is the pane on the screen, of which `area` can be seen. */
  constructor(
    readonly pane: PaneScene,
    private readonly placed: Rect,
    area: Rect,
  ) {
    this.visible = intersect(placed, area);
  }

  /** Returns the part of the screen that it drew on. */
  draw(frame: Frame): Rect {
    const { placed, drawnRows, drawnRevisions } = this;
    const { x, y, width, height } = this.visible;
    const picture = this.pane.mode ?? panePicture(this.pane.terminal, this.pane.colors);
    const isFullWidth = width === frame.cols && width === placed.width;
    let first = y + height;
    let last = -1;
    for (let line = y; line < y + height; line++) {
      const row = picture.rowAt(line - placed.y);
      if (row === drawnRows[line - y] && row.revision === drawnRevisions[line - y]) continue;
      drawnRows[line - y] = row;
      drawnRevisions[line - y] = row.revision;
      if (isFullWidth && row.cols === width) frame.drawWholeRow(row, line, line + 1 < y + height);
      else frame.drawRow(row, x - placed.x, x, line, width);
      first = Math.min(first, line);
      last = line;
    }
    return { x, y: first, width, height: Math.max(0, last + 1 - first) };
  }
}
