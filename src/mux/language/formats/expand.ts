/**
 * tmux's format language. An unknown variable gives nothing, and as in tmux a malformed `#{...}` ends the output of the
 * template that holds it. Only a pattern that passes a limit is an error: `expandText` throws it, so that no command acts on
 * a wrong answer, and what is only shown has the message in place of that `#{...}`.
 */

import { Expansion } from './expansion.ts';
import { reveal } from './literal.ts';
import { parseMarkup } from './markup.ts';
import type { FormatScope, Segment } from './types.ts';

export interface ExpandOptions {
  /** Also apply strftime to the template, for this time. */
  time?: Date;
  /** For `expandText`: is given a line for each step. */
  trace?: (line: string) => void;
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
  return reveal(new Expansion('text', options.time, options.trace).run(template, scope));
}

/** As `expandText`, for a title, a name or a style, where nobody waits to hear of an error. */
export function expandShownText(template: string, scope: FormatScope, options: ExpandOptions = {}): string {
  return reveal(new Expansion('shown-text', options.time).run(template, scope));
}

export { isTruthy } from './operators.ts';
