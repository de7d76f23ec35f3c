import { describe, expect, it } from 'vitest';
import type { OuterTerminal } from '../support/outer-terminal.ts';
import { Qtm, report } from '../support/qtm.ts';

const QUIET = 'set -g notify-waiting off; set -g notify-error off; set -g notify-done off';

/** Agents `one`, `two` and `three` in %1 to %3, in a session of their own. */
async function fleet(qtm: Qtm): Promise<void> {
  await qtm.ok(
    'new',
    '-ds',
    'far',
    '-x',
    '160',
    '-y',
    '40',
    'cat',
    ';',
    'neww',
    '-dt',
    'far:',
    'cat',
    ';',
    'neww',
    '-dt',
    'far:',
    'cat',
  );
  await qtm.ok(
    'report',
    '-t%1',
    'working',
    '--app=one',
    '--progress=40',
    ';',
    'report',
    '-t%2',
    'done',
    '--app=two',
    '--message=All green',
  );
  await qtm.ok(
    'report',
    '-t%3',
    'waiting',
    '--app=three',
    '--kind=question',
    ';',
    'report',
    '-t%3',
    'working',
    '--id=s',
    '--title=Subtask one',
  );
  for (const [at, name] of ['one', 'two', 'three'].entries()) await qtm.ok('agent', 'rename', `-t%${at + 1}`, name);
}

function order(terminal: OuterTerminal): string[] {
  return [...terminal.text().matchAll(/^ . (one|two|three) /gm)].map(([, name]) => name);
}

async function openBoard() {
  const qtm = new Qtm(QUIET);
  const terminal = await qtm.attach(['new', '-s', 'home'], { cols: 110, rows: 30 });
  await fleet(qtm);
  terminal.press('A');
  await expect.poll(() => order(terminal)).toEqual(['three', 'two', 'one']);
  return { qtm, terminal, where: () => qtm.ok('list-clients', '-F', '#S #D') };
}

it("an agent's bell adds nothing to its tab and ends with its wait, and a plain pane's stays", async () => {
  const qtm = new Qtm(QUIET);
  const terminal = await qtm.attach(['new'], { cols: 110, rows: 30 });
  const ring = `read line; printf '\\a'; cat`;
  await qtm.ok('neww', '-dn', 'ideas', ring, ';', 'neww', '-dn', 'plain', ring);
  await qtm.ok('report', '-t%1', 'waiting', '--app=one', ';', 'send', '-t%1', 'Enter', ';', 'send', '-t%2', 'Enter');
  const flags = () => qtm.ok('lsw', '-F', '#{window_bell_flag}');
  await expect.poll(flags).toBe('0\n1\n1');
  await terminal.waitForStatus(/◆ +2 plain !/);
  await qtm.ok('report', '-t%1', 'working', '--app=one');
  expect(await flags()).toBe('0\n0\n1');
});

describe('the board', () => {
  it('closes for an Escape that arrives together with the prefix', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach(['new']);
    terminal.press('A');
    await terminal.waitFor('type to filter');
    terminal.type('\x1b\x02d');
    expect(await terminal.exited()).toBe(0);
  });

  it('says what each agent does, filters, and jumps', async () => {
    const { terminal, where } = await openBoard();
    expect(terminal.text()).toMatch(
      /◆ three +waiting +\d+s +has a question +· 1 subtask +three +far:2\.0\n.*All green +· new.*\n.*40%/,
    );
    expect(terminal.text()).toContain('● Subtask one');
    terminal.type('green');
    await expect.poll(() => order(terminal)).toEqual(['two']);
    terminal.type('\r');
    await expect.poll(where).toBe('far %2');
    terminal.press('b');
    await expect.poll(where).toBe('home %0');
  });

  it('opens the menu on a click, and jumps from there', async () => {
    const { terminal, where } = await openBoard();
    terminal.type('\x1b[<0;20;4M\x1b[<0;20;4m');
    await terminal.waitFor('g  Go to it');
    terminal.type('g');
    await expect.poll(where).toBe('far %1');
  });

  it('previews the selected pane live, and types into it', async () => {
    const { qtm, terminal, where } = await openBoard();
    await qtm.emit('%3', 'Which colour?\n');
    await terminal.waitFor('Which colour?');
    terminal.type('\tblue\r');
    await terminal.waitFor(/^blue\nblue$/m);
    expect(await qtm.capture('%3')).toContain('blue\nblue');
    terminal.type('\x02');
    await terminal.waitFor('Agents ›');
    expect(await where()).toBe('home %0');
  });

  it('keeps the selection on its agent when another goes, or begins to wait', async () => {
    const { qtm, terminal, where } = await openBoard();
    terminal.type('\x1b[B');
    await terminal.waitFor('─ two · ');
    await qtm.emit('%1', report('blocked', { app: 'one' }));
    await expect.poll(() => order(terminal)).toEqual(['three', 'one', 'two']);
    await qtm.emit('%3', report('clear'));
    await terminal.waitFor(/three +closed.*\n.*one +waiting.*\n.*two/);
    terminal.type('\r');
    await expect.poll(where).toBe('far %2');
  });

  it('is pinned as a sidebar that takes its room from the window', async () => {
    const { qtm, terminal, where } = await openBoard();
    terminal.type('\x13stty size\r');
    await terminal.waitFor('29 76');
    expect(terminal.text()).toMatch(/│ ◆ three .* now\n.*│ +has a question/);
    terminal.type('\x1b[<0;90;4M\x1b[<0;90;4m');
    await expect.poll(where).toBe('far %2');
    terminal.press('d');
    await terminal.exited();
    const next = qtm.open(['attach'], { cols: 110, rows: 30 });
    await next.waitFor('│ Agents');
    await qtm.ok('board', '-p');
    await next.waitUntilGone('Agents');
  });

  it('is a client of its own at 45x25, which wraps the preview and resizes nothing', async () => {
    const qtm = new Qtm(QUIET);
    await qtm.ok('new', '-d');
    await fleet(qtm);
    const sizes = () =>
      qtm.ok('list-panes', '-a', '-F', '#{pane_width}x#{pane_height} #{window_active} #{session_attached}');
    const before = await sizes();
    await qtm.emit('%3', `${'a long question '.repeat(8)}ends here?\n`);
    const phone = qtm.open(['board'], { cols: 45, rows: 25 });
    await phone.waitFor(/ends\s+here\?/);
    expect(order(phone)).toEqual(['three', 'two', 'one']);
    phone.type('\ryes\r');
    await phone.waitFor(/^yes\nyes$/m);
    phone.resize(40, 20);
    await expect.poll(() => qtm.ok('list-clients', '-F', '#{client_width}')).toBe('40');
    expect(await sizes()).toBe(before);
    phone.type('\x02\x03');
    expect(await phone.exited()).toBe(0);
  });
});
