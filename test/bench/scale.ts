import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { COLS, median, ROWS, type Row, type Run, withRuns } from './harness.ts';
import {
  cpuNanoseconds,
  ECHO,
  echoes,
  historyFilled,
  linesFile,
  type Measure,
  megabytesOf,
  onlyQtm,
  ROUNDS,
} from './probes.ts';
import { workloads } from './workloads.ts';

/** Figures by title. */
type Costs = Record<string, number>;

function atBothSizes(
  name: string,
  sizes: [string, string],
  costs: (run: Run, factor: number, folder: string) => Promise<Costs>,
): Measure {
  return async (subjects, folder) => {
    if (process.platform !== 'linux') return [];
    const at = (factor: number) => withRuns(onlyQtm(subjects), [ECHO], ([run]) => costs(run, factor, folder));
    const [usual, large] = [await at(1), await at(10)];
    return Object.keys(usual).flatMap((title): Row[] => [
      [`${sizes[0]} ${name}: ${title}`, { qtm: usual[title] }],
      [`${sizes[1]} ${name}: ${title}`, { qtm: large[title] }],
      ['The ratio', { qtm: large[title] / usual[title] }],
    ]);
  };
}

async function cpuFor(run: Run, work: () => unknown): Promise<number> {
  const pids = [run.serverPid()];
  const before = cpuNanoseconds(pids);
  await work();
  return (cpuNanoseconds(pids) - before) / 1e6;
}

/** Keys are typed from just after each resize until well after it is drawn. */
async function worstKeyInResizes(run: Run, cols = COLS, rows = ROWS): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < 2 * ROUNDS; round++) {
    await run.quiet(1000);
    run.resize(round % 2 ? cols : cols - 63, rows);
    for (let count = 0; count < 40; count++) {
      await sleep(3);
      // A redraw would show an earlier key again, so each is new.
      const key = String.fromCodePoint(0x100 + (round % 3) * 40 + count);
      times.push(await run.time(key, key));
    }
    run.type('\x1b[H\x1b[J');
  }
  return Math.max(...times);
}

async function commonCosts(run: Run, cols = COLS, rows = ROWS): Promise<Costs> {
  await sleep(5000);
  return {
    "the server's PSS, MB": megabytesOf([run.serverPid()]),
    'key echo, median ms': median(await echoes(run)),
    'slowest key in a resize, ms': await worstKeyInResizes(run, cols, rows),
  };
}

const panes = atBothSizes('panes of 10,000 lines', ['30', '300'], async (run, factor, folder) => {
  const file = linesFile(folder, 'log', 10_000);
  const opening = await cpuFor(run, async () => {
    for (let count = 0; count < 30 * factor; count++) run.command('new-window', '-d', `cat ${file}; exec cat`);
    await historyFilled(run, 30 * factor, 10_000);
  });
  return { 'CPU to open and fill them, ms': opening, ...(await commonCosts(run)) };
});

const history = atBothSizes('lines in each of 4 panes', ['10,000', '100,000'], async (run, factor, folder) => {
  const lines = 10_000 * factor;
  const script = `cat ${linesFile(folder, 'color', lines)}; exec cat`;
  run.command('set', '-g', 'history-limit', String(lines));
  const filling = await cpuFor(run, async () => {
    for (let count = 0; count < 4; count++) run.command('split-window', '-d', script, ';', 'selectl', 'even-vertical');
    await historyFilled(run, 4, lines);
  });
  return { 'CPU to fill them, ms': filling, ...(await commonCosts(run)) };
});

/** In a pane of its own, slowly enough for each frame to be drawn. */
function cpuForRepaints(run: Run, cols: number, rows: number): Promise<number> {
  const tty = run.command('new-window', '-PF', '#{pane_tty}', 'exec cat');
  const frames = workloads.repaint.generate(1, cols, rows - 1).toString();
  const variants = [frames, frames.replaceAll(' ', '_').replaceAll('38;5', '48;5')];
  return cpuFor(run, async () => {
    for (let count = 0; count < 100; count++) {
      writeFileSync(tty, variants[count % 2]);
      await run.quiet(30);
    }
    run.command('last-window');
  });
}

const clients = atBothSizes('attached', ['1 client', '10 clients'], async (run, factor) => {
  for (let count = 1; count < factor; count++) run.attachAnother();
  while (run.command('list-clients').split('\n').length < factor) await sleep(200);
  return { 'CPU for 100 repaints, ms': await cpuForRepaints(run, COLS, ROWS), ...(await commonCosts(run)) };
});

const screen = atBothSizes('cells', ['200x50', '800x120'], async (run, factor) => {
  const [cols, rows] = factor === 1 ? [COLS, ROWS] : [800, 120];
  run.resize(cols, rows);
  return { 'CPU for 100 repaints, ms': await cpuForRepaints(run, cols, rows), ...(await commonCosts(run, cols, rows)) };
});

export const SCALE: Record<string, Measure> = { panes, history, clients, screen };
