/** What the measures share. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { COLS, READY, ROWS, type Row, type Run, type Subject } from './harness.ts';
import { histories, workloads } from './workloads.ts';

export type Measure = (subjects: Subject[], folder: string) => Promise<Row[]>;

export const FLOOD_BYTES = 32 * 1024 * 1024;
export const ROUNDS = Number(process.env.QTM_BENCH_ROUNDS ?? 5);
export const DONE = '¤';

export function workloadFile(folder: string, name: string, bytes: number): string {
  const path = join(folder, name);
  writeFileSync(path, workloads[name].generate(bytes, COLS, ROWS - 1));
  return path;
}

export const ECHO = `stty raw -echo; printf '${READY}'; exec cat`;
/** Neither is in a workload or in any escape sequence that a multiplexer sends. */
const ECHO_KEYS = ['^', '~'];

export async function echoes(run: Run, keys = ECHO_KEYS): Promise<number[]> {
  const times: number[] = [];
  for (let count = 0; count < 100; count++) {
    const key = keys[count % 2];
    times.push(await run.time(key, key));
    // Erased, so that a renderer which redraws the line does not show it again.
    run.type('\b \b');
    await sleep(20);
  }
  return times;
}

export function elapsedFor(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export const bareNode = () => elapsedFor(() => spawnSync(process.execPath, ['-e', '0'], { env: {} }));

export const controllable = (subjects: Subject[]) => subjects.filter((subject) => subject.control);

export const onlyQtm = (subjects: Subject[]) => subjects.filter(({ name }) => name === 'qtm');

export const IDLE_MS = 20_000;

/** Of every thread. */
export function cpuNanoseconds(pids: number[]): number {
  const threads = pids.flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`));
  return threads.reduce((sum, thread) => sum + Number.parseInt(readFileSync(`${thread}/schedstat`, 'utf8'), 10), 0);
}

/** Proportional set size, in which a page that several processes share counts once. */
export function megabytesOf(pids: number[]): number {
  const kilobytes = (pid: number) => Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]);
  return pids.reduce((sum, pid) => sum + kilobytes(pid), 0) / 1024;
}

export function linesFile(folder: string, name: string, count: number): string {
  const lines = (histories[name] ?? workloads[name])
    .generate(count * 400, COLS, ROWS)
    .toString('latin1')
    .split('\n', count);
  const path = join(folder, `${name}-${count}`);
  writeFileSync(path, `${lines.join('\n')}\n`, 'latin1');
  return path;
}

export async function historyFilled(run: Run, panes: number, lines: number): Promise<void> {
  const sizes = () => run.command('list-panes', '-aF', '#{history_size}').split('\n');
  while (sizes().filter((size) => Number(size) > lines - 200).length < panes) await sleep(200);
}
