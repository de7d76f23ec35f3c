import type { ParsedCommand, Word } from './syntax.ts';

/**
 * Cuts words that are already split, by a shell or as the arguments of `bind-key`, into commands. A `;` ends a
 * command when it is a word or the end of one; a word that ends in `\;` ends in a plain `;` instead. `isText` keeps such
 * a word as it is, given the words of its command so far.
 */
export function parseArgv(argv: Word[], isText?: (before: Word[], word: string) => boolean): ParsedCommand[] {
  const commands: Word[][] = [[]];
  for (const word of argv) {
    const words = commands[commands.length - 1];
    if (typeof word !== 'string' || !word.endsWith(';') || isText?.(words, word)) {
      words.push(word);
    } else if (word.endsWith('\\;')) {
      words.push(`${word.slice(0, -2)};`);
    } else {
      if (word !== ';') words.push(word.slice(0, -1));
      commands.push([]);
    }
  }
  return commands.filter((words) => words.length > 0).map((words) => ({ words, line: 1 }));
}
