/** Everything that a program can make grow stops here. docs/terminal.md says what happens at each limit. */

/** Parameters and sub-parameters of one control sequence. At most 32: a bit mask records which follow a colon. */
export const MAX_PARAMETERS = 32;
/** The value of one parameter, and so of every repeat count. */
export const MAX_PARAMETER_VALUE = 65_535;
/** The body of an OSC, DCS or APC that carries neither a clipboard nor an image. */
export const MAX_STRING_BYTES = 16_384;
/** The body of an OSC that can carry a clipboard, and the total of a clipboard sent in several. */
export const MAX_CLIPBOARD_BYTES = 4_194_304;
/** The body of an OSC, DCS or APC that carries an image. A 4K screen of bare RGBA pixels is 44 MB in base64. */
export const MAX_IMAGE_STRING_BYTES = 67_108_864;
/** `DCS tmux;` wrappers inside one another. */
export const MAX_PASSTHROUGH_DEPTH = 4;
/** UTF-16 code units in one cell. The longest standard emoji has 15. */
export const MAX_CLUSTER_LENGTH = 32;
export const MAX_TITLE_LENGTH = 1024;
export const MAX_TITLE_STACK = 10;
/** The parameters and address of one hyperlink together. */
export const MAX_LINK_LENGTH = 4096;
/** The links that one row takes with it into history, ids and addresses together. */
export const MAX_HISTORY_ROW_LINK_LENGTH = 8192;
/** Pushed kitty keyboard flags, on each screen. */
export const MAX_KEYBOARD_STACK = 16;
/** The highest history limit. */
export const MAX_HISTORY_LINES = 2_000_000;
/** Columns, and also rows. */
export const MAX_SCREEN_SIZE = 10_000;
/** Columns, and also rows, that one image covers. The square of this must fit above `FIRST_TILE`. */
export const MAX_PLACEMENT_CELLS = 990;
