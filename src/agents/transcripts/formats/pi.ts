/** Pi: `sessions/FOLDER/TIME_SESSION.jsonl`. Each record names its parent, and `/tree` starts another branch. */
import type { Payload } from '../../descriptors/descriptor.ts';
import { objectIn, textIn } from '../../descriptors/payloads.ts';
import { pathsMatching } from '../folders.ts';
import {
  blocksIn,
  COMPACTED,
  type Format,
  INTERRUPTED,
  ranInShell,
  type Said,
  said,
  textOfBlocks,
  toolCall,
} from './format.ts';

function reply({ content, stopReason, errorMessage }: Payload): Said[] {
  const parts = blocksIn(content).flatMap((block) => {
    if (block.type === 'toolCall') return toolCall(block.name, block.arguments);
    return block.type === 'text' ? said('agent', block.text) : [];
  });
  if (stopReason === 'aborted') return [...parts, INTERRUPTED];
  return stopReason === 'error' ? [...parts, ...said('note', errorMessage)] : parts;
}

function saidIn(record: Payload): Said[] {
  const message = objectIn(record.message);
  if (record.type === 'compaction') return [COMPACTED];
  if (record.type !== 'message') return [];
  if (message.role === 'user') return said('user', textOfBlocks(blocksIn(message.content)));
  if (message.role === 'bashExecution') return ranInShell(message.command);
  return message.role === 'assistant' ? reply(message) : [];
}

export const PI_FORMAT: Format = {
  entryOf: (record) => ({
    id: textIn(record.id),
    said: saidIn(record),
    parent: record.parentId === null ? null : textIn(record.parentId),
  }),
  /** With `--session-dir`, the folder holds the transcripts themselves. */
  async pathsOf(folder, sessionId) {
    const isOwn = (name: string): boolean => name.endsWith(`_${sessionId}.jsonl`);
    return [
      ...(await pathsMatching(folder, [isOwn])),
      ...(await pathsMatching(folder, ['sessions', () => true, isOwn])),
    ];
  },
};
