/** One checkout's folder in a store: its history, the index of its latest snapshot, and the lists of what was not saved. */
import { createHash } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { onPath } from '../../os/path-calls.ts';
import { writeStateFile } from '../../os/state-files.ts';
import { foldersAbove } from '../diff/changes.ts';
import type { LeftOut } from '../diff/comparison.ts';
import { Gate } from './gate.ts';
import { forgetSnapshots, HISTORY, type History, type Snapshot, snapshotsIn, UNSAVED } from './history.ts';
import type { Layout } from './layout.ts';
import type { ObjectStore } from './object-store.ts';

const HISTORY_FILE = 'history.json';

export interface Limits {
  fileBytes: number;
  /** For each checkout. */
  turns: number;
  /** For all checkouts together. */
  totalBytes: number;
}

/** By raw path. A folder's ends with a slash, and stands for all that is in it. */
export type Unsaved = Map<string, LeftOut['reason']>;

/** The entry that says why a snapshot lacks this file. Without one, the file was not there. */
export function unsavedEntryFor(unsaved: Unsaved, path: string): string | undefined {
  return [...foldersAbove(path).map((folder) => `${folder}/`), path].find((each) => unsaved.has(each));
}

export function digestOf(text: string): string {
  return createHash('sha1').update(text).digest('hex');
}

/** Undefined if it is missing or damaged, or of another version. */
export async function readHistory(folder: string): Promise<History | undefined> {
  const path = join(folder, HISTORY_FILE);
  return onPath(path, () =>
    readFile(path, 'utf8')
      .then((text) => v.parse(HISTORY, JSON.parse(text)))
      .catch(() => undefined),
  );
}

export interface CheckoutHost {
  limits(): Limits;
  /** False once another server may have the folder. */
  mayDelete(): boolean;
  /** The store may have grown. */
  wasUsed(): void;
}

export class Checkout {
  /** Set whenever the checkout is opened. One that was only found on disk has none, and is only tidied. */
  layout!: Layout;
  /** The files that git tracks though its rules ignore them, with stamps of what that was worked out from. */
  ignoredTracked: { paths: Set<string>; indexStamp: string; rulesStamp: string } | undefined;
  private readonly queue = new Gate();
  private writtenList: string | undefined;
  /** That of the store which holds what the history names. */
  private generation: number;

  constructor(
    readonly store: ObjectStore,
    readonly folder: string,
    readonly history: History,
    private readonly host: CheckoutHost,
  ) {
    this.generation = store.generation;
  }

  get root(): string {
    return this.history.root;
  }

  get limits(): Limits {
    return this.host.limits();
  }

  /** All work on a checkout runs through this, one task at a time, while nothing deletes from its store. */
  use<Result>(task: () => Promise<Result>): Promise<Result> {
    const { store } = this;
    const run = async (): Promise<Result> => {
      await store.create(this.layout.hash);
      if (this.generation !== store.generation) this.startAfresh();
      this.history.usedAt = Date.now();
      return task();
    };
    return this.queue.alone(() => store.gate.shared(run)).finally(() => this.host.wasUsed());
  }

  /** A rewind's record leads to the only copy of some files, so a history that has one always waits for the disk. */
  save({ isDurable = this.history.rewinds.length > 0 } = {}): Promise<void> {
    return writeStateFile(join(this.folder, HISTORY_FILE), JSON.stringify(this.history), { isDurable });
  }

  indexFor(commit: string): string {
    return join(this.folder, `index-${commit}`);
  }

  /** Resolves to the name by which a snapshot refers to the list. */
  async writeUnsaved(unsaved: Unsaved): Promise<string | undefined> {
    if (unsaved.size === 0) return undefined;
    const text = JSON.stringify([...unsaved]);
    const name = digestOf(text);
    if (name !== this.writtenList) await writeStateFile(this.listFor(name), text, { isDurable: true });
    this.writtenList = name;
    return name;
  }

  async unsavedIn({ unsaved }: Snapshot): Promise<Unsaved> {
    if (!unsaved) return new Map();
    const path = this.listFor(unsaved);
    return new Map(v.parse(UNSAVED, JSON.parse(await onPath(path, () => readFile(path, 'utf8')))));
  }

  /** Removes the indexes and lists that the history no longer names. */
  removeUnused(): Promise<void> {
    const { folder, history } = this;
    const used = new Set([
      join(folder, HISTORY_FILE),
      this.indexFor(history.latest?.commit ?? ''),
      ...snapshotsIn(history).map(({ unsaved = '' }) => this.listFor(unsaved)),
    ]);
    if (!used.has(this.listFor(this.writtenList ?? ''))) this.writtenList = undefined;
    return onPath(folder, async () => {
      for (const name of await readdir(folder).catch(() => []))
        if (!used.has(join(folder, name)) && this.host.mayDelete()) await rm(join(folder, name), { force: true });
    });
  }

  private startAfresh(): void {
    forgetSnapshots(this.history);
    this.history.rewinds = [];
    this.writtenList = undefined;
    this.generation = this.store.generation;
  }

  private listFor(name: string): string {
    return join(this.folder, `unsaved-${name}.json`);
  }
}
