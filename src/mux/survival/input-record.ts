/**
 * How far the server has got with one client's input, kept in a file for the next server. The client keeps what may not
 * have been read and sends it again from there.
 *
 * The file is overwritten in place, so it needs no more room on a full disk: 4 bytes for `eventsBegun`, 4 for the length
 * of the JSON that follows. A record that cannot be kept current is removed, since a stale one would double keys.
 */
import { closeSync, constants, fstatSync, readdirSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { removeIfPossible } from '../../os/files.ts';
import { attempt } from '../../os/processes.ts';
import { liveFolderOf, openLiveFile } from '../pane/live-files.ts';
import { type InputProgress, isInputProgress } from '../protocol/messages.ts';
import { privateSocketFolder } from '../protocol/socket-path.ts';

const PREFIX = 'input-';
const LENGTH_AT = 4;
const HEADER_BYTES = 8;

const openRecords = new Set<InputRecord>();
const countBytes = Buffer.alloc(LENGTH_AT);

/** Makes again the records that have been deleted. */
export function rewriteInputRecords(): void {
  for (const record of openRecords) record.rewrite();
}

export class InputRecord {
  private readonly path: string;
  private fd: number | undefined;
  private latest: InputProgress | undefined;

  /** Those that earlier servers have left. */
  static all(socketPath: string): InputRecord[] {
    return (attempt(() => readdirSync(liveFolderOf(socketPath))) ?? [])
      .filter((name) => name.startsWith(PREFIX))
      .map((name) => new InputRecord(socketPath, name.slice(PREFIX.length)));
  }

  constructor(socketPath: string, clientId: string) {
    this.path = join(liveFolderOf(socketPath), PREFIX + clientId);
  }

  read(): InputProgress | undefined {
    return attempt(() => {
      privateSocketFolder(process.env);
      const file = readFileSync(this.path);
      const progress = JSON.parse(file.toString('utf8', HEADER_BYTES, HEADER_BYTES + file.readUInt32LE(LENGTH_AT)));
      return isInputProgress(progress) ? { ...progress, eventsBegun: file.readUInt32LE(0) } : undefined;
    });
  }

  /** Returns false if there is now no record. */
  write(progress: InputProgress): boolean {
    const json = JSON.stringify(progress);
    const bytes = Buffer.allocUnsafe(HEADER_BYTES + Buffer.byteLength(json));
    bytes.writeUInt32LE(progress.eventsBegun, 0);
    bytes.writeUInt32LE(bytes.write(json, HEADER_BYTES), LENGTH_AT);
    this.latest = progress;
    if (this.fd !== undefined && attempt(() => fstatSync(this.fd as number).nlink) === 0) this.close();
    this.fd ??= attempt(() => this.open());
    return this.overwrite(bytes);
  }

  /** Changes that one field. This comes between a key and its pane, so it is a single small write. */
  writeEventsBegun(count: number): boolean {
    if (this.fd === undefined || !this.latest) return false;
    this.latest.eventsBegun = count;
    countBytes.writeUInt32LE(count);
    return this.overwrite(countBytes);
  }

  rewrite(): void {
    if (this.latest) this.write(this.latest);
  }

  /** Leaves the file for the client's next connection. */
  close(): void {
    openRecords.delete(this);
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }

  remove(): void {
    this.close();
    removeIfPossible(this.path);
  }

  /** Does not empty the file: the last server's record holds until it is overwritten. */
  private open(): number {
    privateSocketFolder(process.env);
    const fd = openLiveFile(this.path, constants.O_WRONLY | constants.O_CREAT);
    openRecords.add(this);
    return fd;
  }

  private overwrite(bytes: Buffer): boolean {
    const { fd } = this;
    if (fd !== undefined && attempt(() => writeSync(fd, bytes, 0, bytes.length, 0)) === bytes.length) return true;
    this.remove();
    return false;
  }
}
