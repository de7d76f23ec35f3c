/** Lists every key and command for the help. */
import { HelpDialog } from '../../../ui/dialogs/help/help.ts';
import { printCommands } from '../../language/printer.ts';
import type { ParsedCommand } from '../../language/syntax.ts';
import { canonicalMouseKey } from '../../model/keys/mouse-keys.ts';
import type { State } from '../../model/state.ts';

interface CommandSummary {
  name: string;
  summary: string;
  operands?: string;
}

interface HelpSources {
  keyTables: State['keyTables'];
  groups: readonly { title: string; commands: readonly CommandSummary[] }[];
  prefix: string;
  run(commands: ParsedCommand[]): void;
}

interface Choice {
  section: string;
  keys: string;
  note: string;
  commands: ParsedCommand[];
}

/** A key that asks first is filed under what it then does. */
function mainCommand({ words }: ParsedCommand): unknown {
  const last = words.at(-1);
  if (words.length === 1 || !['confirm-before', 'command-prompt'].includes(String(words[0]))) return words[0];
  return Array.isArray(last) ? last[0]?.words[0] : last?.split(' ')[0];
}

/** One that needs arguments, or that ends something, opens at the prompt instead of running. */
function commandChoice({ name, summary, operands = '' }: CommandSummary): Choice {
  const runsAtOnce = !/^\w/.test(operands) && !/^(kill|respawn|unlink|clear|delete|restart)-/.test(name);
  const words = runsAtOnce ? name.split(' ') : ['command-prompt', '-I', `${name} `];
  return { section: 'Commands', keys: name, note: summary.replaceAll('`', ''), commands: [{ words, line: 1 }] };
}

/** In the order of the groups of their commands. */
function keyChoices({ keyTables, groups, prefix }: HelpSources): Choice[] {
  const choices = ['root', 'prefix'].flatMap((table) =>
    [...(keyTables.get(table) ?? [])]
      .filter(([key]) => !canonicalMouseKey(key))
      .map(([key, { commands, note }]) => {
        const name = commands[0] && mainCommand(commands[0]);
        const group = groups.find((each) => each.commands.some((command) => command.name === name));
        const keys = table === 'root' ? key : `${prefix} ${key}`;
        return { section: group?.title ?? 'Other', keys, note: note ?? printCommands(commands), commands };
      }),
  );
  const sections = [...groups.map(({ title }) => title), 'Other'];
  return choices.sort((a, b) => sections.indexOf(a.section) - sections.indexOf(b.section));
}

export function helpDialog(sources: HelpSources): HelpDialog {
  const choices = [...keyChoices(sources), ...sources.groups.flatMap(({ commands }) => commands.map(commandChoice))];
  const entries = choices.map(({ commands, ...shown }) => ({
    ...shown,
    command: printCommands(commands),
    run: () => sources.run(commands),
  }));
  return new HelpDialog(entries, sources.prefix);
}
