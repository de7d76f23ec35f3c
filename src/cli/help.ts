/** `qtm --help` and `qtm COMMAND --help`, from the command table. */

import type { Signature } from '../mux/commands/definition.ts';
import { findCommand } from '../mux/commands/lookup.ts';
import { COMMANDS } from '../mux/commands/table.ts';
import { flagsOf, usageOf } from '../mux/commands/usage.ts';
import { ALL_COMMAND_GROUPS, GLOBAL_FLAGS, SUMMARY, SYNOPSIS } from './overview.ts';
import { VERBS } from './verbs/table.ts';

const WIDTH = 80;

/** `pieces` are never broken. The first line starts with `lead`, and the rest are indented as far. */
function filled(lead: string, pieces: string[]): string {
  const lines = [lead];
  for (const piece of pieces) {
    const line = lines[lines.length - 1];
    if (line.length > lead.length && line.length + piece.length >= WIDTH)
      lines.push(`${' '.repeat(lead.length)} ${piece}`);
    else lines[lines.length - 1] = line ? `${line} ${piece}` : piece;
  }
  return lines.map((line) => (lead ? line : line.trim())).join('\n');
}

function paragraph(lead: string, text: string): string {
  return filled(lead, text.replaceAll('`', '').split(' '));
}

function flagList(flags: [flag: string, meaning: string][]): string {
  const width = Math.max(...flags.map(([flag]) => flag.length));
  return flags.map(([flag, meaning]) => paragraph(`  ${flag.padEnd(width)} `, meaning)).join('\n');
}

function commandHelp(command: Signature): string[] {
  return [
    filled(`usage: qtm ${command.name}`, usageOf(command).match(/\[[^[\]]*\]+|\S+/g) ?? []),
    paragraph('', command.summary + (command.alias ? ` Also called ${command.alias}.` : '')),
    flagList(flagsOf(command)),
  ];
}

const OVERVIEW = `usage: qtm ${SYNOPSIS}

${SUMMARY.join('\n')}

${flagList(GLOBAL_FLAGS)}

Inside, press Ctrl+b and then:
  a  go to the agent that waits     %  split left and right    c  new window
  b  go back                        "  split top and bottom    d  detach
  A  the board of every agent       ?  every key`;

function topicHelp(words: string[]): string[] {
  const all = [...COMMANDS, ...VERBS];
  const family = words.length === 1 ? all.filter(({ name }) => name.startsWith(`${words[0]} `)) : [];
  return (family.length > 0 ? family : [findCommand(all, words)]).flatMap(commandHelp);
}

export function helpText(words: string[]): string {
  const groups = ALL_COMMAND_GROUPS.map(
    ({ title, commands }) =>
      `${title}\n${filled(
        ' ',
        commands.map(({ name }, position) => name + (position < commands.length - 1 ? ',' : '')),
      )}`,
  );
  const parts =
    words.length > 0 ? topicHelp(words) : [OVERVIEW, groups.join('\n'), 'qtm COMMAND --help explains a command.'];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
