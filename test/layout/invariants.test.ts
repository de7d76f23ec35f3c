import { describe, expect, it } from 'vitest';
import { borderCells } from '../../src/layout/borders.ts';
import { formatLayout, parseLayout } from '../../src/layout/layout-string.ts';
import { type BorderStatus, isTiled, type LayoutNode, paneIdsOf, paneRects } from '../../src/layout/tree.ts';
import { EDITS, preset, Scenario, spread } from './scenario.ts';

const ACTIONS = [...EDITS, preset(), spread];

/** How many panes and borders claim each cell. */
function coverage(root: LayoutNode, status: BorderStatus): Uint8Array {
  const claims = new Uint8Array(root.width * root.height);
  for (const { x, y } of borderCells(root, status)) claims[y * root.width + x]++;
  for (const { x, y, width, height } of paneRects(root, status).values()) {
    for (let row = y; row < y + height; row++) {
      for (let column = x; column < x + width; column++) claims[row * root.width + column]++;
    }
  }
  return claims;
}

describe.each(['off', 'top', 'bottom'] as const)('after any commands, with titles %s', (status) => {
  it('panes and borders cover each cell once, and the tree survives JSON and its layout string', () => {
    for (let seed = 0; seed < 8; seed++) {
      const scenario = new Scenario(seed, status);
      for (let step = 0; step < 150; step++) {
        const command = scenario.pick(ACTIONS)(scenario);
        const isSound = isTiled(scenario.root) && coverage(scenario.root, status).every((claims) => claims === 1);
        expect(isSound, `seed ${seed}, step ${step}: ${command}`).toBe(true);
      }
      const { root, paneIds } = scenario;
      expect(paneIdsOf(root).sort()).toEqual(paneIds.toSorted());
      expect(JSON.parse(JSON.stringify(root))).toEqual(root);
      expect(parseLayout(formatLayout(root), paneIdsOf(root))).toEqual(root);
    }
  });
});
