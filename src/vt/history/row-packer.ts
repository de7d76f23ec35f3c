/**
 * Packs plain output straight into a history's lines, a row at a time, as if it had been printed on a blank row and had
 * scrolled off. Plain is text, tabs, SGR, EL, wrapping, and CR LF. screen/printing.ts defines the behaviour, and a
 * property test holds the two together.
 */

import { CLUSTER, DEFAULT_COLOR, WIDE } from '../grid/cell.ts';
import { selectGraphicRendition } from '../handlers/sgr.ts';
import { MAX_CLUSTER_LENGTH, MAX_PARAMETER_VALUE, MAX_PARAMETERS } from '../limits.ts';
import { Params } from '../parser/params.ts';
import { Decoded, decodeAt } from '../parser/utf8.ts';
import type { TerminalState } from '../terminal-state.ts';
import { extendCluster, Join } from '../unicode/clusters.ts';
import { Property, propertiesOf } from '../unicode/properties.ts';
import type { History } from './history.ts';
import { Lane, Size, writeHeader, writeStyle, writeUint24 } from './line-codec.ts';

export const enum Unpacked {
  /** The input ends inside the row. */
  Incomplete = -1,
  NotPlain = -2,
}

const enum Byte {
  Tab = 0x09,
  LineFeed = 0x0a,
  Return = 0x0d,
  Escape = 0x1b,
  Zero = 0x30,
  Semicolon = 0x3b,
  EraseLine = 0x4b,
  Csi = 0x5b,
  Sgr = 0x6d,
}

export const INPUT_BYTES = 32 * 1024;
/** Shared by all terminals. A word of zeros follows its content, so that no loop has to look for the end. */
export const input = new Uint8Array(INPUT_BYTES + 8);
const inputWords = new DataView(input.buffer);
const params = new Params();

/** For characters below U+10000 that have started a cell. None of them joins one that is not a cluster. */
const knownWidths = new Uint8Array(0x10000);

let viewed: Uint8Array | undefined;
let chunkWords: DataView = inputWords;

/** Reads the sequence at `start` and applies it. Returns where it ends, or an `Unpacked`. */
function applySequence(state: TerminalState, start: number, end: number): number {
  if (input[start + 1] !== Byte.Csi) return start + 1 === end ? Unpacked.Incomplete : Unpacked.NotPlain;
  const { values } = params;
  let i = start + 2;
  let count = 0;
  let value = 0;
  for (; ; i++) {
    const digit = input[i] - Byte.Zero;
    if (digit >= 0 && digit <= 9 && value <= MAX_PARAMETER_VALUE) value = value * 10 + digit;
    else if (value > MAX_PARAMETER_VALUE || count === MAX_PARAMETERS) return Unpacked.NotPlain;
    else {
      values[count++] = value;
      value = 0;
      if (input[i] !== Byte.Semicolon) break;
    }
  }
  const { pen } = state.screen;
  // Nothing lies to the right of the cursor, so erasing it changes only a background.
  if (input[i] === Byte.EraseLine && values[0] === 0 && pen.background === DEFAULT_COLOR) return i + 1;
  if (input[i] !== Byte.Sgr) return i === end ? Unpacked.Incomplete : Unpacked.NotPlain;
  params.length = count;
  selectGraphicRendition(state, params);
  return pen.extras === undefined ? i + 1 : Unpacked.NotPlain;
}

/**
 * Packs the row that starts at `from` in `input`, and returns where the next starts. After an `Unpacked`, the caller must
 * put the pen back. This is one long function because every call here would be paid for each character.
 */
export function packRow(state: TerminalState, history: History, from: number, end: number): number {
  const { screen } = state;
  const { cols, pen } = screen;
  const chunk = history.openLine(cols);
  const { bytes, objects } = chunk;
  if (bytes !== viewed) chunkWords = new DataView(bytes.buffer);
  viewed = bytes;
  // V8 would check a module's variable again at each use.
  const words = chunkWords;
  const source = inputWords;
  const widths = knownWidths;
  const start = history.openOffset;
  const firstObject = chunk.objectCount;
  const lane = start + Size.Header;
  const laneEnd = lane + cols;
  // The details are moved up to the lane once its length is known.
  let detail = laneEnd;
  let at = lane;
  let i = from;
  let outcome = 0;
  let isWrapped = false;
  let isAscii = true;
  // The style of the last cell, and whether the pen's differs.
  let foreground = 0;
  let background = 0;
  let attributes = 0;
  let isRestyled = (pen.foreground | pen.background | pen.attributes) !== 0;
  // The last character: where it ends in the lane, its first code point, and its text if it has more.
  let baseEnd = -1;
  let base = 0;
  let cluster: string | undefined;

  for (;;) {
    const byte = input[i];
    let codePoint = byte;
    let length = 1;
    let width = 1;
    if (byte >= 0x80) {
      const decoded = decodeAt(input, i, end);
      if (decoded < 0) {
        outcome = decoded === Decoded.Cut ? Unpacked.Incomplete : Unpacked.NotPlain;
        break;
      }
      codePoint = decoded & Decoded.CodePointMask;
      length = decoded >> Decoded.LengthShift;
      const properties = propertiesOf(codePoint);
      width = properties & Property.WidthMask;
      const mayJoin =
        width === 0 || properties & Property.Modifier || (cluster !== undefined && properties & Property.Pictographic);
      const extension = mayJoin && baseEnd === at ? extendCluster(base, cluster, codePoint) : undefined;
      if (extension !== undefined && extension.join !== Join.None) {
        const { join, text } = extension;
        const wasWide = bytes[at - 1] === Lane.Tail;
        const widens = join === Join.Widen && !wasWide;
        if (text.length > MAX_CLUSTER_LENGTH || (widens && at === laneEnd)) {
          outcome = Unpacked.NotPlain;
          break;
        }
        if (base < 0x80 && cluster === undefined) {
          bytes[at - 1] = (bytes[at - 1] & Lane.NewStyle) | Lane.Other;
          detail += 3;
        }
        writeUint24(bytes, detail - 3, base | CLUSTER | (wasWide || widens ? WIDE : 0));
        if (widens) bytes[at++] = Lane.Tail;
        if (cluster === undefined) chunk.objectCount++;
        objects[chunk.objectCount - 1] = text;
        cluster = text;
        baseEnd = at;
        isAscii = false;
        i += length;
        continue;
      }
      if (width === 0) {
        outcome = Unpacked.NotPlain;
        break;
      }
    } else if (byte === Byte.Escape) {
      i = applySequence(state, i, end);
      if (i < 0) {
        outcome = i;
        break;
      }
      isRestyled = pen.foreground !== foreground || pen.background !== background || pen.attributes !== attributes;
      continue;
    } else if (byte === Byte.Tab) {
      const stop = lane + screen.tabStops.next(at - lane, cols - 1);
      if (stop >= laneEnd - 1) {
        outcome = Unpacked.NotPlain;
        break;
      }
      bytes.fill(0, at, stop);
      if ((foreground | background | attributes) !== 0) {
        bytes[at] = Lane.NewStyle;
        detail = writeStyle(bytes, detail, 0, 0, 0);
        foreground = background = attributes = 0;
      }
      isRestyled = (pen.foreground | pen.background | pen.attributes) !== 0;
      at = stop;
      i++;
      continue;
    } else if (byte < 0x20 || byte === 0x7f) {
      const first = i;
      while (input[i] === Byte.Return) i++;
      // Blanks that a tab left at the end are no part of the line.
      if (input[i] === Byte.LineFeed && i > first && (at === lane || at === baseEnd)) i++;
      else outcome = i === end ? Unpacked.Incomplete : Unpacked.NotPlain;
      break;
    }

    if (at + width > laneEnd) {
      isWrapped = true;
      break;
    }
    let mark = 0;
    if (isRestyled) {
      ({ foreground, background, attributes } = pen);
      detail = writeStyle(bytes, detail, foreground, background, attributes);
      mark = Lane.NewStyle;
      isRestyled = false;
    }
    i += length;
    if (byte >= 0x80) {
      bytes[at++] = mark | Lane.Other;
      if (width === 2) bytes[at++] = Lane.Tail;
      writeUint24(bytes, detail, width === 2 ? codePoint | WIDE : codePoint);
      detail += 3;
      isAscii = false;
      base = codePoint;
      if (codePoint <= 0xffff) knownWidths[codePoint] = width;
      // More such characters, and the spaces between them, need none of the checks above. `| 0` saves overflow checks.
      while (at + 2 <= laneEnd) {
        const word = source.getInt32(i, true);
        let next: number;
        let size: number;
        if ((word & 0xc0c0f0) === 0x8080e0) {
          next = ((word & 0x0f) << 12) | ((word >> 2) & 0xfc0) | ((word >> 16) & 0x3f);
          if (next < 0x800) break;
          size = 3;
        } else if ((word & 0xff) === 0x20) {
          bytes[at] = base = 0x20;
          at = (at + 1) | 0;
          i = (i + 1) | 0;
          continue;
        } else if ((word & 0xc0e0) === 0x80c0) {
          next = ((word & 0x1f) << 6) | ((word >> 8) & 0x3f);
          size = 2;
        } else break;
        const cells = widths[next];
        if (cells === 0) break;
        words.setUint16(at, Lane.Other | (Lane.Tail << 8), true);
        words.setInt32(detail, next | ((1 - cells) & WIDE), true);
        at = (at + cells) | 0;
        detail = (detail + 3) | 0;
        i = (i + size) | 0;
        base = next;
      }
    } else {
      bytes[at++] = mark | byte;
      // Four bytes at a time: a top bit shows in the sum or the difference for any that is not printable ASCII.
      while (at + 4 <= laneEnd) {
        const word = source.getInt32(i, true);
        const unprintable = ((word - 0x20202020) | (word + 0x01010101) | word) & 0x80808080;
        words.setInt32(at, word, true);
        const count = unprintable === 0 ? 4 : (31 - Math.clz32(unprintable & -unprintable)) >> 3;
        at += count;
        i += count;
        if (count < 4) break;
      }
      base = input[i - 1];
    }
    baseEnd = at;
    cluster = undefined;
  }

  // The row that scrolls in takes the pen's background.
  if (outcome !== 0 || pen.background !== DEFAULT_COLOR) {
    chunk.objectCount = firstObject;
    return outcome || Unpacked.NotPlain;
  }
  if (detail > laneEnd && at < laneEnd) bytes.copyWithin(at, laneEnd, detail);
  writeHeader(bytes, start, at - lane, firstObject, isAscii);
  history.closeLine(at - lane, isWrapped, at + detail - laneEnd);
  if (base !== 0) screen.lastPrinted = base;
  return i;
}
