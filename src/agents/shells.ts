import { basename } from 'node:path';

const SHELLS = /^-?((a|ba|c|da|fi|k|mk|tc|xon|ya|z)?sh|nu|elvish|pwsh)$/;
/** These take the next word as their value, so it is no script. */
const FLAGS_WITH_VALUE = /^(--rcfile|--init-file|-[oO]|-C|--init-command)$/;

export function isShell([program = '']: string[]): boolean {
  return SHELLS.test(basename(program));
}

/** A shell with no script and no command. */
export function isInteractiveShell(words: string[]): boolean {
  return (
    isShell(words) &&
    words.every((word, at) => at === 0 || word.startsWith('-') || FLAGS_WITH_VALUE.test(words[at - 1]))
  );
}
