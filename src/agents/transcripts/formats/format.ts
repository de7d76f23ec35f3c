/** What one record of a transcript means, whichever agent wrote it. */
import type { Payload } from '../../descriptors/descriptor.ts';
import { listIn, objectIn, textIn } from '../../descriptors/payloads.ts';
import type { Role } from '../conversation.ts';
import type { Segment } from '../lines.ts';

export interface Said {
  role: Role;
  text: string;
}

export interface Entry {
  /** Of several records with one id, the last counts. */
  id?: string;
  said?: Said[];
  /** The record that this one follows, if not simply the one before it. Null if it starts the conversation. */
  parent?: string | null;
  /** That record and all after it were taken back. */
  rewindsTo?: string;
  /** This many of the latest prompts were taken back, each with all that followed it. */
  rewindsPrompts?: number;
}

export interface Format {
  /** An unknown record is an empty entry. */
  entryOf(record: Payload): Entry;
  /** The paths that may be a session's transcript, given the agent's settings folder. */
  pathsOf(folder: string, sessionId: string): Promise<string[]>;
  /** For a conversation that is spread over several files: all of them, oldest first, given any one. */
  segmentsOf?(path: string): Promise<Segment[]>;
}

export const COMPACTED: Said = { role: 'note', text: 'The conversation was compacted' };
export const INTERRUPTED: Said = { role: 'note', text: 'Interrupted' };

export function said(role: Role, text: unknown): Said[] {
  return typeof text === 'string' ? [{ role, text }] : [];
}

/** A command that the user ran from the agent's input box, as they typed it. */
export function ranInShell(command: unknown): Said[] {
  return typeof command === 'string' ? said('user', `!${command}`) : [];
}

/** A message's content is one text, or a list of blocks. */
export function blocksIn(content: unknown): Payload[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : listIn(content).map(objectIn);
}

/** The blocks' text, with a word in place of each picture. */
export function textOfBlocks(blocks: Payload[]): string {
  const isImage = ({ type, inlineData }: Payload): boolean => /image$/.test(textIn(type) ?? '') || Boolean(inlineData);
  return blocks.flatMap((block) => (isImage(block) ? '[image]' : (textIn(block.text) ?? []))).join('\n');
}

/** The arguments that say most about a call, best first. */
const SUBJECTS = ['command', 'cmd', 'pattern', 'file_path', 'path', 'url', 'query', 'question', 'description'];

function subjectOf(input: Payload): string | undefined {
  const values = [...SUBJECTS.map((name) => input[name]), objectIn(listIn(input.questions)[0]).question];
  const words = listIn(input.command).filter((word) => typeof word === 'string');
  return words.length > 0 ? words.join(' ') : [...values, ...Object.values(input)].map(textIn).find(Boolean);
}

/** `input` is an object of arguments, or the text of a patch. */
export function toolCall(name: unknown, input: unknown): Said[] {
  if (typeof name !== 'string') return [];
  const subject = textIn(input) ?? subjectOf(objectIn(input)) ?? '';
  const patched = subject.startsWith('*** Begin Patch') ? subject.match(/(?<=^\*\*\* \w+ File: ).+/gm) : undefined;
  return said('tool', `${name} ${patched?.join(', ') ?? subject}`);
}
