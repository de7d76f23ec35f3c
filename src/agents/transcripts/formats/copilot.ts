/** Copilot CLI: `session-state/SESSION/events.jsonl`. A rewind cuts the file short, so it never holds a second branch. */
import { join } from 'node:path';
import type { Payload } from '../../descriptors/descriptor.ts';
import { listIn, objectIn } from '../../descriptors/payloads.ts';
import { COMPACTED, type Format, INTERRUPTED, ranInShell, type Said, said, toolCall } from './format.ts';

function saidIn(record: Payload): Said[] {
  const data = objectIn(record.data);
  const isOfSubagent = record.agentId || data.parentToolCallId;
  if (isOfSubagent) return [];
  switch (record.type) {
    case 'user.message':
      // What a skill or the program itself adds has a source.
      return data.source && data.source !== 'user' ? [] : said('user', data.content);
    case 'assistant.message': {
      const calls = listIn(data.toolRequests).map(objectIn);
      return [...said('agent', data.content), ...calls.flatMap((call) => toolCall(call.name, call.arguments))];
    }
    case 'tool.user_requested':
      return ranInShell(objectIn(data.arguments).command);
    case 'session.compaction_complete':
      return data.success ? [COMPACTED] : [];
    case 'session.error':
      return said('note', data.message);
    case 'abort':
      return [INTERRUPTED];
    default:
      return [];
  }
}

export const COPILOT_FORMAT: Format = {
  entryOf: (record) => ({ said: saidIn(record) }),
  pathsOf: async (folder, sessionId) => [join(folder, 'session-state', sessionId, 'events.jsonl')],
};
