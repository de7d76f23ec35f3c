import { prepareCommand } from '../mux/commands/lookup.ts';
import type { CommandLine } from '../mux/protocol/global-flags.ts';
import { print, showsColor } from './print.ts';
import { VERBS } from './verbs/table.ts';

export async function runVerb(line: CommandLine): Promise<void> {
  const { command, args, json } = prepareCommand(VERBS, { words: line.argv, line: 1 });
  await command.run({ line, args, json, color: showsColor(), print: (text) => print(process.stdout, `${text}\n`) });
}
