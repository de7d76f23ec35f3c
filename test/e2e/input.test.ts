import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { Qtm } from '../support/qtm.ts';

const KITTY = { answers: { '\x1b[?u': '\x1b[?0u' } };

/** A pane that turns `modes` on and records every byte that it gets. */
async function recorder(modes: string, options = {}, config?: string) {
  const qtm = new Qtm(config);
  const terminal = qtm.open(['new', `stty raw -echo; printf '${modes}ready'; exec cat > got`], options);
  await terminal.waitFor('ready');
  const expectGot = async (bytes: string) => {
    await expect.poll(() => qtm.read('got')).toBe(bytes);
  };
  return { qtm, terminal, expectGot };
}

describe('keys', () => {
  it.each([
    ['the kitty protocol', '\\033[>1u', '\x1b[13;2u'],
    ['modifyOtherKeys', '\\033[>4;2m', '\x1b[27;2;13~'],
  ])('Shift+Enter reaches a pane that asked for %s, however it came', async (_, modes, wanted) => {
    const { terminal, expectGot } = await recorder(modes);
    expect(terminal.received).toContain('\x1b[>4;2m');
    terminal.type('\x1b[13;2u\x1b[27;2;13~\r');
    await expectGot(`${wanted}${wanted}\r`);
  });

  it('Ctrl+C reaches a plain program as 0x03, however it came', async () => {
    const { terminal, expectGot } = await recorder('', KITTY);
    await expect.poll(() => terminal.received).toContain('\x1b[=5;1u');
    terminal.type('\x03\x1b[99;5u\x1b[99;69u\x1b[27;5;99~');
    await expectGot('\x03\x03\x03\x03');
  });

  it('the prefix works in every encoding, with Caps Lock, Num Lock and another layout', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach([], KITTY);
    const prefixes = [
      '\x02',
      '\x1b[98;5u',
      '\x1b[98;69u',
      '\x1b[98;133u',
      '\x1b[27;5;98~',
      '\x1b[27;5;66~',
      '\x1b[1080::98;5u',
    ];
    terminal.type(prefixes.map((prefix) => `${prefix}c`).join(''));
    await expect.poll(() => qtm.format('#{session_windows}')).toBe(String(prefixes.length + 1));
  });

  it('a pane that asked for releases gets none of the keys that qtm took', async () => {
    const { terminal, expectGot } = await recorder('\\033[>3u', KITTY);
    await expect.poll(() => terminal.received).toContain('\x1b[=7;1u');
    terminal.type('\x1b[98;5u\x1b[98;5:3ur\x1b[114;1:3u\x1b[97;5u\x1b[97;5:3u');
    await expectGot('\x1b[97;5u\x1b[97;5:3u');
  });

  it('a lone Esc arrives, and late replies and half sequences do not', async () => {
    const { terminal, expectGot } = await recorder('');
    terminal.type('\x1b');
    await expectGot('\x1b');
    terminal.type('a\x1b]11;rgb:1111/2222/3333\x07\x1b]11;rgb:1111/2222/3333\x1b\\\x1b[?62;22c\x1b[1;\x1b[Ab');
    await expectGot('\x1ba\x1b[Ab');
  });

  it('a bare Esc arrives from a terminal that only claims the kitty protocol', async () => {
    const { terminal, expectGot } = await recorder('', KITTY);
    await expect.poll(() => terminal.received).toContain('\x1b[=5;1u');
    terminal.type('\x1b');
    await expectGot('\x1b');
  });

  it('a mouse report that is split after its ESC is no Esc', async () => {
    const { qtm, terminal, expectGot } = await recorder('\\033[?1000h\\033[?1006h', KITTY);
    await expect.poll(() => terminal.received).toContain('\x1b[=5;1u');
    // The answer to qtm's last question, about images, must not come behind the ESC.
    await expect.poll(() => terminal.received).toMatch(/a=q.*\x1b\[c/s);
    await new Promise((resolve) => terminal.screen.write('', resolve));
    terminal.type('\x1b[120u\x1b');
    await expectGot('x');
    await qtm.format('a round trip, longer than escape-time');
    terminal.type('[<0;3;4M');
    await expectGot('x\x1b[<0;3;4M');
  });
});

describe('the mouse and focus', () => {
  it("arrive in the pane's own coordinates and encoding, past column 223 too", async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach([], { cols: 300 });
    await qtm.ok('splitw', '-h', String.raw`stty raw -echo; printf '\033[?1002hready'; exec cat > got`);
    await terminal.waitFor('ready');
    expect(terminal.screen.modes.mouseTrackingMode).toBe('drag');
    terminal.type('\x1b[<0;241;3M\x1b[<32;10;4M\x1b[<0;10;4m');
    await expect.poll(() => qtm.read('got')).toBe(`\x1b[M z#\x1b[M@!$\x1b[M#!$`);
  });

  it('a pane hears when it loses and gains the focus, by the terminal or by a switch of window', async () => {
    const { terminal, expectGot } = await recorder('\\033[?1004h');
    terminal.type('\x1b[O\x1b[I');
    terminal.press('c');
    terminal.press('l');
    await expectGot('\x1b[O\x1b[I\x1b[O\x1b[I');
  });
});

describe('a paste', () => {
  it.each([
    ['', 'a\x02c\x1b[Ab'],
    ['\\033[?2004h', '\x1b[200~a\x02c\x1b[Ab\x1b[201~'],
  ])('triggers no binding, and has markers only if asked (%s)', async (modes, wanted) => {
    const { qtm, terminal, expectGot } = await recorder(modes);
    terminal.type('\x1b[200~a\x02c\x1b[200~\x1b[Ab\x1b[20');
    await expect.poll(() => qtm.read('got')).toContain('b');
    terminal.type('1~x');
    await expectGot(`${wanted}x`);
  });

  it('of 10 MB waits for a program that is not reading, blocks no other pane, and arrives whole', async () => {
    const qtm = new Qtm();
    const text = Array.from({ length: 500_000 }, (_, line) => `línea ${String(line).padStart(13, '0')}\r`).join('');
    const reader = `stty raw -echo; printf ready; until [ -e go ]; do sleep 0.1; done; head -c ${Buffer.byteLength(text)} > tmp; mv tmp got; cat`;
    const terminal = qtm.open(['new', reader]);
    await terminal.waitFor('ready');
    await terminal.pour(`\x1b[200~${text}\x1b[201~`);
    terminal.press('cecho other $((2 + 2))\r');
    await terminal.waitFor('other 4');
    qtm.write('go', '');
    const digest = (content: string) => createHash('sha1').update(content).digest('hex');
    await expect.poll(() => digest(qtm.read('got')), { timeout: 45_000 }).toBe(digest(text));
  });
});
