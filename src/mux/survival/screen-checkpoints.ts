/**
 * Checkpoints each pane's screen once it goes quiet. History is kept in blocks that never change, so only new ones are
 * written. Panes take turns with everything else, a file at a time.
 */

import { Chore } from '../../os/debounced-task.ts';
import type { HistoryOutline } from '../../vt/history/history.ts';
import { serializeScreen } from '../../vt/serialize.ts';
import type { PaneHost } from '../pane/host.ts';
import type { CheckpointFiles } from './checkpoint-files.ts';

/** A pane is quiet when it has drawn nothing for one whole tick. */
const TICK_MS = 100;
/** One that never goes quiet is checkpointed this often. */
const MAX_CHECKPOINT_AGE_MS = 3000;

interface SavedScreen {
  cols: number;
  rows: number;
  sequences: string;
  history: HistoryOutline;
  blocks: string[];
  /** In base64: what was typed and the program has not yet read. Only a restart passes it on. */
  unreadInput?: string;
}

const prefixOf = ({ pane }: PaneHost): string => `pane-${pane.id}.`;

/** Throws if the screen cannot be read. A block of history that cannot goes to `lost`, and costs only its own lines. */
export function loadScreen(files: CheckpointFiles, host: PaneHost, lost: (error: unknown) => void): Buffer {
  const {
    cols,
    rows,
    sequences,
    history,
    blocks,
    unreadInput = '',
  } = files.readJson<SavedScreen>(`${prefixOf(host)}screen`);
  host.terminal.resize(cols, rows);
  host.replay(sequences);
  const contents = blocks.flatMap((name) => {
    try {
      return [{ name, bytes: files.read(prefixOf(host) + name) }];
    } catch (error) {
      lost(error);
      return [];
    }
  });
  host.terminal.state.screen.history.load(history, contents);
  return Buffer.from(unreadInput, 'base64');
}

export class ScreenCheckpoints {
  /** When each first differed from its checkpoint. */
  private readonly changed = new Map<PaneHost, number>();
  private readonly drewThisTick = new Set<PaneHost>();
  private readonly chore: Chore;
  private isFlushing = false;

  constructor(
    private readonly files: CheckpointFiles,
    private readonly hosts: ReadonlyMap<number, PaneHost>,
    private readonly events: { mayWrite(): boolean; due(host: PaneHost): void; failed(error: unknown): void },
  ) {
    this.chore = new Chore(TICK_MS, () => this.tick(), events.failed);
  }

  /** This is on the path of every read. */
  note(host: PaneHost): void {
    if (this.drewThisTick.has(host)) return;
    this.drewThisTick.add(host);
    if (!this.changed.has(host)) this.changed.set(host, performance.now());
    this.chore.soon();
  }

  /** For panes that have closed. */
  tidy(): void {
    this.chore.soon();
  }

  async flush(): Promise<void> {
    this.isFlushing = true;
    for (const host of this.hosts.values()) this.note(host);
    await this.chore.now();
    this.isFlushing = false;
  }

  /** Resolves when nothing is being written. */
  settled(): Promise<void> {
    return this.chore.now();
  }

  private async tick(): Promise<void> {
    const { changed, files, hosts, events } = this;
    const isDue = ([host, since]: [PaneHost, number]): boolean =>
      this.isFlushing || !this.drewThisTick.has(host) || performance.now() - since >= MAX_CHECKPOINT_AGE_MS;
    const due = [...changed].filter(isDue).map(([host]) => host);
    this.drewThisTick.clear();
    if (due.length < changed.size) this.chore.soon();
    for (const host of due) {
      changed.delete(host);
      this.drewThisTick.delete(host);
      if (hosts.get(host.pane.id) !== host || !events.mayWrite()) continue;
      events.due(host);
      await this.save(host).catch(events.failed);
    }
    if (events.mayWrite())
      await files.remove((name) => name.startsWith('pane-') && !hosts.has(Number.parseInt(name.slice(5), 10)));
  }

  private async save(host: PaneHost): Promise<void> {
    const { files } = this;
    const { terminal } = host;
    const { outline, blocks } = terminal.state.screen.history.save();
    const screen: SavedScreen = {
      cols: terminal.cols,
      rows: terminal.rows,
      sequences: serializeScreen(terminal),
      history: outline,
      blocks: blocks.map(({ name }) => name),
      unreadInput: host.pty?.heldInput()?.toString('base64'),
    };
    const prefix = prefixOf(host);
    for (const { name, encode } of blocks) await files.write(prefix + name, encode);
    await files.write(`${prefix}screen`, () => JSON.stringify(screen), String(performance.now()));
    const needed = new Set(['screen', ...screen.blocks]);
    await files.remove((name) => name.startsWith(prefix) && !needed.has(name.slice(prefix.length)));
  }
}
