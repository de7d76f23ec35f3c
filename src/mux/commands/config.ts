/** Runs files of commands. Every fault names its file and line, and costs only that line. */
import { readFile, realpath, stat } from 'node:fs/promises';
import { describeError, errorCode, UserError } from '../../os/errors.ts';
import { andThen, inOrder, type MaybePromise } from '../../os/maybe-promise.ts';
import { errorAbout, onPath } from '../../os/path-calls.ts';
import { pathFact } from '../../os/path-facts.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import type { Caller, CommandParts } from './definition.ts';
import { prepareCommand } from './lookup.ts';
import { parseText, runChain } from './runner.ts';
import { withPaths } from './with-paths.ts';

const MAX_CONFIG_BYTES = 8 * 1024 * 1024;

interface SourceOptions {
  /** A missing file is no error. */
  optional?: boolean;
  parseOnly?: boolean;
  /** The content, for standard input. */
  input?: Buffer;
}

/** Windows editors save UTF-16 with a byte order mark. Bytes that are not UTF-8 are taken as Latin-1. */
export function decodeText(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  if (mark === 'fffe' || mark === 'feff')
    return new TextDecoder(mark === 'fffe' ? 'utf-16le' : 'utf-16be').decode(bytes);
  if (bytes.includes(0)) throw new UserError('not a text file');
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return bytes.toString('latin1');
  }
}

interface ConfigFile {
  text: string;
  realPath: string;
}

async function load(path: string): Promise<ConfigFile> {
  const stats = await stat(path);
  if (path === '/dev/null') return { text: '', realPath: path };
  // Reading a pipe or a device could take for ever.
  if (!stats.isFile()) throw new UserError(stats.isDirectory() ? 'Is a directory' : 'not a regular file');
  if (stats.size > MAX_CONFIG_BYTES) throw new UserError(`larger than ${MAX_CONFIG_BYTES} bytes`);
  return { text: decodeText(await readFile(path)), realPath: await realpath(path) };
}

function knownConfig(path: string): ConfigFile {
  return pathFact(`config ${path}`, () => onPath(path, () => load(path)));
}

/** For code under `withPathFacts`. */
export function readConfig(path: string): string {
  return knownConfig(path).text;
}

function check({ commands }: Pick<CommandParts, 'commands'>, caller: Caller, chain: ParsedCommand[]): boolean {
  try {
    for (const parsed of chain) prepareCommand(commands, parsed);
    return true;
  } catch (error) {
    caller.complain(describeError(error));
    return false;
  }
}

/** Says whether every line worked. */
export function sourceFile(
  parts: CommandParts,
  caller: Caller,
  path: string,
  options: SourceOptions,
): MaybePromise<boolean> {
  const read = (): ConfigFile | { error: unknown } => {
    try {
      const file = options.input ? { text: decodeText(options.input), realPath: path } : knownConfig(path);
      if (caller.sourcing?.includes(file.realPath)) throw new UserError('it sources itself');
      return file;
    } catch (error) {
      return { error };
    }
  };
  return andThen(withPaths({ ...parts, caller }, read), (file) => {
    if (!('error' in file)) return runFile(parts, caller, path, file, options);
    if (options.optional && errorCode(file.error) === 'ENOENT') return true;
    caller.complain(errorAbout(path, file.error).message);
    return false;
  });
}

function runFile(
  parts: CommandParts,
  caller: Caller,
  path: string,
  { text, realPath }: ConfigFile,
  options: SourceOptions,
): MaybePromise<boolean> {
  const sourcing = [...(caller.sourcing ?? []), realPath];
  const { lines, errors } = parseText(parts, caller, text);
  // A fault in a nested file names its own line, and needs no second place in front.
  const complainOutright = caller.complainOutright ?? caller.complain;
  const faults = [...errors];
  const inFile: Caller = { ...caller, sourcing, complainOutright };
  const reportUpTo = (line: number): void => {
    while (faults.length > 0 && faults[0].line <= line)
      complainOutright(`${path}:${faults[0].line}: ${faults.shift()?.message}`);
  };
  let failed = errors.length > 0;
  const done = inOrder(lines, (chain) => {
    reportUpTo(chain[0].line);
    inFile.complain = (message) => complainOutright(`${path}:${chain[0].line}: ${message}`);
    return andThen((options.parseOnly ? check : runChain)(parts, inFile, chain), (ok) => {
      failed ||= !ok;
      return true;
    });
  });
  return andThen(done, () => {
    reportUpTo(Number.POSITIVE_INFINITY);
    caller.client ??= inFile.client;
    return !failed;
  });
}
