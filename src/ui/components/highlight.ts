/** The selected row is an ordinary row with its cells restyled, so that moving the selection paints nothing. */
import { ATTRIBUTES, BACKGROUND, CELL_WORDS, DEFAULT_COLOR, FOREGROUND, INVERSE } from '../../vt/grid/cell.ts';
import { Row } from '../../vt/grid/row.ts';
import type { Picture } from '../render/frame.ts';
import type { Theme } from '../theme.ts';
import { cellStyle } from '../user-style.ts';

/** Follows the rule of `onSelected`: in inverse video, only text that has a background keeps its own style. */
export function highlightedPicture(picture: Picture, theme: Theme): Picture {
  const selected = cellStyle(theme.selected);
  const isInverse = (selected.attributes & INVERSE) !== 0;
  return {
    rowAt(y: number): Row {
      const source = picture.rowAt(y);
      const row = new Row(source.cols);
      row.assign(source);
      const { cells } = row;
      for (let at = 0; at < cells.length; at += CELL_WORDS) {
        if (isInverse && cells[at + BACKGROUND] === DEFAULT_COLOR) {
          cells[at + FOREGROUND] = selected.foreground;
          cells[at + ATTRIBUTES] = selected.attributes;
        } else {
          cells[at + FOREGROUND] ||= selected.foreground;
          cells[at + BACKGROUND] ||= selected.background;
          cells[at + ATTRIBUTES] |= selected.attributes & ~INVERSE;
        }
      }
      row.used = row.cols;
      return row;
    },
  };
}
