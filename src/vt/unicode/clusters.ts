/**
 * When a code point belongs to the cell before it. These are the rules of UAX #29 that change what a terminal
 * shows: marks, variation selectors, joiner sequences, skin tones, keycaps and flags. They look at nothing but that
 * cell, so no state has to survive between reads.
 */

import { Property, propertiesOf } from './properties.ts';

export const enum Join {
  /** The code point starts a cell of its own. */
  None,
  Append,
  /** Append, and the cluster is now two columns wide. */
  Widen,
}

const enum CodePoint {
  ZeroWidthJoiner = 0x200d,
  Keycap = 0x20e3,
  EmojiPresentation = 0xfe0f,
  FirstRegionalIndicator = 0x1f1e6,
  LastRegionalIndicator = 0x1f1ff,
}

/** `base` is the first code point of the cell before, and `cluster` its text if it has more than one. */
export function joinOf(base: number, cluster: string | undefined, next: number): Join {
  const baseProperties = propertiesOf(base);
  const properties = propertiesOf(next);
  if ((properties & Property.WidthMask) === 0) {
    if (!(baseProperties & Property.Emoji)) return Join.Append;
    // The ASCII emoji (digits, # and *) become pictures only as keycaps.
    if (base < 0x80) return next === CodePoint.Keycap ? Join.Widen : Join.Append;
    const presents = next === CodePoint.EmojiPresentation && cluster === undefined && !isRegionalIndicator(base);
    return presents ? Join.Widen : Join.Append;
  }
  if (isRegionalIndicator(next)) return isRegionalIndicator(base) && cluster === undefined ? Join.Widen : Join.None;
  if (cluster === undefined) {
    return properties & Property.Modifier && baseProperties & Property.SkinToneBase ? Join.Widen : Join.None;
  }
  if (!(baseProperties & Property.Pictographic)) return Join.None;
  const last = lastCodePoint(cluster);
  if (properties & Property.Modifier) return propertiesOf(last) & Property.SkinToneBase ? Join.Widen : Join.None;
  return properties & Property.Pictographic && last === CodePoint.ZeroWidthJoiner ? Join.Widen : Join.None;
}

/** A cell and one more code point: how they join, and their text together. */
interface Extension {
  readonly base: number;
  readonly cluster: string | undefined;
  readonly next: number;
  readonly join: Join;
  readonly text: string;
}

const CACHE_SLOTS = 1024;
const cache = new Array<Extension>(CACHE_SLOTS).fill({
  base: -1,
  cluster: undefined,
  next: -1,
  join: Join.None,
  text: '',
});

/** Text repeats its clusters, so a small cache saves judging and building them. */
export function extendCluster(base: number, cluster: string | undefined, next: number): Extension {
  const length = cluster === undefined ? 0 : cluster.length;
  const slot = (base * 31 + next * 7 + length * 131) & (CACHE_SLOTS - 1);
  const known = cache[slot];
  if (known.base === base && known.next === next && known.cluster === cluster) return known;
  cache[slot] = newExtension(base, cluster, next);
  return cache[slot];
}

function newExtension(base: number, cluster: string | undefined, next: number): Extension {
  const text = (cluster ?? String.fromCodePoint(base)) + String.fromCodePoint(next);
  return { base, cluster, next, join: joinOf(base, cluster, next), text };
}

function isRegionalIndicator(codePoint: number): boolean {
  return codePoint >= CodePoint.FirstRegionalIndicator && codePoint <= CodePoint.LastRegionalIndicator;
}

function lastCodePoint(cluster: string): number {
  const pair = cluster.codePointAt(cluster.length - 2) ?? 0;
  return pair > 0xffff ? pair : cluster.charCodeAt(cluster.length - 1);
}
