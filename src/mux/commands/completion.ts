/** What could follow on a command line, for the prompt and for shells. */
import { PRESET_NAMES } from '../../layout/presets.ts';
import { ALL_OPTIONS, optionDefinition } from '../model/options/table.ts';
import type { Signature } from './definition.ts';
import { findCommand } from './lookup.ts';
import { flagsOf, nameWords } from './usage.ts';

/** Lists things that only a running server knows, by the name that a usage line gives them. */
type LiveNames = (placeholder: string) => string[];

/** The server command that lists each kind of live name. */
export function listingFor(placeholder: string): { command: string[]; format: string } | undefined {
  const listings: [RegExp, string[], string][] = [
    [/client$/, ['list-clients'], '#{client_name}'],
    [/^buffer-name$/, ['list-buffers'], '#{buffer_name}'],
    [/-pane$/, ['list-panes', '-a'], '#S:#I.#P'],
    [/^(target|src|dst)-window$/, ['list-windows', '-a'], '#S:#I'],
    [/^target(-session)?$/, ['list-sessions'], '#S'],
  ];
  const [, command, format] = listings.find(([pattern]) => pattern.test(placeholder)) ?? [];
  return command && format ? { command, format } : undefined;
}

function operandCandidates(command: Signature, given: string[]): string[] {
  const first = /[\w-]+/.exec(command.operands ?? '')?.[0];
  if (first === 'option' && given.length === 1) {
    const option = optionDefinition(given[0]);
    if (option?.type === 'choice') return [...option.choices];
    return option?.type === 'flag' ? ['on', 'off'] : [];
  }
  if (given.length > 0) return [];
  if (first === 'layout-name') return [...PRESET_NAMES];
  if (first !== 'option' && first !== 'hook') return [...(command.choices ?? [])];
  return Object.entries(ALL_OPTIONS).flatMap(([name, { isHook = false, isInert }]) =>
    isHook === (first === 'hook') && !isInert ? [name] : [],
  );
}

function candidatesFor(commands: Signature[], earlier: string[], partial: string, live: LiveNames): string[] {
  const family = commands.map(nameWords).filter((name) => earlier.every((word, at) => name[at] === word));
  const names = family.flatMap((name) => name[earlier.length] ?? []);
  if (names.length > 0) return names;
  const command = findCommand(commands, earlier);
  const flags = new Map(flagsOf(command).map(({ word, placeholder }) => [word, placeholder]));
  if (partial.startsWith('-')) return [...flags.keys()];
  // In a group of letters, such as `-dt`, the last one may take a value.
  const valueNameOf = (word = ''): string | undefined =>
    flags.get(word) ?? (/^-\w+$/.test(word) ? flags.get(`-${word.at(-1)}`) : undefined);
  const placeholder = valueNameOf(earlier.at(-1));
  if (placeholder) return live(placeholder);
  const words = earlier.slice(nameWords(command).length);
  return operandCandidates(
    command,
    words.filter((word, at) => !word.startsWith('-') && !valueNameOf(words[at - 1])),
  );
}

/** The last of `words` is the one being typed. */
export function completions(commands: Signature[], words: string[], live: LiveNames): string[] {
  const partial = words.at(-1) ?? '';
  try {
    return [...new Set(candidatesFor(commands, words.slice(0, -1), partial, live))]
      .filter((word) => word.startsWith(partial))
      .sort();
  } catch {
    // The command is unknown, which running it will say.
    return [];
  }
}
