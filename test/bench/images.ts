/** Key echo and memory beside a pane that shows ten 1080p images a second, on each kind of outer terminal. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { deflateSync } from 'node:zlib';
import { pngChunk } from '../ui/codec/files.ts';
import { median, quantile, type Row, withRuns } from './harness.ts';
import { ECHO, echoes, type Measure, megabytesOf, onlyQtm, ROUNDS } from './probes.ts';

const WIDTH = 1920;
const HEIGHT = 1080;
const PICTURES = 5;
const WARM_UP_MS = 15_000;
/** Sixel and base64 use most of ASCII. */
const KEYS = ['é', 'ü'];

const graphics = (query: string) => /\x1b_Gi=(\d+)/.exec(query)?.[1];
const OUTER_TERMINALS: Record<string, { name?: string; hasKitty?: boolean; hasSixel?: boolean }> = {
  placeholders: { name: 'kitty(0.41.1)', hasKitty: true },
  placements: { name: 'Konsole 25.04', hasKitty: true },
  sixel: { name: 'XTerm(379)', hasSixel: true },
  blocks: {},
};

/** Like a screenshot of code: lines of specks on a plain ground. It takes about 0.4 MB. */
function screenshot(seed: number): Buffer {
  const stride = 1 + 3 * WIDTH;
  const pixels = Buffer.alloc(stride * HEIGHT, 24 + 8 * seed);
  let random = seed + 1;
  for (let y = 0; y < HEIGHT; y++) {
    pixels[y * stride] = 0;
    for (let x = 0; y % 20 < 12 && x < WIDTH * 0.6; x++) {
      random = (Math.imul(random, 1_103_515_245) + 12_345) >>> 0;
      if (random >>> 30 === 0) pixels.set([128 + (x % 128), 200, 255 - (y % 128)], y * stride + 1 + 3 * x);
    }
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(WIDTH);
  header.writeUInt32BE(HEIGHT, 4);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    pngChunk('IHDR', header),
    pngChunk('IDAT', deflateSync(pixels)),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
}

/** Replaces the last picture, as a video player does. */
function kittyFrame(png: Buffer): string {
  const chunks = png.toString('base64').match(/.{1,4096}/g);
  const keys = (at: number) =>
    `${at === 0 ? 'a=T,f=100,i=1,p=1,c=96,r=27,C=1,q=2,' : ''}m=${+(at < chunks.length - 1)}`;
  return chunks.map((chunk, at) => `\x1b_G${keys(at)};${chunk}\x1b\\`).join('');
}

export const images: Measure = async (subjects, folder) => {
  for (let seed = 0; seed < PICTURES; seed++)
    writeFileSync(join(folder, `frame-${seed}`), kittyFrame(screenshot(seed)));
  const player = join(folder, 'player.cjs');
  writeFileSync(
    player,
    `const fs = require('fs');
    let count = 0;
    setInterval(() => {
      fs.writeFileSync(1, fs.readFileSync(${JSON.stringify(join(folder, 'frame-'))} + (count++ % ${PICTURES})));
      fs.appendFileSync('count', '.');
    }, 100);`,
  );
  const rows: Row[] = [];
  for (const [way, { name, hasKitty, hasSixel }] of Object.entries(OUTER_TERMINALS)) {
    const answer = (query: string) =>
      [
        name && query.includes('\x1b[>0q') ? `\x1bP>|${name}\x1b\\` : '',
        hasKitty && graphics(query) ? `\x1b_Gi=${graphics(query)};OK\x1b\\` : '',
        query.includes('\x1b[16t') ? '\x1b[6;20;10t' : '',
        `\x1b[?62;${hasSixel ? '4;' : ''}22c`,
      ].join('');
    const answering = onlyQtm(subjects).map((subject) => ({ ...subject, answer }));
    await withRuns(answering, [ECHO, `exec node ${player}`], async ([run]) => {
      const chosen = run.command('list-clients', '-F', '#{client_images}');
      if (chosen !== way) throw new Error(`images are drawn as ${chosen}, not as ${way}`);
      const framesPlayed = () => readFileSync(join(run.home, 'count')).length;
      const processes = [run.serverPid(), run.clientPid];
      await sleep(WARM_UP_MS);
      const before = { at: performance.now(), frames: framesPlayed(), bytes: run.bytesReceived };
      const times: number[] = [];
      const memory: number[] = [];
      for (let round = 0; round < 2 * ROUNDS; round++) {
        times.push(...(await echoes(run, KEYS)));
        memory.push(megabytesOf(processes));
      }
      const seconds = (performance.now() - before.at) / 1000;
      const add = (title: string, qtm: number) => rows.push([`Images as ${way}: ${title}`, { qtm }]);
      add('taken from the pane, a second', (framesPlayed() - before.frames) / seconds);
      add('sent to the terminal, MB/s', (run.bytesReceived - before.bytes) / 1e6 / seconds);
      add('key echo, median ms', median(times));
      add('key echo, p99 ms', quantile(times, 0.99));
      add('PSS in the first half, MB', median(memory.slice(0, ROUNDS)));
      add('PSS in the second half, MB', median(memory.slice(ROUNDS)));
    });
  }
  return rows;
};
