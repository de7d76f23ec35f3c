/** Shows a pane in a space of another size, without resizing it: long rows wrap, and the end of the text is kept. */
import type { ReactElement } from 'react';
import type { Rect } from '../../layout/tree.ts';
import { WIDE_TAIL } from '../../vt/grid/cell.ts';
import { Row } from '../../vt/grid/row.ts';
import type { Cursor, Picture } from '../render/frame.ts';
import { panePicture } from '../render/pane-colors.ts';
import type { PanePreview } from './pane-preview.ts';
import { drawImageRow, type FittedImageRow, fitImageRow, isSameImageRow } from './preview-images.ts';
import { FILL, PaneBox } from './regions.tsx';

/** Rules and the sides of boxes are not worth a row of their own. */
const DECORATION = /^[\s\u2500-\u259f]*$/;

interface Piece {
  y: number;
  from: number;
  to: number;
  /** It is drawn in place of the cells. */
  image?: FittedImageRow;
}

/** Where a piece of `row` that starts at `from` ends: after a space if one is near, and never inside a character. */
function breakPoint(row: Row, from: number, width: number): number {
  const limit = from + width;
  if (limit >= row.cols) return row.cols;
  for (let x = limit; x > from + width / 2; x--) if (row.textAt(x - 1) === ' ' || row.textAt(x) === ' ') return x;
  return width > 1 && row.contentAt(limit) & WIDE_TAIL ? limit - 1 : limit;
}

function reflow({ terminal, top }: PanePreview, { width, height }: Rect): { picture: Picture; cursor: Cursor } {
  const source = panePicture(terminal);
  const { cursorX, cursorY, cursorVisible } = terminal.view();
  const rowAt = (y: number): Row => (top === undefined ? source.rowAt(y) : terminal.shownRowAt(top + y));
  const holdsCursor = ({ y, from, to }: Piece): boolean =>
    top === undefined && y === cursorY && cursorX >= from && cursorX < to;
  let pieces: (Piece & { isBlank: boolean })[] = [];
  for (let y = 0; y < terminal.rows; y++) {
    const row = rowAt(y);
    const image = fitImageRow(row, width);
    if (image) {
      if (!isSameImageRow(image, pieces.at(-1)?.image)) pieces.push({ y, from: 0, to: 0, image, isBlank: false });
      continue;
    }
    for (let from = 0; from < row.cols; ) {
      const piece = { y, from, to: breakPoint(row, from, width) };
      const text = row.toText(from, piece.to);
      const isMarked = cursorVisible && holdsCursor(piece);
      if (from === 0 || isMarked || !DECORATION.test(text))
        pieces.push({ ...piece, isBlank: text === '' && !isMarked && !row.hasImages() });
      from = piece.to;
    }
  }
  if (pieces.length > height)
    pieces = pieces.filter(({ isBlank }, at) => !isBlank || (at > 0 && !pieces[at - 1].isBlank));
  while (pieces.length > height && pieces.at(-1)?.isBlank) pieces.pop();
  const shown = top === undefined ? pieces.slice(-height) : pieces.slice(0, height);

  const scratch = new Row(width);
  const picture = {
    rowAt(y: number): Row {
      scratch.clear();
      if (shown[y]?.image) drawImageRow(scratch, shown[y].image);
      else if (shown[y]) scratch.copyFrom(rowAt(shown[y].y), shown[y].from, 0, shown[y].to - shown[y].from);
      return scratch;
    },
  };
  const y = shown.findIndex(holdsCursor);
  return {
    picture,
    cursor: { x: y < 0 ? 0 : cursorX - shown[y].from, y: Math.max(0, y), visible: cursorVisible && y >= 0 },
  };
}

/** Takes the room that is left. */
export function Preview({ pane, hasCursor = false }: { pane: PanePreview; hasCursor?: boolean }): ReactElement {
  const draw = (size: Rect): { picture: Picture; cursor?: Cursor } => {
    const { picture, cursor } = reflow(pane, size);
    return { picture, cursor: hasCursor ? cursor : undefined };
  };
  return <PaneBox {...FILL} cells={{ paneId: pane.paneId, draw }} />;
}
