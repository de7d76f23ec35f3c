/** The text of panes, kept across a reboot only under `restore-screens`, since a screen can hold secrets. */
import { readFileSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Chore } from '../../../os/debounced-task.ts';
import { writeInBackground } from '../../../os/files.ts';
import { stateFolder } from '../../../os/folders.ts';
import { captureLines } from '../../../vt/capture.ts';
import { getOption } from '../../model/options/store.ts';
import type { PaneHost } from '../../pane/host.ts';
import type { Server } from '../../server/server.ts';
import type { SavedSession } from './saved-format.ts';

const MAX_SAVED_HISTORY_LINES = 1000;
const SAVE_DELAY_MS = 2000;

const nameOf = (run: number, paneId: number): string => `${run}-${paneId}`;

export class SavedScreens {
  private readonly folder: string;
  private readonly changed = new Set<PaneHost>();
  private readonly chore: Chore;
  private keptNames: string | undefined;

  constructor(
    private readonly server: Server,
    failed: (error: unknown) => void,
  ) {
    this.folder = join(stateFolder(server.socketPath), 'screens');
    this.chore = new Chore(SAVE_DELAY_MS, () => this.save(), failed);
  }

  note(host: PaneHost): void {
    if (!this.isOn) return;
    this.changed.add(host);
    this.chore.soon();
  }

  flush(): Promise<void> {
    for (const host of this.server.hosts.values()) this.note(host);
    return this.chore.now();
  }

  /** As escape sequences. */
  read({ run }: SavedSession, paneId: number): string | undefined {
    try {
      return this.isOn ? readFileSync(join(this.folder, nameOf(run, paneId)), 'utf8') : undefined;
    } catch {
      return undefined;
    }
  }

  async keepOnly(sessions: SavedSession[]): Promise<void> {
    const names = (this.isOn ? sessions : []).flatMap(({ run, windows }) =>
      windows.flatMap(({ panes }) => panes.map(({ id }) => nameOf(run, id))),
    );
    if (names.sort().join() === this.keptNames) return;
    // The option has just been turned on.
    if (!this.keptNames) for (const host of this.server.hosts.values()) this.note(host);
    this.keptNames = names.join();
    for (const name of await readdir(this.folder).catch(() => []))
      if (!names.includes(name) && !name.endsWith('.new')) await rm(join(this.folder, name), { force: true });
  }

  private get isOn(): boolean {
    return getOption(this.server.state, 'restore-screens');
  }

  private async save(): Promise<void> {
    for (const host of this.changed) {
      const { terminal, pane } = host;
      this.changed.delete(host);
      if (!this.isOn || !pane.window) continue;
      const start = -Math.min(terminal.historySize, MAX_SAVED_HISTORY_LINES);
      const lines = captureLines(terminal, { start, end: terminal.rows - 1, escapes: true, joinWrapped: true });
      const text = `${lines.join('\r\n').trimEnd()}\r\n`;
      await writeInBackground(join(this.folder, nameOf(this.server.startedAt, pane.id)), [Buffer.from(text)]);
    }
  }
}
