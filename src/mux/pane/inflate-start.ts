import { constants, inflateRawSync } from 'node:zlib';

const ZLIB_HEADER_BYTES = 2;

/** For a terminal, which imports no library, to read the header of a compressed image. `start` must be short. */
export function inflateStart(start: Uint8Array): Uint8Array | undefined {
  try {
    return inflateRawSync(start.subarray(ZLIB_HEADER_BYTES), { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return undefined;
  }
}
