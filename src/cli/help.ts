/** `qtm --help`, the help of a command or a family, and the advice after a mistake. yargs lays the pages out. */

import type { Argv } from 'yargs';
import type { Signature } from '../mux/commands/definition.ts';
import { findCommand } from '../mux/commands/lookup.ts';
import { familyNamed, flagsOf, nameWords, usageParts } from '../mux/commands/usage.ts';
import { plainYargs } from '../mux/commands/yargs.ts';
import { ALL_HELP_FLAG } from '../mux/protocol/global-flags.ts';
import { alignedColumns } from '../ui/columns.ts';
import { ALL_COMMAND_GROUPS, COMMON_USES, GLOBAL_FLAGS, SUMMARY, SYNOPSIS } from './overview.ts';
import { suggestName } from './suggestion.ts';

const WIDTH = 80;

const ALL_COMMANDS: Signature[] = ALL_COMMAND_GROUPS.flatMap(({ commands }): Signature[] => commands).sort((a, b) =>
  a.name < b.name ? -1 : 1,
);

const FIRST_KEYS = `Inside, press Ctrl+b and then:
  a  go to the agent that waits     v  review its changes      c  new window
  b  go back                        %  split left and right    d  detach
  A  the board of every agent       "  split top and bottom    ?  every key`;

/** Wraps between `pieces`, never inside one. The first line starts with `lead`, and the rest are indented as far. */
function wrapPieces(lead: string, pieces: string[]): string {
  const lines: string[] = [];
  let line = lead;
  for (const piece of pieces) {
    if (line.length > lead.length && line.length + 1 + piece.length > WIDTH) {
      lines.push(line);
      line = ' '.repeat(lead.length);
    }
    line += ` ${piece}`;
  }
  return [...lines, line].join('\n');
}

function withoutBackticks(text: string): string {
  return text.replaceAll('`', '');
}

function usageLine(command: Signature): string {
  return wrapPieces(`usage: qtm ${command.name}`, usageParts(command));
}

function newPage(): Argv {
  return plainYargs().wrap(WIDTH);
}

/** yargs shows an option by its name alone. It shows a positional as it is written, so flags are listed as those. */
function listFlags(page: Argv, flags: { usage: string; meaning: string }[]): Argv {
  page.updateStrings({ 'Positionals:': 'Flags:' });
  for (const { usage, meaning } of flags) page.option(usage, { describe: withoutBackticks(meaning), group: 'Flags:' });
  return page;
}

function render(page: Argv): string {
  let text = '';
  page.showHelp((help) => {
    text = help;
  });
  return text;
}

function commandHelp(command: Signature): string[] {
  const alias = command.alias ? ` Also called ${command.alias}.` : '';
  const page = listFlags(newPage(), flagsOf(command)).usage(withoutBackticks(command.summary) + alias);
  for (const example of command.examples ?? []) page.example(`qtm ${example}`, '');
  return [usageLine(command), render(page)];
}

function familyHelp(word: string, family: Signature[]): string[] {
  const page = newPage().usage(`usage: qtm ${word} COMMAND ...`).scriptName(word);
  for (const command of family) page.command(nameWords(command)[1], withoutBackticks(command.summary));
  return [render(page), `qtm ${word} COMMAND --help gives a command's flags, with examples.`];
}

function firstScreen(): string[] {
  return [
    `usage: qtm ${SYNOPSIS}\n${SUMMARY[0]}`,
    alignedColumns(COMMON_USES.map(([example, meaning]) => [`  qtm ${example}`, meaning])),
    FIRST_KEYS,
    `qtm COMMAND --help explains one. qtm --help ${ALL_HELP_FLAG} lists all commands and flags.`,
  ];
}

function everyCommand(): string[] {
  const flags = GLOBAL_FLAGS.map(([usage, meaning]) => ({ usage, meaning }));
  const groups = ALL_COMMAND_GROUPS.map(({ title, commands }) => {
    const names = commands.map(({ name }, index) => (index < commands.length - 1 ? `${name},` : name));
    return `${title}\n${wrapPieces(' ', names)}`;
  });
  return [
    `usage: qtm ${SYNOPSIS}`,
    render(listFlags(newPage(), flags).usage(SUMMARY.join('\n'))),
    groups.join('\n'),
    'qtm COMMAND --help explains a command, and qtm agent --help a family of them.',
  ];
}

function helpParagraphs(topic: string[]): string[] {
  if (topic.length === 0) return firstScreen();
  if (topic[0] === ALL_HELP_FLAG) return everyCommand();
  const family = topic.length === 1 ? familyNamed(ALL_COMMANDS, topic[0]) : [];
  return family.length > 0 ? familyHelp(topic[0], family) : commandHelp(findCommand(ALL_COMMANDS, topic));
}

/** `topic` is the name of a command or a family, `--all`, or empty. */
export function helpText(topic: string[]): string {
  return `${helpParagraphs(topic).join('\n\n')}\n`;
}

/** What to print under the error, for a command that could not be parsed. `words` are its first one or two. */
export function adviceFor(words: string[]): string | undefined {
  const [first, second] = words;
  const command = ALL_COMMANDS.find(({ name }) => name === first || name === `${first} ${second}`);
  if (command) return usageLine(command);

  const family = familyNamed(ALL_COMMANDS, first);
  if (family.length > 0) {
    const members = family.map((member) => nameWords(member)[1]);
    const member = second && suggestName(second, members);
    return member ? `Did you mean qtm ${first} ${member}?` : `qtm ${first} --help says what each does.`;
  }
  const name = suggestName(first, [...new Set(ALL_COMMANDS.map((each) => nameWords(each)[0]))]);
  if (!name) return undefined;
  const isWholeName = ALL_COMMANDS.some((each) => each.name === `${name} ${second}`);
  return `Did you mean qtm ${isWholeName ? `${name} ${second}` : name}?`;
}
