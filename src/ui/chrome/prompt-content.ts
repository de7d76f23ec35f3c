/** What the bar says while it asks for a line of text, or for yes or no. */
import { textWidth } from '../../vt/unicode/width.ts';
import type { Theme } from '../theme.ts';
import type { StatusContent } from './status-content.ts';
import { clean, clipped, leading, spansWidth, trailing } from './text.ts';

export interface PromptContent extends StatusContent {
  cursorX: number;
}

/** Text too long for the bar scrolls so that the cursor stays in view. */
export function promptContent(label: string, text: string, cursor: number, theme: Theme, width: number): PromptContent {
  const shownLabel = clipped(` ${label}`, Math.floor(width / 2));
  const room = width - textWidth(shownLabel);
  const before = trailing(clean(text.slice(Math.max(0, cursor - 4 * width), cursor)), room - 1);
  const after = leading(clean(text.slice(cursor)), room - textWidth(before));
  const left = [{ text: shownLabel, style: theme.accent }, { text: before + after }];
  const hint = [{ text: '  Enter accepts · Esc cancels ', style: theme.muted }];
  const right = spansWidth(left) + spansWidth(hint) < width ? hint : [];
  return { left, right, cursorX: textWidth(shownLabel + before) };
}

export function confirmContent(question: string, theme: Theme, width: number): PromptContent {
  const left = [{ text: clipped(` ${question} `, width - 1), style: theme.alert }];
  return { left, right: [], cursorX: spansWidth(left) };
}
