import { expect, test } from 'vitest';
import { MarkerTracker } from '../../../src/vt/input/marker-tracker.ts';
import { classifyRead } from '../../../src/vt/input/stalled-paste.ts';
import { toBytes, toWire } from './wire.ts';

test.each([
  ['a\x1b[200~b', { kind: 'start', byteCount: 7 }, ''],
  ['\x1b[200~b\x1b\x1b[201~c', { kind: 'end', byteCount: 14 }, ''],
  ['\x1b[200~b\x1b[201', { kind: 'start', byteCount: 6 }, '\x1b[201'],
  ['\x1b[20x0~\x1b[A', undefined, ''],
])('the tracker finds the last marker of %j, however it is split', (wire, lastMarker, unfinished) => {
  for (let cut = 0; cut <= wire.length; cut++) {
    const tracker = new MarkerTracker();
    for (const read of [wire.slice(0, cut), wire.slice(cut)]) tracker.write(toBytes(read));
    expect([tracker.byteCount, tracker.lastMarker, toWire(tracker.unfinishedMarker)]).toEqual([
      wire.length,
      lastMarker,
      unfinished,
    ]);
  }
});

test.each([
  ['\x03', 'interrupt'],
  ['\x03\x03', 'interrupt'],
  ['\x1b[27;5;99~', 'interrupt'],
  ['\x1b[99;197u', 'interrupt'],
  ['\x1b[1089::99;5u', 'interrupt'],
  ['\x1b[57442;5u\x1b[99;5u\x1b[99;5:3u', 'interrupt'],
  ['\x1b[I\x1b[<0;1;1M\x1b[?62c\x1b[99;5:3u', 'reports'],
  ['\x03rm x\r', 'text'],
  ['x\x03', 'text'],
  ['\x1b[201~', 'text'],
  ['\x1b', 'text'],
])('in a stalled paste, %j is %s', (wire, kind) => {
  expect(classifyRead(toBytes(wire)).kind).toBe(kind);
});
