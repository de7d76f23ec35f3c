/** The files of a checkpoint. Each is a line with the format's version and a checksum, and then its content. */
import { readdirSync, readFileSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import * as v from 'valibot';
import { describeError, UserError } from '../../os/errors.ts';
import { writeInBackground } from '../../os/files.ts';
import { liveFolderOf } from '../pane/live-files.ts';
import { checkpointFolder, privateSocketFolder } from '../protocol/socket-path.ts';

const VERSIONS = [1, 2] as const;
type Version = (typeof VERSIONS)[number];
const CHECKPOINT_VERSION: Version = 2;
/** The stamp of a file that this server has neither read nor written. */
const LEFT_OVER = 'left over';
const CHECKSUM_SLICE_BYTES = 1024 * 1024;

/** Keys are handled in between, however large an image is. */
async function checksumInSlices(body: Uint8Array): Promise<number> {
  let checksum = 0;
  for (let at = 0; at < body.length; at += CHECKSUM_SLICE_BYTES) {
    if (at > 0) await nextTurn();
    checksum = crc32(body.subarray(at, at + CHECKSUM_SLICE_BYTES), checksum);
  }
  return checksum;
}

export class CheckpointFiles {
  readonly folder: string;
  /** For the files that are written between checkpoints. */
  readonly liveFolder: string;
  /** For each file that is known to be there, the stamp with which it was written. */
  private readonly stamps = new Map<string, string>();

  constructor(socketPath: string) {
    this.folder = checkpointFolder(socketPath);
    this.liveFolder = liveFolderOf(socketPath);
  }

  pathOf(name: string): string {
    return join(this.folder, name);
  }

  /** Whether a file that never changes is known to be there. */
  has(name: string): boolean {
    return this.stamps.get(name) === '';
  }

  /** Whether the file is known to be there, with any contents. */
  hasSome(name: string): boolean {
    return this.stamps.has(name);
  }

  /** Does nothing if the file was last written with this `stamp`. A file that never changes needs none. */
  async write(name: string, content: () => string | Uint8Array, stamp = ''): Promise<void> {
    if (this.stamps.get(name) === stamp) return;
    const made = content();
    const body = typeof made === 'string' ? Buffer.from(made) : made;
    this.checkFolderOnFirstUse();
    const heading = Buffer.from(`qtm-checkpoint ${CHECKPOINT_VERSION} ${await checksumInSlices(body)}\n`);
    await writeInBackground(this.pathOf(name), [heading, body]);
    this.stamps.set(name, stamp);
  }

  /** Does nothing if the file already holds this value. */
  writeJson(name: string, value: unknown): Promise<void> {
    const text = JSON.stringify(value);
    return this.write(name, () => text, text);
  }

  read(name: string): Buffer {
    return this.readVersioned(name).body;
  }

  /** Checks the file with the schema for its version. No error quotes the file, since it holds secrets. */
  readJson<Value>(name: string, schemas: Record<Version, v.GenericSchema<unknown, Value>>): Value {
    const { body, version } = this.readVersioned(name);
    let json: unknown;
    try {
      json = JSON.parse(body.toString());
    } catch {
      throw new UserError(`${this.pathOf(name)} is damaged: it is not JSON`);
    }
    const parsed = v.safeParse(schemas[version], json, { abortEarly: true });
    if (parsed.success) return parsed.output;
    throw new UserError(`${this.pathOf(name)} is damaged at ${v.getDotPath(parsed.issues[0]) ?? 'its start'}`);
  }

  async remove(isObsolete: (name: string) => boolean): Promise<void> {
    for (const name of [...this.stamps.keys()].filter(isObsolete)) {
      this.stamps.delete(name);
      await rm(this.pathOf(name), { force: true, recursive: true });
    }
  }

  /** To be called after loading, so that `remove` also finds the files that the last server left and this one did not read. */
  noteLeftOvers(): void {
    try {
      for (const name of readdirSync(this.folder)) if (!this.stamps.has(name)) this.stamps.set(name, LEFT_OVER);
    } catch {
      // Without the folder, nothing was left.
    }
  }

  /** Whether something else has removed a file of the checkpoint. */
  async isAnyMissing(): Promise<boolean> {
    const expected = [...this.stamps].flatMap(([name, stamp]) => (stamp === LEFT_OVER ? [] : [name]));
    const found = new Set(await readdir(this.folder).catch(() => []));
    return expected.some((name) => !found.has(name) && this.stamps.has(name));
  }

  /** The folder may have been deleted, so every file must be written again. */
  forget(): void {
    this.stamps.clear();
  }

  /** Throws unless the folder above is this user's alone. */
  private checkFolderOnFirstUse(): void {
    if (this.stamps.size === 0) privateSocketFolder(process.env);
  }

  private readVersioned(name: string): { body: Buffer; version: Version } {
    const path = this.pathOf(name);
    let bytes: Buffer;
    try {
      this.checkFolderOnFirstUse();
      bytes = readFileSync(path);
    } catch (error) {
      throw new UserError(`${path}: ${describeError(error)}`);
    }
    const [heading = '', stated, checksum] =
      /^qtm-checkpoint (\d+) (\d+)\n/.exec(bytes.toString('latin1', 0, 64)) ?? [];
    if (Number(stated) > CHECKPOINT_VERSION) throw new UserError(`${path} is from a newer qtm (format ${stated})`);
    const version = VERSIONS.find((each) => each === Number(stated));
    const body = bytes.subarray(heading.length);
    if (!version || Number(checksum) !== crc32(body)) throw new UserError(`${path} is damaged`);
    this.stamps.set(name, '');
    return { body, version };
  }
}
