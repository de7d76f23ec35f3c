/**
 * Commands as the parsers hand them on: quoting is gone, variables are expanded and `%if` is decided. Whether a
 * command exists, and what its words mean, is left to the command table. All of it is plain data.
 */

/** Text, or the commands of a `{ }` block. */
export type Word = string | ParsedCommand[];

export interface ParsedCommand {
  /** The name, then the arguments. Never empty. */
  words: Word[];
  /** Where the command's `;` chain starts, from 1. Within a block, commands with the same line form one chain. */
  line: number;
}
