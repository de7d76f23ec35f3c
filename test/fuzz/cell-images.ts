/** Sixel and OSC 1337 images for the output fuzzer: mostly sound, with odd numbers and damaged headers among them. */
import { bareTiff, inlineFile, multipartFile, pngOfSize, sixel } from '../support/cell-images.ts';
import { pick, type Random } from './random.ts';

const SIXEL_PARTS = [
  '~',
  '@',
  '?',
  '!20~',
  '!0A',
  '!',
  '$',
  '-',
  '---',
  '#1',
  '#1;2;9;9;9',
  '"1;1;20;40',
  '"',
  ';',
  '7',
  '\n',
  '\xff',
];
const HUGE_SIXEL_PARTS = ['!99999999999~', '"1;1;65535;65535', '"1;1;16384;1', '"1;1;1;2000'];
const LENGTHS = ['auto', '', '0', '1', '3', '20px', '50%', '1.5', '-1', 'NaN'];
const HEADERS = ['GIF89a\x10\0\x20\0', '\xff\xd8\xff\xe0\0\x04ab\xff\xc0\0\x11\x08\0\x20\0\x10\x03'];

export function randomSixel(random: Random): string {
  const parts = Array.from({ length: random(8) }, () => pick(random, random(300) ? SIXEL_PARTS : HUGE_SIXEL_PARTS));
  return sixel(parts.join(''), pick(random, ['', '0;1', '9;0;8', ';;;']));
}

export function randomInlineFile(random: Random): string {
  const file = pick(random, [
    pngOfSize(random(40), random(70)),
    bareTiff(2, 1, Buffer.alloc(8)),
    Buffer.from(pick(random, HEADERS), 'latin1'),
  ]);
  if (random(3) === 0) file[random(file.length)] = random(256);
  const sent = random(8) ? file : file.subarray(0, random(file.length));
  const args = [
    `width=${pick(random, LENGTHS)}`,
    `height=${pick(random, LENGTHS)}`,
    `preserveAspectRatio=${random(2)}`,
    `doNotMoveCursor=${random(2)}`,
  ].join(';');
  return random(4)
    ? inlineFile(sent, args)
    : multipartFile(sent, 5 + random(40), `inline=${random(4) ? 1 : 0};${args}`);
}
