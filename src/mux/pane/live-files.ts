/**
 * The files that a pane keeps current for the next server, between checkpoints. They are in the server's private folder, and
 * are written at once, since a crash may come at any moment. Nothing waits for the disk: they need only outlive the process.
 */
import { mkdirSync, openSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from '../../os/errors.ts';
import { removeIfPossible } from '../../os/files.ts';
import { attempt } from '../../os/processes.ts';
import { checkpointFolder, privateSocketFolder } from '../protocol/socket-path.ts';

export function liveFolderOf(socketPath: string): string {
  return join(checkpointFolder(socketPath), 'live');
}

/** Opens a file for writing, and makes its folder if that is missing. */
export function openLiveFile(path: string, flags: string | number): number {
  const open = (): number => openSync(path, flags, 0o600);
  try {
    return open();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    privateSocketFolder(process.env);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return open();
  }
}

/** By the ids of panes, what follows the id in each of their files' names. */
export function listPaneFiles(folder: string): Map<number, string[]> {
  const names = new Map<number, string[]>();
  for (const file of attempt(() => readdirSync(folder)) ?? []) {
    const [, id, name] = /^pane-(\d+)\.(.+)/.exec(file) ?? [];
    if (name) names.set(Number(id), [...(names.get(Number(id)) ?? []), name]);
  }
  return names;
}

export function removeLiveFiles(folder: string, isObsolete: (paneId: number) => boolean): void {
  for (const [paneId, names] of listPaneFiles(folder))
    if (isObsolete(paneId)) for (const name of names) new LiveFiles(folder, paneId).remove(name);
}

/** One pane's files. */
export class LiveFiles {
  constructor(
    private readonly folder: string,
    private paneId: number,
  ) {}

  pathOf(name: string): string {
    return join(this.folder, `pane-${this.paneId}.${name}`);
  }

  names(): string[] {
    return listPaneFiles(this.folder).get(this.paneId) ?? [];
  }

  /** The pane has got another id. */
  moveTo(paneId: number): void {
    const moved = new LiveFiles(this.folder, paneId);
    for (const name of this.names()) attempt(() => renameSync(this.pathOf(name), moved.pathOf(name)));
    this.paneId = paneId;
  }

  /** Opens an empty file for writing. */
  create(name: string): number {
    return openLiveFile(this.pathOf(name), 'w');
  }

  read(name: string): Buffer | undefined {
    return attempt(() => readFileSync(this.pathOf(name)));
  }

  remove(name: string): void {
    removeIfPossible(this.pathOf(name));
  }
}
