import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Modifier } from '../../../src/vt/input/key.ts';
import type { Mouse } from '../../../src/vt/input/mouse.ts';
import { encodeAlternateScroll, encodeFocus, encodeMouse } from '../../../src/vt/input/mouse-encoder.ts';
import type { InputModes } from '../../../src/vt/input-modes.ts';
import { decode, modesWith, toWire, utf8 } from './wire.ts';

const click: Mouse = { action: 'press', button: 'left', x: 0, y: 1, modifiers: 0 };

function encode(mouse: Partial<Mouse>, modes: Partial<InputModes>): string {
  return toWire(encodeMouse({ ...click, ...mouse }, modesWith({ mouseTracking: 'motion', ...modes })));
}

test.each([
  ['off', []],
  ['press', ['press']],
  ['click', ['press', 'release', 'wheel']],
  ['drag', ['press', 'release', 'wheel', 'drag']],
  ['motion', ['press', 'release', 'wheel', 'drag', 'hover']],
] as const)('tracking mode %s reports %j', (mouseTracking, expected) => {
  const events: Record<string, Partial<Mouse>> = {
    press: {},
    release: { action: 'release' },
    wheel: { button: 'wheel-up' },
    drag: { action: 'move' },
    hover: { action: 'move', button: 'none' },
  };
  expect(Object.keys(events).filter((name) => encode(events[name], { mouseTracking }) !== '')).toEqual(expected);
});

test.each<[Partial<Mouse>, Partial<InputModes>, string]>([
  [{ modifiers: Modifier.Ctrl }, {}, '\x1b[M0!"'],
  [{ modifiers: Modifier.Ctrl }, { mouseTracking: 'press' }, '\x1b[M !"'],
  [{ action: 'release', button: 'right' }, {}, '\x1b[M#!"'],
  [{ action: 'release', button: 'right' }, { mouseEncoding: 'sgr' }, '\x1b[<2;1;2m'],
  [{ x: 222 }, {}, '\x1b[M \xff"'],
  [{ x: 223 }, {}, ''],
  [{ x: 223 }, { mouseEncoding: 'utf8' }, `\x1b[M ${utf8('\u0100')}"`],
  [{ x: 2015 }, { mouseEncoding: 'utf8' }, ''],
  [{ x: 2015 }, { mouseEncoding: 'sgr' }, '\x1b[<0;2016;2M'],
  [{ y: -1 }, { mouseEncoding: 'sgr' }, ''],
])('%j in modes %j is %j', (mouse, modes, expected) => expect(encode(mouse, modes)).toBe(expected));

test.each(['sgr', 'default'] as const)('the %s encoding round-trips presses and drags', (mouseEncoding) => {
  const mice = fc.record({
    action: fc.constantFrom('press', 'move'),
    button: fc.constantFrom('left', 'middle', 'right', 'wheel-up', 'wheel-right', 'back', 'button-11'),
    x: fc.nat(222),
    y: fc.nat(222),
    modifiers: fc.nat(7),
  });
  fc.assert(
    fc.property(mice, (mouse) => {
      expect(decode(encode(mouse, { mouseEncoding })).events).toEqual([{ type: 'mouse', mouse }]);
    }),
    { seed: 1 },
  );
});

test('alternate scroll turns the wheel into cursor keys unless the pane tracks the mouse', () => {
  const scroll = (modes: Partial<InputModes>): string =>
    toWire(encodeAlternateScroll({ ...click, button: 'wheel-down' }, modesWith(modes)));
  expect(scroll({ alternateScroll: true, applicationCursor: true })).toBe('\x1bOB');
  expect(scroll({ alternateScroll: true, mouseTracking: 'click' })).toBe('');
  expect(scroll({})).toBe('');
});

test('focus reaches only a pane that asked for it', () => {
  const asked = modesWith({ focusEvents: true });
  const reports = [encodeFocus(true, asked), encodeFocus(false, asked), encodeFocus(true, modesWith())];
  expect(reports.map(toWire)).toEqual(['\x1b[I', '\x1b[O', '']);
});
