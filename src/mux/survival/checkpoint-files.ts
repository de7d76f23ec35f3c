/** The files of a checkpoint. Each is a line with the format's version and a checksum, and then its content. */
import { readdirSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { describeError, UserError } from '../../os/errors.ts';
import { writeInBackground } from '../../os/files.ts';
import { checkpointFolder, privateSocketFolder } from '../protocol/socket-path.ts';

const CHECKPOINT_VERSION = 2;

export class CheckpointFiles {
  readonly folder: string;
  /** For each file that is known to be there, what stands for its content. */
  private readonly written = new Map<string, string>();

  constructor(socketPath: string) {
    this.folder = checkpointFolder(socketPath);
  }

  /** Does nothing if the file was last written with this `stamp`. A file that never changes needs none. */
  async write(name: string, content: () => string | Uint8Array, stamp = ''): Promise<void> {
    if (this.written.get(name) === stamp) return;
    const made = content();
    const body = typeof made === 'string' ? Buffer.from(made) : made;
    if (this.written.size === 0) privateSocketFolder(process.env);
    const heading = Buffer.from(`qtm-checkpoint ${CHECKPOINT_VERSION} ${crc32(body)}\n`);
    await writeInBackground(join(this.folder, name), [heading, body]);
    this.written.set(name, stamp);
  }

  writeJson(name: string, value: unknown): Promise<void> {
    const text = JSON.stringify(value);
    return this.write(name, () => text, text);
  }

  read(name: string): Buffer {
    return this.readVersioned(name).body;
  }

  readVersioned(name: string): { body: Buffer; version: number } {
    const path = join(this.folder, name);
    let bytes: Buffer;
    try {
      if (this.written.size === 0) privateSocketFolder(process.env);
      bytes = readFileSync(path);
    } catch (error) {
      throw new UserError(`${path}: ${describeError(error)}`);
    }
    const [heading = '', version, checksum] =
      /^qtm-checkpoint (\d+) (\d+)\n/.exec(bytes.toString('latin1', 0, 64)) ?? [];
    const body = bytes.subarray(heading.length);
    if (Number(version) > CHECKPOINT_VERSION) throw new UserError(`${path} is from a newer qtm (format ${version})`);
    if (Number(checksum) !== crc32(body)) throw new UserError(`${path} is damaged`);
    this.written.set(name, '');
    return { body, version: Number(version) };
  }

  readJson<Value>(name: string): Value {
    return JSON.parse(this.read(name).toString());
  }

  async remove(isObsolete: (name: string) => boolean): Promise<void> {
    for (const name of [...this.written.keys()].filter(isObsolete)) {
      this.written.delete(name);
      await rm(join(this.folder, name), { force: true });
    }
  }

  /** After loading: what the last server left and this one did not read is removed with the next obsolete files. */
  noteLeftOvers(): void {
    try {
      for (const name of readdirSync(this.folder)) if (!this.written.has(name)) this.written.set(name, 'left over');
    } catch {}
  }

  /** The folder has been deleted. */
  forget(): void {
    this.written.clear();
  }
}
