/**
 * Checkpoints each pane's screen once it goes quiet. History is kept in blocks that never change, so only new ones are
 * written. Panes take turns with everything else, a file at a time.
 */

import { DebouncedTask } from '../../os/debounced-task.ts';
import type { HistoryOutline } from '../../vt/history/history.ts';
import { serializeScreen } from '../../vt/serialize.ts';
import type { LivePane } from '../pane/live-pane.ts';
import type { Panes } from '../pane/panes.ts';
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

const prefixOf = ({ pane }: LivePane): string => `pane-${pane.id}.`;

/** Throws if the screen cannot be read. A block of history that cannot goes to `lost`, and costs only its own lines. */
export function loadScreen(files: CheckpointFiles, live: LivePane, lost: (error: unknown) => void): Buffer {
  const {
    cols,
    rows,
    sequences,
    history,
    blocks,
    unreadInput = '',
  } = files.readJson<SavedScreen>(`${prefixOf(live)}screen`);
  live.terminal.resize(cols, rows);
  live.replay(sequences);
  const contents = blocks.flatMap((name) => {
    try {
      return [{ name, bytes: files.read(prefixOf(live) + name) }];
    } catch (error) {
      lost(error);
      return [];
    }
  });
  live.terminal.state.screen.history.load(history, contents);
  return Buffer.from(unreadInput, 'base64');
}

export class ScreenCheckpoints {
  /** When each first differed from its checkpoint. */
  private readonly changed = new Map<LivePane, number>();
  private readonly drewThisTick = new Set<LivePane>();
  private readonly chore: DebouncedTask;
  private isFlushing = false;

  constructor(
    private readonly files: CheckpointFiles,
    private readonly panes: Pick<Panes, 'all' | 'find'>,
    private readonly events: { mayWrite(): boolean; due(live: LivePane): void; failed(error: unknown): void },
  ) {
    this.chore = new DebouncedTask(TICK_MS, () => this.tick(), events.failed);
  }

  /** This is on the path of every read. */
  note(live: LivePane): void {
    if (this.drewThisTick.has(live)) return;
    this.drewThisTick.add(live);
    if (!this.changed.has(live)) this.changed.set(live, performance.now());
    this.chore.soon();
  }

  /** For panes that have closed. */
  tidy(): void {
    this.chore.soon();
  }

  async flush(): Promise<void> {
    this.isFlushing = true;
    for (const live of this.panes.all()) this.note(live);
    await this.chore.now();
    this.isFlushing = false;
  }

  /** Resolves when nothing is being written. */
  settled(): Promise<void> {
    return this.chore.now();
  }

  private async tick(): Promise<void> {
    const { changed, files, panes, events } = this;
    const isDue = ([live, since]: [LivePane, number]): boolean =>
      this.isFlushing || !this.drewThisTick.has(live) || performance.now() - since >= MAX_CHECKPOINT_AGE_MS;
    const due = [...changed].filter(isDue).map(([live]) => live);
    this.drewThisTick.clear();
    if (due.length < changed.size) this.chore.soon();
    for (const live of due) {
      changed.delete(live);
      this.drewThisTick.delete(live);
      if (panes.find(live.pane.id) !== live || !events.mayWrite()) continue;
      events.due(live);
      await this.save(live).catch(events.failed);
    }
    if (events.mayWrite())
      await files.remove((name) => name.startsWith('pane-') && !panes.find(Number.parseInt(name.slice(5), 10)));
  }

  private async save(live: LivePane): Promise<void> {
    const { files } = this;
    const { terminal } = live;
    const { outline, blocks } = terminal.state.screen.history.save();
    const screen: SavedScreen = {
      cols: terminal.cols,
      rows: terminal.rows,
      sequences: serializeScreen(terminal),
      history: outline,
      blocks: blocks.map(({ name }) => name),
      unreadInput: live.pty?.heldInput()?.toString('base64'),
    };
    const prefix = prefixOf(live);
    for (const { name, encode } of blocks) await files.write(prefix + name, encode);
    await files.write(`${prefix}screen`, () => JSON.stringify(screen), String(performance.now()));
    const needed = new Set(['screen', ...screen.blocks]);
    await files.remove((name) => name.startsWith(prefix) && !needed.has(name.slice(prefix.length)));
  }
}
