import { createElement } from 'react';
import { expect, test } from 'vitest';
import { Preview } from '../../src/ui/components/preview.tsx';
import { tileAt } from '../../src/vt/images/tiles.ts';
import { draw } from '../support/drawn.ts';
import { drawnRow, show } from '../support/tiles.ts';
import { type TestTerminal, terminalAfter } from '../support/vt.ts';

function previewOf(terminal: TestTerminal, width: number, height: number, top?: number) {
  const view = createElement(Preview, { pane: { paneId: 1, terminal, top } });
  return draw((renderer) => renderer.addView({ x: 0, y: 0, width, height }, view), width, height).frame.rows;
}

test('a preview that is short of rows drops blank ones, and none of an image', () => {
  const terminal = terminalAfter(`${show('c=3,r=3')}\r\n\n\n\nend`, 10, 12);
  expect(previewOf(terminal, 10, 5).map(drawnRow)).toEqual(['AAA', 'BBB', 'CCC', '', 'end']);
});

test('an image that is too wide for a preview shrinks, to the same placement in every frame', () => {
  const terminal = terminalAfter(`  ${show('c=16,r=4')}\r\nend`, 20, 5);
  const rows = previewOf(terminal, 8, 3);
  expect(rows.map(drawnRow)).toEqual(['AAAAAAAA', 'BBBBBBBB', 'end']);
  expect(tileAt(rows[0], 0).placement.target).toEqual({ x: 0, y: 0, width: 8, height: 2 });
  expect(tileAt(previewOf(terminal, 8, 3)[0], 0).placement).toBe(tileAt(rows[0], 0).placement);
});

test('a preview of history shows its images', () => {
  expect(previewOf(terminalAfter(show('c=2,r=5')), 10, 3, -2).map(drawnRow)).toEqual(['AA', 'BB', 'CC']);
});
