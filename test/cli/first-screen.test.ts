import { expect, it } from 'vitest';
import { helpText } from '../../src/cli/help.ts';
import { ALL_COMMAND_GROUPS, COMMON_USES } from '../../src/cli/overview.ts';
import { prepareCommand } from '../../src/mux/commands/lookup.ts';
import { parseCommandLine } from '../../src/mux/protocol/global-flags.ts';

const COMMANDS = ALL_COMMAND_GROUPS.flatMap(({ commands }) => commands);

it('qtm --help fits 80 by 24, with the next prompt under it', () => {
  const lines = helpText([]).split('\n');
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

it.each(COMMON_USES.map(([example]) => example).filter(Boolean))('its example qtm %s is valid', (example) => {
  const { command } = prepareCommand(COMMANDS, { words: example.match(/'.*?'|\S+/g), line: 1 });
  expect(helpText([])).toContain(`qtm ${command.name} `);
});

it.each(['--help --all', '-h --all', 'help --all'])('qtm %s lists every command', (line) => {
  const text = helpText(parseCommandLine(line.split(' ')).argv);
  expect(COMMANDS.filter(({ name }) => !text.includes(name))).toEqual([]);
});
