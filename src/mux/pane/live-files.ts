/**
 * The files that a pane keeps current for the next server, between checkpoints. They are in the server's private folder, and
 * are written at once, since a crash may come at any moment. Nothing waits for the disk: they need only outlive the process.
 */
import { mkdirSync, openSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../os/errors.ts';
import { removeIfPossible } from '../../os/files.ts';
import { attempt } from '../../os/processes.ts';
import { privateSocketFolder } from '../protocol/socket-path.ts';

export const LIVE_FOLDER = 'live';

/** The ids of panes, and what follows in each of their files' names. */
function listPaneFiles(folder: string): { paneId: number; name: string }[] {
  return (attempt(() => readdirSync(folder)) ?? []).flatMap((file) => {
    const [, id, name] = /^pane-(\d+)\.(.+)/.exec(file) ?? [];
    return name ? [{ paneId: Number(id), name }] : [];
  });
}

export function removeLiveFiles(folder: string, isObsolete: (paneId: number) => boolean): void {
  for (const { paneId, name } of listPaneFiles(folder))
    if (isObsolete(paneId)) new LiveFiles(folder, paneId).remove(name);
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
    return listPaneFiles(this.folder).flatMap(({ paneId, name }) => (paneId === this.paneId ? [name] : []));
  }

  /** The pane has got another id. */
  moveTo(paneId: number): void {
    const moved = new LiveFiles(this.folder, paneId);
    for (const name of this.names()) attempt(() => renameSync(this.pathOf(name), moved.pathOf(name)));
    this.paneId = paneId;
  }

  /** Opens an empty file for writing, and makes the folder if that is missing. */
  create(name: string): number {
    const open = (): number => openSync(this.pathOf(name), 'w', 0o600);
    try {
      return open();
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
      privateSocketFolder(process.env);
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      return open();
    }
  }

  read(name: string): Buffer | undefined {
    return attempt(() => readFileSync(this.pathOf(name)));
  }

  remove(name: string): void {
    removeIfPossible(this.pathOf(name));
  }
}
