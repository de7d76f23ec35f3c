/** A mouse event, and the button code that all of xterm's mouse encodings share. */
import { Modifier } from './key.ts';

/** In the order of their codes: the low two bits, then 64 and 128 for the second and third group of four. */
const BUTTONS = [
  'left',
  'middle',
  'right',
  'none',
  'wheel-up',
  'wheel-down',
  'wheel-left',
  'wheel-right',
  'back',
  'forward',
  'button-10',
  'button-11',
] as const;

export type MouseButton = (typeof BUTTONS)[number];

export interface Mouse {
  /** A drag is a `move` with a button. A wheel step is a `press` with no release. */
  readonly action: 'press' | 'release' | 'move';
  /** `none` for a plain move, and for a release in the old encoding, which does not say. */
  readonly button: MouseButton;
  /** The column, from 0. */
  readonly x: number;
  /** The row, from 0. */
  readonly y: number;
  /** Shift, Alt and Ctrl, as `Modifier` bits. */
  readonly modifiers: number;
}

const MOTION_BIT = 32;
const MODIFIER_SHIFT = 2;
const MOUSE_MODIFIERS = Modifier.Shift | Modifier.Alt | Modifier.Ctrl;

export function isWheel(button: MouseButton): boolean {
  return button.startsWith('wheel');
}

export function buttonCodeOf({ action, button, modifiers }: Mouse): number {
  const index = BUTTONS.indexOf(button);
  const motion = action === 'move' ? MOTION_BIT : 0;
  return (index & 3) | ((index >> 2) << 6) | motion | ((modifiers & MOUSE_MODIFIERS) << MODIFIER_SHIFT);
}

/** Takes the wire's 1-based position. A drag past the window's top or left edge is held at the edge. */
export function mouseOfReport(code: number, column: number, row: number, released: boolean): Mouse | undefined {
  const button = BUTTONS[(code & 3) | ((code >> 6) << 2)];
  if (button === undefined) return undefined;
  const buttonAction = released || button === 'none' ? 'release' : 'press';
  return {
    action: code & MOTION_BIT && !released ? 'move' : buttonAction,
    button,
    x: Math.max(0, column - 1),
    y: Math.max(0, row - 1),
    modifiers: (code >> MODIFIER_SHIFT) & MOUSE_MODIFIERS,
  };
}
