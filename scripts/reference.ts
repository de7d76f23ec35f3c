/** The reference pages, from the same tables that qtm runs on. `npm run docs` writes them; a test keeps them current. */

import { VERBS } from '../src/cli/verbs/table.ts';
import { COMMAND_GROUPS } from '../src/mux/commands/table.ts';
import { flagsOf, usageOf } from '../src/mux/commands/usage.ts';
import { ACTIONS } from '../src/mux/copy-mode/actions.ts';
import { VARIABLE_GROUPS } from '../src/mux/formats/variables/table.ts';
import { DEFAULT_KEYS } from '../src/mux/keys/defaults.ts';
import type { OptionDefinition } from '../src/mux/options/definition.ts';
import type { OptionValue } from '../src/mux/options/store.ts';
import { ALL_OPTIONS, OPTIONS } from '../src/mux/options/table.ts';
import { printOptionValue } from '../src/mux/options/values.ts';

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
  const parts = [...COMMAND_GROUPS, { title: 'Without a server', commands: VERBS }].flatMap(({ title, commands }) => [
    `## ${title}`,
    ...commands.flatMap((command) => [
      `### ${command.name}`,
      `    ${command.name} ${usageOf(command)}`.trimEnd(),
      command.summary + (command.alias ? ` Alias: ${code(command.alias)}.` : ''),
      flagsOf(command)
        .map(([flag, meaning]) => `- ${code(flag)}: ${meaning}`)
        .join('\n'),
    ]),
  ]);
  return page(
    'Commands',
    'The [language](../configuration.md) is the same on the command line, in the config file, in bindings and at the prompt.',
    parts,
  );
}

function valuesOf(option: OptionDefinition): string {
  if (option.type === 'choice') return option.choices.map(code).join(', ');
  if (option.type === 'number') return option.max >= 2 ** 31 - 1 ? 'number' : `${option.min} to ${option.max}`;
  return option.type === 'flag' ? '`on`, `off`' : option.type;
}

function optionsPage(): string {
  const parts = ['server', 'session', 'window', 'pane'].flatMap((scope) => {
    const options = Object.entries<OptionDefinition>(OPTIONS)
      .filter(([, option]) => option.scope === scope)
      .sort(([a], [b]) => a.localeCompare(b));
    const rows = options.map(([name, option]) => [
      code(name),
      valuesOf(option),
      code(printOptionValue(option.default as OptionValue)),
      option.description,
    ]);
    return [`## Of a ${scope}`, table(['Option', 'Values', 'Default', 'Meaning'], rows)];
  });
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
  return page(
    'Options',
    "`set -g NAME VALUE` sets an option for all. Without `-g`, it is set for the target's session or window, and with `-p` for its pane.",
    parts,
  );
}

function formatsPage(): string {
  const parts = Object.entries(VARIABLE_GROUPS).flatMap(([title, variables]) => [
    `## ${title}`,
    table(
      ['Variable', 'Meaning'],
      variables.map(([name, { description }]) => [code(name), description]),
    ),
  ]);
  const introduction =
    'Write one as `#{name}`. Flags are 1 or 0, and times are seconds since the epoch. Options and environment variables can be named too, and an unknown name gives nothing.';
  return page('Format variables', introduction, parts);
}

function keysPage(): string {
  const parts = Object.entries(DEFAULT_KEYS)
    .filter(([, keys]) => keys.length > 0)
    .flatMap(([name, keys]) => [
      `## Table ${code(name)}`,
      table(
        ['Key', 'What it does', 'Command'],
        keys.map(([key, note, commands, repeats]) => [code(key), note + (repeats ? ' (repeats)' : ''), code(commands)]),
      ),
    ]);
  parts.push('## Actions of copy mode', `For \`send-keys -X\`: ${[...ACTIONS.keys()].sort().map(code).join(', ')}.`);
  return page(
    'Default keys',
    '`C-` is Ctrl, `M-` Alt and `S-` Shift. Keys of the `prefix` table follow `C-b`; one that repeats can be pressed again without it.',
    parts,
  );
}

/** By path from the project's root. */
export function referencePages(): Record<string, string> {
  return {
    'docs/reference/commands.md': commandsPage(),
    'docs/reference/options.md': optionsPage(),
    'docs/reference/formats.md': formatsPage(),
    'docs/reference/keys.md': keysPage(),
  };
}
