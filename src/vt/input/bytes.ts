/** Conversions between text and the bytes on the wire. */
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const NO_BYTES: Uint8Array = new Uint8Array(0);

export function bytesOf(text: string): Uint8Array {
  // TextEncoder costs several times as much, and an unbracketed paste comes through here a character at a time.
  if (text.length === 1 && text < '\x80') return Uint8Array.of(text.charCodeAt(0));
  return encoder.encode(text);
}

export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Always a copy, which `slice` on a Buffer is not. */
export function joinBytes(first: Uint8Array, second: Uint8Array = NO_BYTES): Uint8Array {
  const joined = new Uint8Array(first.length + second.length);
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}

/** How many of the pattern's leading bytes are found at `start`. */
export function matchLength(bytes: Uint8Array, start: number, pattern: Uint8Array): number {
  let length = 0;
  while (length < pattern.length && bytes[start + length] === pattern[length]) length++;
  return length;
}
