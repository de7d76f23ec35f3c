/**
 * Reads the contents and the patches of a comparison's files. Starting git holds up the server for milliseconds, so small
 * files that are next to each other form a batch, and asking for one of them reads them all.
 */
import { lines } from '../snapshots/object-store.ts';
import { type ChangedFile, type FileSide, SUBMODULE_MODE } from './comparison.ts';

export const USUAL_CONTEXT_LINES = 3;
const BATCH_FILES = 64;
/** Of both sides together. */
const BATCH_BYTES = 256 * 1024;
/** Enough for the files in view and for those on either side. */
const KEPT_BATCHES = 3;

/** Runs git, and resolves to its output. */
export type ReadGit = (args: string[], input?: string) => Promise<Buffer>;

interface Batch {
  files: ChangedFile[];
  bytes: number;
  /** By the blob's id. */
  contents?: Promise<Map<string, Buffer>>;
  /** By `OLD-ID..NEW-ID`. */
  patches?: Promise<Map<string, string>>;
}

export function isBlob(side: FileSide | undefined): side is FileSide {
  return side !== undefined && side.mode !== SUBMODULE_MODE;
}

function batchesOf(files: ChangedFile[]): Map<ChangedFile, Batch> {
  const batches = new Map<ChangedFile, Batch>();
  let batch: Batch = { files: [], bytes: 0 };
  for (const file of files) {
    const bytes = (file.old?.size ?? 0) + (file.new?.size ?? 0);
    if (file.isBinary || bytes > BATCH_BYTES) continue;
    if (batch.files.length === BATCH_FILES || batch.bytes + bytes > BATCH_BYTES) batch = { files: [], bytes: 0 };
    batch.files.push(file);
    batch.bytes += bytes;
    batches.set(file, batch);
  }
  return batches;
}

/** `cat-file --batch` gives a line `ID blob SIZE` and then the content, or only the line `ID missing`. */
function contentsIn(output: Buffer): Map<string, Buffer> {
  const contents = new Map<string, Buffer>();
  for (let start = 0, end = output.indexOf('\n'); end >= 0; end = output.indexOf('\n', start)) {
    const [id, , size] = output.toString('latin1', start, end).split(' ');
    start = end + 1;
    if (size === undefined) continue;
    contents.set(id, output.subarray(start, start + Number(size)));
    start += Number(size) + 1;
  }
  return contents;
}

/** No line of a file can pass for a header, since git puts a sign in front of each. */
function patchesIn(output: Buffer): Map<string, string> {
  const patches = new Map<string, string>();
  for (const patch of output.toString().split('\ndiff --git ')) {
    const ids = /\nindex (\w+\.\.\w+)/.exec(patch)?.[1];
    if (ids) patches.set(ids, patch);
  }
  return patches;
}

/** Whatever a batch fails to give is read by itself, and that reports the error if there is one. */
export class BlobReader {
  private readonly batches: Map<ChangedFile, Batch>;
  /** Those that hold what they have read, with the latest used last. */
  private readonly kept = new Set<Batch>();

  constructor(
    private readonly git: ReadGit,
    private readonly trees: [old: string, new: string],
    files: ChangedFile[],
  ) {
    this.batches = batchesOf(files);
  }

  async content(file: ChangedFile, { id }: FileSide): Promise<Buffer> {
    const batch = this.keepBatchOf(file);
    if (batch) batch.contents ??= this.readContents(batch).catch(() => new Map());
    return (await batch?.contents)?.get(id) ?? this.git(['cat-file', 'blob', id]);
  }

  /** For a file with a blob on each side. */
  async patch(file: ChangedFile, oldId: string, newId: string, contextLines: number): Promise<string> {
    const batch = contextLines === USUAL_CONTEXT_LINES ? this.keepBatchOf(file) : undefined;
    if (batch) batch.patches ??= this.readPatches(batch).catch(() => new Map());
    const patch = (await batch?.patches)?.get(`${oldId}..${newId}`);
    return patch ?? (await this.git(['diff', '--text', `-U${contextLines}`, oldId, newId])).toString();
  }

  private keepBatchOf(file: ChangedFile): Batch | undefined {
    const batch = this.batches.get(file);
    if (!batch || batch.files.length === 1) return undefined;
    this.kept.delete(batch);
    this.kept.add(batch);
    for (const old of [...this.kept].slice(0, -KEPT_BATCHES)) {
      this.kept.delete(old);
      old.contents = old.patches = undefined;
    }
    return batch;
  }

  private async readContents({ files }: Batch): Promise<Map<string, Buffer>> {
    const blobs = files.flatMap((file) => [file.old, file.new]).filter(isBlob);
    return contentsIn(await this.git(['cat-file', '--batch', '--buffer'], lines(blobs.map(({ id }) => id))));
  }

  /** A name that is not UTF-8 cannot be an argument, so it matches no file here. */
  private async readPatches({ files }: Batch): Promise<Map<string, string>> {
    const paths = files.filter(({ status }) => status === 'modified').map(({ path }) => `:(literal)${path}`);
    if (paths.length === 0) return new Map();
    const flags = ['-r', '--text', '--full-index', `-U${USUAL_CONTEXT_LINES}`];
    return patchesIn(await this.git(['diff-tree', ...flags, ...this.trees, '--', ...paths]));
  }
}
