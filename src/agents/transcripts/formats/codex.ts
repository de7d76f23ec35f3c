/**
 * Codex: `sessions/YEAR/MONTH/DAY/rollout-TIME-SESSION.jsonl`. Its events hold what its screen showed, and its response
 * items what the model was sent, so only calls are taken from those.
 *
 * A rewind starts a new file, `rollout-TIME-SESSION_ROLLOUT.jsonl`, whose first record says how much of an earlier file
 * comes before it. A session in Codex's older history mode stays in one file, and has events of other names.
 */
import { basename, resolve } from 'node:path';
import { readEnd } from '../../../os/path-lookups.ts';
import type { Payload } from '../../descriptors/descriptor.ts';
import { listIn, objectIn, parsePayload, textIn } from '../../descriptors/payloads.ts';
import { eachPathMatching } from '../folders.ts';
import type { Segment } from '../lines.ts';
import {
  blocksIn,
  COMPACTED,
  type Entry,
  type Format,
  INTERRUPTED,
  ranInShell,
  type Said,
  said,
  textOfBlocks,
  toolCall,
} from './format.ts';

/** The first record holds the model's instructions, which are about 20 KB. */
const MAX_ROLLOUT_HEADER_BYTES = 512 * 1024;
const ROLLOUT_NAME = /^rollout-[\dT-]{19}-([\da-f-]{36})(_[\da-f-]{36})?\.jsonl$/;

function saidInItem(item: Payload): Said[] {
  if (item.type === 'UserMessage') return said('user', textOfBlocks(blocksIn(item.content)));
  if (item.type === 'AgentMessage') return said('agent', textOfBlocks(blocksIn(item.content)));
  if (item.type === 'Plan') return said('agent', item.text);
  return item.source === 'user_shell' ? ranInShell(listIn(item.command).at(-1)) : [];
}

function entryOfEvent(event: Payload): Entry {
  switch (event.type) {
    case 'item_completed':
      return { said: saidInItem(objectIn(event.item)) };
    case 'user_message':
      return { said: said('user', event.message) };
    case 'agent_message':
      return { said: said('agent', event.message) };
    case 'task_complete':
      return { said: said('note', objectIn(event.error).message) };
    case 'turn_aborted':
      return { said: [INTERRUPTED] };
    case 'thread_rolled_back':
      return typeof event.num_turns === 'number' ? { rewindsPrompts: event.num_turns } : {};
    default:
      return {};
  }
}

function callIn(item: Payload): Said[] {
  if (item.type === 'function_call') return toolCall(item.name, parsePayload(textIn(item.arguments) ?? ''));
  if (item.type === 'custom_tool_call') return toolCall(item.name, item.input);
  return item.type === 'web_search_call' ? toolCall('web_search', item.action) : [];
}

function entryOf({ type, payload }: Payload): Entry {
  if (type === 'event_msg') return entryOfEvent(objectIn(payload));
  if (type === 'response_item') return { said: callIn(objectIn(payload)) };
  return type === 'compacted' ? { said: [COMPACTED] } : {};
}

async function newestRollout(sessions: string, isWanted: (name: string) => boolean): Promise<string | undefined> {
  const isDate = (name: string): boolean => /^\d+$/.test(name);
  return (await eachPathMatching(sessions, [isDate, isDate, isDate, isWanted]).next()).value;
}

function newestOfSession(sessions: string, sessionId: string): Promise<string | undefined> {
  return newestRollout(sessions, (name) => ROLLOUT_NAME.exec(name)?.[1] === sessionId);
}

async function segmentBefore(sessions: string, path: string): Promise<Segment | undefined> {
  const [header = ''] = (await readEnd(path, 'head', MAX_ROLLOUT_HEADER_BYTES))?.toString().split('\n', 1) ?? [];
  const { thread_id: id, end_byte_offset: length } = objectIn(objectIn(parsePayload(header)?.payload).history_base);
  if (typeof id !== 'string' || typeof length !== 'number') return undefined;
  const base = await newestRollout(sessions, (name) => name.endsWith(`${id}.jsonl`));
  return base === undefined ? undefined : { path: base, length };
}

async function segmentsOf(path: string): Promise<Segment[]> {
  const sessionId = ROLLOUT_NAME.exec(basename(path))?.[1];
  const sessions = resolve(path, '../../../..');
  if (sessionId === undefined || basename(sessions) !== 'sessions') return [{ path }];
  const segments: Segment[] = [{ path: (await newestOfSession(sessions, sessionId)) ?? path }];
  for (;;) {
    const before = await segmentBefore(sessions, segments[0].path);
    if (!before || segments.some((segment) => segment.path === before.path)) return segments;
    segments.unshift(before);
  }
}

export const CODEX_FORMAT: Format = {
  entryOf,
  segmentsOf,
  async pathsOf(folder, sessionId) {
    const path = await newestOfSession(resolve(folder, 'sessions'), sessionId);
    return path === undefined ? [] : [path];
  },
};
