/**
 * The files that hold a pane's images, and the body of one that is half sent. Their bytes never change, so each is written
 * once, and a checkpoint only names them. A pane that streams images would keep the disk busy for nothing, so writing has
 * an allowance. What does not fit in it waits for a later checkpoint, if it is still there by then.
 */
import { randomUUID } from 'node:crypto';
import { monotonicMs } from '../../os/clock.ts';
import { UserError } from '../../os/errors.ts';
import { loadImages, saveImages } from '../../vt/images/saved.ts';
import { bytesOf, MEANINGLESS_BODY } from '../../vt/parser/unfinished.ts';
import type { Terminal } from '../../vt/terminal.ts';
import type { LivePane } from '../pane/live-pane.ts';
import type { CheckpointFiles } from './checkpoint-files.ts';
import type { StoredImages } from './image-schema.ts';

/** The allowance grows by this much each second, up to MAX_IMAGE_SAVE_BURST_BYTES. */
const MAX_IMAGE_SAVE_BYTES_PER_SECOND = 8 * 1024 * 1024;
export const MAX_IMAGE_SAVE_BURST_BYTES = 64 * 1024 * 1024;
/** What a file costs of the allowance, however small it is. */
const FILE_COST_BYTES = 64 * 1024;
/** A body that is still growing is cut into pieces, so that a checkpoint writes only the end of it. */
const PIECE_BYTES = 1024 * 1024;

/** A file's name after the pane's prefix, or null for bytes that were not written. */
type Name = string | null;

/** Writes a pane's images as they were at one moment. A restart passes `writesAll`, since it must lose nothing. */
type WriteImages = (options: { writesAll: boolean }) => Promise<StoredImages>;

export function imageFileNames({ files, upload, unfinished }: StoredImages): Name[] {
  return [...files, ...upload, ...unfinished.flatMap((piece) => (typeof piece === 'string' ? [] : piece))];
}

/** The names of the bytes that were read from files, and the stems for the names of all others. */
const loadedNames = new WeakMap<Uint8Array, string>();
const stems = new WeakMap<ArrayBufferLike, string>();

function nameOf(bytes: Uint8Array): string {
  const stem = stems.get(bytes.buffer) ?? `image-${randomUUID()}`;
  stems.set(bytes.buffer, stem);
  return loadedNames.get(bytes) ?? `${stem}-${bytes.byteOffset}-${bytes.length}`;
}

export class ImageWriter {
  private allowanceBytes = MAX_IMAGE_SAVE_BURST_BYTES;
  private refilledAt = monotonicMs();

  constructor(
    private readonly files: CheckpointFiles,
    private readonly failed: (error: unknown) => void,
  ) {}

  /** Copies nothing. `prefix` starts the name of each of the pane's files. */
  take(terminal: Terminal, prefix: string): WriteImages {
    const { outline, images } = saveImages(terminal.state);
    const received = outline.upload && images.pop()?.bytes;
    const spelling = terminal.unfinished();
    return async ({ writesAll }) => {
      this.refill();
      const files: Name[] = [];
      // The newest are the likeliest to be on the screen.
      for (const { bytes } of images.toReversed()) files.push(await this.writeOnce(prefix, bytes, { writesAll }));
      const upload = received ? await this.writeBody(prefix, received, { writesAll }) : [];
      const unfinished: StoredImages['unfinished'] = [];
      for (const piece of spelling)
        unfinished.push(typeof piece === 'string' ? piece : await this.writeBody(prefix, piece, { writesAll }));
      return { outline, files: files.reverse(), upload, unfinished };
    };
  }

  private refill(): void {
    const time = monotonicMs();
    const earned = ((time - this.refilledAt) / 1000) * MAX_IMAGE_SAVE_BYTES_PER_SECOND;
    this.allowanceBytes = Math.min(this.allowanceBytes + earned, MAX_IMAGE_SAVE_BURST_BYTES);
    this.refilledAt = time;
  }

  private async writeBody(prefix: string, body: Uint8Array, options: { writesAll: boolean }): Promise<Name[]> {
    const names: Name[] = [];
    for (let at = 0; at < body.length; at += PIECE_BYTES)
      names.push(await this.writeOnce(prefix, body.subarray(at, at + PIECE_BYTES), options));
    return names;
  }

  /** An image that the disk has no room for must not cost the screen its checkpoint. */
  private async writeOnce(prefix: string, bytes: Uint8Array, { writesAll }: { writesAll: boolean }): Promise<Name> {
    const name = nameOf(bytes);
    if (this.files.has(prefix + name)) return name;
    if (!writesAll && this.allowanceBytes <= 0) return null;
    if (!writesAll) this.allowanceBytes -= Math.max(bytes.length, FILE_COST_BYTES);
    try {
      await this.files.write(prefix + name, () => bytes);
      return name;
    } catch (error) {
      this.failed(error);
      return null;
    }
  }
}

/** To be called once the screen and the history are loaded. A file that cannot be read goes to `lost`, and costs only its image. */
export function restoreImages(
  files: CheckpointFiles,
  prefix: string,
  live: LivePane,
  stored: StoredImages,
  lost: (error: unknown) => void,
): void {
  const read = (name: Name): Uint8Array | undefined => {
    if (name === null) return undefined;
    try {
      const bytes = files.read(prefix + name);
      loadedNames.set(bytes, name);
      return bytes;
    } catch (error) {
      lost(error);
      return undefined;
    }
  };
  const readBody = (names: Name[]): Uint8Array | undefined => {
    const pieces = names.map(read);
    return pieces.every((piece) => piece !== undefined) ? Buffer.concat(pieces) : undefined;
  };
  if (imageFileNames(stored).includes(null))
    lost(new UserError(`%${live.pane.id} lost images that came faster than they could be saved`));
  loadImages(live.terminal.state, stored.outline, [...stored.files.map(read), readBody(stored.upload)]);
  // The rest of a body that was lost is still to come, and must not be taken for text.
  const unfinished = stored.unfinished.map((piece) =>
    typeof piece === 'string' ? piece : (readBody(piece) ?? MEANINGLESS_BODY),
  );
  live.output.replay(bytesOf(unfinished));
}
