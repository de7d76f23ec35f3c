/**
 * Gemini CLI: `tmp/PROJECT/chats/session-TIME-ID.jsonl`. A message is written again each time it changes, and a rewind
 * is a record of its own. Patches, which change only what the model is sent, are passed over.
 */
import type { Payload } from '../../descriptors/descriptor.ts';
import { listIn, objectIn, textIn } from '../../descriptors/payloads.ts';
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

const INJECTED = /^\s*<(session|hook)_context>/;
const SHELL_COMMAND = /^I ran the following shell command:\n```sh\n(.*?)\n```/s;
/** Gemini CLI puts this in the model's mouth after a summary. */
const SUMMARY_REPLY = 'Got it. Thanks for the additional context!';

function prompt({ content, displayContent }: Payload): Said[] {
  // `content` also holds the files that the prompt names.
  const blocks = blocksIn(displayContent ?? content);
  const text = textOfBlocks(blocks.filter((block) => !INJECTED.test(textIn(block.text) ?? '')));
  if (blocks.some((block) => block.functionResponse)) return [];
  if (text.trimStart().startsWith('<state_snapshot>')) return [COMPACTED];
  const command = SHELL_COMMAND.exec(text)?.[1];
  return command ? ranInShell(command) : said('user', text);
}

function saidIn(record: Payload): Said[] {
  if (record.type === 'user') return prompt(record);
  const text = textOfBlocks(blocksIn(record.content).filter(({ thought }) => !thought));
  if (record.type === 'error') return said('note', text);
  if (record.type === 'info' && text === 'Request cancelled.') return [INTERRUPTED];
  if (record.type !== 'gemini' || text === SUMMARY_REPLY) return [];
  const calls = listIn(record.toolCalls).map(objectIn);
  return [...said('agent', text), ...calls.flatMap(({ name, args }) => toolCall(name, args))];
}

export const GEMINI_FORMAT: Format = {
  entryOf: (record) => ({ id: textIn(record.id), said: saidIn(record), rewindsTo: textIn(record.$rewindTo) }),
  pathsOf: (folder, sessionId) =>
    pathsMatching(folder, ['tmp', () => true, 'chats', (name) => name.endsWith(`-${sessionId.slice(0, 8)}.jsonl`)]),
};
