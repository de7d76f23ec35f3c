/**
 * Every key that is not a character, under tmux's name where tmux has one, with each form it takes on the wire.
 * Decoding, encoding and naming all derive from this table. The forms are those of xterm's control-sequence
 * document and of the kitty keyboard protocol's functional key table.
 */
interface KeyForms {
  /** `CSI number u` */
  readonly number?: number;
  /** `CSI letter` or `SS3 letter`, and `CSI 1 ; modifiers letter` */
  readonly letter?: string;
  /** `CSI tilde ~` */
  readonly tilde?: number;
  /** `SS3 keypad`, in application keypad mode */
  readonly keypad?: string;
  /** What a keypad key types. */
  readonly text?: string;
  /** The key of the main block that a keypad key doubles. */
  readonly twin?: 'Enter' | 'Left' | 'Right' | 'Up' | 'Down' | 'PPage' | 'NPage' | 'Home' | 'End' | 'IC' | 'DC';
  readonly isModifier?: true;
}

const TABLE = {
  Escape: { number: 27 },
  Enter: { number: 13 },
  Tab: { number: 9 },
  BSpace: { number: 127 },
  Up: { letter: 'A' },
  Down: { letter: 'B' },
  Right: { letter: 'C' },
  Left: { letter: 'D' },
  Home: { letter: 'H' },
  End: { letter: 'F' },
  IC: { tilde: 2 },
  DC: { tilde: 3 },
  PPage: { tilde: 5 },
  NPage: { tilde: 6 },
  F1: { letter: 'P', tilde: 11 },
  F2: { letter: 'Q', tilde: 12 },
  F3: { letter: 'R', tilde: 13 },
  F4: { letter: 'S', tilde: 14 },
  F5: { tilde: 15 },
  F6: { tilde: 17 },
  F7: { tilde: 18 },
  F8: { tilde: 19 },
  F9: { tilde: 20 },
  F10: { tilde: 21 },
  F11: { tilde: 23 },
  F12: { tilde: 24 },
  F13: { number: 57376 },
  F14: { number: 57377 },
  F15: { number: 57378 },
  F16: { number: 57379 },
  F17: { number: 57380 },
  F18: { number: 57381 },
  F19: { number: 57382 },
  F20: { number: 57383 },
  F21: { number: 57384 },
  F22: { number: 57385 },
  F23: { number: 57386 },
  F24: { number: 57387 },
  F25: { number: 57388 },
  F26: { number: 57389 },
  F27: { number: 57390 },
  F28: { number: 57391 },
  F29: { number: 57392 },
  F30: { number: 57393 },
  F31: { number: 57394 },
  F32: { number: 57395 },
  F33: { number: 57396 },
  F34: { number: 57397 },
  F35: { number: 57398 },
  PrintScreen: { number: 57361 },
  Pause: { number: 57362 },
  Menu: { number: 57363, tilde: 29 },
  KP0: { number: 57399, keypad: 'p', text: '0' },
  KP1: { number: 57400, keypad: 'q', text: '1' },
  KP2: { number: 57401, keypad: 'r', text: '2' },
  KP3: { number: 57402, keypad: 's', text: '3' },
  KP4: { number: 57403, keypad: 't', text: '4' },
  KP5: { number: 57404, keypad: 'u', text: '5' },
  KP6: { number: 57405, keypad: 'v', text: '6' },
  KP7: { number: 57406, keypad: 'w', text: '7' },
  KP8: { number: 57407, keypad: 'x', text: '8' },
  KP9: { number: 57408, keypad: 'y', text: '9' },
  'KP.': { number: 57409, keypad: 'n', text: '.' },
  'KP/': { number: 57410, keypad: 'o', text: '/' },
  'KP*': { number: 57411, keypad: 'j', text: '*' },
  'KP-': { number: 57412, keypad: 'm', text: '-' },
  'KP+': { number: 57413, keypad: 'k', text: '+' },
  KPEnter: { number: 57414, keypad: 'M', twin: 'Enter' },
  'KP=': { number: 57415, keypad: 'X', text: '=' },
  'KP,': { number: 57416, keypad: 'l', text: ',' },
  KPLeft: { number: 57417, twin: 'Left' },
  KPRight: { number: 57418, twin: 'Right' },
  KPUp: { number: 57419, twin: 'Up' },
  KPDown: { number: 57420, twin: 'Down' },
  KPPPage: { number: 57421, twin: 'PPage' },
  KPNPage: { number: 57422, twin: 'NPage' },
  KPHome: { number: 57423, twin: 'Home' },
  KPEnd: { number: 57424, twin: 'End' },
  KPIC: { number: 57425, twin: 'IC' },
  KPDC: { number: 57426, twin: 'DC' },
  KPBegin: { letter: 'E', tilde: 57427 },
  MediaPlay: { number: 57428 },
  MediaPause: { number: 57429 },
  MediaPlayPause: { number: 57430 },
  MediaReverse: { number: 57431 },
  MediaStop: { number: 57432 },
  MediaFastForward: { number: 57433 },
  MediaRewind: { number: 57434 },
  MediaNext: { number: 57435 },
  MediaPrevious: { number: 57436 },
  MediaRecord: { number: 57437 },
  VolumeDown: { number: 57438 },
  VolumeUp: { number: 57439 },
  VolumeMute: { number: 57440 },
  CapsLock: { number: 57358, isModifier: true },
  ScrollLock: { number: 57359, isModifier: true },
  NumLock: { number: 57360, isModifier: true },
  LeftShift: { number: 57441, isModifier: true },
  LeftCtrl: { number: 57442, isModifier: true },
  LeftAlt: { number: 57443, isModifier: true },
  LeftSuper: { number: 57444, isModifier: true },
  LeftHyper: { number: 57445, isModifier: true },
  LeftMeta: { number: 57446, isModifier: true },
  RightShift: { number: 57447, isModifier: true },
  RightCtrl: { number: 57448, isModifier: true },
  RightAlt: { number: 57449, isModifier: true },
  RightSuper: { number: 57450, isModifier: true },
  RightHyper: { number: 57451, isModifier: true },
  RightMeta: { number: 57452, isModifier: true },
  Level3Shift: { number: 57453, isModifier: true },
  Level5Shift: { number: 57454, isModifier: true },
} as const satisfies Record<string, KeyForms>;

export type NamedKey = keyof typeof TABLE;

export const NAMED_KEYS: Readonly<Record<NamedKey, KeyForms>> = TABLE;

export const ALL_NAMED_KEYS = Object.keys(TABLE) as readonly NamedKey[];

function indexBy<Form extends keyof KeyForms>(form: Form): ReadonlyMap<KeyForms[Form], NamedKey> {
  const names = ALL_NAMED_KEYS.filter((name) => NAMED_KEYS[name][form] !== undefined);
  return new Map(names.map((name) => [NAMED_KEYS[name][form], name]));
}

export const KEY_BY_NUMBER = indexBy('number');
export const KEY_BY_LETTER = indexBy('letter');
export const KEY_BY_TILDE = indexBy('tilde');
export const KEY_BY_KEYPAD_LETTER = indexBy('keypad');
