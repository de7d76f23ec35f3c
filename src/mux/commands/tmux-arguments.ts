/** Parses tmux's commands as tmux does. A few also take a long switch of qtm's, such as `--json`, in any position. */
import { type Arguments, parseFlags, UsageError } from '../language/flags.ts';
import type { Word } from '../language/syntax.ts';
import type { Signature } from './definition.ts';
import { type Flag, flagsOf, isLong, operandLimits } from './usage.ts';

/** As in `FlagSpec.flags`. */
function getoptLetter({ name, placeholder }: Flag): string {
  if (!placeholder) return name;
  return placeholder.startsWith('[') ? `${name}::` : `${name}:`;
}

/** `words` are those after the command's name. */
export function parseTmuxArguments(command: Signature, words: Word[]): Arguments {
  const flags = flagsOf(command);
  const letters = flags.filter((flag) => !isLong(flag)).map(getoptLetter);
  const longSwitches = flags.filter((flag) => isLong(flag) && words.includes(flag.word));
  const otherWords = words.filter((word) => !longSwitches.some((flag) => flag.word === word));
  try {
    const args = parseFlags(otherWords, { flags: letters.join(''), ...operandLimits(command) });
    return args.with(longSwitches.map(({ name }) => name));
  } catch (error) {
    // tmux sees only the second dash of a long flag. Name the whole word.
    const isLongFlag = error instanceof UsageError && error.message === 'invalid flag --';
    const longFlag = isLongFlag && otherWords.find((word) => typeof word === 'string' && /^--./.test(word));
    throw longFlag ? new UsageError(`unknown flag ${longFlag}`) : error;
  }
}
