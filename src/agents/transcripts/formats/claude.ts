/** Claude Code: `projects/FOLDER/SESSION.jsonl`. Each record names its parent, and a rewind starts another branch. */

import type { Payload } from '../../descriptors/descriptor.ts';
import { objectIn, textIn } from '../../descriptors/payloads.ts';
import { PASTE_TAGS } from '../../turns/claude.ts';
import { pathsMatching } from '../folders.ts';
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

/** Claude Code writes these in the user's name. */
const INJECTED = /^\s*<(system-reminder|local-command-\w+|bash-std(out|err)|task-notification|ide_\w+)>/;

function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end) : undefined;
}

function prompt(content: unknown, origin: unknown): Said[] {
  const { kind = 'human' } = objectIn(origin);
  if (kind !== 'human') return [];
  const text = textOfBlocks(blocksIn(content).filter((block) => !INJECTED.test(textIn(block.text) ?? '')));
  if (text.startsWith('[Request interrupted by user')) return [INTERRUPTED];
  if (text.startsWith('<bash-input>')) return ranInShell(tagged(text, 'bash-input'));
  const command = text.startsWith('<command-') ? tagged(text, 'command-name') : undefined;
  return said('user', command ? `${command} ${tagged(text, 'command-args') ?? ''}` : text.replace(PASTE_TAGS, ''));
}

function reply(record: Payload): Said[] {
  const { content, model } = objectIn(record.message);
  const blocks = blocksIn(content);
  if (record.isApiErrorMessage) return said('note', textOfBlocks(blocks));
  if (model === '<synthetic>') return [];
  return blocks.flatMap(({ type, text, name, input }) => {
    if (type === 'tool_use' || type === 'server_tool_use') return toolCall(name, input);
    return type === 'text' ? said('agent', text) : [];
  });
}

function saidBesideReplies(record: Payload): Said[] {
  const attachment = objectIn(record.attachment);
  if (record.isMeta || record.isCompactSummary) return [];
  if (record.type === 'user') return prompt(objectIn(record.message).content, record.origin);
  // A prompt that was typed during a turn.
  if (attachment.type === 'queued_command' && !attachment.isMeta) return prompt(attachment.prompt, attachment.origin);
  return [];
}

function entryOf(record: Payload): Entry {
  if (record.isSidechain) return {};
  const id = textIn(record.uuid);
  if (record.subtype === 'compact_boundary') return { id, said: [COMPACTED], parent: textIn(record.logicalParentUuid) };
  // Parallel calls and their results are side branches of one turn, so the order of the file is followed there.
  if (record.type === 'assistant') return { id, said: reply(record) };
  if (blocksIn(objectIn(record.message).content).some(({ type }) => type === 'tool_result')) return { id };
  const startsBranch = record.type === 'user' || record.type === 'system' || record.type === 'attachment';
  if (!startsBranch) return { id };
  return { id, said: saidBesideReplies(record), parent: record.parentUuid === null ? null : textIn(record.parentUuid) };
}

export const CLAUDE_FORMAT: Format = {
  entryOf,
  pathsOf: (folder, sessionId) => pathsMatching(folder, ['projects', () => true, `${sessionId}.jsonl`]),
};
