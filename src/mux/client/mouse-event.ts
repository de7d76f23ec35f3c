/** A mouse event as bindings, formats and panes get it. */
import type { Rect } from '../../layout/tree.ts';
import type { Mouse } from '../../vt/input/mouse.ts';
import { encodeAlternateScroll, encodeMouse } from '../../vt/input/mouse-encoder.ts';
import type { MousePlace } from '../model/keys/mouse-keys.ts';
import type { Place } from '../model/state.ts';
import type { LivePane } from '../pane/live-pane.ts';

export interface Point {
  x: number;
  y: number;
}

/** What a binding's commands know of the event behind them. */
export interface MouseEvent {
  mouse: Mouse;
  /** Where the button went down. */
  start: Point;
  isDrag: boolean;
  where: MousePlace;
  /** On the status line: what the range there is called. */
  range?: string;
  /** The pane or tab there. For a border, the pane before it. */
  place: Place;
  /** Where a part of the window is on the screen of the client that the event came from. */
  onScreen(rect: Rect): Rect;
  /** Sends the rest of the drag to `drag`, in place of the bindings. */
  capture(drag: Drag): void;
}

export interface Drag {
  update(point: Point): void;
  end?(): void;
}

/** `rect` is the pane on the screen. A drag that leaves it is held at its edge. */
export function sendMouse(live: LivePane, rect: Rect, mouse: Mouse): void {
  const { inputModes, onAlternateScreen } = live.terminal;
  const x = Math.max(0, Math.min(rect.width - 1, mouse.x - rect.x));
  const y = Math.max(0, Math.min(rect.height - 1, mouse.y - rect.y));
  if (live.pane.inputOff || live.copyMode) return;
  if (inputModes.mouseTracking !== 'off') live.write(encodeMouse({ ...mouse, x, y }, inputModes));
  // A pager or editor that has not asked for the mouse still scrolls with the wheel, as in most terminals.
  else if (onAlternateScreen) live.write(encodeAlternateScroll(mouse, { ...inputModes, alternateScroll: true }));
}
