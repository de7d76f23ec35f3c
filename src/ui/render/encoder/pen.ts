/** The outer terminal's current style, and the sequences that change it to a cell's, within what the terminal can do. */
import {
  ATTRIBUTES,
  BACKGROUND,
  CELL_WORDS,
  type CellExtras,
  DEFAULT_COLOR,
  defaultStyle,
  FOREGROUND,
  HAS_EXTRAS,
  UNDERLINE_MASK,
  UNDERLINE_SHIFT,
} from '../../../vt/grid/cell.ts';
import type { Row } from '../../../vt/grid/row.ts';
import { linkTransition, styleTransition } from '../../../vt/sgr-writer.ts';
import type { Capabilities } from '../outer/capabilities.ts';
import { reduceColor } from './color-reduction.ts';

const SINGLE_UNDERLINE = 1 << UNDERLINE_SHIFT;
/** An attribute that only the encoder's own cells have: the foreground is an image's id, and is never reduced. */
export const EXACT_FOREGROUND = 1 << 30;

/** Starts plain, and is made plain again at the end of every frame. */
export class Pen {
  /** As the last cell had it, so that a run of one style is reduced once. */
  private readonly asked = defaultStyle();
  private current = defaultStyle();
  private spare = defaultStyle();

  constructor(private readonly capabilities: Capabilities) {}

  changeToCell(row: Row, x: number): string {
    const at = x * CELL_WORDS;
    const attributes = row.cells[at + ATTRIBUTES];
    const extras = attributes & HAS_EXTRAS ? row.extras?.[x] : undefined;
    return this.changeTo(row.cells[at + FOREGROUND], row.cells[at + BACKGROUND], attributes, extras);
  }

  changeToBlank(background: number = DEFAULT_COLOR): string {
    return this.changeTo(DEFAULT_COLOR, background, 0, undefined);
  }

  private changeTo(foreground: number, background: number, attributes: number, extras: CellExtras | undefined): string {
    const { asked, current, spare: next, capabilities } = this;
    if (
      foreground === asked.foreground &&
      background === asked.background &&
      attributes === asked.attributes &&
      extras === asked.extras
    ) {
      return '';
    }
    asked.foreground = foreground;
    asked.background = background;
    asked.attributes = attributes;
    asked.extras = extras;

    const { colorDepth, styledUnderlines, links } = capabilities;
    const flattensUnderline = !styledUnderlines && attributes & UNDERLINE_MASK;
    next.foreground = attributes & EXACT_FOREGROUND ? foreground : reduceColor(foreground, colorDepth);
    next.background = reduceColor(background, colorDepth);
    next.attributes = flattensUnderline ? (attributes & ~UNDERLINE_MASK) | SINGLE_UNDERLINE : attributes;
    next.extras = extras && {
      underlineColor: styledUnderlines ? reduceColor(extras.underlineColor, colorDepth) : DEFAULT_COLOR,
      link: links ? extras.link : undefined,
    };
    this.current = next;
    this.spare = current;
    return styleTransition(current, next) + linkTransition(current.extras?.link, next.extras?.link);
  }
}
