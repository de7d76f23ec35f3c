/** Reading the text of an OSC, which comes from a program and may hold anything. */

import { Buffer } from 'node:buffer';

const CONTROLS = /\p{Cc}/gu;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

/** The text before the first separator, and the text after it, which is empty if there is none. */
export function splitOnce(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + separator.length)];
}

/** Reads `key=value:key=value`. */
export function parseOptions(text: string): Map<string, string> {
  return new Map(text.split(':').map((option) => splitOnce(option, '=')));
}

export function withoutControls(text: string): string {
  return text.replace(CONTROLS, '');
}

export function hasControls(text: string): boolean {
  return text.search(CONTROLS) >= 0;
}

export function decodeBase64(text: string): Buffer | undefined {
  return BASE64.test(text) ? Buffer.from(text, 'base64') : undefined;
}
