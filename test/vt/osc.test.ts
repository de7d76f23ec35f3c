import { describe, expect, test } from 'vitest';
import { RowMark } from '../../src/vt/grid/row.ts';
import { TestTerminal, terminalAfter } from '../support/vt.ts';
import { snapshotOf } from './inspection.ts';

const osc = (...bodies: string[]) => bodies.map((body) => `\x1b]${body}\x1b\\`).join('');
const copied = (selection: string, text: string) => ({ type: 'clipboard', selection, data: Buffer.from(text) });
const PLAIN_TEXT = `type=wdata:mime=${btoa('text/plain')}`;

test.each([
  ['0;✳ a;b', { type: 'title', title: '✳ a;b' }],
  ['2;a\tb\u0085c', { type: 'title', title: 'abc' }],
  ['7;file://box/a%20b/%C3%A9%', { type: 'directory', host: 'box', path: '/a b/é%' }],
  ['7;kitty-shell-cwd:///a%20b', { type: 'directory', host: '', path: '/a%20b' }],
  ['9;3 tests failed', { type: 'notification', protocol: 9, body: '3 tests failed' }],
  ['9;4;1;40', { type: 'progress', body: '1;40' }],
  ['9;12', { type: 'prompt-mark', mark: 'A' }],
  ['52;;aGk=', copied('c', 'hi')],
  ['52;p;aGk', copied('p', 'hi')],
  ['99;i=1:d=0;Hi', { type: 'notification', protocol: 99, body: 'i=1:d=0;Hi' }],
  ['133;A;cl=m', { type: 'prompt-mark', mark: 'A' }],
  ['133;D;130', { type: 'prompt-mark', mark: 'D', status: 130 }],
  ['633;C', { type: 'prompt-mark', mark: 'C' }],
  ['633;P;Cwd=/a\\x3bb\\\\', { type: 'directory', host: '', path: '/a;b\\' }],
  ['777;notify;a;b', { type: 'notification', protocol: 777, body: 'notify;a;b' }],
  ['1337;CurrentDir=/a=b', { type: 'directory', host: '', path: '/a=b' }],
  ['1337;Copy=:aGk=', copied('c', 'hi')],
  ['7501;state=idle', { type: 'program-status', body: 'state=idle' }],
  ['7577;pid=1', { type: 'resume', body: 'pid=1' }],
  ['21337;status=Idle', { type: 'tab-status', body: 'status=Idle' }],
])('OSC %j is handed on, however it is ended or wrapped', (body, event) => {
  const wrapped = `\x1bPtmux;${osc(body).replaceAll('\x1b', '\x1b\x1b')}\x1b\\`;
  const terminal = new TestTerminal();
  expect(terminal.eventsOf(`${osc(body)}\x1b]${body}\x07${wrapped}`)).toEqual([event, event, event]);
  expect(terminal.lines).toEqual(['', '', '']);
});

test.each([
  ...['1;icon', '52;c;?', '52;c;not base64', '5522;type=read;Lg==', '4;1;rgbi:1/1/1', '10;CIELab:1/1/1'].map((b) =>
    osc(b),
  ),
  ...['11;TekHVC:1/1/1', '4;256;?', '9;6;Close', '9;7;ls', '46;log', '50;?', '5113;ac=send', '777;preexec'].map((b) =>
    osc(b),
  ),
  ...['StealFocus', 'SetProfile=x', 'ReportVariable=YQ==', 'File=inline=1:AAAA'].map((b) => osc(`1337;${b}`)),
  ...['66;w=2;x', '3008;start=1', '633;E;ls', '7;http://a/b', '7;file:///a%0Ab', '22;?pointer', 'x'].map((b) => osc(b)),
  osc('22;pointer', '1337;RequestAttention=yes'),
  ...['20', '21', '1', '2', '3;9;9', '4;9;9', '8;9;9', '9;1', '48'].map((parameters) => `\x1b[${parameters}t`),
  '\x1bPq#0;2;0;0;0#0~~\x1b\\',
  '\x1b_Ga=T,f=100;AAAA\x1b\\',
  '\x1b]2;cancelled\x18',
])('%j changes nothing and gets no reply', (sequence) => {
  const start = `ab${osc('2;secret', '52;c;c2VjcmV0')}`;
  const terminal = terminalAfter(start);
  expect(terminal.eventsOf(`${sequence}c`)).toEqual([]);
  expect(snapshotOf(terminal)).toEqual(snapshotOf(terminalAfter(`${start}c`)));
});

test('titles are pushed and popped', () => {
  const terminal = terminalAfter(`${osc('2;shell')}\x1b[22;0t${osc('2;editor')}`);
  expect(terminal.eventsOf('\x1b[23;0t\x1b[23;0t')).toEqual([{ type: 'title', title: 'shell' }]);
});

describe('colours', () => {
  test.each([
    ['#f80', 'f0f0/8080/0000'],
    ['#123456', '1212/3434/5656'],
    ['#123456789', '1212/4545/7878'],
    ['#111122223333', '1111/2222/3333'],
    ['rgb:f/80/1234', 'ffff/8080/1212'],
  ])('%s is read', (color, reported) => {
    expect(new TestTerminal().ask(osc(`4;3;${color};3;?`))).toBe(osc(`4;3;rgb:${reported}`));
  });

  test.each([['4;7', '104;7'], ['4;200', '104'], ...[10, 11, 12, 17, 19].map((code) => [`${code}`, `${code + 100}`])])(
    'OSC %s changes one pane until OSC %s',
    (slot, reset) => {
      const terminal = new TestTerminal();
      const before = terminal.ask(osc(`${slot};?`));
      expect(terminal.ask(osc(`${slot};#010203`, `${slot};?`))).toBe(osc(`${slot};rgb:0101/0202/0303`));
      expect(new TestTerminal().ask(osc(`${slot};?`))).toBe(before);
      expect(terminal.ask(osc(reset, `${slot};?`))).toBe(before);
      expect(terminal.colors.changed).toBe(false);
    },
  );

  test('OSC 21 sets, reports and resets by name', () => {
    expect(new TestTerminal().ask(osc('21;cursor=#010203;1=#040506;1', '21;cursor=?;mine=?;1=?'))).toBe(
      osc('21;cursor=rgb:0101/0202/0303;1=rgb:cdcd/0000/0000'),
    );
  });
});

test('a link covers the text up to its end, through SGR 0', () => {
  const terminal = terminalAfter(`${osc('8;a=b:id=7;https://a.test/x;y')}a\x1b[mb${osc('8;;')}c`);
  const link = { id: '7', uri: 'https://a.test/x;y' };
  expect([0, 1, 2].map((x) => terminal.styleAt(x).extras?.link)).toEqual([link, link, undefined]);
});

test('marks stay with their rows into history', () => {
  const terminal = terminalAfter(`${osc('133;A')}$\r\n${osc('133;C')}out\r\n${osc('1337;SetMark')}\n\n`);
  expect([-2, -1, 0, 1].map((y) => terminal.rowAt(y).marks)).toEqual([
    RowMark.Prompt,
    RowMark.Output,
    RowMark.Prompt,
    0,
  ]);
});

test('OSC 1337 names a remote host, shapes the cursor and clears history', () => {
  const terminal = terminalAfter(
    `\n\n\n${osc('1337;RemoteHost=me@far', '1337;CursorShape=1', '1337;ClearScrollback')}`,
  );
  expect(terminal.eventsOf(osc('1337;CurrentDir=/a'))).toEqual([{ type: 'directory', host: 'far', path: '/a' }]);
  expect([terminal.view().cursorStyle, terminal.historySize]).toEqual([6, 0]);
});

test('OSC 5522 joins the text parts of a write and skips the others', () => {
  const parts = [`${PLAIN_TEXT};YQ==`, `type=wdata:mime=${btoa('image/png')};eA==`, `${PLAIN_TEXT};Yg==`];
  const sequences = osc(...['type=write', ...parts, 'type=wdata'].map((body) => `5522;${body}`));
  expect(new TestTerminal().eventsOf(sequences)).toEqual([
    copied('c', 'ab'),
    { type: 'reply', data: osc('5522;type=write:status=DONE') },
  ]);
});
