/** The text of panes, kept across a reboot only under `restore-screens`, since a screen can hold secrets. */
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DebouncedTask } from '../../../os/debounced-task.ts';
import { stateFolder } from '../../../os/folders.ts';
import { onPath } from '../../../os/path-calls.ts';
import { pathFact } from '../../../os/path-facts.ts';
import { removeStateFile, writeStateFile } from '../../../os/state-files.ts';
import { captureLines } from '../../../vt/capture.ts';
import { getOption } from '../../model/options/store.ts';
import type { Core } from '../../pane/core.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import type { SavedSession } from './saved-format.ts';

const MAX_SAVED_HISTORY_LINES = 1000;
const SAVE_DELAY_MS = 2000;

const nameOf = (run: number, paneId: number): string => `${run}-${paneId}`;

export class SavedScreens {
  private readonly folder: string;
  private readonly changed = new Set<LivePane>();
  private readonly task: DebouncedTask;
  /** The files that `keepOnly` last kept, joined. */
  private keptNames: string | undefined;

  constructor(
    private readonly core: Pick<Core, 'state' | 'socketPath' | 'lifecycle' | 'panes'>,
    failed: (error: unknown) => void,
  ) {
    this.folder = join(stateFolder(core.socketPath), 'screens');
    this.task = new DebouncedTask(SAVE_DELAY_MS, () => this.save(), failed);
  }

  note(live: LivePane): void {
    if (!this.isOn) return;
    this.changed.add(live);
    this.task.soon();
  }

  flush(): Promise<void> {
    for (const live of this.core.panes.all()) this.note(live);
    return this.task.now();
  }

  /** As escape sequences. For code under `withPathFacts`. */
  read({ run }: SavedSession, paneId: number): string | undefined {
    if (!this.isOn) return undefined;
    const path = join(this.folder, nameOf(run, paneId));
    return pathFact(`screen ${path}`, () => onPath(path, () => readFile(path, 'utf8')).catch(() => undefined));
  }

  /** Removes the screens of all other panes. */
  async keepOnly(sessions: SavedSession[]): Promise<void> {
    const names = (this.isOn ? sessions : []).flatMap(({ run, windows }) =>
      windows.flatMap(({ panes }) => panes.map(({ id }) => nameOf(run, id))),
    );
    if (names.sort().join() === this.keptNames) return;
    // The option has just been turned on.
    if (!this.keptNames) for (const live of this.core.panes.all()) this.note(live);
    this.keptNames = names.join();
    for (const name of await onPath(this.folder, () => readdir(this.folder)).catch(() => []))
      if (!names.includes(name) && !name.endsWith('.new')) await removeStateFile(join(this.folder, name));
  }

  private get isOn(): boolean {
    return getOption(this.core.state, 'restore-screens');
  }

  private async save(): Promise<void> {
    for (const live of this.changed) {
      const { terminal, pane } = live;
      this.changed.delete(live);
      if (!this.isOn || !pane.window) continue;
      const start = -Math.min(terminal.historySize, MAX_SAVED_HISTORY_LINES);
      const lines = captureLines(terminal, { start, end: terminal.rows - 1, escapes: true, joinWrapped: true });
      const text = `${lines.join('\r\n').trimEnd()}\r\n`;
      await writeStateFile(join(this.folder, nameOf(this.core.lifecycle.startedAt, pane.id)), text);
    }
  }
}
