/** docs/terminal.md lists exactly what the code implements. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CONTROLS } from '../../src/vt/handlers/controls.ts';
import { CSI_SEQUENCES } from '../../src/vt/handlers/csi.ts';
import { DCS_SEQUENCES } from '../../src/vt/handlers/dcs.ts';
import { ESCAPE_SEQUENCES } from '../../src/vt/handlers/escapes.ts';
import { ANSI_MODES, PRIVATE_MODES } from '../../src/vt/handlers/modes.ts';
import { OSC_COMMANDS } from '../../src/vt/osc/commands.ts';

const ROWS = readFileSync(new URL('../../docs/terminal.md', import.meta.url), 'utf8')
  .split('\n')
  .filter((line) => line.startsWith('| '))
  .map((line) =>
    line
      .slice(1, -1)
      .split('|')
      .map((cell) => cell.trim()),
  );

const CODE_SPAN = /`` (`) ``|`([^`]+)`/g;
const codeSpans = (text: string) => [...text.matchAll(CODE_SPAN)].map(([, backtick, other]) => backtick ?? other);

/** Each form with its name, from cells like "`a` `b` NAME, `c` OTHER". */
function documented(kind: string): string[] {
  return ROWS.filter(([first]) => first === kind)
    .flatMap(([, , entries]) => entries.split(', '))
    .flatMap((entry) => codeSpans(entry).map((form) => `${form} ${entry.replace(CODE_SPAN, '').trim()}`));
}

const sequences = (table) => table.map(([form, name]) => `${form.replace(' ', 'SP')} ${name}`);
const modes = (table) => [...table].map(([code, { name }]) => `${code} ${name}`);

test.each([
  ['C0', CONTROLS.map(([form, name]) => `${Buffer.from(form).toString('hex')} ${name}`)],
  ['ESC', sequences(ESCAPE_SEQUENCES)],
  ['CSI', sequences(CSI_SEQUENCES)],
  ['DCS', sequences(DCS_SEQUENCES)],
  ['ANSI', modes(ANSI_MODES)],
  ['DEC', modes(PRIVATE_MODES)],
])('the %s rows', (kind, implemented) => {
  expect(documented(kind).sort()).toEqual(implemented.sort());
});

test('the OSC rows', () => {
  const codes = ROWS.filter(([kind]) => kind === 'OSC').flatMap(([, cell]) => codeSpans(cell));
  expect(codes.sort()).toEqual([...OSC_COMMANDS.keys()].map(String).sort());
});
