/** Images in a terminal, as text. */
import type { Row } from '../../src/vt/grid/row.ts';
import { tileAt } from '../../src/vt/images/tiles.ts';
import type { Terminal } from '../../src/vt/terminal.ts';
import { kitty } from './kitty-commands.ts';

/** Sends and places one pixel, which `c` and `r` stretch. */
export function show(keys: string): string {
  return kitty(`a=T,f=24,s=1,v=1,${keys}`, 'abc');
}

/** A tile is a capital: A for the first row of its placement, B for the second. */
export function drawnRow(row: Row): string {
  const cells = Array.from({ length: row.cols }, (_, x) => {
    const tile = tileAt(row, x);
    return tile ? String.fromCharCode(0x41 + (tile.row % 26)) : row.textAt(x);
  });
  return cells.join('').trimEnd();
}

/** What the pane shows. */
export function drawn(terminal: Terminal): string[] {
  const view = terminal.view();
  return Array.from({ length: terminal.rows }, (_, y) => drawnRow(view.rowAt(y)));
}

export function drawnHistory(terminal: Terminal): string[] {
  const { historySize } = terminal;
  return Array.from({ length: historySize }, (_, at) => drawnRow(terminal.shownRowAt(at - historySize)));
}
