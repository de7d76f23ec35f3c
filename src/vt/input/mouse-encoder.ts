import type { InputModes } from '../input-modes.ts';
import { bytesOf, NO_BYTES } from './bytes.ts';
import { pressOf } from './key.ts';
import { encodeKey } from './key-encoder.ts';
import { buttonCodeOf, isWheel, type Mouse } from './mouse.ts';

/** The old encodings send each number, plus 32, as one byte or as one character of at most two. */
const VALUE_OFFSET = 32;
const MAX_VALUE = { default: 0xff, utf8: 0x7ff } as const;

/** Takes a position within the pane. Empty when the pane does not track the event or its encoding cannot hold it. */
export function encodeMouse(mouse: Mouse, modes: InputModes): Uint8Array {
  if (!isTracked(mouse, modes.mouseTracking) || mouse.x < 0 || mouse.y < 0) return NO_BYTES;
  const reported = modes.mouseTracking === 'press' ? { ...mouse, modifiers: 0 } : mouse;
  const released = mouse.action === 'release';
  if (modes.mouseEncoding === 'sgr') {
    return bytesOf(`\x1b[<${buttonCodeOf(reported)};${mouse.x + 1};${mouse.y + 1}${released ? 'm' : 'M'}`);
  }
  const code = buttonCodeOf(released ? { ...reported, button: 'none' } : reported);
  const values = [code, mouse.x + 1, mouse.y + 1].map((value) => value + VALUE_OFFSET);
  if (Math.max(...values) > MAX_VALUE[modes.mouseEncoding]) return NO_BYTES;
  if (modes.mouseEncoding === 'utf8') return bytesOf(`\x1b[M${String.fromCharCode(...values)}`);
  return Uint8Array.of(...bytesOf('\x1b[M'), ...values);
}

function isTracked({ action, button }: Mouse, tracking: InputModes['mouseTracking']): boolean {
  if (action === 'release' && isWheel(button)) return false;
  switch (tracking) {
    case 'off':
      return false;
    case 'press':
      return action === 'press' && (button === 'left' || button === 'middle' || button === 'right');
    case 'click':
      return action !== 'move';
    case 'drag':
      return action !== 'move' || button !== 'none';
    case 'motion':
      return true;
  }
}

/** Mode 1007: one cursor key for a wheel step. The caller checks that the pane is on its alternate screen. */
export function encodeAlternateScroll({ action, button }: Mouse, modes: InputModes): Uint8Array {
  if (!modes.alternateScroll || modes.mouseTracking !== 'off' || action !== 'press') return NO_BYTES;
  if (button !== 'wheel-up' && button !== 'wheel-down') return NO_BYTES;
  return encodeKey(pressOf(button === 'wheel-up' ? 'Up' : 'Down'), modes);
}

export function encodeFocus(focused: boolean, modes: InputModes): Uint8Array {
  return modes.focusEvents ? bytesOf(focused ? '\x1b[I' : '\x1b[O') : NO_BYTES;
}
