import type { Terminal } from '../../vt/terminal.ts';

/** A pane that a dialog shows. */
export interface PanePreview {
  paneId: number;
  terminal: Terminal;
  /** Show the rows from this one on, in history if negative, instead of the screen. */
  top?: number;
}
