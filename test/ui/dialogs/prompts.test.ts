import { expect, it } from 'vitest';
import { ConfirmDialog } from '../../../src/ui/dialogs/confirm/confirm.ts';
import { PromptDialog } from '../../../src/ui/dialogs/prompt/prompt.ts';
import { Shown } from '../../support/drawn.ts';

const prompt = (text: string, cols: number, more = {}) =>
  new Shown(new PromptDialog({ label: ':', text, ...more }, () => {}), cols, 1);
const lineAndCursor = ({ screen }: Shown) => [screen.lines[0], screen.cursor.x];

it('a prompt gives its hint up to the text', () => {
  expect(lineAndCursor(prompt('ls', 40))).toEqual([' :ls        Enter accepts · Esc cancels', 4]);
  expect(lineAndCursor(prompt('list-windows', 40))).toEqual([' :list-windows', 14]);
});

it('a long text scrolls so that the cursor stays in view', () => {
  const shown = prompt('abcdefghijklmnopqrstuvwxyz', 12);
  expect(lineAndCursor(shown)).toEqual([' :…stuvwxyz', 11]);
  expect(lineAndCursor(shown.press('Left', 'Left'))).toEqual([' :…qrstuvwxy', 11]);
  expect(lineAndCursor(shown.press('Home'))).toEqual([' :abcdefghij', 2]);
});

it('the cursor counts a wide character as two columns', () => {
  expect(lineAndCursor(prompt('日本語', 20).press('Left'))).toEqual([' :日本語', 6]);
});

it('completions take the room that is left', () => {
  const shown = prompt('s', 30, { complete: () => ['select-pane', 'select-window', 'send-keys'] });
  expect(shown.press('Tab').screen.lines[0]).toBe(' :se   select-pane  select-wi…');
});

it('a long question keeps its end', () => {
  const shown = new Shown(new ConfirmDialog('Close a-very-long-window-name? (y/n)', ['y'], () => {}), 24, 1);
  expect(lineAndCursor(shown)).toEqual([' Close a-very…e? (y/n)', 23]);
});
