import type { Params } from './params.ts';
import type { LongString } from './string-buffer.ts';

export type StringTerminator = '\x07' | '\x1b\\';

/** A sequence's `id` is `prefix << 16 | intermediate << 8 | final`, with 0 for a part that it lacks. */
export interface ParserTarget {
  /** Once this is used up, `parseSome` stops after the sequence in hand. */
  readonly allowance: number;
  /** Prints the run of printable ASCII at `start`, and returns where the run ends. */
  printAscii(bytes: Uint8Array, start: number, end: number): number;
  print(codePoints: Int32Array, count: number): void;
  control(byte: number): void;
  escape(id: number): void;
  csi(id: number, params: Params): void;
  osc(body: Uint8Array, terminator: StringTerminator, long: LongString | undefined): void;
  /** The body is everything after `ESC P`, parameters included. */
  dcs(body: Uint8Array, long: LongString | undefined): void;
  apc(body: Uint8Array): void;
  /** Whether a string may go on, given the byte after its ESC and its first MAX_STRING_BYTES. */
  allowLongString(introducer: number, start: Uint8Array): LongString | undefined;
}
