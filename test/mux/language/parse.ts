import { type ParsedScript, parseScript } from '../../../src/mux/language/script-parser.ts';
import type { ParsedCommand } from '../../../src/mux/language/syntax.ts';

/** A command as the list of its words, and a block as the list of its commands. */
type Shape = (string | Shape[])[];

export function shapeOf(command: ParsedCommand): Shape {
  return command.words.map((word) => (typeof word === 'string' ? word : word.map(shapeOf)));
}

/** Parses with `$USER` set. Conditions hold unless they are empty or `0`. */
export function parse(text: string, home = '/home/ada'): ParsedScript & { commands: Shape[]; assigned: string[] } {
  const variables = new Map([['USER', 'ada']]);
  const assigned: string[] = [];
  const script = parseScript(text, {
    variable: (name) => variables.get(name),
    assign: (name, value, { hidden }) => {
      variables.set(name, value);
      assigned.push(`${hidden ? 'hidden ' : ''}${name}=${value}`);
    },
    isTrue: (format) => format !== '' && format !== '0',
    home,
    homeOf: (user) => (user === 'root' ? '/root' : undefined),
  });
  return { ...script, commands: script.lines.flat().map(shapeOf), assigned };
}
