/** Clipboard writes. A read would hand a program whatever was last copied, so it gets no answer. */

import { Buffer } from 'node:buffer';
import { MAX_CLIPBOARD_BYTES } from '../limits.ts';
import type { StringTerminator } from '../parser/target.ts';
import type { TerminalState } from '../terminal-state.ts';
import { decodeBase64, parseOptions, splitOnce } from './fields.ts';

/** OSC 52: selection letters, then base64. */
export function writeClipboard(state: TerminalState, body: string): void {
  const [selection, encoded] = splitOnce(body, ';');
  if (!body.includes(';') || !/^[cpqs0-7]{0,12}$/.test(selection)) return;
  const data = decodeBase64(encoded);
  if (data) state.emit({ type: 'clipboard', selection: selection || 'c', data });
}

/** OSC 5522: `type=write` begins, each `type=wdata` with a MIME type adds to it, and one without ends it. */
export function writeClipboardInParts(state: TerminalState, body: string, terminator: StringTerminator): void {
  const { settings } = state;
  const [metadata, encoded] = splitOnce(body, ';');
  const options = parseOptions(metadata);
  if (options.get('type') === 'write') {
    const selection = options.get('loc') === 'primary' ? 'p' : 'c';
    settings.clipboardWrite = { selection, bytes: Buffer.alloc(0), size: 0 };
    return;
  }
  const write = settings.clipboardWrite;
  if (!write || options.get('type') !== 'wdata') return;

  const mime = options.get('mime');
  const isText = mime !== undefined && decodeBase64(mime)?.toString().startsWith('text/plain') === true;
  if (mime !== undefined && !isText) return;
  const part = decodeBase64(encoded);
  const fits = part !== undefined && write.size + part.length <= MAX_CLIPBOARD_BYTES;
  if (isText && fits) {
    const size = write.size + part.length;
    if (size > write.bytes.length) write.bytes = Buffer.concat([write.bytes], Math.min(2 * size, MAX_CLIPBOARD_BYTES));
    write.bytes.set(part, write.size);
    write.size = size;
    return;
  }

  settings.clipboardWrite = undefined;
  const succeeded = !isText && write.size > 0;
  if (succeeded)
    state.emit({ type: 'clipboard', selection: write.selection, data: write.bytes.subarray(0, write.size) });
  state.reply(`\x1b]5522;type=write:status=${succeeded ? 'DONE' : 'EINVAL'}${terminator}`);
}
