/** How soon a diff of 20,000 lines opens, and what a key costs in it. Every line is changed, and shown side by side. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, quantile, ROWS, type Row, type Run, withRuns } from './harness.ts';
import { cpuNanoseconds, ECHO, type Measure, onlyQtm, ROUNDS } from './probes.ts';

/** Each is one removed line and one added line. */
const PAIRS = 10_000;
/** The screen, less the status line, the review's three bars, and the two rows that a new page keeps. */
const PAGE_ROWS = ROWS - 6;
/** As a held key repeats. */
const KEY_INTERVAL_MS = 33;
const DARK_BACKGROUND = '\x1b]11;rgb:1616/1616/1e1e\x07';

/** One character that only this line has. */
const markOf = (pair: number): string => String.fromCodePoint(0x4e00 + pair);

function writeFiles(folder: string, fileCount: number, call: string): void {
  const length = PAIRS / fileCount;
  for (let file = 0; file < fileCount; file++) {
    const lineOf = (pair: number) =>
      `export const item${pair} = await ${call}('${markOf(pair)}', { size: ${pair} });\n`;
    const lines = Array.from({ length }, (_, at) => lineOf(file * length + at));
    writeFileSync(join(folder, `part-${String(file).padStart(3, '0')}.ts`), lines.join(''));
  }
}

async function takeTurn(run: Run, fileCount: number): Promise<void> {
  const folder = join(run.home, 'shop');
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env: run.env });
  mkdirSync(folder);
  writeFiles(folder, fileCount, 'load');
  git('init', '-qb', 'main');
  git('add', '.');
  git('-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'first');
  const [pane, tty] = run.command('new-window', '-c', folder, '-PF', '#D #{pane_tty}', 'cat').split(' ');
  const report = async (state: string): Promise<void> => {
    writeFileSync(tty, `\x1b]7501;state=${state}\x07`);
    await sleep(1000);
    // This waits for the snapshot.
    run.command('agent', 'diff', '-t', pane, '--stat');
  };
  await report('working');
  writeFiles(folder, fileCount, 'fetchCached');
  await report('done');
}

/** A line in the middle of a page. A file takes a row for its heading and one after its lines. */
function markOnPage(page: number, fileCount: number): string {
  const length = PAIRS / fileCount;
  const row = page * PAGE_ROWS + PAGE_ROWS / 2;
  return markOf(Math.floor(row / (length + 2)) * length + Math.min(row % (length + 2), length - 1));
}

/** A server of its own for each round, so that the time includes all that is loaded on first use. */
function round(subjects: Parameters<Measure>[0], fileCount: number) {
  const colourful = onlyQtm(subjects).map((subject) => ({
    ...subject,
    env: { ...subject.env, COLORTERM: 'truecolor' },
  }));
  return withRuns(colourful, [ECHO], async ([run]) => {
    run.type(DARK_BACKGROUND);
    await takeTurn(run, fileCount);
    const opening = await run.time('\x02v', markOf(0));
    await run.quiet(2000);
    const [pages, lines]: number[][] = [[], []];
    for (let page = 1; page <= 40; page++) {
      pages.push(await run.time(' ', markOnPage(page, fileCount)));
      await sleep(3 * KEY_INTERVAL_MS);
    }
    await run.quiet();
    const server = [Number(run.command('display-message', '-p', '#{pid}'))];
    const cpuBefore = cpuNanoseconds(server);
    for (let line = 0; line < 150; line++) {
      lines.push(await run.time('j', '\x1b['));
      await sleep(KEY_INTERVAL_MS);
    }
    return { opening, pages, lines, cpu: (cpuNanoseconds(server) - cpuBefore) / 1e6 / lines.length };
  });
}

export const review: Measure = async (subjects) => {
  const rows: Row[] = [];
  for (const fileCount of [1, 400]) {
    const rounds: Awaited<ReturnType<typeof round>>[] = [];
    for (let count = 0; count < ROUNDS; count++) rounds.push(await round(subjects, fileCount));
    const where = fileCount === 1 ? 'in one file' : `in ${fileCount} files`;
    rows.push([`A review of 20,000 lines ${where} opens, ms`, { qtm: median(rounds.map(({ opening }) => opening)) }]);
    for (const [name, unit] of [
      ['lines', 'line'],
      ['pages', 'page'],
    ] as const) {
      const times = rounds.flatMap((each) => each[name]);
      rows.push(
        [`A ${unit} down in it, ms`, { qtm: median(times) }],
        ['The same, 90th percentile', { qtm: quantile(times, 0.9) }],
      );
    }
    rows.push(["The server's processor time for a line, ms", { qtm: median(rounds.map(({ cpu }) => cpu)) }]);
  }
  return rows;
};
