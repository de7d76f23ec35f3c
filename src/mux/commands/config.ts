/** Runs files of commands. Every fault names its file and line, and costs only that line. */
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { describeError, errorCode, UserError } from '../../os/errors.ts';
import { andThen, inOrder, type MaybePromise } from '../../os/maybe-promise.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import type { Caller, CommandParts } from './definition.ts';
import { prepareCommand } from './lookup.ts';
import { parseText, runChain } from './runner.ts';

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

export function readConfig(path: string): string {
  const stats = statSync(path);
  if (path === '/dev/null') return '';
  // Reading a pipe or a device would stop every pane.
  if (!stats.isFile()) throw new UserError(stats.isDirectory() ? 'Is a directory' : 'not a regular file');
  if (stats.size > MAX_CONFIG_BYTES) throw new UserError(`larger than ${MAX_CONFIG_BYTES} bytes`);
  return decodeText(readFileSync(path));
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
  let text: string;
  let sourcing: string[];
  try {
    text = options.input ? decodeText(options.input) : readConfig(path);
    sourcing = [...(caller.sourcing ?? []), options.input ? path : realpathSync(path)];
    if (new Set(sourcing).size < sourcing.length) throw new UserError('it sources itself');
  } catch (error) {
    if (options.optional && errorCode(error) === 'ENOENT') return true;
    caller.complain(`${path}: ${describeError(error)}`);
    return false;
  }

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
