/** Reads the end of an agent's transcript, which has one JSON object on each line. */
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import type { Payload } from '../../../agents/descriptors/descriptor.ts';
import { parsePayload } from '../../../agents/descriptors/payloads.ts';
import { readEnd } from '../../../os/path-lookups.ts';

const MAX_TRANSCRIPT_TAIL_BYTES = 256 * 1024;

/** Undefined if it is no regular file that can be read. */
export function lastEntriesOf(path: string): Payload[] | undefined {
  let descriptor: number | undefined;
  try {
    // The path comes from a hook, and opening a named pipe would block the server.
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return undefined;
    const tail = Buffer.alloc(Math.min(stats.size, MAX_TRANSCRIPT_TAIL_BYTES));
    const length = readSync(descriptor, tail, 0, tail.length, stats.size - tail.length);
    const lines = tail.toString('utf8', 0, length).split('\n');
    return lines.map(parsePayload).filter((entry) => entry !== undefined);
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Undefined if it is no regular file that can be read, or if it does not answer. */
export async function readLastEntries(path: string): Promise<Payload[] | undefined> {
  const tail = await readEnd(path, 'tail', MAX_TRANSCRIPT_TAIL_BYTES).catch(() => undefined);
  const lines = tail?.toString().split('\n');
  return lines?.map(parsePayload).filter((entry) => entry !== undefined);
}
