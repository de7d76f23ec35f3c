/** What a server with full histories holds, and what it costs when idle. */
import { setTimeout as sleep } from 'node:timers/promises';
import { interleaved, type Row, type Run, type Subject, withRuns } from './harness.ts';
import {
  controllable,
  cpuNanoseconds,
  ECHO,
  historyFilled,
  IDLE_MS,
  linesFile,
  type Measure,
  megabytesOf,
} from './probes.ts';
import { histories } from './workloads.ts';

const PANES = 30;
const LINES = 10_000;
/** By then qtm has checkpointed the panes, compressed their histories and collected the garbage of that. */
const QUIET_MS = 10_000;
/** At some time in its first idle minute, V8 compacts the heap once. A short window would catch that only by chance. */
const SETTLING_MS = 100_000;

/** A figure for each subject, from the pids of its client and its server. */
type Sampler = (sample: (pids: number[]) => number) => Promise<Record<string, number>>;

function withFullPanes(subjects: Subject[], file: string, work: (each: Sampler) => Promise<Row[]>): Promise<Row[]> {
  return withRuns(controllable(subjects), [ECHO], async (runs) => {
    const pids = new Map<Run, number[]>(runs.map((run) => [run, [run.clientPid, run.serverPid()]]));
    for (const run of runs) {
      for (let count = 0; count < PANES; count++) run.command('new-window', '-d', `cat ${file}; exec cat`);
      await historyFilled(run, PANES, LINES);
    }
    await sleep(QUIET_MS);
    return work(async (sample) => (await interleaved(runs, 1, async (run) => sample(pids.get(run))))());
  });
}

function memoryWith(name: string): Measure {
  return async (subjects, folder) => {
    if (process.platform !== 'linux') return [];
    return withFullPanes(subjects, linesFile(folder, name, LINES), async (each) => [
      [`30 panes of 10,000 lines, ${histories[name].title}, PSS in MB`, await each(megabytesOf)],
    ]);
  };
}

const idle: Measure = async (subjects, folder) => {
  if (process.platform !== 'linux') return [];
  return withFullPanes(subjects, linesFile(folder, 'palette', LINES), async (each) => {
    const cpuPercentOver = async (milliseconds: number) => {
      const before = await each(cpuNanoseconds);
      await sleep(milliseconds);
      const after = Object.entries(await each(cpuNanoseconds));
      return Object.fromEntries(after.map(([name, used]) => [name, (used - before[name]) / (milliseconds * 10_000)]));
    };
    return [
      ['Idle CPU with 30 full panes, first 100 s, %', await cpuPercentOver(SETTLING_MS)],
      ['Idle CPU after that, %', await cpuPercentOver(IDLE_MS)],
      ['PSS after those two minutes, MB', await each(megabytesOf)],
    ];
  });
};

export const MEMORY: Record<string, Measure> = {
  ...Object.fromEntries(Object.keys(histories).map((name) => [`memory-${name}`, memoryWith(name)])),
  idle,
};
