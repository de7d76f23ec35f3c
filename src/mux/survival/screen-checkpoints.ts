/**
 * Checkpoints each pane's screen: a program's output once the pane goes quiet, and a command's edit before the command is
 * answered. Until then the pane's journal has that output. Blocks of history and images never change, so only new ones
 * are written. Files are written one at a time, so that other work runs in between.
 */

import { monotonicMs } from '../../os/clock.ts';
import { DebouncedTask } from '../../os/debounced-task.ts';
import { serializeScreen } from '../../vt/serialize.ts';
import type { LivePane } from '../pane/live-pane.ts';
import type { Panes } from '../pane/panes.ts';
import type { CheckpointFiles } from './checkpoint-files.ts';
import { SCREEN, type StoredScreen } from './checkpoint-schema.ts';
import { ImageWriter, imageFileNames, restoreImages } from './image-files.ts';

/** A pane is quiet when it has drawn nothing for one whole tick. */
const TICK_MS = 100;
/** A pane that never goes quiet is checkpointed this often. */
const MAX_CHECKPOINT_AGE_MS = 3000;
/** And this often while it is filling its journal. */
const FLOOD_CHECKPOINT_MS = 500;
/** A pane that keeps printing a little, as a spinner does, is safe in its journal. Its two waits grow by up to this much. */
const TRICKLE_QUIET_MS = 1500;
const TRICKLE_AGE_MS = 12_000;
/** How soon a checkpoint that left images out is followed by another. */
const IMAGE_RETRY_MS = 1000;
const PANE_PREFIX = 'pane-';

const prefixOf = (paneId: number): string => `${PANE_PREFIX}${paneId}.`;
export const screenFileOf = (paneId: number): string => `${prefixOf(paneId)}screen`;

/** Throws if the screen cannot be read. A block of history that cannot be read goes to `lost`, and costs only its own lines. */
export function loadScreen(
  files: CheckpointFiles,
  live: LivePane,
  lost: (error: unknown) => void,
  lostImage = lost,
): StoredScreen {
  const { terminal, pane } = live;
  const screen = files.readJson<StoredScreen>(screenFileOf(pane.id), { 1: SCREEN, 2: SCREEN });
  terminal.resize(screen.cols, screen.rows);
  // The sequences say nothing of an empty title.
  terminal.title = '';
  live.replay(screen.sequences);
  const blocks = screen.blocks.flatMap((name) => {
    try {
      return [{ name, bytes: files.read(prefixOf(pane.id) + name) }];
    } catch (error) {
      lost(error);
      return [];
    }
  });
  terminal.state.screen.history.load(screen.history, blocks);
  if (screen.images) restoreImages(files, prefixOf(pane.id), live, screen.images, lostImage);
  live.output.takeEdited();
  return screen;
}

interface ScreenCheckpointEvents {
  mayWrite(): boolean;
  /** The pane's screen is about to be written. */
  saving(live: LivePane): void;
  /** Resolves once the state that has followed from output so far is on disk, so that no journal is needed for it. */
  stateSaved(): Promise<void>;
  failed(error: unknown): void;
}

export class ScreenCheckpoints {
  /** When each pane first differed from its checkpoint. */
  private readonly changedAt = new Map<LivePane, number>();
  private readonly drewThisTick = new Set<LivePane>();
  private readonly edited = new Set<LivePane>();
  /** Each pane's latest write. The next waits for it, since both tasks may want the same files. */
  private readonly writes = new WeakMap<LivePane, Promise<void>>();
  private readonly imageWriters = new WeakMap<LivePane, ImageWriter>();
  private readonly imageRetries = new WeakMap<LivePane, NodeJS.Timeout>();
  private readonly outputTask: DebouncedTask;
  /** Apart from the other, so that a command waits for no pane but those that were edited. */
  private readonly editTask: DebouncedTask;
  private isFlushing = false;
  private writeCount = 0;

  constructor(
    private readonly files: CheckpointFiles,
    private readonly panes: Pick<Panes, 'all' | 'find'>,
    private readonly events: ScreenCheckpointEvents,
  ) {
    this.outputTask = new DebouncedTask(TICK_MS, () => this.saveQuietPanes(), events.failed);
    this.editTask = new DebouncedTask(TICK_MS, () => this.saveEditedPanes(), events.failed);
  }

  /** The pane has drawn something. This is on the path of every read. */
  note(live: LivePane): void {
    if (this.drewThisTick.has(live)) return;
    this.drewThisTick.add(live);
    if (!this.changedAt.has(live)) this.changedAt.set(live, monotonicMs());
    this.outputTask.soon();
  }

  /** Finds the panes whose terminals were changed by something other than their programs. */
  noteEdits(): void {
    for (const live of this.panes.all()) if (live.output.takeEdited()) this.edited.add(live);
    if (this.edited.size > 0) this.editTask.soon();
  }

  /** Resolves once the edits that have been noted are written. */
  commitEdits(): Promise<void> {
    return this.editTask.now();
  }

  /** Removes the files of panes that have closed. */
  tidy(): void {
    this.outputTask.soon();
  }

  /** Writes every screen, quiet or not. */
  async flush(): Promise<void> {
    this.isFlushing = true;
    for (const live of this.panes.all()) this.note(live);
    await this.settled();
    this.isFlushing = false;
  }

  /** Resolves when nothing is being written. */
  async settled(): Promise<void> {
    await Promise.all([this.outputTask.now(), this.editTask.now()]);
  }

  private isDue(live: LivePane, changedAt: number): boolean {
    const { journal } = live.output;
    const time = monotonicMs();
    const mayWait = journal.isWholeAndShort && this.files.hasSome(screenFileOf(live.pane.id));
    const backoffMs = (longestMs: number): number => (mayWait ? live.outputRun.backoffMs(longestMs) : 0);
    const isQuiet = !this.drewThisTick.has(live) && time - live.lastOutputAt >= backoffMs(TRICKLE_QUIET_MS);
    const ageMs = journal.isFillingUp ? FLOOD_CHECKPOINT_MS : MAX_CHECKPOINT_AGE_MS + backoffMs(TRICKLE_AGE_MS);
    return this.isFlushing || isQuiet || time - changedAt >= ageMs;
  }

  private async saveQuietPanes(): Promise<void> {
    const { changedAt, files, panes, events } = this;
    const due = [...changedAt].filter(([live, since]) => this.isDue(live, since)).map(([live]) => live);
    this.drewThisTick.clear();
    if (due.length < changedAt.size) this.outputTask.soon();
    for (const live of due) {
      changedAt.delete(live);
      this.drewThisTick.delete(live);
      await this.save(live);
    }
    const isOfClosedPane = (name: string): boolean =>
      name.startsWith(PANE_PREFIX) && !panes.find(Number.parseInt(name.slice(PANE_PREFIX.length), 10));
    if (events.mayWrite()) await files.remove(isOfClosedPane);
  }

  private async saveEditedPanes(): Promise<void> {
    const due = [...this.edited];
    this.edited.clear();
    for (const live of due) await this.save(live);
  }

  private retryImages(live: LivePane): void {
    clearTimeout(this.imageRetries.get(live));
    this.imageRetries.set(live, setTimeout(() => this.note(live), IMAGE_RETRY_MS).unref());
  }

  private save(live: LivePane): Promise<void> {
    const previous = this.writes.get(live) ?? Promise.resolve();
    const next = previous.then(() => this.write(live)).catch(this.events.failed);
    this.writes.set(live, next);
    return next;
  }

  private async write(live: LivePane): Promise<void> {
    const { files, panes, events } = this;
    const { terminal, pane } = live;
    if (panes.find(pane.id) !== live || !events.mayWrite()) return;
    events.saving(live);
    const [prefix, screenFile] = [prefixOf(pane.id), screenFileOf(pane.id)];
    const history = terminal.state.screen.history.save((name) => !files.has(prefix + name));
    const imageWriter = this.imageWriters.get(live) ?? new ImageWriter(files, events.failed);
    this.imageWriters.set(live, imageWriter);
    const writeImages = imageWriter.take(terminal, prefix);
    const journalFrom = live.output.journal.startSegment();
    const screen: StoredScreen = {
      cols: terminal.cols,
      rows: terminal.rows,
      sequences: serializeScreen(terminal),
      history: history.outline,
      blocks: history.names,
      journalFrom,
      unparsed: Buffer.from(live.output.slicer.backlog).toString('base64'),
    };
    try {
      for (const { name, encode } of history.blocks) await files.write(prefix + name, encode);
    } finally {
      history.release();
    }
    screen.images = await writeImages({ writesAll: this.isFlushing });
    const imageFiles = imageFileNames(screen.images);
    if (imageFiles.includes(null)) this.retryImages(live);
    await events.stateSaved();
    await files.write(screenFile, () => JSON.stringify(screen), String(++this.writeCount));
    live.output.journal.dropBefore(journalFrom);
    const needed = new Set([screenFile, ...[...screen.blocks, ...imageFiles].map((name) => prefix + name)]);
    await files.remove((name) => name.startsWith(prefix) && !needed.has(name));
  }
}
