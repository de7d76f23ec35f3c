/** Cuts a command line, or the words of a binding, into commands, knowing which words are text. */
import { parseArgv } from '../language/argv-parser.ts';
import type { ParsedCommand, Word } from '../language/syntax.ts';
import type { Signature } from './definition.ts';
import { type PreparedCommand, prepareCommand } from './lookup.ts';
import { flagsOf, nameWords, passesOperandsOn } from './usage.ts';

export function splitCommands(commands: Signature[], argv: Word[]): ParsedCommand[] {
  return parseArgv(argv, (before, word) => isText(commands, before, word));
}

/** In qtm's own commands, a flag's value or an operand may end in anything: it is often a message or a prompt. */
function isText(commands: Signature[], before: Word[], word: string): boolean {
  const [first, second] = before;
  const names = [first, `${first} ${second}`];
  const own = commands.find(({ own, name, alias }) => own && (names.includes(name) || names.includes(alias ?? name)));
  if (!own) return isTextOfBinding(commands, before, word);
  const given = before.slice(nameWords(own).length);
  const place = placeAfter(own, given);
  if (place === 'value') return true;
  if (word === ';') return place === 'operands' && passesOperandsOn(own);
  // A switch that ends in `;`, such as `--json;`, ends its command.
  return place === 'operands' || !flagsOf(own).some(({ usage }) => `${usage};` === word);
}

/** What the word after `given` is: a flag's value, an operand behind `--`, or either a flag or an operand. */
function placeAfter(command: Signature, given: Word[]): 'value' | 'operands' | 'any' {
  const valued = flagsOf(command).flatMap(({ word, placeholder }) => (placeholder ? [word] : []));
  for (let index = 0; index < given.length; index++) {
    if (given[index] === '--') return 'operands';
    if (!valued.includes(String(given[index]))) continue;
    const valueIndex = index + 1;
    if (valueIndex === given.length) return 'value';
    index = valueIndex;
  }
  return 'any';
}

/** The words of a binding are cut twice. `\;` is left for the first cut to turn into the `;` of the second. */
function isTextOfBinding(commands: Signature[], before: Word[], word: string): boolean {
  if (word === ';' || word.endsWith('\\;')) return false;
  let prepared: PreparedCommand<Signature>;
  try {
    prepared = prepareCommand(commands, { words: before, line: 1 });
  } catch {
    // It is reported when the command is run.
    return false;
  }
  if (prepared.command.name !== 'bind-key') return false;
  const bound = splitCommands(commands, [...prepared.args.positional.slice(1), word]);
  return bound.at(-1)?.words.at(-1) === word;
}
