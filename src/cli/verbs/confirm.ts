import { createInterface } from 'node:readline/promises';
import { isatty } from 'node:tty';
import { UserError } from '../../os/errors.ts';
import type { VerbContext } from './verb.ts';

export const YES_FLAG = { '--yes': 'Do not ask. Needed without a terminal.' };

/** Throws unless the user gave `--yes` or types one of `accepted`. */
export async function requireYes({ args }: VerbContext, question: string, accepted = ['yes']): Promise<void> {
  if (args.has('yes')) return;
  if (!isatty(0)) throw new UserError('nothing was changed: without a terminal, give --yes');
  const reader = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => reader.on('close', () => resolve('')));
  const answer = await Promise.race([reader.question(`${question} `).catch(() => ''), closed]);
  reader.close();
  if (!accepted.includes(answer.trim().toLowerCase())) throw new UserError('nothing was changed');
}
