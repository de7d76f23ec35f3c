/** Which command lines can be run for a caller that is only a shell script. */
import { splitCommands } from '../../commands/argv.ts';
import type { CommandParts } from '../../commands/definition.ts';
import { type PreparedCommand, prepareCommand } from '../../commands/lookup.ts';
import type { Arguments } from '../../language/flags.ts';
import { getOption } from '../../model/options/store.ts';

const always = (): boolean => true;
const readsInput = (args: Arguments): boolean => args.has('I');

/**
 * These need the caller's terminal, descriptors, umask or whole environment, carry on with the next server, or run other
 * commands, which may do any of that.
 */
const NEEDS_PROCESS: Record<string, (args: Arguments) => boolean> = {
  'attach-session': always,
  'new-session': always,
  'kill-server': always,
  'wait-for': (args) => !args.has('S') && !args.has('U'),
  'load-buffer': (args) => /^-$|#|\b(dev|proc)\//.test(args.text(0) ?? ''),
  'save-buffer': (args) => args.text(0) !== '-',
  'display-message': readsInput,
  'split-window': readsInput,
  'source-file': always,
  'if-shell': always,
  'run-shell': (args) => args.has('C'),
  'set-hook': (args) => args.has('R'),
  'command-prompt': always,
  'confirm-before': always,
  'display-menu': always,
  'display-panes': always,
};

/** A line that is misspelled, or uses an alias or one of qtm's own commands, is left to the `qtm` command too. */
export function canRunForShim({ commands, state }: Pick<CommandParts, 'commands' | 'state'>, argv: string[]): boolean {
  const aliases = getOption(state, 'command-alias').flat();
  const isPlain = ({ command, args }: PreparedCommand): boolean => !command.own && !NEEDS_PROCESS[command.name]?.(args);
  try {
    const chain = splitCommands(commands, argv);
    if (chain.length === 0 || chain.some(({ words }) => aliases.some((alias) => alias.startsWith(`${words[0]}=`))))
      return false;
    return chain.every((parsed) => isPlain(prepareCommand(commands, parsed)));
  } catch {
    return false;
  }
}
