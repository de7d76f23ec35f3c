import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import type { OuterTerminal } from '../support/outer-terminal.ts';
import { Qtm } from '../support/qtm.ts';

const WHITE = '\x1b]11;rgb:ffff/ffff/ffff\x07';
const GREY = '\x1b]11;rgb:2020/2020/2020\x07';
const ASK_BACKGROUND = '\x1b]11;?\x07';
const ATTRIBUTES = '\x1b[?62c';

const recorder = (file: string, first = ''): string =>
  `stty raw -echo; printf '${first}ready\\r\\n'; exec cat > ${file}`;

function joinedRows({ screen }: OuterTerminal): number[] {
  return Array.from({ length: screen.rows }, (_, y) => y).filter((y) => screen.buffer.active.getLine(y).isWrapped);
}

it("sends keys by each pane's own TERM, and keeps a wrapped line whole, also after a restart", async () => {
  const qtm = new Qtm('set -g default-terminal tmux-256color');
  const terminal = qtm.open(['new', recorder('tmux', 'x'.repeat(170))]);
  await terminal.waitFor('ready');
  await expect.poll(() => joinedRows(terminal)).toEqual([1, 2]);
  await qtm.ok('neww', '-e', 'TERM=xterm', recorder('xterm', `${'y'.repeat(80)}\\r\\n`));
  await terminal.waitFor(/y\nready/);
  expect(joinedRows(terminal)).toEqual([]);
  await qtm.ok('set', '-g', 'default-terminal', 'xterm-256color', ';', 'restart-server');
  await qtm.ok('send', 'Home', 'End', ';', 'last', ';', 'send', 'Home', 'End');
  await expect.poll(() => [qtm.read('tmux'), qtm.read('xterm')]).toEqual(['\x1b[1~\x1b[4~', '\x1b[H\x1b[F']);
  await expect.poll(() => joinedRows(terminal)).toEqual([1, 2]);
});

it("waits for the terminal's colours, follows them, and remembers them while detached and through a restart", async () => {
  const qtm = new Qtm();
  const terminal = qtm.open(['new', recorder('got', '\\033[?2031h')], { isMute: true });
  const probes = () => terminal.received.split('\x1b]11;?').length - 1;
  await terminal.waitFor('ready');
  const tty = await qtm.format('#{pane_tty}');
  terminal.type(GREY + ATTRIBUTES);

  // The question comes while the terminal's new colours are on their way, and the screen shows that it has been read.
  terminal.pty.onData((data) => {
    if (data.includes('\x1b]11;?')) writeFileSync(tty, `${ASK_BACKGROUND}\x1b[5n@`);
    if (data.includes('@')) terminal.type(WHITE + ATTRIBUTES);
  });
  terminal.type('\x1b[?997;2n');
  await expect.poll(() => qtm.read('got')).toBe(`${WHITE}\x1b[0n\x1b[?997;2n`);
  expect(probes()).toBe(2);

  terminal.press('d');
  await terminal.exited();
  await qtm.ok('restart-server');
  await qtm.ok('neww', recorder('later', '\\033]11;?\\007'));
  await expect.poll(() => qtm.read('later')).toBe(WHITE);
  expect(qtm.read('got')).toBe(`${WHITE}\x1b[0n\x1b[?997;2n`);
});

it('asks again on focus a terminal that announces no change of colours', async () => {
  const qtm = new Qtm();
  const answers = { '\x1b]11;?': GREY + ATTRIBUTES };
  const terminal = qtm.open(['new', recorder('got')], { answers, isMute: true });
  await expect.poll(() => qtm.run('display', '-p', '#{client_theme}')).toMatchObject({ stdout: 'dark\n' });
  answers['\x1b]11;?'] = WHITE + ATTRIBUTES;
  terminal.type('\x1b[I');
  await expect.poll(() => qtm.format('#{client_theme}')).toBe('light');
});

it('takes Ctrl+[ for Escape and Cyrillic keys for the US ones, and copies through pbcopy', async () => {
  const qtm = new Qtm();
  qtm.write('bin/pbcopy', '#!/bin/sh\ncat > "$HOME/copied"; ! grep -q refuse "$HOME/copied"\n', 0o755);
  const env = { TERM_PROGRAM: 'Apple_Terminal', PATH: `${qtm.home}/bin:${qtm.env.PATH}` };
  const terminal = qtm.open(['new', recorder('got')], { env, answers: { '\x1b[?u': '\x1b[?0u' } });
  const keyboardFlags = () => [...terminal.received.matchAll(/\x1b\[=(\d+);1u/g)].at(-1)?.[1];
  await terminal.waitFor('ready');
  terminal.type('\x1b[1080::98;5u');
  await expect.poll(keyboardFlags).toBe('29');
  terminal.type('\x1b[1078:1046:59;2;1046utyped');
  await terminal.waitFor('typed');
  terminal.type('\x1b[91;5uж');
  await expect.poll(() => [qtm.read('got'), keyboardFlags()]).toEqual(['ж', '5']);

  await qtm.emit('%0', '\x1b]52;c;aGk=\x07');
  await expect.poll(() => qtm.read('copied')).toBe('hi');
  await qtm.ok('setb', '-w', 'refuse');
  await terminal.waitFor('not on the clipboard: pbcopy returned 1');
});
