import { describe, expect, test } from 'vitest';
import { INTRODUCER_TIMEOUT_MS, InputDecoder, SEQUENCE_TIMEOUT_MS } from '../../../src/vt/input/decoder.ts';
import type { TerminalReply } from '../../../src/vt/input/events.ts';
import { Modifier } from '../../../src/vt/input/key.ts';
import { MAX_SEQUENCE_BYTES } from '../../../src/vt/input/scanner.ts';
import { fuzzInput } from '../../fuzz/input.ts';
import { decode, keyOf, Recorder, toBytes, utf8 } from './wire.ts';

/** Decodes whole, and checks that a byte at a time gives the same. */
function decodeBothWays(wire: string): Recorder {
  const whole = decode(wire);
  expect(decode(...wire).events).toEqual(whole.events);
  return whole;
}

describe('keys', () => {
  test.each([
    ['text', `aA% ${utf8('é日😀')}`, 'a A % Space é 日 😀'],
    ['control bytes', '\0\x01\b\t\n\r\x1c\x1f\x7f', 'C-Space C-a C-h Tab C-j Enter C-\\ C-_ BSpace'],
    ['Alt as a prefix', `\x1ba\x1bA\x1b\x02\x1b\r\x1b\x7f\x1b${utf8('é')}`, 'M-a M-A C-M-b M-Enter M-BSpace M-é'],
    ['cursor keys', '\x1b[A\x1bOB\x1b[1;5C\x1b[1;4D\x1b[H\x1bOF', 'Up Down C-Right M-S-Left Home End'],
    ['editing keys', '\x1b[1~\x1b[2~\x1b[3;2~\x1b[4~\x1b[5~\x1b[6~\x1b[Z', 'Home IC S-DC End PPage NPage BTab'],
    ['function keys', '\x1bOP\x1b[1;2R\x1bO5S\x1b[15~\x1b[24;5~', 'F1 S-F3 C-F4 F5 C-F12'],
    ['rxvt', '\x1b[a\x1bOd\x1b[7~\x1b[3$\x1b[11^\x1b[8@\x1b\x1b[A', 'S-Up C-Left Home S-DC C-F1 C-S-End M-Up'],
    ['the Linux console', '\x1b[[A\x1b[[E\x1b[25~', 'F1 F5 S-F3'],
    ['the application keypad', '\x1bOp\x1bOy\x1bOM\x1bOk', 'KP0 KP9 KPEnter KP+'],
    ['modifyOtherKeys', '\x1b[27;2;13~\x1b[27;6;65~\x1b[27;2;37~\x1b[27;6;65056~', 'S-Enter C-S-a % C-BTab'],
    ['its second format', '\x1b[13;2u\x1b[65;6u\x1b[37;2u', 'S-Enter C-S-a %'],
    ['kitty', '\x1b[27u\x1b[53:37;4u\x1b[P\x1b[13~\x1b[57376u\x1b[57419u', 'Escape M-% F1 F3 F13 Up'],
  ])('decodes %s', (_, wire, names) => {
    expect(decodeBothWays(wire).summary.join(' ')).toBe(names);
  });

  test('keeps every field of a kitty key', () => {
    expect(keyOf('\x1b[1092:1060:97;130:2;1060u')).toEqual({
      code: 1092,
      shifted: 1060,
      baseLayout: 97,
      modifiers: Modifier.Shift | Modifier.NumLock,
      action: 'repeat',
      text: 'Ф',
    });
  });

  test.each(['\x1b[1114112u', '\x1b[55296u', '\x1b[97;999u', '\x1b[97;1:4u', '\x1b[0u', '\x1b[27;5~', '\x1b[99~'])(
    'does not make a key of %j',
    (wire) => expect(decode(wire).summary).toEqual(['reply:other']),
  );

  test.each(['\xff', '\x80', '\xc0\xaf', '\xed\xa0\x80', '\xf4\x90\x80\x80', '\xe2\x82'])(
    'keeps each byte of %j, which is not UTF-8, and goes on',
    (wire) => {
      const keys = decodeBothWays(`${wire}a`).events.map(
        (event) => event.type === 'key' && (event.key.verbatim ?? event.key.text),
      );
      expect(keys).toEqual([...Array.from(toBytes(wire), (byte) => [byte]), 'a']);
    },
  );
});

describe('a lone Escape', () => {
  test('waits for the escape timeout', () => {
    const recorder = new Recorder().write('\x1b');
    recorder.decoder.escapeTimeoutMs = 25;
    expect([recorder.summary, recorder.decoder.pendingTimeoutMs()]).toEqual([[], 25]);
    expect([recorder.expire().summary, recorder.decoder.pendingTimeoutMs()]).toEqual([['Escape'], undefined]);
  });

  test('has no timer once the kitty protocol is confirmed, so a split mouse report cannot interrupt an agent', () => {
    const recorder = new Recorder();
    recorder.decoder.kittyConfirmed = true;
    expect(recorder.write('\x1b').decoder.pendingTimeoutMs()).toBeUndefined();
    expect(recorder.write('[<0;1;1M').summary).toEqual(['mouse']);
  });

  test.each([
    ['\x1b\x1b[<0;1;1M', 'Escape mouse'],
    ['\x1b\x1b[I', 'Escape focus'],
    ['\x1b\x1b]11;rgb:0/0/0\x07', 'Escape reply:color'],
    ['\x1b\x1bx', 'Escape M-x'],
    ['\x1b\x1b', 'M-Escape'],
  ])('reads %j as %s', (wire, summary) => expect(decodeBothWays(wire).summary.join(' ')).toBe(summary));
});

describe('half a sequence', () => {
  test.each(['\x1b[<0;1', '\x1b[1;', '\x1b]11;rgb:00', '\x1bP>|xt', '\x1b[M '])(
    '%j waits long and is not typed',
    (wire) => {
      const recorder = new Recorder().write(wire);
      expect(recorder.decoder.pendingTimeoutMs()).toBe(SEQUENCE_TIMEOUT_MS);
      expect(recorder.expire().write('a').summary).toEqual(['reply:other', 'a']);
    },
  );

  test.each([
    ['\x1b', '[<0;1;1M', 'Escape mouse'],
    ['\x1b[', '?62;22c', 'M-[ reply:primary-attributes'],
    ['\x1b]11;r', 'gb:0/0/0\x07', 'reply:other reply:color'],
    ['\x1b', '[200~a\r\x1b[201~', 'Escape paste-start <a\r> paste-end'],
    ['\x1b', '[A', 'Escape [ A'],
  ])('after %j expired, the late %j gives %j', (head, tail, summary) => {
    expect(decode(head).write(tail).summary.join(' ')).toBe(summary);
  });

  test.each(['\x1b[1;', '\x1b]11;rgb'])('%j is cut off by Ctrl+C or by the next sequence', (wire) => {
    expect(decodeBothWays(`${wire}\x03${wire}\x1b[A`).summary).toEqual(['reply:other', 'C-c', 'reply:other', 'Up']);
  });

  test.each([
    ['\x1b[', '1', 'm'],
    ['\x1b]52;', 'A', '\x1b\\'],
  ])('an overlong %j is skipped to its end without being held', (opener, filler, end) => {
    const recorder = new Recorder().write(opener, filler.repeat(3 * MAX_SEQUENCE_BYTES));
    expect(recorder.decoder.heldByteCount).toBe(0);
    expect(recorder.write(...end, 'a').summary).toEqual(['reply:other', 'a']);
  });
});

describe.each([']', 'P', '_', '[', 'O'])('Alt+%s', (character) => {
  test('is a key after a short wait', () => {
    const recorder = new Recorder().write(`\x1b${character}`);
    expect(recorder.decoder.pendingTimeoutMs()).toBe(INTRODUCER_TIMEOUT_MS);
    expect(recorder.expire().write('A', '1').summary).toEqual([`M-${character}`, 'A', '1']);
  });

  test('does not swallow what follows at once', () => {
    expect(decodeBothWays(`\x1b${character}hi\r`).summary).toEqual([`M-${character}`, 'h', 'i', 'Enter']);
    expect(decodeBothWays(`\x1b${character} \x03`).summary).toEqual([`M-${character}`, 'Space', 'C-c']);
  });
});

test('digits after Alt+] are typed when no reply comes of them', () => {
  expect(decode('\x1b]12').summary).toEqual(['M-]', '1', '2']);
});

describe('mouse and focus', () => {
  test.each([
    ['\x1b[<0;300;2M', { action: 'press', button: 'left', x: 299, y: 1, modifiers: 0 }],
    ['\x1b[<18;1;1m', { action: 'release', button: 'right', modifiers: Modifier.Ctrl }],
    ['\x1b[<32;-3;0M', { action: 'move', button: 'left', x: 0, y: 0 }],
    ['\x1b[<35;1;1M', { action: 'move', button: 'none' }],
    ['\x1b[<69;1;1M', { action: 'press', button: 'wheel-down', modifiers: Modifier.Shift }],
    ['\x1b[<128;1;1M', { button: 'back' }],
    ['\x1b[M#\xff!', { action: 'release', button: 'none', x: 222, y: 0 }],
  ])('decodes %j', (wire, mouse) => expect(decodeBothWays(wire).events).toMatchObject([{ type: 'mouse', mouse }]));

  test('decodes focus', () => {
    expect(decodeBothWays('\x1b[I\x1b[O').events).toMatchObject([{ focused: true }, { focused: false }]);
  });
});

describe('replies', () => {
  test.each<[string, TerminalReply]>([
    ['\x1b[?62;4;c', { kind: 'primary-attributes', parameters: [62, 4] }],
    ['\x1b[>41;390;0c', { kind: 'secondary-attributes', parameters: [41, 390, 0] }],
    ['\x1bP>|XTerm(390)\x1b\\', { kind: 'version', text: 'XTerm(390)' }],
    ['\x1b[?5u', { kind: 'kitty-flags', flags: 5 }],
    ['\x1b[?2026;2$y', { kind: 'mode', mode: 2026, value: 2, isPrivate: true }],
    ['\x1b[4;1$y', { kind: 'mode', mode: 4, value: 1, isPrivate: false }],
    ['\x1b]4;12;rgb:f/80/0000\x07', { kind: 'palette-color', index: 12, rgb: 0xff8000 }],
    ['\x1b]10;rgb:1212/3434/5656\x1b\\', { kind: 'color', target: 'foreground', rgb: 0x123456 }],
    ['\x1b]11;rgba:ffff/0000/0000/8000\x07', { kind: 'color', target: 'background', rgb: 0xff0000 }],
    ['\x1b]12;#0a0b0c\x07', { kind: 'color', target: 'cursor', rgb: 0x0a0b0c }],
    ['\x1b[?997;1n', { kind: 'color-scheme', scheme: 'dark' }],
    ['\x1b[?997;2n', { kind: 'color-scheme', scheme: 'light' }],
    ['\x1bP1+r524742=38\x1b\\', { kind: 'capability', name: 'RGB', value: '8' }],
    ['\x1bP1+r5463\x1b\\', { kind: 'capability', name: 'Tc', value: '' }],
    ['\x1bP0+r5463\x1b\\', { kind: 'capability', name: 'Tc', value: undefined }],
    ['\x1bP1$r0;4:3m\x1b\\', { kind: 'setting', value: '0;4:3m' }],
    ['\x1bP0$r\x1b\\', { kind: 'setting', value: undefined }],
    ['\x1b[6;18;9t', { kind: 'cell-pixels', width: 9, height: 18 }],
    ['\x1b[4;600;800t', { kind: 'window-pixels', width: 800, height: 600 }],
    ['\x1b]7501;?\x07', { kind: 'program-status', body: '?' }],
    ['\x1b]99;i=1:p=?;a=focus\x1b\\', { kind: 'notification', metadata: 'i=1:p=?', payload: 'a=focus' }],
    ['\x1b_Gi=1;OK\x1b\\', { kind: 'kitty-graphics', id: 1, isOk: true }],
    ['\x1b_Gi=1;EINVAL:no\x1b\\', { kind: 'kitty-graphics', id: 1, isOk: false }],
    ['\x1b[?2;0;1000;800S', { kind: 'graphics-attribute', item: 2, values: [1000, 800] }],
    ['\x1b[?1;3;0S', { kind: 'other', sequence: '\x1b[?1;3;0S' }],
    ['\x1b[12;40R', { kind: 'other', sequence: '\x1b[12;40R' }],
  ])('consumes %j between keys, however often it comes', (wire, reply) => {
    const event = { type: 'reply', reply };
    const [a, b] = decode('ab').events;
    expect(decodeBothWays(`a${wire}${wire}b`).events).toEqual([a, event, event, b]);
  });
});

describe('paste', () => {
  test('holds no keys, and ends at a marker split anywhere', () => {
    const content = '\x02d\x1b\x1b[A\x1b[201\xff\x1b[200~';
    expect(decodeBothWays(`\x1b[200~${content}\x1b[201~a`).summary).toEqual([
      'paste-start',
      `<${content}>`,
      'paste-end',
      'a',
    ]);
  });

  test('runs no timer, and outlasts any expiry', () => {
    const recorder = new Recorder().write('\x1b[200~one\r\x1b');
    expect(recorder.decoder.pendingTimeoutMs()).toBeUndefined();
    expect(recorder.expire().write('[201~a').summary).toEqual(['paste-start', '<one\r>', 'paste-end', 'a']);
  });

  test('can be ended without its marker', () => {
    const recorder = new Recorder().write('\x1b[200~one\x1b[20');
    recorder.decoder.endPaste();
    expect(recorder.write('a').summary).toEqual(['paste-start', '<one>', 'paste-end', 'a']);
  });

  test('starts at a marker that stalls after any of its bytes', () => {
    for (let stalls = 0; stalls < 32; stalls++) {
      const recorder = new Recorder();
      for (const [index, byte] of [...'\x1b[200'].entries()) {
        recorder.write(byte);
        if (stalls & (1 << index)) recorder.expire();
      }
      expect(recorder.write('~one\r').summary.slice(-2), stalls.toString(2)).toEqual(['paste-start', '<one\r>']);
    }
  });

  test('goes on in another decoder, from any byte', () => {
    const wire = 'a\xc3\xa9\x1b[200~one\r\x1b[201~b';
    for (let cut = 0; cut <= wire.length; cut++) {
      const [first, second] = [new Recorder().write(wire.slice(0, cut)), new Recorder()];
      second.events.push(...first.events);
      second.decoder.restore(first.decoder.save());
      expect(second.write(wire.slice(cut)).summary).toEqual(['a', 'é', 'paste-start', '<one\r>', 'paste-end', 'b']);
    }
  });

  test('an end marker with no start is not typed', () => {
    expect(decode('\x1b[201~').summary).toEqual(['reply:other']);
  });

  test('streams 10 MB as one slice a read, each a copy', () => {
    const slices: Uint8Array[] = [];
    const decoder = new InputDecoder((event) => event.type === 'paste' && slices.push(event.bytes));
    const read = Buffer.alloc(1 << 16);
    decoder.write(toBytes('\x1b[200~'));
    for (let count = 0; count < 160; count++) decoder.write(read.fill(0x20 + count));
    expect(slices.map((slice) => [slice.length, slice[0]])).toEqual(
      Array.from({ length: 160 }, (_, count) => [1 << 16, 0x20 + count]),
    );
  });
});

test('a short fuzz run holds every invariant', () => {
  expect(() => fuzzInput(1, 3000)).not.toThrow();
});
