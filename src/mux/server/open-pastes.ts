/** Pastes that were open when the last server went. Each waits for its client, and is ended if that does not come back. */
import { isRunning } from '../../os/processes.ts';
import type { State } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import { closeAbandonedPaste, whenPasteIsAbandoned } from '../pane/pane-paste.ts';
import type { InputProgress } from '../protocol/messages.ts';
import { InputRecord } from '../survival/input-record.ts';

export class OpenPastes {
  private readonly left: { record: InputRecord; progress: InputProgress }[];

  constructor(socketPath: string) {
    this.left = InputRecord.all(socketPath).flatMap((record) => {
      const progress = record.read();
      return progress ? [{ record, progress }] : [];
    });
  }

  /** The records are exact, while the checkpoint may be older than a paste's start or its end. */
  correct({ panes }: State): void {
    for (const { progress } of this.left) {
      for (const pane of panes.values()) {
        const isOpen = progress.panes.some((paste) => paste.pane === pane.id && paste.isOpen);
        if (isOpen) pane.pastingClientPid = progress.clientPid;
        else if (pane.pastingClientPid === progress.clientPid) pane.pastingClientPid = undefined;
      }
    }
  }

  /** To be called once the panes are adopted. */
  awaitClients({ panes, reporter }: Pick<Core, 'panes' | 'reporter'>): void {
    for (const live of panes.all()) {
      const { id, pastingClientPid } = live.pane;
      if (pastingClientPid === undefined) continue;
      // Until its first look at the foreground, this server would take the paste's program for gone.
      live.foreground.readGroup();
      whenPasteIsAbandoned(live, () => {
        this.forget(id);
        reporter.warn(`the paste into %${id} was cut short: the server was replaced`);
      });
      if (!isRunning(pastingClientPid)) closeAbandonedPaste(live);
    }
    for (const { record, progress } of this.left) if (!isRunning(progress.clientPid)) record.remove();
  }

  /** The server after this one must not end that paste again. */
  private forget(paneId: number): void {
    for (const { record } of this.left) {
      const progress = record.read();
      if (!progress?.panes.some(({ pane }) => pane === paneId)) continue;
      record.write({ ...progress, panes: progress.panes.filter(({ pane }) => pane !== paneId) });
      record.close();
    }
  }
}
