import { describe, expect, it } from 'vitest';
import { formatLayout } from '../../src/layout/layout-string.ts';
import { PRESET_NAMES, type PresetName, type PresetOptions, presetLayout } from '../../src/layout/presets.ts';
import { isTiled, paneIdsOf } from '../../src/layout/tree.ts';

const DEFAULTS: PresetOptions = {
  mainPaneWidth: '80',
  mainPaneHeight: '24',
  otherPaneWidth: '0',
  otherPaneHeight: '0',
  status: 'off',
};

type Case = [name: PresetName, panes: number, width: number, height: number, Partial<PresetOptions>, layout: string];

/** The layouts are those that tmux 3.6a reports. */
// biome-ignore format: one case a line reads as a table
const CASES: Case[] = [
  ['even-horizontal', 4, 81, 24, {}, '837a,81x24,0,0{20x24,0,0,0,20x24,21,0,1,19x24,42,0,2,19x24,62,0,3}'],
  ['even-vertical', 4, 80, 25, {}, 'd025,80x25,0,0[80x6,0,0,0,80x6,0,7,1,80x5,0,14,2,80x5,0,20,3]'],
  ['even-vertical', 3, 80, 24, { status: 'top' }, '0377,80x24,0,0[80x8,0,0,0,80x7,0,9,1,80x7,0,17,2]'],
  ['even-vertical', 3, 80, 25, { status: 'bottom' }, '0677,80x25,0,0[80x8,0,0,0,80x7,0,9,1,80x8,0,17,2]'],
  ['main-horizontal', 4, 100, 40, {}, '3890,100x40,0,0[100x24,0,0,0,100x15,0,25{33x15,0,25,1,33x15,34,25,2,32x15,68,25,3}]'],
  ['main-horizontal-mirrored', 3, 100, 40, {}, '681e,100x40,0,0[100x15,0,0{50x15,0,0,1,49x15,51,0,2},100x24,0,16,0]'],
  ['main-vertical', 4, 120, 30, { status: 'top' }, 'a632,120x30,0,0{80x30,0,0,0,39x30,81,0[39x10,81,0,1,39x9,81,11,2,39x9,81,21,3]}'],
  ['main-vertical-mirrored', 3, 120, 30, {}, '8d81,120x30,0,0{39x30,0,0[39x15,0,0,1,39x14,0,16,2],80x30,40,0,0}'],
  ['main-vertical', 2, 80, 24, {}, '0bdf,80x24,0,0{78x24,0,0,0,1x24,79,0,1}'],
  ['tiled', 5, 80, 24, {}, '8bcd,80x24,0,0[80x7,0,0{39x7,0,0,0,40x7,40,0,1},80x7,0,8{39x7,0,8,2,40x7,40,8,3},80x8,0,16,4]'],
  ['tiled', 7, 81, 26, { status: 'top' }, '9dc6,81x26,0,0[81x8,0,0{26x8,0,0,0,26x8,27,0,1,27x8,54,0,2},81x8,0,9{26x8,0,9,3,26x8,27,9,4,27x8,54,9,5},81x8,0,18,6]'],
  ['main-vertical', 2, 100, 24, { mainPaneWidth: '30%' }, 'a529,100x24,0,0{29x24,0,0,0,70x24,30,0,1}'],
  ['main-vertical', 2, 100, 24, { otherPaneWidth: '10' }, 'c2c9,100x24,0,0{89x24,0,0,0,10x24,90,0,1}'],
  ['main-vertical', 2, 100, 24, { otherPaneWidth: '50' }, 'b5e9,100x24,0,0{80x24,0,0,0,19x24,81,0,1}'],
  ['main-vertical', 2, 100, 24, { mainPaneWidth: 'wide' }, 'b5e9,100x24,0,0{80x24,0,0,0,19x24,81,0,1}'],
  ['main-horizontal', 2, 100, 40, { mainPaneHeight: '500' }, '358b,100x40,0,0[100x24,0,0,0,100x15,0,25,1]'],
  ['tiled', 7, 80, 24, { tiledLayoutMaxColumns: 2 }, '8ce5,80x24,0,0[80x5,0,0{39x5,0,0,0,40x5,40,0,1},80x5,0,6{39x5,0,6,2,40x5,40,6,3},80x5,0,12{39x5,0,12,4,40x5,40,12,5},80x6,0,18,6]'],
];

const idsUpTo = (count: number): number[] => [...Array(count).keys()];

describe('presetLayout', () => {
  it.each(CASES)(
    'lays out %s with %i panes at %ix%i and %j as tmux does',
    (name, panes, width, height, options, layout) => {
      expect(formatLayout(presetLayout(name, idsUpTo(panes), width, height, { ...DEFAULTS, ...options }))).toBe(layout);
    },
  );

  it.each(PRESET_NAMES)('gives every pane a cell in %s, whatever the size of the window', (name) => {
    for (const [width, height] of [
      [1, 1],
      [2, 2],
      [7, 5],
      [800, 120],
    ]) {
      for (const count of [1, 2, 3, 10, 30]) {
        for (const status of ['off', 'top', 'bottom'] as const) {
          const root = presetLayout(name, idsUpTo(count), width, height, { ...DEFAULTS, mainPaneWidth: '0', status });
          expect(isTiled(root), formatLayout(root)).toBe(true);
          expect(paneIdsOf(root).sort((a, b) => a - b)).toEqual(idsUpTo(count));
          if (width === 800) expect(root).toMatchObject({ width, height });
        }
      }
    }
  });
});
