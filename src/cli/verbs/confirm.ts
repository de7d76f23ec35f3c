import { isatty } from 'node:tty';
import { UserError } from '../../os/errors.ts';
import { readAnswer } from '../read-answer.ts';
import type { VerbContext } from './verb.ts';

/** Throws unless the user gave `--yes` or types one of `accepted`. */
export async function requireYes({ args }: VerbContext, question: string, accepted = ['yes']): Promise<void> {
  if (args.has('yes')) return;
  if (!isatty(0)) throw new UserError('nothing was changed: without a terminal, give --yes');
  if (!accepted.includes(await readAnswer(question, process.stdout))) throw new UserError('nothing was changed');
}
