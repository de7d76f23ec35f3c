/** What the benchmarks print. Each workload is deterministic, and has CR LF line ends as a pty would deliver them. */

interface Workload {
  title: string;
  /** At least `bytes` long, and never cut inside a line or a frame. It leaves the terminal's modes as they were. */
  generate(bytes: number, cols: number, rows: number): Buffer;
}

/** Returns a number from 0 up to, but not including, `bound`. */
type Random = (bound: number) => number;

const WORDS = (
  'request handler cache miss retry worker queue flush index shard token session upstream timeout connected ' +
  'compiled module resolved in the for with bytes ok GET /api/v2/items src/server/router.ts'
).split(' ');
const LEVELS = ['INFO ', 'INFO ', 'DEBUG', 'WARN ', 'ERROR'];
const UNICODE_WORDS = [
  ...'端末 多重化 日本語の文章 进程已经结束 测试通过 한국어 터미널 Привет κόσμος build'.split(' '),
  ...['✅', '🚀', '🎉', '👍🏽', '❤\ufe0f', '👩\u200d💻', 'cafe\u0301', 'nai\u0308ve', 'Vie\u0323\u0302t'],
];
/** Longer output repeats a block of this size, which keeps generating it quick. */
const BLOCK_BYTES = 1 << 20;

export const workloads: Record<string, Workload> = {
  log: {
    title: 'Log lines',
    generate: (bytes) => repeat(bytes, (random, n) => `${logLine(random, n)}\r\n`),
  },
  color: {
    title: 'A colour on every word',
    generate: (bytes) =>
      repeat(bytes, (random) => {
        const words = times(8 + random(9), () => `\x1b[${colorCode(random)}m${pick(random, WORDS)}`);
        return `${words.join(' ')}\x1b[0m\r\n`;
      }),
  },
  unicode: {
    title: 'CJK, emoji and combining marks',
    generate: (bytes) =>
      repeat(bytes, (random) => `${times(10 + random(12), () => pick(random, UNICODE_WORDS)).join(' ')}\r\n`),
  },
  repaint: {
    title: 'Full-screen repaints',
    generate: (bytes, cols, rows) =>
      repeat(bytes, (random) => times(rows, (y) => `\x1b[${y + 1};1H${paintedRow(random, cols)}`).join('')),
  },
  region: {
    title: 'Scrolling in a region',
    generate: (bytes, _cols, rows) =>
      Buffer.concat([
        Buffer.from(`\x1b[3;${rows - 2}r\x1b[${rows - 2};1H`),
        repeat(bytes, (random, n) => `${logLine(random, n)}\r\n`),
        Buffer.from(`\x1b[r\x1b[${rows};1H`),
      ]),
  },
};

const wordsIn = (code: (random: Random) => string) => (random: Random) =>
  `${times(8 + random(9), () => `\x1b[${code(random)}m${pick(random, WORDS)}\x1b[0m`).join(' ')}\r\n`;

/** What fills the panes whose memory is measured. */
export const histories: Record<string, Workload> = {
  plain: { title: 'plain log lines', generate: workloads.log.generate },
  palette: {
    title: 'each word bold in one of 256 colours',
    generate: (bytes) =>
      repeat(
        bytes,
        wordsIn((random) => `1;38;5;${random(256)}`),
        bytes,
      ),
  },
  rgb: {
    title: 'each word in a 24-bit colour',
    generate: (bytes) =>
      repeat(
        bytes,
        wordsIn((random) => `38;2;${random(256)};${random(256)};${random(256)}`),
        bytes,
      ),
  },
};

function logLine(random: Random, n: number): string {
  const time = new Date(Date.UTC(2026, 0, 1) + n * 37).toISOString();
  const message = times(4 + random(10), () => pick(random, WORDS)).join(' ');
  return `${time} ${pick(random, LEVELS)} [worker-${random(16)}] ${message}`;
}

function colorCode(random: Random): string {
  const kind = random(4);
  if (kind === 0) return `38;2;${random(256)};${random(256)};${random(256)}`;
  return kind === 1 ? `38;5;${random(256)}` : `${31 + random(7)}`;
}

/** Most of a row of text in a few colours, then an erase, as an editor draws it. */
function paintedRow(random: Random, cols: number): string {
  const width = Math.floor(cols / 5) - 1;
  const spans = times(5, () => {
    const text = times(width, () => pick(random, WORDS)).join(' ');
    return `\x1b[38;5;${random(256)};48;5;${232 + random(8)}m${text.slice(0, width)}`;
  });
  return `${spans.join('')}\x1b[0m\x1b[K`;
}

function repeat(bytes: number, piece: (random: Random, n: number) => string, blockBytes = BLOCK_BYTES): Buffer {
  let seed = 1;
  const random: Random = (bound) => {
    seed = (seed * 48_271) % 0x7fffffff;
    return seed % bound;
  };
  const block: Buffer[] = [];
  const output: Buffer[] = [];
  for (let size = 0, n = 0; size < bytes; n++) {
    if (size < blockBytes) block.push(Buffer.from(piece(random, n)));
    output.push(block[n % block.length]);
    size += output[n].length;
  }
  return Buffer.concat(output);
}

function pick<T>(random: Random, choices: readonly T[]): T {
  return choices[random(choices.length)];
}

function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
