import type { OuterTerminal } from './colors.ts';

export type PromptMark = 'A' | 'B' | 'C' | 'D';

/**
 * What a terminal cannot do by itself. Events are delivered from inside `write`, in the order of the bytes that
 * caused them. A `body` is exactly what the program sent, so it is not safe to show.
 */
export type TerminalEvent =
  /** The answer to a query, to be written to the pty. One about the outer terminal can be restated for newer facts. */
  | { type: 'reply'; data: string; restate?: (outer: OuterTerminal) => string }
  | { type: 'title'; title: string }
  | { type: 'bell' }
  /** `host` is empty if the program named none. */
  | { type: 'directory'; host: string; path: string }
  /** `selection` holds the selection letters of OSC 52, such as `c` or `p`. */
  | { type: 'clipboard'; selection: string; data: Uint8Array }
  | { type: 'prompt-mark'; mark: PromptMark; status?: number }
  /** OSC 7501. */
  | { type: 'program-status'; body: string }
  /** What follows `OSC 9;4;`. */
  | { type: 'progress'; body: string }
  /** What follows the OSC's number. */
  | { type: 'notification'; protocol: 9 | 99 | 777; body: string }
  /** OSC 7577. */
  | { type: 'resume'; body: string }
  /** OSC 21337. */
  | { type: 'tab-status'; body: string }
  /** RIS. */
  | { type: 'reset' }
  /** Mode 2026 changed. Whoever listens must release a frame that never ends. */
  | { type: 'synchronized'; active: boolean };
