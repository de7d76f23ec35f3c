/** What the bar says while it asks for a line of text, or for yes or no. */

import { textWidth } from '../../vt/unicode/width.ts';
import type { DialogScene } from '../scene.ts';
import type { Theme } from '../theme.ts';
import type { StatusContent } from './status-content.ts';
import { clean, clipped, leading, spansWidth, trailing } from './text.ts';

export interface PromptContent extends StatusContent {
  cursorX: number;
}

/** Text too long for the bar scrolls so that the cursor stays in view. */
export function promptContent(
  prompt: Extract<DialogScene, { kind: 'prompt' }>,
  theme: Theme,
  width: number,
): PromptContent {
  const { label, text, cursor, candidates, chosen = -1 } = prompt;
  const shownLabel = clipped(` ${label}`, Math.floor(width / 2));
  const room = width - textWidth(shownLabel);
  const before = trailing(clean(text.slice(Math.max(0, cursor - 4 * width), cursor)), room - 1);
  const after = leading(clean(text.slice(cursor)), room - textWidth(before));
  const left = [{ text: shownLabel, style: theme.accent }, { text: before + after }];
  const offered = candidates && clipped(`  ${candidates.slice(chosen + 1).join('  ')} `, width - spansWidth(left) - 1);
  const hint = [{ text: offered ?? '  Enter accepts · Esc cancels ', style: theme.muted }];
  const right = spansWidth(left) + spansWidth(hint) < width ? hint : [];
  return { left, right, cursorX: textWidth(shownLabel + before) };
}

export function confirmContent(question: string, theme: Theme, width: number): PromptContent {
  // A long name gives way to the end, which says what to press.
  const end = trailing(clean(question), 8);
  const text =
    textWidth(clean(question)) + 3 > width ? clipped(` ${question}`, width - 10) + end : ` ${clean(question)}`;
  const left = [{ text: leading(`${text} `, width - 1), style: theme.alert }];
  return { left, right: [], cursorX: spansWidth(left) };
}
