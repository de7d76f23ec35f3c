/** What a pane in copy mode shows: its rows, with the matches, the mark and the selection picked out. */
import { ATTRIBUTES, BACKGROUND, CELL_WORDS, FOREGROUND, HAS_EXTRAS, type Style } from '../../../vt/grid/cell.ts';
import { Row } from '../../../vt/grid/row.ts';
import type { View } from '../../../vt/view.ts';
import type { CopyMode } from './copy-mode.ts';
import { rowLength } from './motions.ts';
import type { Match } from './search.ts';
import { columnsIn } from './selection.ts';

type CopyStyles = Record<'selection' | 'match' | 'currentMatch' | 'mark', Style>;

function restyle(row: Row, from: number, to: number, { foreground, background, attributes }: Style): void {
  const end = Math.min(to, row.cols);
  for (let at = from * CELL_WORDS; at < end * CELL_WORDS; at += CELL_WORDS) {
    row.cells[at + FOREGROUND] = foreground;
    row.cells[at + BACKGROUND] = background;
    row.cells[at + ATTRIBUTES] = attributes | (row.cells[at + ATTRIBUTES] & HAS_EXTRAS);
  }
  if (end > from) row.used = Math.max(row.used, end);
}

function visibleMatches({ found, text: snapshot, top, height }: CopyMode): Match[] {
  if (!found?.isShown) return [];
  const from = snapshot.offsetOf({ x: 0, y: top });
  return found.search.visibleMatches(
    snapshot.text,
    from && snapshot.text.lastIndexOf('\n', from - 1) + 1,
    snapshot.offsetOf({ x: 0, y: top + height }),
  );
}

export function copyView(mode: CopyMode, styles: CopyStyles): View {
  const { text, top, cursor } = mode;
  const region = mode.region();
  const matches = visibleMatches(mode);
  const rows = Array.from({ length: mode.height }, (_, line) => {
    const y = top + line;
    const row = new Row(text.width);
    row.assign(text.images.apply(text.row(y)));
    if (mode.mark?.y === y) restyle(row, 0, row.cols, styles.mark);
    let offset = matches.length > 0 ? text.offsetOf({ x: 0, y }) : 0;
    let next = matches.findIndex(({ end }) => end > offset);
    for (let x = 0, length = row.lineLength(); next >= 0 && next < matches.length && x < length; x++) {
      const { start, end } = matches[next];
      if (offset >= start)
        restyle(
          row,
          x,
          x + (row.textAt(x + 1) === '' ? 2 : 1),
          start === mode.found?.current?.start ? styles.currentMatch : styles.match,
        );
      offset += row.textAt(x).length;
      if (row.textAt(x + 1) === '') x++;
      if (offset >= end) next++;
    }
    if (region) {
      const [from, to] = columnsIn(region, y, text.width);
      restyle(row, from, region.isBlock ? to : Math.min(to, rowLength(text, y) + 1), styles.selection);
    }
    return row;
  });
  const blank = new Row(text.width);
  return {
    rowAt: (y) => rows[y] ?? blank,
    cursorX: Math.min(cursor.x, text.width - 1),
    cursorY: cursor.y - top,
    cursorVisible: true,
    cursorStyle: 0,
    reverseVideo: false,
  };
}
