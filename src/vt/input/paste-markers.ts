import { bytesOf } from './bytes.ts';

/** The brackets of mode 2004. Both have the same length, and an ESC only as their first byte. */
export const PASTE_START = bytesOf('\x1b[200~');
export const PASTE_END = bytesOf('\x1b[201~');

/** A paste that is silent for this long has stalled. The screen then says so, and a lone Ctrl+C ends it. */
export const PASTE_STALL_MS = 500;
