/**
 * Parses the body of OSC 7501, the Program Status Protocol: `key=value` pairs joined by colons. A report is
 * validated whole, so one that is dropped changes nothing.
 */
import { StringDecoder } from 'node:string_decoder';
import { type AgentState, isBusy, type Reading, WAIT_KINDS } from './state.ts';

/** `id` is empty for the root record. */
export type StatusReport<Entry = Reading> = { id: string; reading: Entry } | { id: string; clear: true };

/** The protocol allows 4,096 bytes for the whole sequence, of which the shortest framing takes 8. */
const MAX_BODY_BYTES = 4096 - 8;
const MAX_KEY_BYTES = 16;
const MAX_VALUE_BYTES = new Map([
  ['msg', 2732],
  ['title', 256],
  ['app', 32],
  ['id', 128],
]);
export const MAX_MESSAGE_BYTES = 2048;
export const MAX_TITLE_BYTES = 192;
const MAX_ID_SEGMENTS = 8;

export const NAME = /^[A-Za-z0-9_.+-]{1,32}$/;
const VALUE = /^[A-Za-z0-9_.,+/=-]*$/;
const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}(?:==)?|[A-Za-z0-9+/]{3}=?)?$/;

const WIRE_STATES = new Map<string | undefined, AgentState>([
  ['idle', 'idle'],
  ['working', 'working'],
  ['blocked', 'waiting'],
  ['done', 'done'],
  ['error', 'error'],
]);

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function isValidId(id: string): boolean {
  const segments = id.split('/');
  return segments.length <= MAX_ID_SEGMENTS && segments.every((segment) => NAME.test(segment));
}

function parsePairs(body: string): Map<string, string> | undefined {
  const pairs = new Map<string, string>();
  for (const pair of body.split(':')) {
    const equals = pair.indexOf('=');
    if (equals < 0) continue;
    const key = pair.slice(0, equals).trim();
    const value = pair.slice(equals + 1).trim();
    if (key.length > MAX_KEY_BYTES || value.length > (MAX_VALUE_BYTES.get(key) ?? MAX_BODY_BYTES)) return undefined;
    // Skipping a bad id would aim the report at the root, and a `clear` at every record.
    if (key === 'id' && !isValidId(value)) return undefined;
    if (VALUE.test(value)) pairs.set(key, value);
  }
  return pairs;
}

/** Undefined when the value is not one line of UTF-8 in base64. */
function decodeText(encoded: string, maxBytes: number): string | undefined {
  const bytes = Buffer.from(encoded, 'base64');
  if (!BASE64.test(encoded) || bytes.length > maxBytes) return undefined;
  try {
    const text = utf8.decode(bytes);
    return /\p{Cc}/u.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

function parsePercent(value = ''): number | undefined {
  return /^\d+$/.test(value) && Number(value) <= 100 ? Number(value) : undefined;
}

export function parseStatusReport(body: string): StatusReport | undefined {
  const pairs = Buffer.byteLength(body) <= MAX_BODY_BYTES ? parsePairs(body) : undefined;
  if (!pairs) return undefined;
  const message = decodeText(pairs.get('msg') ?? '', MAX_MESSAGE_BYTES);
  const title = decodeText(pairs.get('title') ?? '', MAX_TITLE_BYTES);
  if (message === undefined || title === undefined) return undefined;

  const id = pairs.get('id') ?? '';
  if (pairs.get('state') === 'clear') return { id, clear: true };
  const state = WIRE_STATES.get(pairs.get('state'));
  if (!state) return undefined;
  const app = pairs.get('app') ?? '';
  const reading: Reading = {
    state,
    kind: state === 'waiting' ? WAIT_KINDS.find((kind) => kind === pairs.get('kind')) : undefined,
    app: NAME.test(app) ? app : undefined,
    title: title || undefined,
    message: message || undefined,
    progress: isBusy(state) ? parsePercent(pairs.get('progress')) : undefined,
  };
  return { id, reading };
}

/** The whole sequence. The text of a reading must be within the protocol's limits and free of control characters. */
export function statusSequence(report: StatusReport): string {
  const encoded = (text: string | undefined): string | undefined => text && Buffer.from(text).toString('base64');
  const { state, kind, app, progress, title, message }: Partial<Reading> = 'clear' in report ? {} : report.reading;
  const pairs = {
    state: state === 'waiting' ? 'blocked' : (state ?? 'clear'),
    id: report.id,
    kind,
    app,
    progress,
    title: encoded(title),
    msg: encoded(message),
  };
  const given = Object.entries(pairs).filter(([, value]) => value !== undefined && value !== '');
  return `\x1b]7501;${given.map((pair) => pair.join('=')).join(':')}\x1b\\`;
}

/** One line of at most `maxBytes` of UTF-8. */
export function reportableText(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text.replace(/\p{Cc}+/gu, ' '));
  return new StringDecoder().write(bytes.subarray(0, maxBytes));
}
