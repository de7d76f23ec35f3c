/** Layouts written as tmux writes them, without the checksum. */

import { formatLayout, parseLayout } from '../../src/layout/layout-string.ts';
import type { LayoutNode } from '../../src/layout/tree.ts';

export function withChecksum(body: string): string {
  let sum = 0;
  for (const byte of Buffer.from(body)) sum = (Math.floor(sum / 2) + (sum % 2) * 0x8000 + byte) % 0x10000;
  return `${sum.toString(16).padStart(4, '0')},${body}`;
}

export function layoutOf(body: string): LayoutNode {
  const paneIds = [...body.matchAll(/x\d+,\d+,\d+,(\d+)/g)].map((match) => Number(match[1]));
  return parseLayout(withChecksum(body), paneIds);
}

export function textOf(root: LayoutNode | undefined): string | undefined {
  return root && formatLayout(root).slice(5);
}
