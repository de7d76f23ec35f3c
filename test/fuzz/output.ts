/**
 * A seeded fuzzer for the output parser. Each input is a few sequences from the dispatch tables, with odd parameters,
 * cut short or mixed with noise. Inputs go to a pair of terminals, whole to one and in pieces to the other, and a
 * pair takes many inputs and resizes so that state builds up. Both must keep their invariants and limits, agree with
 * each other, reply only in fixed forms and still work afterwards.
 */
import assert from 'node:assert/strict';
import { captureLines } from '../../src/vt/capture.ts';
import { CONTROLS } from '../../src/vt/handlers/controls.ts';
import { CSI_SEQUENCES } from '../../src/vt/handlers/csi.ts';
import { ESCAPE_SEQUENCES } from '../../src/vt/handlers/escapes.ts';
import { PRIVATE_MODES } from '../../src/vt/handlers/modes.ts';
import * as limits from '../../src/vt/limits.ts';
import { OSC_COMMANDS } from '../../src/vt/osc/commands.ts';
import { randomKittyCommand } from '../support/kitty-commands.ts';
import { restoredCopy, TestTerminal } from '../support/vt.ts';
import { CLUSTER_PARTS, CLUSTERS, csi } from '../vt/arbitraries.ts';
import { checkInvariants, snapshotOf } from '../vt/inspection.ts';
import { randomInlineFile, randomSixel } from './cell-images.ts';
import { pick, type Random, seededRandom } from './random.ts';

const INPUTS_PER_PAIR = 40;
/** Text that appears in no reply of the terminal's own. */
const CANARY = 'canary';

const latin1 = (text: string): string => Buffer.from(text).toString('latin1');
const TEXT = ['a', 'word ', 'a longer run of text', ...CLUSTERS, ...CLUSTER_PARTS, '\u0308'.repeat(40)].map(latin1);
const NOISE = ['\x1b', '\x1b[', '\x1b]', '\x1bP', '\x1b\\', '\x18', '\x9c', '\xc2\x9b', '\xf0\x9f', '\xed\xa0\x80'];
const NUMBERS = ['', 22, 23, 38, 48, 58, 62, 65, 255, 256, 996, '4:3', '38:2::1:2', '58:5'];
const HUGE_NUMBERS = [65_535, 65_536, 2 ** 31, 1e20];
const MODES = [...PRIVATE_MODES.keys(), 6, 69, 69, 1049];
const OSC_CODES = [...OSC_COMMANDS.keys(), 8, 8, 1, 66, ''];
const FIELDS = [
  ...['', '?', '1', '4', '256', 'A', 'D', 'c', 'YWJj', '#123', 'rgb:1/2/3', 'notify', 'foreground=?', '\xff\n'],
  ...[
    'file:///%ff%',
    'P;Cwd=/\\x1b',
    'Copy=:YQ==',
    'SetMark',
    'ReportCellSize',
    'FileEnd',
    'ClearScrollback',
    'CursorShape=1',
    'RemoteHost=a@b',
  ],
  ...['type=write', 'type=wdata', 'type=wdata:mime=dGV4dC9wbGFpbg==', CANARY, `${CANARY}=?`, `i=${CANARY}:p=?`],
];
const STRINGS = ['P$qm', 'P$q"p', `P$q${CANARY}`, 'P+q4d73;;', `P+q${CANARY}`, 'Pq#0', '_Ga=q', '^', 'X'];
const LENGTHS = [limits.MAX_TITLE_LENGTH, limits.MAX_LINK_LENGTH, limits.MAX_STRING_BYTES];

function times(count: number, make: () => unknown): unknown[] {
  return Array.from({ length: count }, make);
}

function parameter(random: Random): unknown {
  if (random(400) === 0) return pick(random, HUGE_NUMBERS);
  return random(5) ? random(9) : pick(random, NUMBERS);
}

function oscBody(random: Random): string {
  const body = [pick(random, OSC_CODES), ...times(random(4), () => pick(random, FIELDS))].join(';');
  return random(100) ? body : body.padEnd(pick(random, LENGTHS) - 2 + random(8), pick(random, ['A', ';', ';1;?']));
}

const FRAGMENTS: ((random: Random) => string)[] = [
  (random) => pick(random, TEXT),
  (random) => pick(random, TEXT) + pick(random, TEXT),
  (random) => pick(random, CONTROLS)[0],
  (random) => `\x1b${pick(random, ESCAPE_SEQUENCES)[0]}`,
  (random) => `\x1b[?${pick(random, MODES)}${pick(random, [...'hhhlsr'])}`,
  (random) => csi(pick(random, [...'HHrsmm']), [parameter(random), parameter(random)]),
  (random) =>
    csi(
      pick(random, CSI_SEQUENCES)[0],
      times(random(2), () => parameter(random)),
    ),
  (random) =>
    csi(
      pick(random, CSI_SEQUENCES)[0],
      times(random(50) ? random(9) : limits.MAX_PARAMETERS - 1 + random(3), () => parameter(random)),
    ),
  (random) => `\x1b]${oscBody(random)}${pick(random, ['\x07', '\x1b\\'])}`,
  (random) => (random(2) ? pick(random, [randomSixel, randomInlineFile])(random) : latin1(randomKittyCommand(random))),
  (random) => {
    const kind = random(6);
    if (kind === 0) return `\x1b${pick(random, STRINGS)}\x1b\\`;
    if (kind === 1) return `\x1bPtmux;${fragment(random).replaceAll('\x1b', '\x1b\x1b')}\x1b\\`;
    if (kind === 2) return fragment(random).slice(0, random(8));
    if (kind === 3) return pick(random, ['\x1b[22t', '\x1b[>1u', '\x1b[4h', '\n']).repeat(random(20));
    return kind === 4 ? pick(random, NOISE) : String.fromCharCode(random(256));
  },
];

function fragment(random: Random): string {
  return pick(random, FRAGMENTS)(random);
}

function checkEvents(whole: TestTerminal, split: TestTerminal): void {
  const events = whole.events.splice(0);
  assert.deepEqual(split.events.splice(0), events, 'a split changed the events');
  for (const event of events) {
    if (event.type !== 'reply') continue;
    assert.match(event.data, /^\x1b[[\]P_][ -~]+(\x07|\x1b\\)?$/);
    // The protocol of OSC 99 has a reply repeat the query's id.
    assert.doesNotMatch(event.data.replace(/^\x1b]99;i=[\w+.-]+:/, ''), new RegExp(`${CANARY}|undefined|NaN|-\\d`));
  }
}

function checkAfterwards(whole: TestTerminal, split: TestTerminal, historyLimit: number): void {
  assert.deepEqual(snapshotOf(split), snapshotOf(whole), 'a split changed the screen');
  captureLines(whole, { start: -whole.historySize, end: whole.rows - 1, escapes: true, joinWrapped: true });
  checkInvariants(restoredCopy(whole, historyLimit), historyLimit);
  // The first byte settles an ESC left inside a tmux wrapper.
  assert(whole.ask('\x18\x1bcx\x1b[5n').endsWith('\x1b[0n') && whole.lines[0] === 'x', 'it does not recover');
}

/** `log` gets each step before it is taken. */
function fuzzPair(random: Random, count: number, log: unknown[]): void {
  const size = (): [number, number] => [1 + random(random(8) ? 12 : 90), 1 + random(7)];
  const historyLimit = pick(random, [0, 3, 12]);
  const first = size();
  const [whole, split] = [new TestTerminal(...first, historyLimit), new TestTerminal(...first, historyLimit)];
  whole.allowChecksum = split.allowChecksum = true;
  log.push([...first, historyLimit]);
  for (let index = 0; index < count; index++) {
    const wire = times(1 + random(6), () => fragment(random)).join('');
    const bytes = Buffer.from(wire, 'latin1');
    log.push(wire);
    whole.feed(bytes);
    for (let at = 0; at < bytes.length; ) {
      const length = 1 + random(bytes.length > 200 ? 500 : 5);
      split.feed(bytes.subarray(at, at + length));
      at += length;
    }
    checkInvariants(whole, historyLimit);
    if (random(8) === 0) {
      const next = size();
      log.push(next);
      checkInvariants(whole.resized(...next), historyLimit);
      split.resize(...next);
    }
    checkEvents(whole, split);
  }
  checkAfterwards(whole, split, historyLimit);
}

/** Throws at the first failure, with the size, history limit, inputs and resizes that led to it. */
export function fuzzOutput(seed: number, count: number): void {
  const random = seededRandom(seed);
  for (let done = 0; done < count; done += INPUTS_PER_PAIR) {
    const log: unknown[] = [];
    try {
      fuzzPair(random, Math.min(INPUTS_PER_PAIR, count - done), log);
    } catch (cause) {
      throw new Error(`seed ${seed} failed after ${done} inputs: ${JSON.stringify(log)}`, { cause });
    }
  }
}
