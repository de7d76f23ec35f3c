/**
 * Which processes keep a socket's panes alive. While either lives, nobody starts another server there. It is written in
 * two folders, since either may be full, read-only or deleted. The copy under HOME is written in the background.
 *
 * Where a disk has no room for the record, an empty file holds it in its name, which takes no block.
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeIfPossible } from '../../os/files.ts';
import { stateFolder } from '../../os/folders.ts';
import { andThen, type MaybePromise } from '../../os/maybe-promise.ts';
import { attempt, bootId, isAlive, PROCESSES, startTimeOf } from '../../os/processes.ts';
import { removeStateFile, writeStateFile } from '../../os/state-files.ts';
import { checkpointFolder, privateSocketFolder } from '../protocol/socket-path.ts';

const FILE = 'server.json';
const NAME_PREFIX = 'keepers-';
/** A record without start times is trusted for this long, in which no process id is given out again. */
const PROVISIONAL_MS = 10_000;

export interface Keepers {
  server?: number;
  standby?: number;
}

interface StoredKeeper {
  pid: number;
  start?: string;
}

interface StoredRecord {
  version: 1;
  boot?: string;
  server?: StoredKeeper;
  standby?: StoredKeeper;
  /** Set while the start times are still being looked up. */
  provisionalAt?: number;
}

/** Goes up with each write or removal, so that one which had to wait can tell that it is out of date. */
let changeCount = 0;
let homeCopyDone: Promise<unknown> = Promise.resolve();

function changeHomeCopy(change: () => Promise<void>): Promise<unknown> {
  const count = changeCount;
  homeCopyDone = homeCopyDone.then(() => (count === changeCount ? change() : undefined)).catch(() => {});
  return homeCopyDone;
}

function namedRecords(folder: string): string[] {
  return (attempt(() => readdirSync(folder)) ?? []).filter((name) => name.startsWith(NAME_PREFIX));
}

/** A folder that cannot be written is reported by whatever else is kept in it. */
function writeLocalCopy(folder: string, text: string): void {
  const path = join(folder, FILE);
  const temporary = `${path}.${process.pid}.new`;
  const name = NAME_PREFIX + encodeURIComponent(text.replaceAll('"', "'")).replace(/%(3A|2C|20)/g, decodeURIComponent);
  const earlier = namedRecords(folder);
  let kept: string | undefined;
  try {
    privateSocketFolder(process.env);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch {
    return;
  }
  try {
    writeFileSync(temporary, text, { mode: 0o600 });
    renameSync(temporary, path);
  } catch {
    removeIfPossible(temporary);
    // With no inode to spare either, the old record becomes the new one.
    const rename = (): void => renameSync(earlier[0] ? join(folder, earlier[0]) : path, join(folder, name));
    try {
      rename();
    } catch {
      attempt(() => writeFileSync(join(folder, name), '', { mode: 0o600 }));
    }
    kept = name;
  }
  for (const each of earlier) if (each !== kept) removeIfPossible(join(folder, each));
}

export function writeRecord(socketPath: string, { server, standby }: Keepers): void {
  const folder = checkpointFolder(socketPath);
  const count = ++changeCount;
  const textWith = (identify: (pid: number) => StoredKeeper, rest: Partial<StoredRecord>): string => {
    const [storedServer, storedStandby] = [server, standby].map((pid) => (pid ? identify(pid) : undefined));
    return JSON.stringify({ version: 1, ...rest, server: storedServer, standby: storedStandby });
  };
  const reading = PROCESSES.refresh();
  // A crash may come before `ps` has answered.
  const provisional = reading && textWith((pid) => ({ pid }), { provisionalAt: Date.now() });
  if (provisional) writeLocalCopy(folder, provisional);
  andThen(reading, () => {
    if (count !== changeCount) return;
    // In a restart, the next server may have written its own by now.
    if (
      provisional &&
      ([...recordTexts(socketPath, { readsHome: false })].find(Boolean) ?? provisional) !== provisional
    )
      return;
    const text = textWith((pid) => ({ pid, start: startTimeOf(pid) }), { boot: bootId() });
    writeLocalCopy(folder, text);
    changeHomeCopy(() => writeStateFile(join(stateFolder(socketPath), FILE), text));
  });
}

export function removeRecord(socketPath: string): void {
  const folder = checkpointFolder(socketPath);
  changeCount++;
  for (const name of [FILE, ...namedRecords(folder)]) removeIfPossible(join(folder, name));
  changeHomeCopy(() => removeStateFile(join(stateFolder(socketPath), FILE)));
}

/** Resolves when the copy under HOME is as it should be, or cannot be made so. */
export function recordSettled(): Promise<unknown> {
  return homeCopyDone;
}

/** The records' texts, read one at a time, so that HOME is touched only when the others have not answered. */
function* recordTexts(socketPath: string, { readsHome }: { readsHome: boolean }): Generator<string | undefined> {
  const folder = checkpointFolder(socketPath);
  const read = (from: string): string | undefined => attempt(() => readFileSync(join(from, FILE), 'utf8'));
  // Whoever could write there could have any process signalled.
  if (existsSync(folder) && attempt(() => privateSocketFolder(process.env))) {
    for (const name of namedRecords(folder))
      yield attempt(() => decodeURIComponent(name.slice(NAME_PREFIX.length)).replaceAll("'", '"'));
    yield read(folder);
  }
  if (readsHome) yield read(stateFolder(socketPath));
}

export function hasRecord(socketPath: string): boolean {
  for (const text of recordTexts(socketPath, { readsHome: false })) if (text) return true;
  return false;
}

/** A process id may have been given out again, so its start time and the boot must match too. */
function livingIn({ boot, server, standby, provisionalAt }: StoredRecord): Keepers {
  const lives = ({ pid, start }: StoredKeeper): boolean =>
    provisionalAt === undefined
      ? start !== undefined && boot === bootId() && startTimeOf(pid) === start
      : Math.abs(Date.now() - provisionalAt) < PROVISIONAL_MS && isAlive(pid) && startTimeOf(pid) !== undefined;
  const [livingServer, livingStandby] = [server, standby].map((each) => (each && lives(each) ? each.pid : undefined));
  return { server: livingServer, standby: livingStandby };
}

/** The recorded processes that are alive. A server does not read HOME, which may not answer. */
export function livingKeepers(socketPath: string, { readsHome = true } = {}): MaybePromise<Keepers | undefined> {
  return andThen(PROCESSES.refresh(), () => {
    for (const text of recordTexts(socketPath, { readsHome })) {
      const keepers = attempt(() => livingIn(JSON.parse(text ?? '')));
      if (keepers?.server || keepers?.standby) return keepers;
    }
    return undefined;
  });
}
