/**
 * Starts the server's bundle, with the bytecode that V8 made of it at build time, which saves compiling it at every start.
 * Another version of Node rejects the bytecode, and compiles as usual.
 *
 * Large libraries are bundles of their own, and run only when they are first used. Their files are read now all the same,
 * since an upgrade may replace them while the server runs.
 */
import { readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { describeError } from '../../os/errors.ts';
import { SERVER_TITLE, type ServerArguments, STARTUP_FD } from '../protocol/startup.ts';

/** The build fills this in from scripts/server-libraries.mjs. */
declare const SERVER_LIBRARIES: string[];

const CHECKSUM_BYTES = 4;

interface Bundle {
  path: string;
  source: Buffer;
  /** V8 checks only the source's length, so this starts with a checksum of it. */
  cache: Buffer | undefined;
}

/** Modules that a library gets from the server's bundle, by name. */
type SharedModules = Record<string, unknown>;

const unused = new Map<string, Bundle>();
const loaded = new Map<string, unknown>();

function readBundle(name: string): Bundle {
  const path = join(__dirname, `server-${name}.js`);
  const source = readFileSync(path);
  try {
    return { path, source, cache: readFileSync(`${path}.cache`) };
  } catch {
    return { path, source, cache: undefined };
  }
}

/** A bundle is one function expression. Returns what it exports. */
function run({ path, source, cache }: Bundle, shared: SharedModules): unknown {
  const fits = cache !== undefined && cache.length > CHECKSUM_BYTES && cache.readUInt32LE() === crc32(source);
  const cachedData = fits ? cache.subarray(CHECKSUM_BYTES) : undefined;
  const module = { exports: {} };
  const body = new Script(source.toString('latin1'), { filename: path, cachedData }).runInThisContext();
  body((name: string) => shared[name] ?? require(name), module, loadLibrary);
  return module.exports;
}

function loadLibrary(name: string, shared: SharedModules): unknown {
  const bundle = unused.get(name);
  if (bundle) loaded.set(name, run(bundle, shared));
  unused.delete(name);
  return loaded.get(name);
}

// An older qtm starts this without the flag that sets the title.
process.title = SERVER_TITLE;
try {
  for (const name of SERVER_LIBRARIES) unused.set(name, readBundle(name));
  run(readBundle('bundle'), {});
} catch (error) {
  const { after }: ServerArguments = JSON.parse(process.argv[2]);
  // A standby has no such pipe, and that descriptor may be a pane's.
  if (after !== 'crash') writeSync(STARTUP_FD, describeError(error));
  process.exit(1);
}
