import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { encodeKey } from '../../../src/vt/input/key-encoder.ts';
import { terminfoKeysOf } from '../../../src/vt/input/terminfo-keys.ts';
import { terminalAfter } from '../../support/vt.ts';
import { modesWith, named, toWire } from './wire.ts';

const PLAIN = {
  ...{ kcuu1: 'Up', kcud1: 'Down', kcuf1: 'Right', kcub1: 'Left', khome: 'Home', kend: 'End', kich1: 'IC' },
  ...{ kdch1: 'DC', kpp: 'PPage', knp: 'NPage', kbs: 'BSpace', kcbt: 'BTab', kind: 'S-Down', kri: 'S-Up' },
  ...{ kent: 'KPEnter', kbeg: 'KPBegin', kp5: 'KPBegin', kel: 'C-End', kspd: 'C-z' },
  ...{ ka1: 'KP7', ka2: 'KP8', ka3: 'KP9', kb1: 'KP4', kb2: 'KP5', kb3: 'KP6', kc1: 'KP1', kc2: 'KP2', kc3: 'KP3' },
  ...{ kpADD: 'KP+', kpCMA: 'KP,', kpDIV: 'KP/', kpDOT: 'KP.', kpMUL: 'KP*', kpSUB: 'KP-', kpZRO: 'KP0' },
};
const MODIFIED = {
  ...{ UP: 'Up', DN: 'Down', RIT: 'Right', LFT: 'Left', HOM: 'Home', END: 'End' },
  ...{ IC: 'IC', DC: 'DC', PRV: 'PPage', NXT: 'NPage' },
};
const MODIFIERS = { '': 'S-', 3: 'M-', 4: 'M-S-', 5: 'C-', 6: 'C-S-', 7: 'C-M-' };
/** The mouse, a second form of Shift+Tab, and the VT220's Find and Select, which no keyboard has now. */
const NOT_KEYS = /^(kmous|kcbt2|kfnd|kslt|kFND\d?)$/;

function keyFor(capability: string, term: string): string {
  if (capability === 'kb2' && term === 'linux') return 'KPBegin';
  const number = Number(/^kf(\d+)$/.exec(capability)?.[1]);
  if (number <= 24) return `F${number}`;
  if (number > 24) return `${['C-', 'C-S-', 'M-', 'M-S-'][Math.floor((number - 25) / 12)]}F${((number - 1) % 12) + 1}`;
  const [, name, suffix] = /^k([A-Z]+)(\d?)$/.exec(capability) ?? [];
  return PLAIN[capability] ?? MODIFIERS[suffix] + MODIFIED[name];
}

/** The string capabilities of this machine's entry. It is empty if there is none. */
function entryOf(term: string): Map<string, string> {
  const source = spawnSync('infocmp', ['-x', '-1', term], { encoding: 'utf8' }).stdout ?? '';
  const bytesOf = (text: string) =>
    text.replace(/\\E|\\(\^)|\^(.)/g, (_, caret, control) =>
      control ? String.fromCharCode(control.charCodeAt(0) ^ 0x40) : (caret ?? '\x1b'),
    );
  return new Map([...source.matchAll(/^\t(\w+)=(.*),$/gm)].map(([, name, value]) => [name, bytesOf(value)]));
}

for (const term of [
  ...['xterm-256color', 'xterm', 'tmux-256color', 'tmux', 'screen-256color', 'screen', 'screen-256color-bce'],
  ...['screen.xterm-256color', 'linux', 'rxvt-unicode-256color'],
]) {
  const entry = entryOf(term);
  // Entries from before ncurses 6.1, as macOS has them, describe other keyboards.
  test.skipIf(entry.get('kbs') !== '\x7f')(`every key is what the terminfo entry ${term} promises`, () => {
    const { inputModes } = terminalAfter(entry.get('smkx') ?? '');
    const promised = [...entry].filter(([name]) => name.startsWith('k') && !NOT_KEYS.test(name));
    const sent = promised.map(([name]) => {
      return [name, toWire(encodeKey(named(keyFor(name, term)), inputModes, terminfoKeysOf(term)))];
    });
    expect(promised.length).toBeGreaterThan(20);
    expect(Object.fromEntries(sent)).toEqual(Object.fromEntries(promised));
  });
}

test('Home follows the entry in either cursor mode and on the keypad, but not under the kitty protocol', () => {
  const home = (name: string, modes = {}) =>
    toWire(encodeKey(named(name), modesWith(modes), terminfoKeysOf('tmux-256color')));
  expect([home('Home'), home('KPHome'), home('Home', { modifyOtherKeys: 2 })]).toEqual(Array(3).fill('\x1b[1~'));
  expect(home('Home', { kittyFlags: 1 })).toBe('\x1b[H');
});

test('the window name that shells send under these entries is not printed', () => {
  expect(terminalAfter('a\x1bkmake\x1b\\b', 20, 1).lines).toEqual(['ab']);
});
