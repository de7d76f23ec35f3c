import { newestBuffer } from '../../../model/buffers.ts';
import { seconds, variablesFrom } from './definition.ts';

const SAMPLE_BYTES = 200;
const ESCAPES: Record<string, string> = { '\n': '\\n', '\t': '\\t', '\r': '\\r', '\\': '\\\\' };

export function sampleOf(data: Uint8Array): string {
  const text = new TextDecoder().decode(data.subarray(0, SAMPLE_BYTES), { stream: true });
  const escaped = text.replace(
    /[\p{Cc}\\]/gu,
    (character) => ESCAPES[character] ?? `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return data.length > SAMPLE_BYTES ? `${escaped}...` : escaped;
}

export const BUFFER_VARIABLES = variablesFrom(({ buffer }, { state }) => buffer ?? newestBuffer(state), {
  buffer_name: ["The buffer's name.", ({ name }) => name],
  buffer_size: ['Its size in bytes.', ({ data }) => data.length],
  buffer_sample: ['Its start, with control characters escaped.', ({ data }) => sampleOf(data)],
  buffer_full: ['All of it.', ({ data }) => new TextDecoder().decode(data)],
  buffer_created: ['When it was set.', ({ createdAt }) => seconds(createdAt)],
});
