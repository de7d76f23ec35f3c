/**
 * The width of a code point and its part in clusters, as one byte, looked up on first use.
 *
 * Widths are string-width's, since that is what Ink and most agents lay text out with. They come from the table
 * underneath it, because string-width itself takes about 65 ms to load; a test holds the two together.
 */

import { eastAsianWidth } from 'get-east-asian-width';

export const enum Property {
  WidthMask = 3,
  /** Can start an emoji sequence, or go on with one after a joiner. */
  Pictographic = 1 << 2,
  /** U+FE0F gives it emoji presentation. */
  Emoji = 1 << 3,
  SkinToneBase = 1 << 4,
  /** A skin tone or a regional indicator: it has a width, but may belong to the character before it. */
  Modifier = 1 << 5,
  Known = 1 << 7,
}

const SOFT_HYPHEN = 0xad;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{Mn}\p{Me}]/u;
const HANGUL_VOWEL_OR_FINAL = /[\u1160-\u11ff\ud7b0-\ud7ff]/;
const FLAGS: readonly (readonly [RegExp, Property])[] = [
  [/\p{Extended_Pictographic}/u, Property.Pictographic],
  [/\p{Emoji}/u, Property.Emoji],
  [/\p{Emoji_Modifier_Base}/u, Property.SkinToneBase],
  [/[\p{Emoji_Modifier}\p{Regional_Indicator}]/u, Property.Modifier],
];

/** Pages that are never touched take no memory. */
const table = new Uint8Array(0x110000);

export function propertiesOf(codePoint: number): number {
  return table[codePoint] || lookUp(codePoint);
}

function lookUp(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  // The C library gives the soft hyphen a column, and editors count on that.
  const hasNoWidth = codePoint !== SOFT_HYPHEN && (INVISIBLE.test(character) || HANGUL_VOWEL_OR_FINAL.test(character));
  let properties = Property.Known | (hasNoWidth ? 0 : eastAsianWidth(codePoint));
  for (const [pattern, flag] of FLAGS) if (pattern.test(character)) properties |= flag;
  table[codePoint] = properties;
  return properties;
}
