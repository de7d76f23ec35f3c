import type { Key } from './key.ts';
import type { Mouse } from './mouse.ts';

/** What the outer terminal sends. Every `paste-start` is followed by `paste` slices alone, then one `paste-end`. */
export type InputEvent =
  | { readonly type: 'key'; readonly key: Key }
  | { readonly type: 'mouse'; readonly mouse: Mouse }
  | { readonly type: 'focus'; readonly focused: boolean }
  | { readonly type: 'paste-start' }
  /** The receiver owns the bytes. A slice may end inside a character. */
  | { readonly type: 'paste'; readonly bytes: Uint8Array }
  | { readonly type: 'paste-end' }
  | { readonly type: 'reply'; readonly reply: TerminalReply };

/** An answer to a query, or a report that the terminal was asked to volunteer. Colours are 0xrrggbb. */
export type TerminalReply =
  /** DA1 */
  | { readonly kind: 'primary-attributes'; readonly parameters: readonly number[] }
  /** DA2 */
  | { readonly kind: 'secondary-attributes'; readonly parameters: readonly number[] }
  /** XTVERSION */
  | { readonly kind: 'version'; readonly text: string }
  | { readonly kind: 'kitty-flags'; readonly flags: number }
  /** DECRPM. The value is 0 for an unknown mode, 1 set, 2 reset, 3 always set, 4 always reset. */
  | { readonly kind: 'mode'; readonly mode: number; readonly value: number; readonly isPrivate: boolean }
  /** OSC 4 */
  | { readonly kind: 'palette-color'; readonly index: number; readonly rgb: number }
  /** OSC 10, 11 and 12 */
  | { readonly kind: 'color'; readonly target: 'foreground' | 'background' | 'cursor'; readonly rgb: number }
  /** DSR 997 */
  | { readonly kind: 'color-scheme'; readonly scheme: 'dark' | 'light' }
  /** XTGETTCAP. The value is undefined for a capability that the terminal lacks, and empty for a boolean one. */
  | { readonly kind: 'capability'; readonly name: string; readonly value: string | undefined }
  /** DECRQSS. The value is undefined when the request was refused. */
  | { readonly kind: 'setting'; readonly value: string | undefined }
  /** XTWINOPS 16 and 14 */
  | { readonly kind: 'cell-pixels' | 'window-pixels'; readonly width: number; readonly height: number }
  /** DSR 0, the answer to a status query */
  | { readonly kind: 'ready' }
  /** OSC 5522: one packet of the answer to a read of the clipboard */
  | { readonly kind: 'clipboard'; readonly id: string; readonly status: string; readonly base64: string }
  /** XTSMGRAPHICS, if it succeeded. Item 1 is the number of colour registers, and item 2 a width and a height. */
  | { readonly kind: 'graphics-attribute'; readonly item: number; readonly values: readonly number[] }
  /** The answer to a command of kitty's graphics protocol. */
  | { readonly kind: 'kitty-graphics'; readonly id: number; readonly isOk: boolean }
  /** OSC 7501 */
  | { readonly kind: 'program-status'; readonly body: string }
  /** OSC 99 */
  | { readonly kind: 'notification'; readonly metadata: string; readonly payload: string }
  /** A sequence that is unknown, cut short or too long, or the start of it. It is for the log, never for a pane. */
  | { readonly kind: 'other'; readonly sequence: string };
