/**
 * Starts the server's bundle, with the bytecode that V8 made of it at build time, which saves compiling it at every start.
 * Another version of Node rejects the bytecode, and compiles as usual.
 */
import { readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { describeError } from '../../os/errors.ts';
import { SERVER_TITLE, type ServerArguments, STARTUP_FD } from '../protocol/startup.ts';

const CHECKSUM_BYTES = 4;

/** V8 checks only the source's length, so the cache starts with a checksum of it. */
function cacheFor(path: string, source: Buffer): Buffer | undefined {
  try {
    const cache = readFileSync(`${path}.cache`);
    return cache.readUInt32LE() === crc32(source) ? cache.subarray(CHECKSUM_BYTES) : undefined;
  } catch {
    return undefined;
  }
}

// An older qtm starts this without the flag that sets the title.
process.title = SERVER_TITLE;
try {
  // The bundle is one function expression, which takes `require`.
  const path = join(__dirname, 'server-bundle.js');
  const source = readFileSync(path);
  new Script(source.toString('latin1'), { filename: path, cachedData: cacheFor(path, source) }).runInThisContext()(
    require,
  );
} catch (error) {
  const { after }: ServerArguments = JSON.parse(process.argv[2]);
  // A standby has no such pipe, and that descriptor may be a pane's.
  if (after !== 'crash') writeSync(STARTUP_FD, describeError(error));
  process.exit(1);
}
