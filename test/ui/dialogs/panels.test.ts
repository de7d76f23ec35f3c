import { expect, it, vi } from 'vitest';
import { ClockDialog } from '../../../src/ui/dialogs/clock/clock.ts';
import { ConsentDialog } from '../../../src/ui/dialogs/consent/consent.ts';
import { PagerDialog } from '../../../src/ui/dialogs/pager/pager.ts';
import { PaneNumbersDialog } from '../../../src/ui/dialogs/pane-numbers/pane-numbers.ts';
import { PopupDialog } from '../../../src/ui/dialogs/popup/popup.ts';
import { Terminal } from '../../../src/vt/terminal.ts';
import { FakeHost, Shown } from '../../support/drawn.ts';

it('the pager wraps long lines, and scrolls no further than the end', () => {
  const shown = new Shown(new PagerDialog('Output', ['one', 'two', 'three', '0123456789'.repeat(5)]), 44, 7);
  expect(shown.press('G', 'Down').text).toMatchInlineSnapshot(`
    "
    ╭──────────────────────────────────────────╮
    │ Output                                   │
    │ three                                    │
    │ 0123456789012345678901234567890123456789 │
    │ 0123456789                               │
    │ q or Esc closes  ↑↓ scroll         3-5/5 │
    ╰──────────────────────────────────────────╯
    "
  `);
  expect(shown.press('Up').text).toContain('2-4/5');
});

it('a change applies only after a typed yes', () => {
  const apply = vi.fn();
  const shown = new Shown(new ConsentDialog('Install', ['-old', '+new'], apply), 48, 6);
  expect(shown.type('ye').press('Enter').text).toMatchInlineSnapshot(`
    "
    ╭──────────────────────────────────────────────╮
    │ Install                                      │
    │ -old                                         │
    │ +new                                         │
    │ Type yes to apply, or Esc: ye                │
    ╰──────────────────────────────────────────────╯
    "
  `);
  expect(shown.screen.cursor).toEqual({ x: 31, y: 4, visible: true });
  expect(apply).not.toHaveBeenCalled();
  shown.type('s').press('Enter');
  expect(apply).toHaveBeenCalledOnce();
});

it('the clock is large where it has room', () => {
  const clock = new ClockDialog(() => ({
    rect: { x: 0, y: 0, width: 42, height: 8 },
    time: '12:34',
    date: 'Monday 1 March',
  }));
  expect(new Shown(clock, 42, 8).text).toMatchInlineSnapshot(`
    "

        ██    ██████          ██████  ██  ██
      ████        ██    ██        ██  ██  ██
        ██    ██████          ██████  ██████
        ██    ██        ██        ██      ██
      ██████  ██████          ██████      ██

                  Monday 1 March
    "
  `);
});

it('pane numbers are plain in a small pane, and a letter chooses past the tenth', () => {
  const panes = [
    { id: 7, index: 10, rect: { x: 0, y: 0, width: 20, height: 8 }, isActive: true },
    { id: 8, index: 11, rect: { x: 21, y: 0, width: 8, height: 3 }, isActive: false },
  ];
  const [host, chosen] = [new FakeHost(), vi.fn()];
  const shown = new Shown(new PaneNumbersDialog(host, { durationMs: 0, panes: () => panes, chosen }), 30, 8, host);
  expect(shown.text).toMatchInlineSnapshot(`
    "

         ██    ██████       11
       ████    ██  ██
         ██    ██  ██
         ██    ██  ██
       ██████  ██████

          a · 20x8
    "
  `);
  shown.type('b');
  expect(chosen.mock.calls).toEqual([[8]]);
});

it('a popup frames its pane, and a key closes it only once the program has ended', () => {
  const terminal = new Terminal({ cols: 16, rows: 2, historyLimit: 0, version: '' });
  terminal.write(Buffer.from('hello'));
  const pane = { id: 1, terminal: () => terminal, hasEnded: vi.fn(() => false), close: vi.fn() };
  const locate = () => ({ x: 1, y: 0, width: 18, height: 4 });
  const shown = new Shown(new PopupDialog(pane, { title: 'Log', lines: 'double', locate }), 20, 4);
  expect(shown.press('Escape').screen.cursor).toEqual({ x: 7, y: 1, visible: true });
  pane.hasEnded.mockReturnValue(true);
  expect(shown.redraw().text).toMatchInlineSnapshot(`
    "
     ╔═ Log ══════════╗
     ║hello           ║
     ║                ║
     ╚═ Esc closes ═══╝
    "
  `);
  shown.press('Escape');
  expect(pane.close).toHaveBeenCalledOnce();
});
