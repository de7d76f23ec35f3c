import { expect, it } from 'vitest';
import { splitCommands } from '../../../src/mux/commands/argv.ts';
import { COMMANDS } from '../../../src/mux/commands/table.ts';
import { flagsOf } from '../../../src/mux/commands/usage.ts';

const split = (line: string) =>
  splitCommands(COMMANDS, line.split(' '))
    .map(({ words }) => words.join(' '))
    .join(' | ');

it.each([
  ['report working --message one; --progress 4', 'report working --message one; --progress 4'],
  ['report working --message=one; ; ls', 'report working --message=one; | ls'],
  ['report working --message ; ; ls', 'report working --message ; | ls'],
  ['report working --message a\\;', 'report working --message a\\;'],
  ['report done ; list-panes', 'report done | list-panes'],
  ['undo-close; ls', 'undo-close | ls'],
  ['agent list; ls', 'agent list | ls'],
  ['agent list --json; ls', 'agent list --json | ls'],
  ['agent send -t a one; two ; ls', 'agent send -t a one; two | ls'],
  ['agent send -t a -- one ; --json;', 'agent send -t a -- one ; --json;'],
  ['display-message one; report done --message two;', 'display-message one | report done --message two;'],
  ['bind -N note x report done --message one; ; ls', 'bind -N note x report done --message one; | ls'],
  ['bind x ls \\; report done --message one;', 'bind x ls ; report done --message one;'],
  ['bind x report done \\; display one; ls', 'bind x report done ; display one | ls'],
  ['bind x; ls', 'bind x | ls'],
])('cuts %s', (line, wanted) => {
  expect(split(line)).toBe(wanted);
});

it("keeps a ; at the end of any value or operand of qtm's own commands", () => {
  const lines = COMMANDS.filter(({ own }) => own).flatMap((command) => [
    `${command.name} text; more`,
    ...flagsOf(command).flatMap(({ word, placeholder }) => (placeholder ? `${command.name} ${word} text; x` : [])),
  ]);
  expect(lines.length).toBeGreaterThan(50);
  expect(lines.map(split)).toEqual(lines);
});
