/** The build gives Ink this in place of string-width, which takes as long to load as all of Ink and React. */
import { textWidth } from '../../vt/unicode/width.ts';

const STYLE = /\x1b\[[\d;:]*m/g;

export default function widthOfStyledText(text: string): number {
  return textWidth(text.replace(STYLE, ''));
}
