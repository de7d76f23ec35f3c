import type { Rect } from '../../../layout/tree.ts';
import type { Dialog, Outcome } from '../dialog.ts';

export interface ClockProps {
  /** The pane that it is drawn over, within the window. */
  rect: Rect;
  time: string;
  date: string;
}

/** Any key closes it. */
export class ClockDialog implements Dialog {
  readonly tickMs = 60_000;

  /** `props` is called for each drawing. */
  constructor(readonly props: () => ClockProps) {}

  key(): Outcome {
    return 'close';
  }
}
