/**
 * Changes as git's plumbing lists them. A path here is raw: it has one character for each byte, so that a name which is not
 * UTF-8 goes back to git and to the disk as it came.
 */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FileSide } from './comparison.ts';

export interface Change {
  path: string;
  old?: FileSide;
  new?: FileSide;
}

/** Keys are read between one stretch of a long list and the next. */
const ITEMS_PER_TURN = 2000;
const ABSENT_MODE = '000000';
const DELETED = 'deleted';

export function readablePath(rawPath: string): string {
  return Buffer.from(rawPath, 'latin1').toString();
}

/** As `items.forEach`, without holding up the event loop. */
export async function visitAll<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % ITEMS_PER_TURN === 0) await nextTurn();
  }
}

/** The parts of git's output, each of which ends with `terminator`. */
export function* recordsIn(output: Buffer, terminator = '\0'): Generator<string, undefined> {
  const byte = terminator.charCodeAt(0);
  for (let start = 0, end = output.indexOf(byte); end >= 0; start = end + 1, end = output.indexOf(byte, start))
    yield output.toString('latin1', start, end);
}

/** Input for a git that was given `-z`. */
export function nulTerminated(records: string[]): Buffer {
  return Buffer.from(records.length > 0 ? `${records.join('\0')}\0` : '', 'latin1');
}

/** Reads `:OLD-MODE NEW-MODE OLD-ID NEW-ID STATUS`, from `--raw`. */
export function sidesIn(record: string): Pick<Change, 'old' | 'new'> & { letter: string } {
  const [oldMode, newMode, oldId, newId, status] = record.slice(1).split(' ');
  const side = (mode: string, id: string): FileSide | undefined => (mode === ABSENT_MODE ? undefined : { mode, id });
  return { old: side(oldMode, oldId), new: side(newMode, newId), letter: status[0] };
}

/** From `--raw -z` without renames. */
export async function changesIn(output: Buffer): Promise<Change[]> {
  const changes: Change[] = [];
  const records = recordsIn(output);
  await visitAll(records, (record) => {
    const sides = sidesIn(record);
    changes.push({ path: records.next().value ?? '', old: sides.old, new: sides.new });
  });
  return changes;
}

export function versionOf(side: FileSide | undefined): string {
  return side ? `${side.mode}:${side.id}` : DELETED;
}

export function sideOf(version: string): FileSide | undefined {
  const [mode, id] = version.split(':');
  return version === DELETED ? undefined : { mode, id };
}

export function isSameSide(a: FileSide | undefined, b: FileSide | undefined): boolean {
  return versionOf(a) === versionOf(b);
}

/** For `a/b/c`, these are `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
