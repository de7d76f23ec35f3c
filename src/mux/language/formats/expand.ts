/**
 * tmux's format language. Expansion never throws: an unknown variable gives nothing, and as in tmux a malformed
 * `#{...}` ends the output of the template that holds it.
 */
import { Expansion } from './expansion.ts';
import { reveal } from './literal.ts';
import { parseMarkup } from './markup.ts';

export interface FormatScope {
  /** `literal` is false only for options, whose `#[...]` count and which `E:` may expand. */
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

interface ExpandOptions {
  /** Also apply strftime to the template, for this time. */
  time?: Date;
}

/** Expands a template for drawing. */
export function expandSegments(template: string, scope: FormatScope, options: ExpandOptions = {}): Segment[] {
  return parseMarkup(new Expansion('drawing', options.time).run(template, scope)).map((segment) =>
    segment.kind === 'text'
      ? { kind: 'text', text: reveal(segment.text) }
      : { kind: 'style', style: reveal(segment.style) },
  );
}

/** What `display-message -p` prints. Styles stay in the text, so the result must never be expanded or drawn. */
export function expandText(template: string, scope: FormatScope, options: ExpandOptions = {}): string {
  return reveal(new Expansion('text', options.time).run(template, scope));
}

export { isTruthy } from './operators.ts';
