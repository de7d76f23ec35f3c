/** What a format reads its variables from, and what it expands to. */

export interface FormatScope {
  /** `literal` is false only for options and the environment, whose `#[...]` count and which `E:` may expand. */
  lookup(name: string): { text: string; literal: boolean } | undefined;
  /** The items of an `S:`, `W:`, `P:` or `L:` loop, in the order of their ids or indexes. */
  each(kind: LoopKind): { scope: FormatScope; current: boolean }[];
  /** The latest output of a `#(command)`. Without this, commands expand to nothing. */
  runJob?(command: string): string;
  /** The scope for the text of a `#(command)`, where some values must not be spliced in. By default, this one. */
  forShell?(): FormatScope;
  /** The pane's visible lines, which `C:` searches. */
  paneLines?(): readonly string[];
}

export type LoopKind = 'sessions' | 'windows' | 'panes' | 'clients';

/** A style is what stood between `#[` and `]`. Text may hold control characters, as the values in it did. */
export type Segment = { kind: 'text'; text: string } | { kind: 'style'; style: string };
