import { describe, expect, it } from 'vitest';
import { Qtm } from '../support/qtm.ts';

async function showing(text: string, config = '', options = {}) {
  const qtm = new Qtm(config);
  const terminal = qtm.open(['new', `cat ${qtm.write('text', `${text}\nready\n`)}; exec cat`], {
    cols: 40,
    rows: 12,
    ...options,
  });
  await terminal.waitFor('ready');
  const expectCopied = async (copied: string) => {
    await expect.poll(async () => (await qtm.run('show-buffer')).stdout).toBe(copied);
  };
  return { qtm, terminal, expectCopied };
}

const numbered = (count: number) => Array.from({ length: count }, (_, line) => `line ${line}`).join('\n');
const VI = 'set -g mode-keys vi';

/** An SGR report at a 0-based cell. */
const mouse = (code: number, x: number, y: number, final = 'M') => `\x1b[<${code};${x + 1};${y + 1}${final}`;
const click = (x: number, y: number, button = 0) => mouse(button, x, y) + mouse(button, x, y, 'm');
const drag = (x: number, y: number, toX: number, toY: number) =>
  mouse(0, x, y) + mouse(32, toX, toY) + mouse(0, toX, toY, 'm');

describe('copy mode', () => {
  it.each([
    ['emacs', '', '\x1b<\x1bf\x06\x00\x05\x1bw', 'two 三'],
    ['vi characters', VI, 'gw e\r', 'two'],
    ['vi with a count', VI, 'g2w $\r', '三\n'],
    ['vi lines', VI, 'gjVj\r', 'four five\nsix seven\n'],
    ['a vi block', VI, 'gjl \x16jl\r', 'ou\nix'],
  ])('selects by the keys of %s', async (_, config, keys, copied) => {
    const { terminal, expectCopied } = await showing('one two 三\nfour five\nsix seven', config);
    terminal.press(`[${keys}`);
    await expectCopied(copied);
    await expect.poll(() => terminal.received).toContain(`\x1b]52;c;${Buffer.from(copied).toString('base64')}\x07`);
  });

  it('searches as you type, across a soft wrap, with a count, and copies the line joined', async () => {
    const long = `${'x'.repeat(37)}needle and more`;
    const { qtm, terminal, expectCopied } = await showing(`Needle\n${long}\n${numbered(50)}`, VI);
    terminal.press('[?nee');
    await terminal.waitFor('2 of 2');
    terminal.type('dle\r');
    await expect.poll(() => qtm.format('#{search_match} #{copy_cursor_x}')).toBe('needle 37');
    const y = Number(await qtm.format('#{copy_cursor_y}'));
    await expect
      .poll(() =>
        [terminal.cell(39, y), terminal.cell(2, y + 1), terminal.cell(3, y + 1)].map((cell) => cell.isBgDefault()),
      )
      .toEqual([false, false, true]);
    terminal.type('n');
    await terminal.waitFor('1 of 2');
    terminal.type('NV\r');
    await expectCopied(`${long}\n`);
  });

  it('holds still while output arrives, and through a resize', async () => {
    const { qtm, terminal } = await showing(numbered(100));
    await qtm.ok('copy-mode', ';', 'send', '-X', 'search-backward', 'line 42');
    await terminal.waitFor('1 of 1');
    await terminal.waitForStatus('0 cat');
    const before = terminal.text();
    await qtm.emit('%0', 'later\n'.repeat(20_000));
    await expect.poll(() => qtm.format('#{history_size}')).toBe('10000');
    expect(terminal.text()).toBe(before);
    terminal.resize(5, 8);
    await expect.poll(() => qtm.format('#{pane_width} #{copy_cursor_line}')).toBe('5 line');
    terminal.resize(40, 12);
    await expect.poll(() => qtm.format('#{pane_width} #{copy_cursor_line}')).toBe('40 line 42');
    terminal.type('q');
    await terminal.waitFor('later');
  });

  it('jumps between prompts', async () => {
    const prompt = (command: string) => `\x1b]133;A\x07$ ${command}\n\x1b]133;C\x07${numbered(20)}`;
    const { qtm, terminal } = await showing(`${prompt('first')}\n${prompt('second')}`);
    for (const [keys, line] of [
      ['\x02[[', '$ second'],
      ['[', '$ first'],
      [']', '$ second'],
    ]) {
      terminal.type(keys);
      await expect.poll(() => qtm.format('#{copy_cursor_line}')).toBe(line);
    }
  });

  it("copies without an agent's gutter, to copy-command too", async () => {
    const { qtm, terminal, expectCopied } = await showing(
      '● def f():\n      return 1\n\n  f()',
      `${VI}; set -g copy-command "cat > copied"`,
    );
    terminal.press('[gV3jY');
    await expectCopied('def f():\n    return 1\n\nf()\n');
    await expect.poll(() => qtm.read('copied')).toBe('def f():\n    return 1\n\nf()\n');
  });

  it('pastes with brackets only to a program that asked', async () => {
    const qtm = new Qtm();
    const terminal = qtm.open(['new', 'stty raw -echo; echo ready; exec cat > got']);
    await terminal.waitFor('ready');
    await qtm.feed('a\nb', 'load-buffer', '-');
    terminal.press(']');
    await expect.poll(() => qtm.read('got')).toBe('a\rb');
    await qtm.emit('%0', '\x1b[?2004hasked');
    await terminal.waitFor('asked');
    terminal.press(']');
    await expect.poll(() => qtm.read('got')).toBe('a\rb\x1b[200~a\rb\x1b[201~');
  });

  it('gives up on a search that would never end', async () => {
    const { qtm } = await showing(`${'a'.repeat(39)}!`);
    await qtm.ok('copy-mode', ';', 'send', '-X', 'search-backward', '^(a+)+$');
    expect(await qtm.run('send', '-X', 'search-backward', '^(a+)+\\1$')).toMatchObject({
      status: 1,
      stderr: 'the search took too long (the limit is 1 s): ^(a+)+\\1$\n',
    });
  });

  it('searches every pane, and jumps to the hit', async () => {
    const { qtm, terminal } = await showing('nothing', '', { cols: 80, rows: 24 });
    await qtm.ok('new', '-ds', 'far', 'seq 500; echo the rare word; seq 500; cat');
    await expect.poll(async () => (await qtm.run('search-panes', 'rare')).stdout).toBe('far:0.0:-478: the rare word\n');
    terminal.press('Frare');
    await terminal.waitFor(/far:0\.0 +the rare word\n─+\n499\n500\nthe rare word/);
    terminal.type('\r');
    await expect.poll(() => qtm.ok('list-clients', '-F', '#S #{copy_cursor_word}')).toBe('far rare');
  });
});

describe('the mouse', () => {
  it('focuses a pane and a tab, and drags a border', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    await qtm.ok('splitw', '-h', ';', 'neww', '-dn', 'second');
    await terminal.waitForStatus('second');
    terminal.type(click(5, 5) + drag(40, 3, 20, 9));
    await expect.poll(() => qtm.format('#D #{pane_width}')).toBe('%0 20');
    terminal.type(click(terminal.statusLine().indexOf('second'), 23));
    await expect.poll(() => qtm.format('#W')).toBe('second');
  });

  it('wheels into the scrollback and out again', async () => {
    const { qtm, terminal } = await showing(numbered(100));
    terminal.type(mouse(64, 5, 5).repeat(2));
    await terminal.waitFor(/^line 85 +\[6\/91\]/);
    terminal.type(mouse(65, 5, 5).repeat(2));
    await expect.poll(() => qtm.format('#{pane_in_mode}')).toBe('0');
  });

  it.each([
    ['a drag', drag(4, 0, 3, 1), 'two\nfour'],
    ['a double click', click(5, 1).repeat(2), 'five'],
    ['a triple click', click(5, 1).repeat(3), 'four five'],
  ])('copies by %s', async (_, reports, copied) => {
    const { qtm, terminal, expectCopied } = await showing('one two\nfour five');
    terminal.type(reports);
    await expectCopied(copied);
    expect(await qtm.format('#{pane_in_mode}')).toBe('0');
  });

  it('scrolls while a drag rests on the edge', async () => {
    const { terminal, expectCopied } = await showing(numbered(14));
    terminal.type(mouse(0, 5, 2) + mouse(32, 0, 0));
    await terminal.waitFor(/^line 0/);
    terminal.type(mouse(0, 0, 0, 'm'));
    await expectCopied(numbered(8));
  });

  it('gives every click of a double click to a program that asked, and the wheel as arrows to a pager', async () => {
    const qtm = new Qtm();
    const terminal = qtm.open(['new', String.raw`stty raw -echo; printf '\033[?1049hready'; exec cat > got`]);
    await terminal.waitFor('ready');
    terminal.type(mouse(64, 1, 1));
    await expect.poll(() => qtm.read('got')).toBe('\x1b[A');
    await qtm.emit('%0', '\x1b[?1000h\x1b[?1006hasked');
    await terminal.waitFor('asked');
    terminal.type(click(3, 3).repeat(2));
    await expect.poll(() => qtm.read('got')).toBe(`\x1b[A${click(3, 3).repeat(2)}`);
  });

  it('opens a menu, and is left to the terminal when off', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    terminal.type(click(10, 2, 2));
    await terminal.waitFor('Split left and right');
    terminal.type(click(14, 3));
    await expect.poll(() => qtm.format('#{window_panes}')).toBe('2');
    await qtm.ok('set', '-g', 'mouse', 'off');
    await expect.poll(() => terminal.screen.modes.mouseTrackingMode).toBe('none');
  });
});
