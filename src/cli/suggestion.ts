/** Guesses which name a misspelled word was meant to be. */
import { plainYargs } from '../mux/commands/yargs.ts';

/** yargs suggests a name that is up to this many edits away. */
const SUGGESTION_EDITS = 3;
/** Three edits turn any short word into any other, so the word must also have this share of the name's letters. */
const SHARED_LETTERS = 0.75;

function couldMean(word: string, name: string): boolean {
  if (Math.abs(word.length - name.length) > SUGGESTION_EDITS) return false;
  return [...name].filter((letter) => word.includes(letter)).length >= name.length * SHARED_LETTERS;
}

export function suggestName(word: string, names: string[]): string | undefined {
  if (word.startsWith('-')) return undefined;
  let suggestion: string | undefined;
  const parser = plainYargs()
    .recommendCommands()
    .updateStrings({ 'Did you mean %s?': '%s' })
    .fail((name) => {
      suggestion = name;
    });
  for (const name of names.filter((each) => couldMean(word, each))) parser.command(name, '');
  parser.parseSync([word]);
  return suggestion;
}
