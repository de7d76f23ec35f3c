/** Commands of the kitty graphics protocol, for examples, property tests and the fuzzer. */
import { deflateSync } from 'node:zlib';
import { PLACEHOLDER_MARKS } from '../../src/vt/images/kitty/marks.ts';

export function kitty(keys: string, payload: Uint8Array | string = ''): string {
  return `\x1b_G${keys}${payload.length > 0 ? `;${Buffer.from(payload).toString('base64')}` : ''}\x1b\\`;
}

/** As programs send an image: the keys on the first chunk only. */
export function kittyInChunks(keys: string, payload: Uint8Array, chunkBytes = 3072): string {
  let commands = '';
  for (let at = 0; at < payload.length; at += chunkBytes) {
    const more = `m=${at + chunkBytes < payload.length ? 1 : 0}`;
    commands += kitty(at === 0 ? `${keys},${more}` : more, payload.subarray(at, at + chunkBytes));
  }
  return commands;
}

/** The marks are the row, the column and the top byte of the image's id. */
export function placeholder(...marks: number[]): string {
  return `\u{10eeee}${marks.map((mark) => PLACEHOLDER_MARKS[mark]).join('')}`;
}

/** All of a PNG that the emulator reads. */
export function pngStart(width: number, height: number): Buffer {
  const start = Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1'), Buffer.alloc(17)]);
  start.writeUInt32BE(width, 16);
  start.writeUInt32BE(height, 20);
  return start;
}

/**
 * One command or run of placeholders. Ids come from a small range, so that commands meet each other's images.
 * `below(n)` gives a whole number from 0 to n - 1.
 */
export function randomKittyCommand(below: (limit: number) => number): string {
  const pick = <T>(...choices: T[]): T => choices[below(choices.length)];
  const value = (): number | string => (below(10) > 0 ? below(7) : pick(40, 999, 2 ** 32 - 1, 2 ** 32, -1, '', 'x'));
  const someOf = (names: string): string[] =>
    [...names].flatMap((name) => (below(5) === 0 ? `${name}=${value()}` : []));
  const name = (): string => pick(`i=${1 + below(3)}`, `i=${1 + below(3)}`, `I=${1 + below(2)}`, 'q=0');
  const placing = (): string[] => [...someOf('pxywhXYcrCUq'), `z=${pick(0, 0, 1, -1, -(2 ** 31))}`];
  const transmission = (): string => {
    const [width, height] = [1 + below(4), 1 + below(4)];
    const [format, payload] = pick<[string, Buffer]>(
      [`f=24,s=${width},v=${height}`, Buffer.alloc(width * height * 3, 9)],
      [`s=${width},v=${height},o=z`, deflateSync(Buffer.alloc(width * height * 4, 9))],
      ['f=100', pngStart(width * 9, height * 17)],
      ['f=100,o=z', deflateSync(pngStart(width * 9, pick(height * 17, 2 ** 31)))],
      [someOf('fsvStP').join(','), Buffer.from('damaged')],
    );
    const keys = [`a=${pick(...'TTTTtqf')}`, name(), format, ...placing()].join(',');
    return below(12) === 0 ? kitty(`${keys},m=1`, payload) : kittyInChunks(keys, payload, pick(12, 3072));
  };
  const placeholders = (): string => {
    const cell = (): string => placeholder(...Array.from({ length: below(4) }, (_, at) => below(at === 2 ? 1 : 3)));
    return `\x1b[38;5;${1 + below(3)}m${Array.from({ length: 1 + below(4) }, cell).join('')}`;
  };
  return pick(
    transmission,
    transmission,
    placeholders,
    () => kitty([`a=${pick(...'pppppac?')}`, name(), ...placing()].join(',')),
    () => kitty(['a=d', `d=${pick(...'aAiInNcCpPqQrRxXyYzZf')}`, name(), ...someOf('pxyz')].join(',')),
  )();
}
