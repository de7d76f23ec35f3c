import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const RECORDINGS = fileURLToPath(new URL('../fixtures/recordings', import.meta.url));

/** What the agent wrote, and when. */
export function castEvents(file: string): { seconds: number; text: string }[] {
  const [, ...events] = readFileSync(join(RECORDINGS, file), 'utf8').trim().split('\n');
  return events
    .map((line) => JSON.parse(line))
    .flatMap(([seconds, kind, text]) => (kind === 'o' ? [{ seconds, text }] : []));
}
