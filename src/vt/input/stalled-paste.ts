/**
 * While a paste is open, whatever the terminal sends is part of it. After a pause, though, the end marker may be lost,
 * and then a read may come from the user or from the terminal itself.
 */
import type { InputEvent } from './events.ts';
import { isModifierKey } from './key.ts';
import { bindingNames } from './key-names.ts';
import { scanToken } from './scanner.ts';

export type ReadInPaste =
  /** Ctrl+C, and nothing that could be pasted. */
  | { kind: 'interrupt' }
  /** Only what no clipboard holds: replies, focus and mouse reports, modifier keys and releases. */
  | { kind: 'reports'; events: InputEvent[] }
  | { kind: 'text' };

function isReport(event: InputEvent): boolean {
  if (event.type === 'key') return event.key.action === 'release' || isModifierKey(event.key);
  if (event.type === 'reply') return event.reply.kind !== 'other';
  return event.type === 'focus' || event.type === 'mouse';
}

export function classifyRead(bytes: Uint8Array): ReadInPaste {
  const events: InputEvent[] = [];
  let hasInterrupt = false;
  for (let offset = 0; offset < bytes.length; ) {
    const token = scanToken(bytes, offset, true);
    if (!token) return { kind: 'text' };
    const { event } = token;
    if (isReport(event)) events.push(event);
    else if (event.type === 'key' && bindingNames(event.key).includes('C-c')) hasInterrupt = true;
    else return { kind: 'text' };
    offset += token.length;
  }
  return hasInterrupt ? { kind: 'interrupt' } : { kind: 'reports', events };
}
