import { createElement } from 'react';
import { describe, expect, it, vi } from 'vitest';
import { Form } from '../../../src/ui/components/form.tsx';
import { FormFields } from '../../../src/ui/components/form-fields.ts';
import { Label, Paragraph } from '../../../src/ui/components/label.tsx';
import { Line, Slot } from '../../../src/ui/components/regions.tsx';
import { Renderer, TileCache } from '../../../src/ui/components/renderer.ts';
import { TextEditor } from '../../../src/ui/components/text-editor.ts';
import { themeFor } from '../../../src/ui/theme.ts';
import { parseKeyName } from '../../../src/vt/input/key-names.ts';
import { draw } from '../../support/drawn.ts';

const view = (element, width: number, height: number, cache?) =>
  draw((renderer) => renderer.addView({ x: 0, y: 0, width, height }, element), width, height, cache);

function Broken() {
  throw new Error('broken');
}

describe('a tile', () => {
  it('is painted again when its props change, and not when only its slot does', () => {
    const cache = new TileCache();
    const Name = vi.fn(({ text }) => createElement(Label, { text }));
    const line = (text: string, age: string) => {
      const slot = createElement(Label, { text: age });
      return view(
        createElement(Line, { slot }, createElement(Name, { text }), createElement(Slot, { width: 3 })),
        9,
        1,
        cache,
      ).lines[0];
    };
    expect([line('a ', '1s'), line('a ', '2s'), line('b ', '2s')]).toEqual(['a 1s', 'a 2s', 'b 2s']);
    expect(Name).toHaveBeenCalledTimes(2);
  });

  it('that throws costs only its own place', () => {
    const onError = vi.fn();
    const renderer = new Renderer(themeFor({}), new TileCache(), onError);
    const lines = [
      createElement(Line, { key: 0 }, createElement(Broken)),
      createElement(Line, { key: 1 }, createElement(Label, { text: 'fine' })),
    ];
    renderer.addView({ x: 0, y: 0, width: 9, height: 2 }, lines);
    expect(renderer.layers.map(({ draw }) => draw().picture.rowAt(0).toText(0, 9))).toEqual(['', 'fine']);
    expect(onError).toHaveBeenCalledOnce();
  });

  it('is needed around text, which would otherwise be lost without a word', () => {
    expect(() => view(createElement(Label, { text: 'stray' }), 9, 1)).toThrow('outside a tile');
  });
});

it('a paragraph counts the lines that it has no room for', () => {
  const paragraph = createElement(Paragraph, {
    text: 'The tests pass, apart from two snapshots. Shall I update them, or leave them for you?',
  });
  expect(view(paragraph, 24, 3).lines).toEqual([
    ' The tests pass, apart',
    ' from two snapshots.',
    ' … and 2 more lines',
  ]);
});

describe('a field of many lines', () => {
  function form(text: string) {
    const editor = new TextEditor('', { isMultiline: true });
    const fields = new FormFields([
      { label: 'Name', editor: new TextEditor() },
      { label: 'Prompt', editor, height: 3 },
    ]);
    const press = (...names: string[]) => {
      for (const name of names) fields.key(parseKeyName(name));
      return view(createElement(Form, { heading: 'New', form: fields }), 23, 5);
    };
    press('Tab');
    fields.paste(text);
    return { editor, press };
  }

  it('wraps, and scrolls with the cursor', () => {
    const { text, cursor } = form('one\r\ntwo\n0123456789abc').press();
    expect(text).toMatchInlineSnapshot(`
      "
      ─ New ─────────────────
       Name
       Prompt     two
                  0123456789
                  abc
      "
    `);
    expect(cursor).toEqual({ x: 15, y: 4, visible: true });
  });

  it('moves by lines, and leaves the field from the first one', () => {
    const { editor, press } = form('one\nthree');
    expect(press('Up', 'M-Enter', 'Down', 'C-u').cursor).toMatchObject({ x: 12, y: 4 });
    expect(editor.text).toBe('one\n\n');
    expect(press('Up', 'Up', 'Up').cursor.y).toBe(1);
  });
});
