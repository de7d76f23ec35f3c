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
/** One image as it is stored, and also what a compressed PNG inflates to. A 4K screenshot as bare pixels takes 32 MiB. */
export const MAX_IMAGE_BYTES = 64 * 2 ** 20;
/** Width times height. A 4K screenshot has 8.3 million, and an 8K one 33.2 million. */
export const MAX_IMAGE_PIXELS = 2 ** 25;
/** Width, and also height, in pixels. */
export const MAX_IMAGE_SIDE = 16_384;
/** The images of one pane together. */
export const MAX_PANE_IMAGE_BYTES = 128 * 2 ** 20;
/** The images of all panes together. */
export const MAX_TOTAL_IMAGE_BYTES = 512 * 2 ** 20;
export const MAX_PANE_IMAGES = 1024;
/** The places where the images of one pane are shown, history included. */
export const MAX_PANE_PLACEMENTS = 4096;
/** kitty placements that lie over one row. */
export const MAX_ROW_PLACEMENTS = 256;
/** Those of them that the row takes with it into history, or through a change of size. */
export const MAX_HISTORY_ROW_PLACEMENTS = 32;
