/** Output for property tests. The sequences come from the dispatch tables, so a new one is covered at once. */
import fc from 'fast-check';
import { CONTROLS } from '../../src/vt/handlers/controls.ts';
import { CSI_SEQUENCES } from '../../src/vt/handlers/csi.ts';
import { ESCAPE_SEQUENCES } from '../../src/vt/handlers/escapes.ts';
import { PRIVATE_MODES } from '../../src/vt/handlers/modes.ts';
import { inlineFile, multipartFile, pngOfSize, sixel } from '../support/cell-images.ts';

/** Raise `QTM_TEST_RUNS`, a multiplier, and vary `QTM_TEST_SEED` to search further than CI does. */
export function runs(count: number) {
  return { seed: Number(process.env.QTM_TEST_SEED ?? 1), numRuns: count * Number(process.env.QTM_TEST_RUNS ?? 1) };
}

export function joined(part: fc.Arbitrary<string>, maxLength: number) {
  return fc.array(part, { maxLength, size: 'max' }).map((parts) => parts.join(''));
}

/** Puts parameters between a form's prefix and the rest of it. */
export function csi(form: string, parameters: unknown[]): string {
  return `\x1b[${form.replace(/^[<=>?]?/, (prefix) => prefix + parameters.join(';'))}`;
}

export const CLUSTERS = ['é', 'o\u0308', '語', '한', '😀', '❤\ufe0f', '👩‍🔬', '👍🏽', '🇯🇵', '1\ufe0f\u20e3', '─', '…'];
export const CLUSTER_PARTS = ['\u0308', '\u200d', '\ufe0f', '\u20e3', '🏽', '🇯', '❤', '👩', '☝', '\u1161'];

export const word = fc.oneof(
  fc.string({ unit: fc.constantFrom(...'abcxyz q#'), minLength: 1, maxLength: 12 }),
  fc.constantFrom(...CLUSTERS),
);

export const rendition = fc
  .constantFrom(
    ...'0 0 1 2 3 4 4:3 21 5 7 8 9 53 22 24 27 31 92 39 44 103 49 59'.split(' '),
    ...['38;5;200', '48;5;17', '38;2;250;9;30', '48:2::1:90:3', '58:5:9', '58;2;7;8;9'],
  )
  .map((codes) => `\x1b[${codes}m`);

export const link = fc
  .constantFrom(';', ';https://a.test/', 'id=x;https://b.test/é')
  .map((body) => `\x1b]8;${body}\x1b\\`);

const parameters = fc.array(fc.oneof(fc.nat(6), fc.constantFrom('', 22, 23, 65, 999)), { maxLength: 5 });
const privateMode = fc.constantFrom(...PRIVATE_MODES.keys(), 6, 69, 69, 1049);

const cellImage = fc
  .tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 50 }))
  .chain(([width, height]) =>
    fc.constantFrom(
      sixel(`"1;1;${width};${height}`),
      sixel(`-!${width}?~--~`, '0;1'),
      inlineFile(pngOfSize(width, height)),
      multipartFile(pngOfSize(width, height), 30, 'inline=1;doNotMoveCursor=1'),
    ),
  );

const sequence = fc.oneof(
  fc.tuple(fc.constantFrom(...CSI_SEQUENCES.map(([form]) => form)), parameters).map((parts) => csi(...parts)),
  fc.tuple(fc.constantFrom(...'HHrs'), fc.nat(7), fc.nat(9)).map(([form, ...values]) => csi(form, values)),
  fc.tuple(fc.constantFrom(...'hhhlsr'), privateMode).map(([final, mode]) => `\x1b[?${mode}${final}`),
  fc.constantFrom(...ESCAPE_SEQUENCES.map(([form]) => `\x1b${form}`)),
  fc.constantFrom(...CONTROLS.map(([form]) => form), '\r\n', '\x1b[4h', '\x1b[4l', '\x1b[20h', '\x1b7', '\x1b8'),
  rendition,
  fc.oneof(
    link,
    cellImage,
    fc
      .constantFrom('2;✳ a', '0;b', '133;A', '133;C', '4;1;#123', '11;rgb:1/2/3', '104', '10;?', '7501;?', '52;c;YQ==')
      .map((body) => `\x1b]${body}\x07`),
    fc.constantFrom('\x1bP$qm\x1b\\', '\x1bPtmux;\x1b\x1b[1mé\x1b\\', '\x1b_Ga=q\x1b\\', '\x1b[62"p', '\x1b[>4;2m'),
  ),
);

/** Text and whole, well-formed sequences. */
export const output = joined(
  fc.oneof({ arbitrary: word, weight: 4 }, fc.constantFrom(...CLUSTER_PARTS), { arbitrary: sequence, weight: 6 }),
  40,
);

export const size = fc.tuple(fc.integer({ min: 1, max: 10 }), fc.integer({ min: 1, max: 6 }));
