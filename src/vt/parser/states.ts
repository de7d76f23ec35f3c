/** Where the parser can be between two bytes. */

export const enum State {
  Ground,
  /** Inside a character that was split between reads, or a run of malformed bytes. */
  Utf8,
  Escape,
  Csi,
  /** At the start of a DCS that may yet turn out to be a tmux wrapper. */
  DcsEntry,
  String,
  /** After an ESC inside a string. */
  StringEscape,
  Passthrough,
  PassthroughEscape,
}

/** The id of a malformed sequence, which is read to its end and dropped. It stays itself whatever is ORed in. */
export const MALFORMED = -1;
