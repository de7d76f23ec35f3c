/** Measures text the way the emulator lays it out. */

import { MAX_CLUSTER_LENGTH } from '../limits.ts';
import { Join, joinOf } from './clusters.ts';
import { Property, propertiesOf } from './properties.ts';

export interface Cluster {
  text: string;
  width: 1 | 2;
}

const PRINTABLE_ASCII = /^[ -~]*$/;

export function codePointWidth(codePoint: number): 0 | 1 | 2 {
  return (propertiesOf(codePoint) & Property.WidthMask) as 0 | 1 | 2;
}

export function textWidth(text: string): number {
  if (PRINTABLE_ASCII.test(text)) return text.length;
  return clustersOf(text).reduce((sum, cluster) => sum + cluster.width, 0);
}

/** The cells that printing the text would fill. Control characters, and marks with nothing to sit on, are left out. */
export function clustersOf(text: string): Cluster[] {
  const clusters: Cluster[] = [];
  let base = 0;
  let extended = false;
  for (const character of text) {
    const codePoint = character.codePointAt(0) ?? 0;
    if (codePoint < 0x20 || (codePoint >= 0x7f && codePoint < 0xa0)) continue;
    const last = clusters.at(-1);
    const join = last ? joinOf(base, extended ? last.text : undefined, codePoint) : Join.None;
    if (last && join !== Join.None) {
      if (last.text.length + character.length > MAX_CLUSTER_LENGTH) continue;
      last.text += character;
      if (join === Join.Widen) last.width = 2;
      extended = true;
      continue;
    }
    const width = codePointWidth(codePoint);
    if (width === 0) continue;
    clusters.push({ text: character, width });
    base = codePoint;
    extended = false;
  }
  return clusters;
}
