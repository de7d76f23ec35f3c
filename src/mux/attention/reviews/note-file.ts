/** The unsent notes on one checkout, in a file of their own. docs/formats.md describes it. */
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { DebouncedTask } from '../../../os/debounced-task.ts';
import { errorCode, UserError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import { errorAbout, onPath } from '../../../os/path-calls.ts';
import { removeStateFile, writeStateFile } from '../../../os/state-files.ts';
import type { Note } from '../../../ui/dialogs/review/source.ts';

const VERSION = 1;
/** A draft is written this soon after a key. Anything else is written at once. */
const DRAFT_DELAY_MS = 250;

export interface StoredNote extends Note {
  /** Whom it is for, where agents share the checkout: the id of that agent's session, or of its pane. */
  recipient?: string;
}

function parseNotes(text: string): StoredNote[] | undefined {
  const lines = v.array(v.string());
  const anchor = v.object({ line: v.number(), quote: lines, above: lines, below: lines, isUnique: v.boolean() });
  const note = v.object({
    id: v.string(),
    path: v.string(),
    rawPath: v.string(),
    side: v.picklist(['old', 'new']),
    anchor: v.optional(anchor),
    text: v.string(),
    isDraft: v.optional(v.boolean()),
    isOutdated: v.optional(v.boolean()),
    sendingId: v.optional(v.string()),
    recipient: v.optional(v.string()),
  });
  const file = v.pipe(v.string(), v.parseJson(), v.object({ version: v.literal(VERSION), notes: v.array(note) }));
  const { success, output } = v.safeParse(file, text);
  return success ? output.notes : undefined;
}

export class NoteFile {
  /** Replaced when a note comes, goes or moves. Undefined until the file has been read. */
  notes: readonly StoredNote[] | undefined;
  /** This server is sending some of them. */
  isSending = false;
  private readonly path: string;
  private readonly writing = new DebouncedTask(
    DRAFT_DELAY_MS,
    () => this.write(),
    (error) => this.writeFailed(error),
  );
  private writeFault: UserError | undefined;

  /** `warn` hears of the first of a run of failed writes. */
  constructor(
    folder: string,
    readonly root: string,
    private readonly warn: (text: string) => void,
  ) {
    this.path = join(folder, `${createHash('sha256').update(root).digest('hex').slice(0, 16)}.json`);
  }

  /** A file that cannot be understood is an error, and is never written over. */
  async read(): Promise<readonly StoredNote[]> {
    const { path } = this;
    if (this.notes) return this.notes;
    const text = await onPath(path, () => readFile(path, 'utf8')).catch((error) => {
      if (errorCode(error) !== 'ENOENT') throw errorAbout(withTilde(path), error);
    });
    const notes = typeof text === 'string' ? parseNotes(text) : [];
    if (!notes)
      throw new UserError(`the notes in ${withTilde(path)} are damaged, or from a later qtm; move that file away`);
    this.notes ??= notes;
    return this.notes;
  }

  saveSoon(): void {
    this.writing.soon();
  }

  /** Resolves to why the notes are not on disk, if they are not. */
  async save(): Promise<UserError | undefined> {
    await this.writing.now();
    return this.writeFault;
  }

  private async write(): Promise<void> {
    const { path, root } = this;
    if (!this.notes) return;
    const notes = this.notes.filter(({ text }) => text !== '');
    if (notes.length === 0) await removeStateFile(path);
    else await writeStateFile(path, JSON.stringify({ version: VERSION, root, notes }), { isDurable: true });
    this.writeFault = undefined;
  }

  private writeFailed(error: unknown): void {
    const isFirst = !this.writeFault;
    this.writeFault = new UserError(`the notes cannot be saved: ${errorAbout(withTilde(this.path), error).message}`);
    if (isFirst) this.warn(this.writeFault.message);
  }
}
