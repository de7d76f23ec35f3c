/**
 * What the `qtm` command must know about the tables before it has loaded them.
 * The build runs this file and bundles only the values that it exports, so importing it costs nothing.
 */
import type { Signature } from '../mux/commands/definition.ts';
import { COMMANDS } from '../mux/commands/table.ts';
import { nameWords } from '../mux/commands/usage.ts';
import { VERBS } from './verbs/table.ts';

function firstWords(commands: Signature[]): string[] {
  return [...new Set(commands.map((command) => nameWords(command)[0]))];
}

/** A command line that starts with one of these runs in the `qtm` process, with no server. */
export const VERB_WORDS: string[] = firstWords(VERBS);

/** These start a name of two words, such as `agent list`. */
export const FAMILY_WORDS: string[] = firstWords(
  [...COMMANDS, ...VERBS].filter((command) => nameWords(command).length > 1),
);
