import { splitCommands } from '../mux/commands/argv.ts';
import { prepareCommand } from '../mux/commands/lookup.ts';
import { COMMANDS } from '../mux/commands/table.ts';

/** Also checks the commands, so that a typing mistake is named even when no server runs. */
export function needsServerStarted(argv: string[]): boolean {
  const prepared = splitCommands(COMMANDS, argv).map((parsed) => prepareCommand(COMMANDS, parsed));
  return prepared.length === 0 || prepared.some(({ command, args }) => command.startsServer || args.has('host'));
}
