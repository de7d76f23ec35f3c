/** Commands and words as text that `parseScript` reads back unchanged, spelled the way tmux spells them. */

import type { ParsedCommand, Word } from './syntax.ts';

const NEEDS_DOUBLE_QUOTES = /[ #';${}%]/;
const NEEDS_ESCAPE = /[\x00-\x1f\x7f\\]/;
const ESCAPED = /[\x00-\x1f\x7f\\"]|\$(?=[A-Za-z_{])|^~/g;

const ESCAPE_LETTERS: Record<string, string> = {
  '\x07': 'a',
  '\b': 'b',
  '\t': 't',
  '\n': 'n',
  '\v': 'v',
  '\f': 'f',
  '\r': 'r',
};

export function quoteWord(text: string): string {
  if (text === '') return "''";
  if (/^[#';${}%"]$/.test(text)) return `\\${text}`;
  const escaped = text.replace(ESCAPED, escapeCharacter);
  if (NEEDS_DOUBLE_QUOTES.test(text)) return `"${escaped}"`;
  if (!text.includes('"')) return escaped;
  // tmux uses single quotes even around escapes, and then cannot read its own output.
  return NEEDS_ESCAPE.test(text) ? `"${escaped}"` : `'${text}'`;
}

function escapeCharacter(character: string): string {
  if (character >= ' ' && character <= '~') return `\\${character}`;
  return `\\${ESCAPE_LETTERS[character] ?? character.charCodeAt(0).toString(8).padStart(3, '0')}`;
}

/**
 * Prints commands on one line, with the separator doubled where a new chain starts. Pass `\;` to print them as the
 * arguments of another command, as `list-keys` does.
 */
export function printCommands(commands: ParsedCommand[], separator: ';' | '\\;' = ';'): string {
  return commands
    .map(({ words, line }, index) => {
      const text = words.map(printWord).join(' ');
      if (index === 0) return text;
      return `${separator.repeat(line === commands[index - 1].line ? 1 : 2)} ${text}`;
    })
    .join(' ');
}

function printWord(word: Word): string {
  return typeof word === 'string' ? quoteWord(word) : `{ ${printCommands(word)} }`;
}
