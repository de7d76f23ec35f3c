/** Output and keys. */
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { castEvents } from '../support/cast.ts';
import { COLS, interleaved, quantile, READY, ROWS, type Subject, withRuns } from './harness.ts';
import { DONE, ECHO, echoes, FLOOD_BYTES, type Measure, ROUNDS, workloadFile } from './probes.ts';
import { workloads } from './workloads.ts';

/** After a flood, qtm deflates and saves the pane's history. That must not take a core from the subject that is timed next. */
const UPKEEP_MS = 2300;

function throughput(name: string): Measure {
  return (subjects, folder) => {
    const file = workloadFile(folder, name, FLOOD_BYTES);
    const script = `stty -echo; while printf '\\033[H\\033[2J${READY}'; read x; do cat ${file}; printf '${DONE}'; read x; done`;
    return withRuns(subjects, [script], async (runs) => {
      const figures = await interleaved(runs, ROUNDS, async (run) => {
        const elapsed = await run.time('\r', DONE);
        run.type('\r');
        await run.quiet();
        if (run.subject.name === 'qtm' || run.subject.name === 'baseline') await sleep(UPKEEP_MS);
        return FLOOD_BYTES / 1000 / elapsed;
      });
      return [[`${workloads[name].title}, MB/s`, figures()]];
    });
  };
}

const echo: Measure = (subjects) =>
  withRuns(subjects, [ECHO], async (runs) => {
    const figures = await interleaved(runs, ROUNDS, echoes);
    return [
      ['Key echo, median ms', figures()],
      ['Key echo, p99 ms', figures((values) => quantile(values, 0.99))],
    ];
  });

const echoBesideFlood: Measure = (subjects, folder) => {
  const flood = `while :; do if [ -e flood ]; then cat ${workloadFile(folder, 'log', 4_000_000)}; else sleep 0.1; fi; done`;
  return withRuns(subjects, [ECHO, flood], async (runs) => {
    const figures = await interleaved(runs, ROUNDS, async (run) => {
      writeFileSync(join(run.home, 'flood'), '');
      await sleep(300);
      const times = await echoes(run);
      spawnSync('rm', [join(run.home, 'flood')]);
      await run.quiet();
      return times;
    });
    return [['Key echo beside a flood, median ms', figures()]];
  });
};

const interrupt: Measure = (subjects, folder) => {
  const flood = `sh -c 'while :; do cat ${workloadFile(folder, 'log', 4_000_000)}; done'`;
  const script = `stty -echo; trap : INT; while printf '\\033[H\\033[2J${READY}'; read x; do ${flood}; printf '${DONE}'; read x; done`;
  return withRuns(subjects, [script], async (runs) => {
    const figures = await interleaved(runs, ROUNDS, async (run) => {
      run.type('\r');
      await sleep(500);
      const elapsed = await run.time('\x03', DONE);
      await run.time('\r', READY);
      return elapsed;
    });
    return [['Ctrl+C stops a flood, ms', figures()]];
  });
};

/** Each piece is shown before the next comes, so that no subject saves bytes by skipping frames. */
function bytesSent(subjects: Subject[], pieces: string[]): Promise<Record<string, number>> {
  return withRuns(subjects, [`tty > tty; stty raw -echo; printf '${READY}'; exec cat > /dev/null`], async (runs) => {
    const ttys = runs.map((run) => readFileSync(join(run.home, 'tty'), 'utf8').trim());
    const before = runs.map((run) => run.bytesReceived);
    for (const piece of pieces) {
      for (const tty of ttys) writeFileSync(tty, piece);
      await sleep(40);
    }
    for (const run of runs) await run.quiet();
    return Object.fromEntries(runs.map((run, at) => [run.subject.name, (run.bytesReceived - before[at]) / 1000]));
  });
}

const bytes: Measure = async (subjects) => {
  const lines = workloads.log
    .generate(100_000, COLS, ROWS)
    .toString()
    .split(/(?<=\n)/, 500);
  const recording = castEvents('claude-basic.100x30.cast').map(({ text }) => text);
  return [
    ['Sent for 500 log lines, one at a time, kB', await bytesSent(subjects, lines)],
    ['Sent for a recording of Claude Code, kB', await bytesSent(subjects, recording)],
  ];
};

export const SPEED: Record<string, Measure> = {
  ...Object.fromEntries(Object.keys(workloads).map((name) => [name, throughput(name)])),
  echo,
  'echo-flood': echoBesideFlood,
  interrupt,
  bytes,
};
