import type { Row } from './grid/row.ts';

/** What a pane shows. It is good until the terminal is next written to or resized. */
export interface View {
  /** Its images are tiles. A row that has any is good only until the next call. */
  rowAt(y: number): Row;
  readonly cursorX: number;
  readonly cursorY: number;
  readonly cursorVisible: boolean;
  /** The parameter of DECSCUSR, 0 to 6. */
  readonly cursorStyle: number;
  readonly reverseVideo: boolean;
}
