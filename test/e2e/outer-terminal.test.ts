import { describe, expect, it } from 'vitest';
import { Qtm } from '../support/qtm.ts';

async function showing(options = {}, config?: string) {
  const qtm = new Qtm(config);
  const terminal = qtm.open(['new', 'stty raw -echo; printf "ready\\r\\n"; exec cat > got'], options);
  await terminal.waitFor('ready');
  return { qtm, terminal, emit: (bytes: string) => qtm.emit('%0', bytes) };
}

describe('the outer terminal', () => {
  it.each([
    [{ COLORTERM: 'truecolor' }, 0xff5f00],
    [{}, 202],
    [{ TERM: 'xterm' }, 9],
  ])('with %j gets a 24-bit colour as %i', async (env, color) => {
    const { terminal, emit } = await showing({ env });
    await emit('\x1b[38;2;255;95;0mX');
    await terminal.waitFor(/^X/m);
    expect(terminal.cell(0, 1).getFgColor()).toBe(color);
  });

  it('is believed over its environment, and its colours reach the panes', async () => {
    const answers = { '\x1bP$qm': '\x1bP1$r0;4:3;38:2::1:2:3m\x1b\\', '\x1b]11;?': '\x1b]11;rgb:ffff/fefe/fdfd\x1b\\' };
    const { qtm, terminal, emit } = await showing({ answers });
    await expect.poll(() => terminal.cell(40, 23).isBgRGB()).toBe(true);
    expect(await qtm.format('#{client_theme}')).toBe('light');
    await emit('\x1b]11;?\x07\x1b[?996n');
    await expect.poll(() => qtm.read('got')).toBe('\x1b]11;rgb:ffff/fefe/fdfd\x07\x1b[?997;2n');
  });

  it('is drawn on without having answered anything', async () => {
    const qtm = new Qtm();
    const terminal = qtm.open([], { isMute: true });
    await terminal.waitForStatus('help');
    terminal.press('d');
    expect(await terminal.exited()).toBe(0);
  });

  it('gets links, underline styles, the cursor shape, the title, the bell and the clipboard', async () => {
    const { terminal, emit } = await showing({ env: { COLORTERM: 'truecolor' } });
    let bells = 0;
    terminal.screen.onBell(() => bells++);
    await emit(
      '\x1b]8;;https://example.com/\x1b\\\x1b[4:3mlink\x1b[m\x1b]8;;\x1b\\\x1b[5 q\x1b]2;named\x07\x07\x1b]52;c;aGk=\x07',
    );
    await expect.poll(() => [terminal.title, bells]).toEqual(['0: named', 1]);
    for (const sequence of [/\x1b\]8;[^;]*;https:\/\/example\.com\//, /\b4:3[;m]/, '\x1b[5 q', '\x1b]52;c;aGk=\x07']) {
      expect(terminal.received).toMatch(sequence);
    }
  });

  it('gets no clipboard write with set-clipboard off', async () => {
    const { terminal, emit } = await showing({}, 'set -g set-clipboard off');
    await emit('\x1b]52;c;aGk=\x07after');
    await terminal.waitFor('after');
    expect(terminal.received).not.toContain(']52;');
  });

  it('keeps borders straight although it gives emoji other widths', async () => {
    const { qtm, terminal, emit } = await showing();
    await qtm.ok('splitw', '-h', 'cat');
    await emit(`${['❤️', '👩‍🔬', '🇯🇵', '🫠', '👍🏽'].map((emoji) => emoji.repeat(20)).join('\r\n')}\r\nend`);
    await terminal.waitFor('end');
    expect(Array.from({ length: 23 }, (_, y) => terminal.cell(40, y).getChars()).join('')).toBe('│'.repeat(23));
  });

  it('never sees half of a synchronized frame, and sees one that never ends', async () => {
    const { qtm, terminal, emit } = await showing();
    // The reply proves that the first half has been read before the second is written.
    const script = String.raw`stty raw -echo; printf '\033[?2026hhalf\033[5n'; head -c 4 >/dev/null; printf '\rwhole\033[?2026l'; cat`;
    await qtm.ok('respawn-pane', '-k', script);
    await terminal.waitFor('whole');
    expect(terminal.received).not.toContain('half');
    await emit('\x1b[?2026h\r\nabandoned');
    await terminal.waitFor('abandoned');
  });
});

it('a terminal narrower than its window follows the cursor to the right, and back to the start of the line', async () => {
  const qtm = new Qtm();
  await qtm.ok('new', '-d', 'exec cat', ';', 'resize-window', '-x', '120', '-y', '10');
  const terminal = qtm.open(['attach'], { cols: 60 });
  await qtm.emit('%0', `left${' '.repeat(100)}right`);
  await terminal.waitFor('right');
  await terminal.waitUntilGone('left');
  await qtm.emit('%0', '\r\n$ echo');
  await terminal.waitFor('left');
});
