/** The reference pages, from the same tables that qtm runs on. `npm run docs` writes them; a test keeps them current. */

import { ALL_COMMAND_GROUPS } from '../src/cli/overview.ts';
import { VARIABLE_GROUPS } from '../src/mux/client/formats/variables/table.ts';
import { flagsOf, usageOf } from '../src/mux/commands/usage.ts';
import { ALL_OPTIONS } from '../src/mux/model/options/table.ts';
import { ACTIONS } from '../src/mux/pane/copy-mode/actions.ts';
import { manPage } from './man-page.ts';
import { INTRODUCTIONS, KEY_TABLES, OPTION_GROUPS } from './reference-tables.ts';

function code(text: string): string {
  if (text === '') return '';
  return text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``;
}

function table(heading: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [heading, heading.map(() => '---'), ...rows].map(line).join('\n');
}

function page(title: string, introduction: string, parts: string[]): string {
  return `${['<!-- Written by `npm run docs`. -->', `# ${title}`, introduction, ...parts].filter(Boolean).join('\n\n')}\n`;
}

function commandsPage(): string {
  const parts = ALL_COMMAND_GROUPS.flatMap(({ title, commands }) => [
    `## ${title}`,
    ...commands.flatMap((command) => [
      `### ${command.name}`,
      `    ${command.name} ${usageOf(command)}`.trimEnd(),
      command.summary + (command.alias ? ` Alias: ${code(command.alias)}.` : ''),
      flagsOf(command)
        .map(({ usage, meaning }) => `- ${code(usage)}: ${meaning}`)
        .join('\n'),
      command.examples ? ['```sh', ...command.examples.map((example) => `qtm ${example}`), '```'].join('\n') : '',
    ]),
  ]);
  return page(
    'Commands',
    'The [language](../configuration.md) is the same on the command line, in the config file, in bindings and at the prompt.',
    parts,
  );
}

function optionsPage(): string {
  const parts = OPTION_GROUPS.flatMap(({ title, options }) => [
    `## ${title}`,
    table(
      ['Option', 'Values', 'Default', 'Meaning'],
      options.map(({ name, values, initial, meaning }) => [code(name), values, code(initial), meaning]),
    ),
  ]);
  const all = Object.entries(ALL_OPTIONS);
  const inert = all.filter(([, { isInert }]) => isInert);
  const reasons = [...new Set(inert.map(([, { description }]) => description))];
  const namesFor = (reason: string): string =>
    inert
      .filter(([, { description }]) => description === reason)
      .map(([name]) => code(name))
      .join(', ');
  parts.push(
    '## Accepted, with no effect',
    table(
      ['Options', 'Why'],
      reasons.map((reason) => [namesFor(reason), reason]),
    ),
  );
  parts.push(
    '## Hooks',
    all
      .filter(([, { isHook }]) => isHook)
      .map(([name]) => code(name))
      .join(', '),
  );
  return page('Options', INTRODUCTIONS.options, parts);
}

function formatsPage(): string {
  const parts = Object.entries(VARIABLE_GROUPS).flatMap(([title, variables]) => [
    `## ${title}`,
    table(
      ['Variable', 'Meaning'],
      variables.map(([name, { description }]) => [code(name), description]),
    ),
  ]);
  return page('Format variables', INTRODUCTIONS.formats, parts);
}

function keysPage(): string {
  const parts = KEY_TABLES.flatMap(({ name, keys }) => [
    `## Table ${code(name)}`,
    table(
      ['Key', 'What it does', 'Command'],
      keys.map(({ key, meaning, commands }) => [code(key), meaning, code(commands)]),
    ),
  ]);
  parts.push('## Actions of copy mode', `For \`send-keys -X\`: ${[...ACTIONS.keys()].sort().map(code).join(', ')}.`);
  return page('Default keys', INTRODUCTIONS.keys, parts);
}

/** By path from the project's root. */
export function referencePages(): Record<string, string> {
  return {
    'docs/reference/commands.md': commandsPage(),
    'docs/reference/options.md': optionsPage(),
    'docs/reference/formats.md': formatsPage(),
    'docs/reference/keys.md': keysPage(),
    'man/qtm.1': manPage(),
  };
}
