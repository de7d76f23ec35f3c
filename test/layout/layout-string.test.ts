import { describe, expect, it } from 'vitest';
import { formatLayout, parseLayout } from '../../src/layout/layout-string.ts';
import { singlePane } from '../../src/layout/tree.ts';
import { textOf, withChecksum } from './layouts.ts';

describe('formatLayout', () => {
  it("starts with tmux's checksum", () => {
    expect(formatLayout(singlePane(0, 80, 24))).toBe('b25d,80x24,0,0,0');
  });
});

describe('parseLayout', () => {
  it('reads the form without pane ids that old versions wrote', () => {
    expect(textOf(parseLayout('bb62,159x48,0,0{79x48,0,0,79x48,80,0}', [4, 2]))).toBe(
      '159x48,0,0{79x48,0,0,4,79x48,80,0,2}',
    );
  });

  it('corrects the size of the root and all positions', () => {
    expect(textOf(parseLayout(withChecksum('99x99,1,1{3x3,5,5,8,3x3,5,5,9}'), [0, 1]))).toBe(
      '7x3,0,0{3x3,0,0,0,3x3,4,0,1}',
    );
  });

  it('closes the last places when there are fewer panes', () => {
    const text = withChecksum('7x3,0,0{3x3,0,0,0,3x3,4,0[3x1,4,0,1,3x1,4,2,2]}');
    expect(textOf(parseLayout(text, [5, 6]))).toBe('7x3,0,0{3x3,0,0,5,3x3,4,0,6}');
    expect(textOf(parseLayout(text, [5]))).toBe('7x3,0,0,5');
  });

  it.each([
    ['no checksum', 'tall', 'invalid layout'],
    ['a wrong checksum', '0000,80x24,0,0,0', 'invalid layout'],
    ['an unclosed group', withChecksum('7x3,0,0{3x3,0,0,0,3x3,4,0,1'), 'invalid layout'],
    ['the wrong bracket', withChecksum('7x3,0,0{3x3,0,0,0,3x3,4,0,1]'), 'invalid layout'],
    ['text after the end', withChecksum('7x3,0,0{3x3,0,0,0,3x3,4,0,1}x'), 'invalid layout'],
    ['an absurd size', withChecksum('1x1,0,0{99999999x3,0,0,0,3x3,4,0,1}'), 'invalid layout'],
    ['endless nesting', withChecksum('1x1,0,0{'.repeat(20_000)), 'invalid layout'],
    ['too few places', withChecksum('80x24,0,0,0'), 'have 2 panes but need 1'],
    ['columns of unequal height', withChecksum('7x3,0,0{3x3,0,0,0,3x2,4,0,1}'), 'size mismatch after applying layout'],
    ['a pane without cells', withChecksum('4x3,0,0{3x3,0,0,0,0x3,4,0,1}'), 'size mismatch after applying layout'],
  ])('rejects %s', (_, text, cause) => {
    expect(() => parseLayout(text, [0, 1])).toThrow(new Error(`${cause}: ${text}`));
  });
});
