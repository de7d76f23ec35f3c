/**
 * Packs a row's cells into bytes, and back.
 *
 *   header   two 16-bit numbers: the length of the lane, and the line's first index in `Chunk.objects`;
 *            then a byte of `HeaderFlag` bits
 *   lane     one byte for each cell: 0 for a blank, an ASCII character, or a `Lane` code
 *   details  what the lane refers to, in cell order: styles, and the content words of other characters
 *
 * Since the lane has a byte for each cell, a line can be wrapped at any width without being decoded. Clusters and
 * extras are immutable and shared, so they are kept by reference, in cell order. A row's strips come before them.
 */

import type { Buffer } from 'node:buffer';
import {
  ATTRIBUTES,
  BACKGROUND,
  CELL_WORDS,
  type CellExtras,
  CLUSTER,
  CODE_POINT_MASK,
  CONTENT,
  type Color,
  FOREGROUND,
  HAS_EXTRAS,
  PALETTE,
  RGB,
  type Strip,
  showsImage,
  WIDE_TAIL,
} from '../grid/cell.ts';
import type { Row } from '../grid/row.ts';
import { MAX_HISTORY_ROW_LINK_LENGTH, MAX_HISTORY_ROW_PLACEMENTS } from '../limits.ts';

export interface Chunk {
  readonly bytes: Uint8Array;
  readonly objects: (string | CellExtras | readonly Strip[] | undefined)[];
}

/** The chunk that is being filled. Its list of objects never shrinks, since growing it again for each chunk slows a flood. */
export interface OpenChunk extends Chunk {
  objectCount: number;
}

export const enum Size {
  Header = 5,
  /** A lane byte, a style with two RGB colours and attributes, and a content word. */
  LargestCell = 1 + 9 + 3,
}

export const enum Lane {
  Tail = 1,
  /** The details hold the cell's content word, in three bytes. */
  Other = 2,
  CodeMask = 0x7f,
  /** Added to any code: the details hold a style that starts at this cell. */
  NewStyle = 0x80,
}

const enum HeaderFlag {
  IsAscii = 1,
  HasStrips = 2,
}

/** A style starts with a byte that says which parts follow; a colour's two bits are its kind. */
const enum StyleTag {
  KindMask = 3,
  BackgroundShift = 2,
  HasAttributes = 1 << 4,
}

/** With a byte to spare, so that the last three can be written as a word. */
export function maxPackedSize(cellCount: number): number {
  return Size.Header + cellCount * Size.LargestCell + 1;
}

/** Packs the first `cellCount` cells of a row at `start`, and returns where they end. */
export function packLine(row: Row, cellCount: number, chunk: OpenChunk, start: number): number {
  const { cells } = row;
  const { bytes, objects } = chunk;
  const firstObject = chunk.objectCount;
  const lane = start + Size.Header;
  let end = lane + cellCount;
  let isAscii = true;
  let foreground = 0;
  let background = 0;
  let attributes = 0;
  let extras: CellExtras | undefined;
  let linkLength = 0;
  if (row.strips) objects[chunk.objectCount++] = row.strips.slice(-MAX_HISTORY_ROW_PLACEMENTS);

  for (let x = 0, at = 0; x < cellCount; x++, at += CELL_WORDS) {
    let code = 0;
    if (
      cells[at + FOREGROUND] !== foreground ||
      cells[at + BACKGROUND] !== background ||
      cells[at + ATTRIBUTES] !== attributes ||
      ((attributes & HAS_EXTRAS) !== 0 && row.extras?.[x] !== extras)
    ) {
      code = Lane.NewStyle;
      foreground = cells[at + FOREGROUND];
      background = cells[at + BACKGROUND];
      attributes = cells[at + ATTRIBUTES];
      end = writeStyle(bytes, end, foreground, background, attributes);
      if (attributes & HAS_EXTRAS) {
        const previousLink = extras?.link;
        extras = row.extras?.[x];
        if (extras?.link && extras.link !== previousLink) linkLength += extras.link.id.length + extras.link.uri.length;
        objects[chunk.objectCount++] = linkLength > MAX_HISTORY_ROW_LINK_LENGTH ? withoutLink(extras) : extras;
      }
    }
    const content = cells[at + CONTENT];
    if (content <= Lane.CodeMask) {
      bytes[lane + x] = code | content;
    } else if (content === WIDE_TAIL) {
      bytes[lane + x] = code | Lane.Tail;
    } else {
      bytes[lane + x] = code | Lane.Other;
      isAscii = false;
      writeUint24(bytes, end, content);
      end += 3;
      if (content & CLUSTER) objects[chunk.objectCount++] = row.clusters?.[x];
    }
  }
  writeHeader(bytes, start, cellCount, firstObject, isAscii);
  if (row.strips) bytes[start + Size.Header - 1] |= HeaderFlag.HasStrips;
  return end;
}

export function writeHeader(
  bytes: Uint8Array,
  start: number,
  cellCount: number,
  firstObject: number,
  isAscii: boolean,
): void {
  writeUint16(bytes, start, cellCount);
  writeUint16(bytes, start + 2, firstObject);
  bytes[start + Size.Header - 1] = isAscii ? HeaderFlag.IsAscii : 0;
}

/** Writes the cells `from` to `to` of the line at `start` into a row, from column `targetX` on. */
export function unpackLine(chunk: Chunk, start: number, from: number, to: number, row: Row, targetX: number): void {
  const { cells } = row;
  const { bytes, objects } = chunk;
  const lane = start + Size.Header;
  let detail = lane + readUint16(bytes, start);
  let object = firstObjectIndex(chunk, start);
  let foreground = 0;
  let background = 0;
  let attributes = 0;
  let extras: CellExtras | undefined;
  if (hasStrips(chunk, start)) {
    const strips = objects[object++] as readonly Strip[];
    // Like a mark, a strip stays with the start of its line. Where lines join, a placement is shown once.
    if (from === 0) row.strips = row.strips ? joinStrips(row.strips, strips) : strips;
  }

  for (let cell = 0; cell < to; cell++) {
    if (bytes[lane + cell] & Lane.NewStyle) {
      const tag = bytes[detail++];
      foreground = readColor(bytes, detail, tag & StyleTag.KindMask);
      detail += colorSize(foreground);
      background = readColor(bytes, detail, (tag >> StyleTag.BackgroundShift) & StyleTag.KindMask);
      detail += colorSize(background);
      attributes = tag & StyleTag.HasAttributes ? readUint16(bytes, detail) : 0;
      if (attributes !== 0) detail += 2;
      extras = attributes & HAS_EXTRAS ? (objects[object++] as CellExtras | undefined) : undefined;
      if (!extras) attributes &= ~HAS_EXTRAS;
    }
    let content = bytes[lane + cell] & Lane.CodeMask;
    if (content === Lane.Tail) {
      content = WIDE_TAIL;
    } else if (content === Lane.Other) {
      content = readUint24(bytes, detail);
      detail += 3;
    }
    const cluster = content & CLUSTER ? (objects[object++] as string) : undefined;
    if (cell < from) continue;

    const x = targetX + cell - from;
    const at = x * CELL_WORDS;
    cells[at + CONTENT] = content;
    cells[at + FOREGROUND] = foreground;
    cells[at + BACKGROUND] = background;
    cells[at + ATTRIBUTES] = attributes;
    if (cluster) row.setCluster(x, cluster);
    if (extras) row.setExtras(x, x + 1, extras);
  }
  row.used = Math.max(row.used, targetX + to - from);
}

/** Writes the text of a line's first `cellCount` cells, as UTF-16 units from `at` on, and returns where it ends. */
export function writeLineText(chunk: Chunk, start: number, cellCount: number, units: Uint16Array, at: number): number {
  const { bytes, objects } = chunk;
  const lane = start + Size.Header;
  let detail = lane + readUint16(bytes, start);
  let object = firstObjectIndex(chunk, start) + (hasStrips(chunk, start) ? 1 : 0);
  let end = at;
  for (let cell = lane; cell < lane + cellCount; cell++) {
    let code = bytes[cell];
    if (code & Lane.NewStyle) {
      const tag = bytes[detail++];
      detail +=
        colorSize((tag & StyleTag.KindMask) << 24) +
        colorSize(((tag >> StyleTag.BackgroundShift) & StyleTag.KindMask) << 24);
      if (tag & StyleTag.HasAttributes) {
        if (readUint16(bytes, detail) & HAS_EXTRAS) object++;
        detail += 2;
      }
      code &= Lane.CodeMask;
    }
    if (code > Lane.Other) units[end++] = code;
    else if (code === 0) units[end++] = 0x20;
    else if (code === Lane.Other) {
      const content = readUint24(bytes, detail);
      detail += 3;
      if (!(content & CLUSTER) && (content & CODE_POINT_MASK) <= 0xffff) units[end++] = content;
      else if (showsImage(content)) {
        units[end++] = 0x20;
        if (content & CLUSTER) object++;
      } else {
        const text =
          content & CLUSTER ? (objects[object++] as string) : String.fromCodePoint(content & CODE_POINT_MASK);
        for (let unit = 0; unit < text.length; unit++) units[end++] = text.charCodeAt(unit);
      }
    }
  }
  return end;
}

export function isAsciiLine(chunk: Chunk, start: number): boolean {
  return (chunk.bytes[start + Size.Header - 1] & HeaderFlag.IsAscii) !== 0;
}

function hasStrips(chunk: Chunk, start: number): boolean {
  return (chunk.bytes[start + Size.Header - 1] & HeaderFlag.HasStrips) !== 0;
}

function joinStrips(first: readonly Strip[], second: readonly Strip[]): Strip[] {
  const keys = new Set(first.map(({ placementKey }) => placementKey));
  return [...first, ...second.filter(({ placementKey }) => !keys.has(placementKey))].slice(-MAX_HISTORY_ROW_PLACEMENTS);
}

/** The placements that the tiles and strips among a chunk's objects name. */
export function placementKeysOf(objects: Chunk['objects']): number[] {
  const keys = new Set<number>();
  for (const object of objects) {
    if (typeof object !== 'object' || !object) continue;
    if ('length' in object) for (const { placementKey } of object) keys.add(placementKey);
    else if (object.placementKey !== undefined) keys.add(object.placementKey);
  }
  return [...keys];
}

export function laneLength(chunk: Chunk, start: number): number {
  return readUint16(chunk.bytes, start);
}

export function laneOf(chunk: Chunk, start: number, cellCount: number): Uint8Array {
  return chunk.bytes.subarray(start + Size.Header, start + Size.Header + cellCount);
}

/** Turns lanes of ASCII lines into text, four cells at a time. `lanes` starts its buffer, and has a word to spare. */
export function laneText(lanes: Buffer, length: number): string {
  const words = new Int32Array(lanes.buffer, 0, (length + 3) >> 2);
  for (let at = 0; at < words.length; at++) {
    const codes = words[at] & 0x7f7f7f7f;
    // The top bit of each byte that is 0, moved down to where it makes a space.
    words[at] = codes | ((~((codes + 0x7f7f7f7f) | 0) & 0x80808080) >>> 2);
  }
  return lanes.toString('latin1', 0, length);
}

export function isWideTailCode(laneByte: number): boolean {
  return (laneByte & Lane.CodeMask) === Lane.Tail;
}

/** Where in the chunk the line at `start` has the second halves of wide characters. */
export function laneOffsetsOfWideTails(chunk: Chunk, start: number): number[] {
  const offsets: number[] = [];
  const lane = start + Size.Header;
  const end = isAsciiLine(chunk, start) ? lane : lane + readUint16(chunk.bytes, start);
  for (let at = lane; at < end; at++) if (isWideTailCode(chunk.bytes[at])) offsets.push(at);
  return offsets;
}

export function firstObjectIndex(chunk: Chunk, start: number): number {
  return readUint16(chunk.bytes, start + 2);
}

function withoutLink(extras: CellExtras | undefined): CellExtras | undefined {
  if (!extras?.link) return extras;
  return extras.underlineColor ? { underlineColor: extras.underlineColor, link: undefined } : undefined;
}

export function writeStyle(
  bytes: Uint8Array,
  at: number,
  foreground: Color,
  background: Color,
  attributes: number,
): number {
  const kinds = (foreground >> 24) | ((background >> 24) << StyleTag.BackgroundShift);
  bytes[at] = attributes === 0 ? kinds : kinds | StyleTag.HasAttributes;
  const end = writeColor(bytes, writeColor(bytes, at + 1, foreground), background);
  if (attributes === 0) return end;
  writeUint16(bytes, end, attributes);
  return end + 2;
}

function writeColor(bytes: Uint8Array, at: number, color: Color): number {
  if (color & PALETTE) bytes[at] = color;
  else if (color & RGB) writeUint24(bytes, at, color);
  return at + colorSize(color);
}

function readColor(bytes: Uint8Array, at: number, kind: number): Color {
  const color = kind << 24;
  if (color & PALETTE) return color | bytes[at];
  return color & RGB ? color | readUint24(bytes, at) : color;
}

function colorSize(color: Color): number {
  if (color & PALETTE) return 1;
  return color & RGB ? 3 : 0;
}

function writeUint16(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value;
  bytes[at + 1] = value >> 8;
}

export function writeUint24(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value;
  bytes[at + 1] = value >> 8;
  bytes[at + 2] = value >> 16;
}

function readUint16(bytes: Uint8Array, at: number): number {
  return bytes[at] | (bytes[at + 1] << 8);
}

function readUint24(bytes: Uint8Array, at: number): number {
  return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16);
}
