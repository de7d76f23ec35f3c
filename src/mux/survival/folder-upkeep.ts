/** Guards the checkpoint's folder against cleaners of /tmp: its files never look old, and their removal is noticed. */
import { type FSWatcher, watch } from 'node:fs';
import { readdir, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { DebouncedTask } from '../../os/debounced-task.ts';
import { attempt } from '../../os/processes.ts';
import type { CheckpointFiles } from './checkpoint-files.ts';

/** macOS removes files after 3 days, and systemd after 10. */
const TOUCH_MS = 60 * 60 * 1000;
/** Whoever is removing files gets time to finish. */
const CHECK_DELAY_MS = 1000;

export class FolderUpkeep {
  private readonly check: DebouncedTask;
  private readonly timer = setInterval(() => this.touch(), TOUCH_MS).unref();
  private watcher: FSWatcher | undefined;

  constructor(
    private readonly files: Pick<CheckpointFiles, 'folder' | 'isAnyMissing'>,
    rewrite: () => void,
  ) {
    const check = async (): Promise<void> => {
      if (await files.isAnyMissing()) rewrite();
    };
    this.check = new DebouncedTask(CHECK_DELAY_MS, check, () => {});
  }

  /** To be called once the folder is there. With no watch to be had, the hourly check remains. */
  watch(): void {
    this.watcher ??= attempt(() =>
      watch(this.files.folder, { persistent: false }, () => this.check.soon()).on('error', () => this.unwatch()),
    );
  }

  /** The folder may be about to be made again, and a watch stays with the old one. */
  unwatch(): void {
    this.watcher?.close();
    this.watcher = undefined;
  }

  stop(): void {
    clearInterval(this.timer);
    this.unwatch();
  }

  async touch(): Promise<void> {
    const { folder } = this.files;
    const now = new Date();
    const names = await readdir(folder, { recursive: true }).catch(() => []);
    // A file may go at any moment.
    for (const name of ['', ...names]) await utimes(join(folder, name), now, now).catch(() => {});
    await this.check.now();
  }
}
