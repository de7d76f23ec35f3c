/** Which command lines can be run for a caller that is only a shell script. */
import { attempt } from '../../../os/processes.ts';
import { splitCommands } from '../../commands/argv.ts';
import type { CommandParts, PathBase } from '../../commands/definition.ts';
import { type PreparedCommand, prepareCommand } from '../../commands/lookup.ts';
import { aliasText } from '../../commands/runner.ts';

function needsProcess({ command, args }: PreparedCommand, base: PathBase): boolean {
  return command.own || command.needsProcess === true || command.needsProcess?.(args, base) === true;
}

/**
 * Undefined for a line that is left to the `qtm` command: one that is misspelled, or has an alias, one of qtm's own
 * commands or a command that needs a process.
 */
export function prepareForShim(
  { commands, state }: Pick<CommandParts, 'commands' | 'state'>,
  argv: string[],
  directory: string,
): PreparedCommand[] | undefined {
  const chain = attempt(() => splitCommands(commands, argv));
  if (!chain?.length || chain.some(({ words }) => aliasText(state, words[0]) !== undefined)) return undefined;
  const prepared = attempt(() => chain.map((parsed) => prepareCommand(commands, parsed)));
  const base = { directory, home: state.environment.get('HOME') };
  return prepared?.some((each) => needsProcess(each, base)) ? undefined : prepared;
}
