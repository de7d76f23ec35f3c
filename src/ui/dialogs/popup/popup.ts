/** A pane that has no window, in a box over the others. */
import type { Rect } from '../../../layout/tree.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import type { Mouse } from '../../../vt/input/mouse.ts';
import type { Terminal } from '../../../vt/terminal.ts';
import { contains } from '../../render/frame.ts';
import { CANCEL_KEYS, type Dialog, type Outcome } from '../dialog.ts';

export type BorderLines = 'single' | 'double' | 'heavy' | 'simple' | 'rounded' | 'padded' | 'none';

/** The pane in a popup. Rectangles are on the screen. */
export interface PopupPane {
  readonly id: number;
  terminal(): Terminal;
  hasEnded(): boolean;
  moveTo(rect: Rect): void;
  sendMouse(rect: Rect, mouse: Mouse): void;
  close(): void;
}

interface PopupOptions {
  title: string;
  lines: BorderLines;
  /** Once its program has ended. */
  closesOnAnyKey: boolean;
  /** Where it goes on the client as that is now. */
  locate(): Rect;
}

export interface PopupProps {
  title: string;
  lines: BorderLines;
  rect: Rect;
  paneId: number;
  terminal: Terminal;
  hasEnded: boolean;
}

/** The part of a popup at `rect` that its pane gets. The pane must have its size before anything is drawn. */
export function popupInside(rect: Rect, lines: BorderLines): Rect {
  const margin = lines === 'none' || rect.width < 3 || rect.height < 3 ? 0 : 1;
  return { x: rect.x + margin, y: rect.y + margin, width: rect.width - 2 * margin, height: rect.height - 2 * margin };
}

export class PopupDialog implements Dialog {
  readonly paneId: number;
  private rect: Rect;

  constructor(
    private readonly pane: PopupPane,
    private readonly options: PopupOptions,
  ) {
    this.paneId = pane.id;
    this.rect = options.locate();
  }

  resized(): void {
    this.rect = this.options.locate();
    this.pane.moveTo(popupInside(this.rect, this.options.lines));
  }

  props(): PopupProps {
    const { title, lines } = this.options;
    const { pane, rect, paneId } = this;
    return { title, lines, rect, paneId, terminal: pane.terminal(), hasEnded: pane.hasEnded() };
  }

  key(key: Key): Outcome {
    const isClosingKey = this.options.closesOnAnyKey || [...CANCEL_KEYS, 'q', 'Enter'].includes(keyName(key));
    return isClosingKey && this.pane.hasEnded() ? () => this.cancel() : 'pass';
  }

  mouse(mouse: Mouse): Outcome {
    const inside = popupInside(this.rect, this.options.lines);
    if (mouse.action !== 'press' || contains(inside, mouse.x, mouse.y)) this.pane.sendMouse(inside, mouse);
    return undefined;
  }

  cancel(): void {
    this.pane.close();
  }
}
