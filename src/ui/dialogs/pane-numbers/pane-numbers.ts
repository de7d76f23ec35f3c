/** Each pane's number, drawn large over it. Typing one chooses that pane. */
import type { Rect } from '../../../layout/tree.ts';
import { type Key, typedText } from '../../../vt/input/key.ts';
import type { Dialog, DialogHost, Outcome } from '../dialog.ts';

export interface NumberedPane {
  id: number;
  index: number;
  /** Within the window. Absent for a pane that is hidden behind a zoomed one, which can still be chosen. */
  rect?: Rect;
  isActive: boolean;
}

interface PaneNumbersOptions {
  /** 0 waits for a key. */
  durationMs: number;
  panes(): NumberedPane[];
  chosen(paneId: number | undefined): void;
  /** Gets a key that chose no pane, to do what it would have done. */
  passOn(key: Key): void;
}

/** Panes past the tenth are chosen by letter, as far as the letters go. */
export function keyForPane(index: number): string | undefined {
  return index < 36 ? index.toString(36) : undefined;
}

export class PaneNumbersDialog implements Dialog {
  private readonly timer: NodeJS.Timeout | undefined;

  constructor(
    host: Pick<DialogHost, 'dialog' | 'open'>,
    private readonly options: PaneNumbersOptions,
  ) {
    if (options.durationMs > 0)
      this.timer = setTimeout(() => host.dialog === this && host.open(undefined), options.durationMs);
  }

  props(): { panes: NumberedPane[] } {
    return { panes: this.options.panes() };
  }

  key(key: Key): Outcome {
    const { panes, chosen, passOn } = this.options;
    const typed = typedText(key);
    const pane = typed === undefined ? undefined : panes().find(({ index }) => keyForPane(index) === typed);
    clearTimeout(this.timer);
    return () => {
      chosen(pane?.id);
      if (!pane && key.code !== 'Escape') passOn(key);
    };
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.options.chosen(undefined);
  }
}
