/** What a turn's snapshot of a large checkout costs beside `git status`, and what it does to keys. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, quantile, type Run, withRuns } from './harness.ts';
import { ECHO, echoes, elapsedFor, type Measure, onlyQtm } from './probes.ts';

const [FOLDERS, FILES_PER_FOLDER] = [1000, 50];
const EDITED_FILES = 10;
const TURNS = 11;
/** git reads again every file that is as young as the index, to the second. */
const SETTLE_MS = 1100;

function fileIn(root: string, folder: number, file: number): string {
  return join(root, `package-${folder % 20}/module-${folder}/file-${file}.ts`);
}

function writeFiles(root: string): void {
  for (let folder = 0; folder < FOLDERS; folder++) {
    mkdirSync(join(fileIn(root, folder, 0), '..'), { recursive: true });
    for (let file = 0; file < FILES_PER_FOLDER; file++)
      writeFileSync(fileIn(root, folder, file), `export const value = ${folder * 100 + file};\n`.repeat(40));
  }
  mkdirSync(join(root, 'built'));
  writeFileSync(join(root, 'built/out.js'), '');
  writeFileSync(join(root, '.gitignore'), 'built/\n*.log\n');
}

function subfolder(folder: string, prefix = ''): string {
  return join(
    folder,
    readdirSync(folder).find((name) => name.startsWith(prefix) && name[0] !== '.'),
  );
}

/** Each turn has two. */
function savedSnapshots({ home }: Run): number {
  try {
    const store = subfolder(join(subfolder(join(home, '.local/state/qtm'), 'socket-'), 'snapshots'));
    const { turns } = JSON.parse(readFileSync(join(subfolder(join(store, 'checkouts')), 'history.json'), 'utf8'));
    return turns.length + turns.filter(({ end }) => end).length;
  } catch {
    return 0;
  }
}

/** Milliseconds from a report until its snapshot is on disk. `meanwhile` is done over and over until then. */
async function timeSnapshot(run: Run, tty: string, state: string, meanwhile: () => Promise<unknown>): Promise<number> {
  const before = savedSnapshots(run);
  const start = performance.now();
  writeFileSync(tty, `\x1b]7501;state=${state}\x07`);
  while (savedSnapshots(run) === before) {
    if (performance.now() - start > 120_000) throw new Error('no snapshot was saved');
    await meanwhile();
  }
  return performance.now() - start;
}

export const snapshots: Measure = (subjects) =>
  withRuns(onlyQtm(subjects), [`mkdir app; cd app; ${ECHO}`], async ([run]) => {
    const root = join(run.home, 'app');
    const git = (...args: string[]) => execFileSync('git', ['-c', 'gc.auto=0', ...args], { cwd: root, env: run.env });
    writeFiles(root);
    await sleep(SETTLE_MS);
    git('init', '-qb', 'main');
    git('add', '.');
    git('-c', 'user.name=t', '-c', 'user.email=t@example.invalid', 'commit', '-qm', 'first');
    git('repack', '-adq');
    const tty = run.command('display', '-p', '#{pane_tty}');
    const quietKeys = await echoes(run);

    const keys: number[] = [];
    const typing = async () => {
      const key = keys.length % 2 ? '^' : '~';
      keys.push(await run.time(key, key));
      run.type('\b \b');
      await sleep(10);
    };
    const first = await timeSnapshot(run, tty, 'working', typing);
    await timeSnapshot(run, tty, 'done', typing);
    const firstKeys = keys.splice(0);

    const [status, starts, ends] = [[], [], []];
    for (let turn = 0; turn < TURNS * 2; turn++) {
      // Typing takes time of its own, so every other turn is only timed.
      const isTimed = turn % 2 === 0;
      const meanwhile = isTimed ? () => sleep(2) : typing;
      await sleep(400);
      const start = await timeSnapshot(run, tty, 'working', meanwhile);
      for (let file = 0; file < EDITED_FILES; file++) appendFileSync(fileIn(root, file * 97, turn), '// edited\n');
      writeFileSync(join(root, `new-${turn}.ts`), `${turn}\n`);
      await sleep(400);
      status.push(elapsedFor(() => git('status', '--porcelain')));
      const end = await timeSnapshot(run, tty, 'done', meanwhile);
      if (isTimed) starts.push(start);
      if (isTimed) ends.push(end);
    }
    return [
      ['git status of 50,000 files, ms', { qtm: median(status) }],
      ["The snapshot at a turn's start, in times that", { qtm: median(starts) / median(status) }],
      ["The snapshot at a turn's end, after 11 files changed, in times that", { qtm: median(ends) / median(status) }],
      ["The checkout's first snapshot, ms", { qtm: first }],
      ['A key with no snapshot under way, 99th percentile, ms', { qtm: quantile(quietKeys, 0.99) }],
      ["A key during a turn's snapshot, 99th percentile, ms", { qtm: quantile(keys, 0.99) }],
      ['A key during the first snapshot, 99th percentile, ms', { qtm: quantile(firstKeys, 0.99) }],
    ];
  });
