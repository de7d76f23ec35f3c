/** A program can redefine colours and reverse the video for its own pane only, so the compositor applies both. */
import {
  ATTRIBUTES,
  BACKGROUND,
  CELL_WORDS,
  COLOR_KIND_MASK,
  COLOR_VALUE_MASK,
  type Color,
  DEFAULT_COLOR,
  FOREGROUND,
  INVERSE,
  PALETTE,
  RGB,
  type Style,
} from '../../vt/grid/cell.ts';
import { Row } from '../../vt/grid/row.ts';
import type { Terminal } from '../../vt/terminal.ts';
import type { Picture } from './frame.ts';

export function panePicture(terminal: Terminal, defaults?: Style): Picture {
  const view = terminal.view();
  const { colors } = terminal;
  if (!colors.changed && !view.reverseVideo && !defaults) return view;

  const recolor = (color: Color, newDefault: number | undefined): Color => {
    const inPalette = (color & COLOR_KIND_MASK) === PALETTE ? colors.palette.get(color & COLOR_VALUE_MASK) : undefined;
    const rgb = color === DEFAULT_COLOR ? newDefault : inPalette;
    return rgb === undefined ? color : RGB | rgb;
  };
  const scratch = new Row(terminal.cols);
  return {
    rowAt(y: number): Row {
      scratch.assign(view.rowAt(y));
      const { cells } = scratch;
      for (let at = 0; at < cells.length; at += CELL_WORDS) {
        cells[at + FOREGROUND] =
          recolor(cells[at + FOREGROUND], colors.foreground) || (defaults?.foreground ?? DEFAULT_COLOR);
        cells[at + BACKGROUND] =
          recolor(cells[at + BACKGROUND], colors.background) || (defaults?.background ?? DEFAULT_COLOR);
        if (view.reverseVideo) cells[at + ATTRIBUTES] ^= INVERSE;
      }
      scratch.used = scratch.cols;
      return scratch;
    },
  };
}
