/** What a checkpoint holds of the terminal that was used last. */
import * as v from 'valibot';
import type { OuterTerminal } from '../../vt/colors.ts';

const OPTIONAL_NUMBER = v.optional(v.number());

export const OUTER_TERMINAL = v.object({
  foreground: OPTIONAL_NUMBER,
  background: OPTIONAL_NUMBER,
  cursor: OPTIONAL_NUMBER,
  /** JSON has null for a colour that the terminal did not report. */
  palette: v.optional(v.array(v.nullish(v.number()))),
  scheme: v.optional(v.picklist(['dark', 'light'])),
  cellWidth: OPTIONAL_NUMBER,
  cellHeight: OPTIONAL_NUMBER,
} satisfies Record<keyof OuterTerminal, unknown>);
