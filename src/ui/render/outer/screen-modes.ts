/** The modes that qtm sets in the outer terminal, and the two sequences that take it over and give it back. */
import type { InputModes } from '../../../vt/input-modes.ts';

const MOUSE_OFF = '\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l';

/** What a program that died may have left on, and what qtm itself turns on later. */
const PLAIN_MODES = `${MOUSE_OFF}\x1b[?1l\x1b>\x1b[4l\x1b[?6l\x1b[r\x1b(B\x0f\x1b[m`;

/**
 * Kitty keyboard flags belong to a screen, so they are pushed after entering the alternate one and popped before
 * leaving it. Autowrap is off so that a character which is wider there than here cannot scroll the screen.
 */
export const ENTER_SCREEN = `\x1b[?1049h\x1b[22;0t\x1b[>0u${PLAIN_MODES}\x1b[?1007s\x1b[?7l\x1b[?2004h\x1b[?1004h\x1b[H\x1b[2J`;

/** Starts with CAN, since the last frame may have been cut short inside a sequence. */
export const LEAVE_SCREEN = [
  '\x18\x1b[?2026l\x1b]8;;\x1b\\',
  PLAIN_MODES,
  '\x1b[<u\x1b[>4m\x1b[?2031l\x1b[?1004l\x1b[?2004l\x1b[?1007r\x1b[?7h\x1b[0 q\x1b]112\x1b\\\x1b[?25h',
  '\x1b[H\x1b[2J\x1b[?1049l\x1b[23;0t',
].join('');

/** Disambiguated keys with their alternates: enough to tell Shift+Enter from Enter and to see through any layout. */
const BASE_KITTY_FLAGS = 0b101;

/** Letters too come as escape codes, which alone carry the base key, and with the text that they type. */
const ALL_KEYS_FLAGS = 0b11000;

const MOUSE_TRACKING = { off: '', press: '1000', click: '1000', drag: '1002', motion: '1003' } as const;

interface OuterModeNeeds {
  /** Of the pane that gets the input. */
  input: InputModes;
  onAlternateScreen: boolean;
  /** qtm itself wants clicks and drags. */
  takesMouse: boolean;
  kittyKeyboard: boolean;
  /** The next key is looked up in a key table, and types nothing. */
  readsBindings: boolean;
  title: string | undefined;
  cursorStyle: number;
  cursorColor: number | undefined;
}

/** Each entry gives the sequence that puts one mode right, whatever it was before. */
const MODE_SEQUENCES: ((needs: OuterModeNeeds) => string)[] = [
  ({ input, kittyKeyboard, readsBindings }) => {
    const flags = BASE_KITTY_FLAGS | input.kittyFlags | (readsBindings ? ALL_KEYS_FLAGS : 0);
    return kittyKeyboard ? `\x1b[>4m\x1b[=${flags};1u` : '\x1b[>4;2m';
  },
  ({ input }) => (input.applicationKeypad ? '\x1b=' : '\x1b>'),
  ({ input, takesMouse }) => {
    const tracking = MOUSE_TRACKING[takesMouse && input.mouseTracking !== 'motion' ? 'drag' : input.mouseTracking];
    return tracking ? `${MOUSE_OFF}\x1b[?${tracking}h\x1b[?1006h` : MOUSE_OFF;
  },
  // qtm is always on the alternate screen, where many terminals turn the wheel into arrow keys: a shell would page its history.
  ({ onAlternateScreen }) => (onAlternateScreen ? '\x1b[?1007h' : '\x1b[?1007l'),
  ({ cursorStyle }) => `\x1b[${cursorStyle} q`,
  ({ cursorColor }) =>
    cursorColor === undefined ? '\x1b]112\x1b\\' : `\x1b]12;#${cursorColor.toString(16).padStart(6, '0')}\x1b\\`,
  ({ title }) => (title === undefined ? '' : `\x1b]0;${title}\x07`),
];

/** Remembers what the terminal was last told, so that it hears only of changes. */
export class OuterModes {
  private sent: string[] = [];

  update(needs: OuterModeNeeds): string {
    let changes = '';
    for (let index = 0; index < MODE_SEQUENCES.length; index++) {
      const sequence = MODE_SEQUENCES[index](needs);
      if (sequence !== this.sent[index]) changes += sequence;
      this.sent[index] = sequence;
    }
    return changes;
  }

  forget(): void {
    this.sent = [];
  }
}
