import { describe, expect, it, vi } from 'vitest';
import { HelpDialog } from '../../../src/ui/dialogs/help/help.ts';
import { MenuDialog, menuSize } from '../../../src/ui/dialogs/menu/menu.ts';
import { PickerDialog } from '../../../src/ui/dialogs/picker/picker.ts';
import { FakeHost, Shown } from '../../support/drawn.ts';

describe('a picker', () => {
  const item = (label: string, more = {}) => ({
    key: label,
    label,
    note: `about ${label}`,
    preview: () => ({ lines: [`inside ${label}`] }),
    choose: vi.fn(),
    ...more,
  });
  const open = (items) => {
    const host = new FakeHost();
    return new Shown(
      new PickerDialog(host, { title: 'Windows', placeholder: 'type to filter', items: () => items }),
      50,
      9,
      host,
    );
  };

  it('shows a tree with marks, folds it, and chooses by a click', () => {
    const web = item('web', { marks: [{ state: 'waiting' }, { state: 'done' }] });
    const shown = open([item('shop', { children: [web] }), item('docs')]);
    expect(shown.text).toMatchInlineSnapshot(`
      "
       Windows › type to filter
       ▾ shop       about shop
           web  ◆✓  about web
         docs       about docs
      ──────────────────────────────────────────────────
      inside shop


       Enter chooses  Esc closes  ↑↓ move  ←→ fold  1/3
      "
    `);
    expect(shown.press('Left').text).not.toContain('web');
    shown.press('Right').click('web');
    expect(web.choose).toHaveBeenCalledOnce();
  });

  it('asks before it removes, and then comes back', () => {
    const run = vi.fn();
    const shown = open([item('shop', { remove: { question: 'Close shop?', run } })]);
    expect(shown.press('C-x').text.trim()).toBe('Close shop? (y/n)');
    expect(shown.type('y').text).toContain('Windows ›');
    expect(run).toHaveBeenCalledOnce();
  });

  it('draws only the rows in view of a long list', () => {
    const shown = open(Array.from({ length: 10_000 }, (_, at) => item(`row ${at}`)));
    expect(shown.press('NPage', 'NPage').text).toMatch(/row 4 .*\n.*row 5 .*\n.*row 6 [\s\S]*7\/10000/);
    expect(shown.screen.renderer.targets).toHaveLength(3);
  });
});

describe('the help', () => {
  const entries = [
    { section: 'Panes', keys: 'C-b %', note: 'Split to the right', command: 'split-window -h', run: vi.fn() },
    {
      section: 'Panes',
      keys: 'C-b z',
      note: 'Zoom this pane until the same key is pressed again',
      command: 'resize-pane -Z',
      run: vi.fn(),
    },
    { section: 'Windows', keys: 'C-b c', note: 'New window', command: 'new-window', run: vi.fn() },
  ];

  it('lists keys by section, searches their commands too, and runs one', () => {
    const shown = new Shown(new HelpDialog(entries, 'C-b'), 50, 12);
    expect(shown.text).toMatchInlineSnapshot(`
      "
      ╭────────────────────────────────────────────────╮
      │ Keys › type to search; C-b means Ctrl+b        │
      │                                                │
      │ Panes                                          │
      │   C-b %  Split to the right                    │
      │   C-b z  Zoom this pane until the same key is… │
      │                                                │
      │ Windows                                        │
      │   C-b c  New window                            │
      │                                                │
      │ Enter runs  Esc closes  ↑↓ choose          1/3 │
      ╰────────────────────────────────────────────────╯
      "
    `);
    shown.type('resize').press('Enter');
    expect(entries.map(({ run }) => run.mock.calls.length)).toEqual([0, 1, 0]);
  });

  it('shows the selected key even where there is no room for a frame', () => {
    expect(new Shown(new HelpDialog(entries, 'C-b'), 30, 1).text.trim()).toBe('C-b %  Split to the right');
  });
});

describe('a menu', () => {
  const items = [
    { label: 'Split', key: 's', isEnabled: true },
    { label: '', key: '', isEnabled: false },
    { label: 'Swap', key: '', isEnabled: false },
    { label: 'Close pane', key: 'x', isEnabled: true },
  ];
  const open = (chosen) =>
    new Shown(
      new MenuDialog({ title: 'Pane', items, rect: { x: 2, y: 1, ...menuSize('Pane', items) } }, chosen),
      30,
      8,
    );

  it('is drawn where it was put, and steps over what is disabled', () => {
    const chosen = vi.fn();
    const shown = open(chosen);
    expect(shown.text).toMatchInlineSnapshot(`
      "

        ╭─ Pane ─────────╮
        │ Split        s │
        │────────────────│
        │ Swap           │
        │ Close pane   x │
        ╰────────────────╯
      "
    `);
    shown.press('Down', 'Enter');
    expect(chosen.mock.calls).toEqual([[3]]);
  });

  it('takes a click only on an item that is enabled', () => {
    const chosen = vi.fn();
    open(chosen).click('Swap').click('Swap', 'release').click('Split').click('Split', 'release');
    expect(chosen.mock.calls).toEqual([[0]]);
  });
});
