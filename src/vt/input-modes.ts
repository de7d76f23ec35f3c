/** What the program in a pane has asked for that changes how keys, the mouse, pastes and focus are sent to it. */
export interface InputModes {
  /** DECCKM: cursor keys send SS3 rather than CSI. */
  applicationCursor: boolean;
  /** DECKPAM or DECNKM. */
  applicationKeypad: boolean;
  /** DECBKM: Backspace sends BS rather than DEL. */
  backspaceSendsBs: boolean;
  /** LNM: Enter sends CR LF. */
  newlineMode: boolean;
  bracketedPaste: boolean;
  focusEvents: boolean;
  /** Mode 1007: on the alternate screen, the wheel sends cursor keys. */
  alternateScroll: boolean;
  /** Modes 9, 1000, 1002 and 1003, in that order. */
  mouseTracking: 'off' | 'press' | 'click' | 'drag' | 'motion';
  /** Modes 1005 and 1006. */
  mouseEncoding: 'default' | 'utf8' | 'sgr';
  modifyOtherKeys: 0 | 1 | 2;
  /** The kitty keyboard flags of the active screen. */
  kittyFlags: number;
}

export function defaultInputModes(): InputModes {
  return {
    applicationCursor: false,
    applicationKeypad: false,
    backspaceSendsBs: false,
    newlineMode: false,
    bracketedPaste: false,
    focusEvents: false,
    alternateScroll: false,
    mouseTracking: 'off',
    mouseEncoding: 'default',
    modifyOtherKeys: 0,
    kittyFlags: 0,
  };
}
