/** What the installer has written, kept outside the agents' files. docs/agents/README.md describes the format. */
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeError, UserError } from '../../os/errors.ts';
import { replaceFile } from '../../os/files.ts';
import { userStateFolder } from '../../os/folders.ts';
import type { Layer } from '../descriptors/descriptor.ts';

const RECORDS_VERSION = 1;

export interface RecordedEdit {
  agent: string;
  layer: Layer;
  kind: 'item' | 'value' | 'file';
  path: string[];
  written: unknown;
  /** The text of the value that was replaced; null if there was none. */
  prior: string | null;
}

export interface FileRecord {
  edits: RecordedEdit[];
  /** What the file held if that was no JSON: null for no file, or its blanks and comments. */
  blank?: string | null;
  /** Objects and arrays that qtm made, outermost first. */
  created: string[][];
  /** Those that it found empty, and what stood between their brackets. */
  filled: { path: string[]; inside: string }[];
  /** Folders that qtm made for the file, innermost first. */
  folders: string[];
}

export type Records = Record<string, FileRecord>;

export function recordsPath(): string {
  return join(userStateFolder(), 'integrations.json');
}

export function readRecords(): Records {
  const path = recordsPath();
  if (!existsSync(path)) return {};
  try {
    const { version, files } = JSON.parse(readFileSync(path, 'utf8'));
    if (version > RECORDS_VERSION) throw new UserError(`it is from a newer qtm (format ${version})`);
    const isWellFormed = (record: FileRecord): boolean =>
      [record.edits, record.created, record.filled, record.folders].every(Array.isArray);
    if (version !== RECORDS_VERSION || !Object.values<FileRecord>(files).every(isWellFormed))
      throw new UserError('it is not a record of installs');
    return files;
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${describeError(error)}`);
  }
}

export function writeRecords(files: Records): void {
  mkdirSync(dirname(recordsPath()), { recursive: true, mode: 0o700 });
  replaceFile(recordsPath(), `${JSON.stringify({ version: RECORDS_VERSION, files }, undefined, 2)}\n`);
}
