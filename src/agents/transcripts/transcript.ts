/** Finds a conversation's files, and checks that they can be read. */
import { stat } from 'node:fs/promises';
import { errorCode, UserError } from '../../os/errors.ts';
import { errorAbout, onPath } from '../../os/path-calls.ts';
import { statOf } from '../../os/path-lookups.ts';
import type { Format } from './formats/format.ts';
import { FORMATS } from './formats/table.ts';
import type { Segment } from './lines.ts';
import type { TranscriptSource } from './source.ts';

/** The files as they were at one moment. */
export interface Transcript {
  agent: string;
  /** Of the file that is being written. */
  path: string;
  segments: Required<Segment>[];
  /** Differs once the conversation has changed. */
  version: string;
}

/** Most agents write nothing until the first prompt. */
export class MissingTranscriptError extends UserError {}

export function formatOf(agent: string): Format {
  const format = FORMATS.get(agent);
  if (!format) throw new UserError(`the transcripts of ${agent} cannot be read`);
  return format;
}

/** A session that has moved may have left a copy behind, so the file that was written last is taken. */
async function pathOf(source: TranscriptSource): Promise<string> {
  if ('path' in source) return source.path;
  const { agent, folder, sessionId } = source;
  let newest: { path: string; writtenAt: number } | undefined;
  for (const path of await formatOf(agent).pathsOf(folder, sessionId)) {
    const writtenAt = (await statOf(path))?.mtimeMs;
    if (writtenAt !== undefined && writtenAt > (newest?.writtenAt ?? -1)) newest = { path, writtenAt };
  }
  if (!newest) throw new MissingTranscriptError(`${folder} has no transcript of session ${sessionId} yet`);
  return newest.path;
}

async function measure(path: string): Promise<{ size: number; mtimeMs: number }> {
  const stats = await onPath(path, () => stat(path)).catch((error) => {
    const failure = errorAbout(path, error);
    throw errorCode(error) === 'ENOENT' ? new MissingTranscriptError(`there is no transcript yet at ${path}`) : failure;
  });
  if (!stats.isFile()) throw new UserError(`${path}: Not a regular file`);
  return stats;
}

export async function openTranscript(source: TranscriptSource): Promise<Transcript> {
  const { agent } = source;
  const found = await pathOf(source);
  const transcript: Transcript = { agent, path: found, segments: [], version: '' };
  for (const { path, length } of (await formatOf(agent).segmentsOf?.(found)) ?? [{ path: found }]) {
    const { size, mtimeMs } = await measure(path);
    transcript.segments.push({ path, length: Math.min(size, length ?? size) });
    transcript.path = path;
    transcript.version = `${size} ${mtimeMs} ${path}`;
  }
  return transcript;
}
