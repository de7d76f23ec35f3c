import { describe, expect, test } from 'vitest';
import { ANSI_MODES, PRIVATE_MODES } from '../../src/vt/handlers/modes.ts';
import { TestTerminal, terminalAfter } from '../support/vt.ts';

const ST = '\x1b\\';
const DA1 = '\x1b[?64;4;6;22;28;52c';
const VERSION = `\x1bP>|qtm 1.2.3${ST}`;
const PROBE = `\x1b]7501;?${ST}`;
const hex = (text: string) => Buffer.from(text).toString('hex').toUpperCase();

const ANSWERS = [
  ['DA1', '\x1b[c', DA1],
  ['DECID', '\x1bZ', DA1],
  ['DA2', '\x1b[>0c', '\x1b[>41;277;0c'],
  ['DA3', '\x1b[=c', `\x1bP!|00000000${ST}`],
  ['DSR', '\x1b[5n', '\x1b[0n'],
  ['CPR', '\x1b[2;4H\x1b[6n', '\x1b[2;4R'],
  ['CPR with a wrap pending', '0123456789\x1b[6n', '\x1b[1;10R'],
  ['CPR in origin mode', '\x1b[?69h\x1b[3;8s\x1b[2;3r\x1b[?6h\x1b[2;2H\x1b[6n', '\x1b[2;2R'],
  ['DECXCPR', '\x1b[2;4H\x1b[?6n', '\x1b[?2;4;1R'],
  ['the printer status', '\x1b[?15n', '\x1b[?13n'],
  ['XTVERSION', '\x1b[>q', VERSION],
  ['DECRQM for an unknown mode', '\x1b[?1016h\x1b[?1016$p\x1b[8$p', '\x1b[?1016;0$y\x1b[8;0$y'],
  ['DECRQM for KAM and SRM', '\x1b[2;12h\x1b[2$p\x1b[12$p', '\x1b[2;4$y\x1b[12;4$y'],
  ['DECRQSS for SGR', `\x1b[1;4:3;38;2;1;2;3m\x1bP$qm${ST}`, `\x1bP1$r0;1;4:3;38;2;1;2;3m${ST}`],
  ['DECRQSS for DECSTBM', `\x1b[2;3r\x1bP$qr${ST}`, `\x1bP1$r2;3r${ST}`],
  ['DECRQSS for DECSCUSR', `\x1b[5 q\x1bP$q q${ST}`, `\x1bP1$r5 q${ST}`],
  ['DECRQSS for something else', `\x1bP$qrm -r${ST}`, `\x1bP0$r${ST}`],
  ['XTGETTCAP', `\x1bP+q${hex('Co')};${hex('Tc')}${ST}`, `\x1bP1+r436F=323536${ST}\x1bP1+r5463${ST}`],
  ['XTGETTCAP for something else', `\x1bP+q${hex('whoami')}${ST}`, `\x1bP0+r${ST}`],
  ['the keyboard flags', '\x1b[>5u\x1b[?u', '\x1b[?5u'],
  ['the keyboard flags when none is set', '\x1b[?u', '\x1b[?0u'],
  ['modifyOtherKeys', '\x1b[>4;2m\x1b[?4m', '\x1b[>4;2m'],
  ['the sizes', '\x1b[14t\x1b[16t\x1b[18t', '\x1b[4;48;80t\x1b[6;16;8t\x1b[8;3;10t'],
  ['the colour scheme', '\x1b[?996n', '\x1b[?997;1n'],
  ['a palette colour', '\x1b]4;196;?\x07', '\x1b]4;196;rgb:ffff/0000/0000\x07'],
  ['two colours at once', '\x1b]10;?;?\x07', '\x1b]10;rgb:e5e5/e5e5/e5e5\x07\x1b]11;rgb:0000/0000/0000\x07'],
  ['OSC 99', `\x1b]99;i=12:p=?;${ST}`, `\x1b]99;i=12:p=?;o=always:p=title,body,?${ST}`],
  [
    'OSC 99 with every kind of character that an id may have',
    '\x1b]99;i=Opentui-notify_1.0+a:p=?;\x07',
    '\x1b]99;i=Opentui-notify_1.0+a:p=?;o=always:p=title,body,?\x07',
  ],
  ['OSC 99 with a command for an id', '\x1b]99;i=$(echo hi):p=?;\x07', '\x1b]99;i=0:p=?;o=always:p=title,body,?\x07'],
];

test.each([...ANSWERS, ['the status probe', `${PROBE}\x1b]7501;?\x07`, `${PROBE}\x1b]7501;?\x07`]])(
  'answers %s',
  (_, query, answer) => expect(new TestTerminal().ask(query)).toBe(answer),
);

test('a program that echoes its replies starts no loop', () => {
  expect(new TestTerminal().ask(ANSWERS.map(([, , answer]) => answer).join(''))).toBe('');
});

describe("agents' start-up queries are answered in order", () => {
  const graphics = `\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA${ST}`;
  const colors = `\x1b]10;?${ST}\x1b]11;?${ST}`;
  const theirColors = `\x1b]10;rgb:1111/2222/3333${ST}\x1b]11;rgb:ffff/ffff/eeee${ST}`;

  test.each([
    [
      'Claude Code',
      `\x1b[>0q\x1b[?u\x1b]7501;?\x07\x1b[c\x1b[?2026$p${graphics}\x1b[16t\x1b[?1016$p\x1b[c`,
      `${VERSION}\x1b[?0u\x1b]7501;?\x07${DA1}\x1b[?2026;2$y\x1b_Gi=31;OK\x1b\\\x1b[6;20;9t\x1b[?1016;0$y${DA1}`,
    ],
    [
      'Codex',
      `\x1b[>4;0m\x1b[>7u\x1b[?u\x1b[8$p\x1b[?1007$p\x1b[c\x1b[6n${colors}`,
      `\x1b[?7u\x1b[8;0$y\x1b[?1007;2$y${DA1}\x1b[1;1R${theirColors}`,
    ],
    [
      'Pi',
      `\x1b[?u${PROBE}\x1b[c${colors}\x1b]4;1;?${ST}\x1b[c`,
      `\x1b[?0u${PROBE}${DA1}${theirColors}\x1b]4;1;rgb:aaaa/0000/1111${ST}${DA1}`,
    ],
    [
      'OpenCode',
      `\x1b[?2027$p\x1b[?2031$p\x1b]1337;Capabilities${ST}${PROBE}\x1b[c\x1b]66;w=1; ${ST}\x1b[6n\x1b[14t`,
      `\x1b[?2027;1$y\x1b[?2031;2$y${PROBE}${DA1}\x1b[1;1R\x1b[4;60;90t`,
    ],
    ['Gemini', '\x1b[?u\x1b[>q\x1b[>4;?m\x1b[6n\x1b[c', `\x1b[?0u${VERSION}\x1b[1;1R${DA1}`],
    ['Copilot', '\x1b[?12$p\x1b[?1007$p\x1b[?996n', '\x1b[?12;0$y\x1b[?1007;2$y\x1b[?997;2n'],
  ])('%s', (_, queries, answers) => {
    const terminal = new TestTerminal();
    terminal.setOuterTerminal({
      foreground: 0x112233,
      background: 0xffffee,
      palette: [undefined, 0xaa0011],
    });
    terminal.cellPixels = { width: 9, height: 20 };
    expect(terminal.ask(queries)).toBe(answers);
    expect(terminal.lines).toEqual(['', '', '']);
  });
});

describe('DECRQM', () => {
  const modes = [...[4, 20].map(String), ...[...PRIVATE_MODES.keys()].map((code) => `?${code}`)];

  // DECCOLM and 1048 are commands rather than states.
  test.each(modes.filter((mode) => mode !== '?3' && mode !== '?1048'))('follows mode %s', (mode) => {
    expect(new TestTerminal().ask(`\x1b[${mode}h\x1b[${mode}$p\x1b[${mode}l\x1b[${mode}$p`)).toBe(
      `\x1b[${mode};1$y\x1b[${mode};2$y`,
    );
  });

  test('calls every other ANSI mode that it knows permanently reset', () => {
    const fixed = [...ANSI_MODES.keys()].filter((code) => new TestTerminal().ask(`\x1b[${code}$p`).endsWith(';4$y'));
    expect(fixed).toEqual([1, 2, 5, 7, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]);
  });

  test('gets no answer from a VT200', () => {
    expect(new TestTerminal().ask('\x1b[62;1"p\x1b[4$p\x1b[64;1"p\x1b[20$p')).toBe('\x1b[20;2$y');
  });
});

test('DECRQCRA reads the screen only when allowed', () => {
  const terminal = terminalAfter('AB');
  const query = '\x1b[7;1;1;1;1;3*y';
  expect(terminal.ask(query)).toBe('');
  terminal.allowChecksum = true;
  expect(terminal.ask(query)).toBe(`\x1bP7!~00A3${ST}`);
});

test('a change of colour scheme is reported once, and only under mode 2031', () => {
  const terminal = new TestTerminal();
  terminal.setOuterTerminal({ scheme: 'light' });
  terminal.feed('\x1b[?2031h');
  terminal.setOuterTerminal({ background: 0x101010 });
  terminal.setOuterTerminal({ background: 0x202020 });
  expect(terminal.events).toEqual([{ type: 'reply', data: '\x1b[?997;1n' }]);
});
