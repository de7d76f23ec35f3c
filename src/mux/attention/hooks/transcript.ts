/** Reads the end of an agent's transcript, which has one JSON object on each line. */
import type { Payload } from '../../../agents/descriptors/descriptor.ts';
import { parsePayload } from '../../../agents/descriptors/payloads.ts';
import { readEnd } from '../../../os/path-lookups.ts';

const MAX_TRANSCRIPT_TAIL_BYTES = 256 * 1024;

/** Undefined if it is no regular file that can be read, or if it does not answer. */
export async function readLastEntries(path: string): Promise<Payload[] | undefined> {
  const tail = await readEnd(path, 'tail', MAX_TRANSCRIPT_TAIL_BYTES).catch(() => undefined);
  const lines = tail?.toString().split('\n');
  return lines?.map(parsePayload).filter((entry) => entry !== undefined);
}
