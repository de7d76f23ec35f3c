/**
 * Walks a transcript backwards along the branch that its last record is on, a page of messages at a time. What a rewind
 * took back is left out. What a compaction summed up is not, since it was still said.
 */
import { UserError } from '../../os/errors.ts';
import { parsePayload, textIn } from '../descriptors/payloads.ts';
import type { Message } from './conversation.ts';
import type { Entry } from './formats/format.ts';
import { type Line, linesBefore } from './lines.ts';
import { messageText, summaryLine } from './text.ts';
import { formatOf, type Transcript } from './transcript.ts';

/** A page ends at the first message that reaches one of these. */
const PAGE = { messages: 200, characters: 256 * 1024, bytes: 4 * 1024 * 1024 };
/** How far back a record is looked for, once one has turned out to be missing. Until then there is no limit. */
const REACH_AFTER_GAP_BYTES = 1024 * 1024;
/** A record that is written again comes within this many of its last copy. */
const REMEMBERED_IDS = 32;

/** Where a walk stands. It is plain data, so the reader keeps nothing between pages. */
export interface Cursor {
  /** Everything from this offset on has been read. */
  offset: number;
  /** Records are passed over until this one. */
  sought?: { id: string; isRewound: boolean };
  rewoundPrompts: number;
  recentIds: string[];
  hasGaps: boolean;
}

export interface Page {
  /** Oldest first. */
  messages: Message[];
  /** Absent at the start of the conversation. */
  earlier?: Cursor;
}

interface Read extends Entry {
  time?: string;
}

const decoder = new TextDecoder();

/** Undefined for a line that is torn, too long or no record. */
function entryOn({ bytes }: Line, { agent }: Transcript): Read | undefined {
  const record = bytes.length > 0 ? parsePayload(decoder.decode(bytes)) : undefined;
  return record && { ...formatOf(agent).entryOf(record), time: textIn(record.timestamp) };
}

function messagesOf({ said = [], time }: Read, offset: number): Message[] {
  // A line has more bytes than messages, so no two ids are the same.
  return said
    .map(({ role, text }, index) => ({
      id: offset + index,
      role,
      text: role === 'tool' || role === 'note' ? summaryLine(text) : messageText(text),
      time: time && summaryLine(time),
    }))
    .filter(({ text }) => text !== '');
}

/** Moves the cursor past a record on the branch, and says whether the record still counts. */
function pass(cursor: Cursor, { id, said, parent, rewindsTo, rewindsPrompts = 0 }: Entry): boolean {
  const isRewound = cursor.sought?.isRewound || cursor.rewoundPrompts > 0;
  const isReplaced = id !== undefined && cursor.recentIds.includes(id);
  if (id !== undefined && !isReplaced) cursor.recentIds = [id, ...cursor.recentIds.slice(0, REMEMBERED_IDS - 1)];
  if (cursor.rewoundPrompts > 0 && said?.some(({ role }) => role === 'user')) cursor.rewoundPrompts--;
  cursor.rewoundPrompts += Math.max(0, rewindsPrompts);
  const next = rewindsTo ?? parent;
  cursor.sought = next ? { id: next, isRewound: rewindsTo !== undefined } : undefined;
  return !isRewound && !isReplaced;
}

/** The messages of each record on the branch, last record first. The cursor is moved before they are given. */
async function* walk(transcript: Transcript, cursor: Cursor, signal?: AbortSignal): AsyncGenerator<Message[]> {
  const end = cursorAtEnd(transcript).offset;
  let unreadLines = 0;
  for (;;) {
    for await (const line of linesBefore(transcript.segments, cursor.offset)) {
      signal?.throwIfAborted();
      const { sought } = cursor;
      if (sought && cursor.hasGaps && cursor.offset - line.offset - line.bytes.length > REACH_AFTER_GAP_BYTES) break;
      if (sought && !line.bytes.includes(sought.id)) continue;
      const entry = entryOn(line, transcript);
      if (!entry && line.bytes.length > 0) unreadLines++;
      // A torn line that has the id is the record itself or its first child, so the branch goes on just before it.
      if (!entry) cursor.sought = undefined;
      if (!entry || (sought && entry.id !== sought.id)) continue;
      cursor.offset = entry.parent === null ? 0 : line.offset;
      if (pass(cursor, entry)) yield messagesOf(entry, line.offset);
      if (cursor.offset === 0) return;
    }
    // One line alone may be the first record, half written.
    if (cursor.offset === end && unreadLines > 1)
      throw new UserError(`${transcript.path}: no line of it is a JSON record`);
    if (!cursor.sought) return;
    // The record was on a line that had to be skipped. The one before its child in the file is the best guess.
    cursor.sought = undefined;
    cursor.hasGaps = true;
  }
}

function cursorAtEnd({ segments }: Transcript): Cursor {
  const offset = segments.reduce((total, { length }) => total + length, 0);
  return { offset, rewoundPrompts: 0, recentIds: [], hasGaps: false };
}

/** The messages before `from`, or the last ones. */
export async function readPage(transcript: Transcript, from = cursorAtEnd(transcript)): Promise<Page> {
  const cursor = structuredClone(from);
  const records: Message[][] = [];
  const size = { messages: 0, characters: 0 };
  for await (const messages of walk(transcript, cursor)) {
    if (messages.length === 0) continue;
    records.push(messages);
    size.messages += messages.length;
    for (const { text } of messages) size.characters += text.length;
    const isFull =
      size.messages >= PAGE.messages || size.characters >= PAGE.characters || from.offset - cursor.offset >= PAGE.bytes;
    if (isFull && cursor.offset > 0) return { messages: records.reverse().flat(), earlier: cursor };
  }
  return { messages: records.reverse().flat() };
}

/** Every message, newest first. */
export async function* messagesBackwards(transcript: Transcript, signal?: AbortSignal): AsyncGenerator<Message> {
  for await (const messages of walk(transcript, cursorAtEnd(transcript), signal)) yield* messages.reverse();
}
