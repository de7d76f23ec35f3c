import { UserError } from '../../../os/errors.ts';
import type { ParsedCommand } from '../../language/syntax.ts';

export interface CommandOutput {
  print(line: string): void;
  complain(line: string): void;
}

export type RunCommands<Caller = CommandOutput> = (
  caller: Caller,
  chain: ParsedCommand[],
) => boolean | Promise<boolean>;

/** Runs one command for a dialog. Its output would open a pager over the dialog, so it is dropped. Complaints are thrown. */
export async function runQuietly(run: RunCommands, words: string[]): Promise<void> {
  const complaints: string[] = [];
  const output = { print: () => {}, complain: (line: string) => complaints.push(line) };
  if (!(await run(output, [{ words, line: 1 }]))) throw new UserError(complaints.join(' '));
}
