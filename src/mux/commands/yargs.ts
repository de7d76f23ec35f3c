import yargs, { type Argv } from 'yargs';

/**
 * A yargs with none of its habits: it has no `--help` or `--version`, and every word stays text, exactly as given.
 * The build also cuts yargs off from the process and the disk (scripts/sealed-yargs.mjs).
 */
export function plainYargs(): Argv {
  return yargs([]).detectLocale(false).exitProcess(false).help(false).version(false).parserConfiguration({
    'boolean-negation': false,
    'camel-case-expansion': false,
    'dot-notation': false,
    'nargs-eats-options': true,
    'parse-numbers': false,
    'parse-positional-numbers': false,
  });
}
