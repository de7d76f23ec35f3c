/** The size of a pane's cells, which turns an image's pixels into cells. */
export interface CellPixels {
  readonly width: number;
  readonly height: number;
}

/** Until a terminal has said. Programs divide by these, so 0 would not do. */
export const ASSUMED_CELL_PIXELS: CellPixels = { width: 8, height: 16 };
