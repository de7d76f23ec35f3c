/**
 * Streams one paste to a pane. What it writes between its own markers never contains a marker, so pasted text
 * cannot end the paste early and have the rest run as typed commands.
 *
 * Removing a marker joins its neighbours, which may form another. So the output is treated as a stack, and its top
 * is held back for as long as it consists of unfinished markers.
 */
import type { InputModes } from '../input-modes.ts';
import { joinBytes, matchLength, NO_BYTES } from './bytes.ts';
import { ESC } from './control-codes.ts';
import { PASTE_END, PASTE_START } from './paste-markers.ts';

/** Past this, unfinished markers are sent on, and one that is finished later loses only its remainder. */
export const MAX_HELD_PASTE_BYTES = 1024;

const MARKER_LENGTH = PASTE_END.length;
const MARKER_FINAL = PASTE_END[MARKER_LENGTH - 1];

export class PasteEncoder {
  private bracketed = false;
  private top = NO_BYTES;
  /** How much of `top` has been sent already and is kept only to be matched against. */
  private sentLength = 0;

  constructor(private readonly modes: Pick<InputModes, 'bracketedPaste'>) {}

  /** What has been written and not yet sent on. */
  get heldBytes(): Uint8Array {
    return this.top.subarray(this.sentLength);
  }

  start(): Uint8Array {
    this.bracketed = this.modes.bracketedPaste;
    return this.bracketed ? joinBytes(PASTE_START) : NO_BYTES;
  }

  write(bytes: Uint8Array): Uint8Array {
    const sent = this.sentLength;
    const stack = removeMarkers(joinBytes(this.top, bytes), sent);
    const unfinished = startOfUnfinishedMarkers(stack);
    const overflows = stack.length - unfinished > MAX_HELD_PASTE_BYTES;
    const keptFrom = overflows ? stack.lastIndexOf(ESC) : unfinished;
    const sentTo = overflows ? stack.length : Math.max(sent, unfinished);
    this.top = stack.slice(keptFrom);
    this.sentLength = sentTo - keptFrom;
    return stack.subarray(sent, sentTo);
  }

  end(): Uint8Array {
    const rest = this.heldBytes;
    this.top = NO_BYTES;
    this.sentLength = 0;
    return joinBytes(rest, this.bracketed ? PASTE_END : NO_BYTES);
  }
}

function markerPrefixLength(bytes: Uint8Array, start: number): number {
  return Math.max(matchLength(bytes, start, PASTE_START), matchLength(bytes, start, PASTE_END));
}

/** Works in place, and leaves the first `fixedLength` bytes alone. */
function removeMarkers(bytes: Uint8Array, fixedLength: number): Uint8Array {
  if (!bytes.includes(ESC)) return bytes;
  let length = fixedLength;
  for (let index = fixedLength; index < bytes.length; index++) {
    const byte = bytes[index];
    bytes[length++] = byte;
    if (byte === MARKER_FINAL && markerPrefixLength(bytes, length - MARKER_LENGTH) === MARKER_LENGTH) {
      length = Math.max(fixedLength, length - MARKER_LENGTH);
    }
  }
  return bytes.subarray(0, length);
}

function startOfUnfinishedMarkers(bytes: Uint8Array): number {
  let start = bytes.length;
  for (let index = start - 1; index >= 0 && start - index < MARKER_LENGTH; index--) {
    if (bytes[index] === ESC && index + markerPrefixLength(bytes, index) === start) start = index;
  }
  return start;
}
