/** How soon a change of state is shown. */
import { spawnSync } from 'node:child_process';
import { closeSync, constants, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { interleaved, median, QTM, quantile, type Run, withRuns } from './harness.ts';
import { controllable, cpuNanoseconds, ECHO, echoes, IDLE_MS, type Measure, onlyQtm, ROUNDS } from './probes.ts';

const reportOf = (state: string, message = '') =>
  `\x1b]7501;state=${state}:msg=${Buffer.from(message).toString('base64')}\x07`;

/** From writing a report in one of 50 agents' panes until its mark is on the status line. */
const reportLatency: Measure = (subjects) =>
  withRuns(onlyQtm(subjects), [ECHO], async ([run]) => {
    run.command('set-option', '-g', 'notify-waiting', 'off');
    const ttys = Array.from({ length: 50 }, () => run.command('new-window', '-dPF', '#{pane_tty}', 'exec cat'));
    for (const tty of ttys) writeFileSync(tty, reportOf('working'));
    const times: number[] = [];
    for (const tty of [...ttys, ...ttys]) {
      await run.quiet(120);
      const seen = run.see('◆');
      const start = performance.now();
      writeFileSync(tty, reportOf('blocked'));
      times.push((await seen) - start);
      writeFileSync(tty, reportOf('working'));
    }
    return [
      ['A report reaches the screen among 50 agents, median ms', { qtm: median(times) }],
      ['The same, worst of 100', { qtm: Math.max(...times) }],
    ];
  });

/** Each key selects a pane that shows a letter of its own, so the letter's arrival says that the key has been drawn. */
const boardKeys: Measure = (subjects) =>
  withRuns(onlyQtm(subjects), [ECHO], async ([run]) => {
    const letterOf = (index: number) => String.fromCodePoint(0x100 + index);
    run.command('set-option', '-g', 'notify-waiting', 'off');
    const opening = Array.from({ length: 50 }, () => [';', 'neww', '-dPF', '#{pane_tty}', 'exec cat']);
    for (const [index, tty] of run
      .command(...opening.flat().slice(1))
      .split('\n')
      .entries()) {
      writeFileSync(tty, letterOf(index) + reportOf('blocked', `May I change the files of step ${index}?`));
      // The longest wait comes first.
      await sleep(20);
    }
    await run.time('\x02A', letterOf(0));
    const down = Array.from({ length: 49 }, (_, index) => ['\x1b[B', letterOf(index + 1)]);
    const up = Array.from({ length: 49 }, (_, index) => ['\x1b[A', letterOf(48 - index)]);
    const pids = process.platform === 'linux' ? [run.serverPid()] : [];
    const before = cpuNanoseconds(pids);
    const times: number[] = [];
    for (const [key, letter] of [...down, ...up]) {
      await run.quiet(40);
      times.push(await run.time(key, letter));
    }
    const cpuMs = (cpuNanoseconds(pids) - before) / 1e6 / times.length;
    return [
      ['A key on a board of 50 agents is drawn, median ms', { qtm: median(times) }],
      ['The same, p95 ms', { qtm: quantile(times, 0.95) }],
      ["The server's CPU for each of those keys, ms", { qtm: pids.length > 0 ? cpuMs : undefined }],
    ];
  });

const REPORT_FLOOD = `
  const states = ['working', 'blocked', 'done'];
  const start = Date.now();
  let sent = 0;
  setInterval(() => {
    let text = '';
    for (; sent < (Date.now() - start) * 10; sent++) text += '\\x1b]7501;state=' + states[sent % 3] + ':msg=' + btoa('step ' + sent) + '\\x07';
    process.stdout.write(text);
  }, 1);`;

const reportFlood: Measure = (subjects, folder) => {
  writeFileSync(join(folder, 'reports.js'), REPORT_FLOOD);
  return withRuns(onlyQtm(subjects), [ECHO, `exec node ${join(folder, 'reports.js')}`], async (runs) => {
    const pid = String(runs[0].serverPid());
    const megabytes = () => Number(spawnSync('ps', ['-o', 'rss=', '-p', pid]).stdout) / 1024;
    await sleep(20_000);
    const before = megabytes();
    const figures = await interleaved(runs, 3 * ROUNDS, echoes);
    return [
      ['Key echo beside 10,000 reports a second, median ms', figures()],
      ['The same, p99 ms', figures((values) => quantile(values, 0.99))],
      ["The server's memory meanwhile, end / start", { qtm: megabytes() / before }],
    ];
  });
};

/** Redraws a spinner 10 times a second, in its title too, and repeats its state with each frame. */
const SPINNER = `
  const frames = [...'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'];
  let count = 0;
  setInterval(() => {
    const frame = frames[count++ % frames.length];
    process.stdout.write('\\x1b]7501;state=working\\x07\\x1b]0;' + frame + ' project\\x07\\r' + frame + ' Working ' + count);
  }, 100);`;

/** Of the children that it has collected too, which `ps` and `lsof` are. In clock ticks, which are hundredths of a second. */
function ticksWithChildren(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
}

/** Two servers side by side, one on each implementation of the process table. Each agent is typed at a shell's prompt. */
const processTables: Measure = async (subjects, folder) => {
  if (process.platform !== 'linux') return [];
  writeFileSync(join(folder, 'codex'), `#!/usr/bin/env node\n${SPINNER}`, { mode: 0o755 });
  const tables = ['proc', 'ps'].map((name) => ({ ...onlyQtm(subjects)[0], name, env: { QTM_PROCESS_TABLE: name } }));
  return withRuns(tables, [ECHO], async (runs) => {
    const workingIn = (run: Run) => run.command('lsp', '-aF', '#{pane_agent_state}').match(/working/g)?.length;
    for (const run of runs) {
      for (let count = 0; count < 20; count++)
        run.command('send', '-t', run.command('neww', '-dPF', '#D'), `node ${join(folder, 'codex')}`, 'Enter');
      while (workingIn(run) !== 20) await sleep(200);
    }
    const pids = runs.map((run) => run.serverPid());
    const [before, startedAt] = [pids.map(ticksWithChildren), performance.now()];
    const figures = await interleaved(runs, 2 * ROUNDS, echoes);
    const [procCpu, psCpu] = pids.map(
      (pid, at) => (1000 * (ticksWithChildren(pid) - before[at])) / (performance.now() - startedAt),
    );
    const [usual, worst] = [figures(), figures((values) => quantile(values, 0.99))];
    return [
      ['Key echo beside 20 working agents, on /proc, median ms', { qtm: usual.proc }],
      ['The same on ps', { qtm: usual.ps }],
      ['The same, ps / proc', { qtm: usual.ps / usual.proc }],
      ['The same, ps / proc at p99', { qtm: worst.ps / worst.proc }],
      ['CPU of the server and its helpers meanwhile, on /proc, %', { qtm: procCpu }],
      ['The same on ps', { qtm: psCpu }],
    ];
  });
};

/** Each host is a server here, behind an `ssh` that runs its command directly. So the figures leave out the network. */
const hosts: Measure = (subjects, folder) =>
  withRuns(Array(11).fill(onlyQtm(subjects)[0]), [ECHO], async ([local, ...remotes]) => {
    const ttys = remotes.flatMap((remote) => {
      remote.command('set', '-g', 'notify-waiting', 'off');
      const opening = Array.from({ length: 20 }, () => [';', 'neww', '-dPF', '#{pane_tty}', 'exec cat']);
      return remote.command(...opening.flat().slice(1)).split('\n');
    });
    for (const tty of ttys) writeFileSync(tty, reportOf('working'));
    const socketOf = `${dirname(local.home)}/$host/socket`;
    writeFileSync(
      join(folder, 'ssh'),
      `#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done; host=$2; exec node ${QTM} -S ${socketOf} relay`,
      { mode: 0o755 },
    );
    const names = remotes.map(({ home }) => basename(home)).join();
    local.command('setenv', '-g', 'PATH', `${folder}:${local.env.PATH}`, ';', 'set', '-g', 'hosts', names);
    while (JSON.parse(local.command('list-hosts', '--json')).some(({ agents }) => agents < 20)) await sleep(200);
    await local.time('\x02A', '›');
    const times: number[] = [];
    for (const tty of ttys.filter((_, at) => at % 2 === 0)) {
      await local.quiet(150);
      const seen = local.see('◆');
      const start = performance.now();
      writeFileSync(tty, reportOf('blocked'));
      times.push((await seen) - start);
      writeFileSync(tty, reportOf('working'));
    }
    const pids = [local.clientPid, local.serverPid()];
    await sleep(IDLE_MS);
    const before = cpuNanoseconds(pids);
    await sleep(IDLE_MS);
    return [
      ['A change among 10 hosts of 20 agents reaches the board, median ms', { qtm: median(times) }],
      ['The same, worst of 100', { qtm: Math.max(...times) }],
      ['CPU of that board when idle, %', { qtm: (cpuNanoseconds(pids) - before) / (IDLE_MS * 10_000) }],
    ];
  });

const SPINNER_FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const SPINNING_AGENTS = 20;
const SPINNER_STEP_MS = 100;
const STEPS_PER_LINE = 5;
const SPIN_ROUND_MS = 4000;

/** The agents take turns, as separate programs would, so that no subject gets their output in one wake. */
async function spin(ttys: number[][], milliseconds: number): Promise<void> {
  const start = performance.now();
  const turnMs = SPINNER_STEP_MS / SPINNING_AGENTS;
  for (let turn = 0; turn < milliseconds / turnMs; turn++) {
    await sleep(Math.max(0, start + turn * turnMs - performance.now()));
    const [agent, step] = [turn % SPINNING_AGENTS, Math.floor(turn / SPINNING_AGENTS)];
    const line =
      (step + agent) % STEPS_PER_LINE === 0 ? `\x1b[32m●\x1b[m Read src/part-${turn}.ts (120 lines)\r\n` : '';
    const spinner = `\x1b[33m${SPINNER_FRAMES[step % SPINNER_FRAMES.length]}\x1b[m Working… (${Math.floor(step / 10)}s)`;
    for (const ofRun of ttys) writeSync(ofRun[agent], `\r\x1b[K${line}${spinner}`);
  }
}

/** Each agent has a window, and has said that it is working. The server's CPU and its client's are added. */
const spinners: Measure = async (subjects) => {
  if (process.platform !== 'linux') return [];
  return withRuns(controllable(subjects), [ECHO], async (runs) => {
    const opening = Array.from({ length: SPINNING_AGENTS - 1 }, () => [';', 'neww', '-dc', '/', 'exec cat']).flat();
    const ttys = runs.map((run) =>
      run
        .command(...opening.slice(1), ';', 'list-panes', '-aF', '#{pane_tty}')
        .split('\n')
        .map((path) => openSync(path, constants.O_WRONLY | constants.O_NOCTTY)),
    );
    for (const tty of ttys.flat()) writeSync(tty, reportOf('working'));
    const pids = new Map(runs.map((run) => [run, [run.clientPid, run.serverPid()]]));
    await spin(ttys, SPIN_ROUND_MS);
    const before = new Map(runs.map((run) => [run, cpuNanoseconds(pids.get(run))]));
    const start = performance.now();
    await spin(ttys, ROUNDS * SPIN_ROUND_MS);
    const elapsed = performance.now() - start;
    const percent = async (run: Run) => (cpuNanoseconds(pids.get(run)) - before.get(run)) / (elapsed * 10_000);
    const figures = await interleaved(runs, 1, percent);
    for (const tty of ttys.flat()) closeSync(tty);
    return [['CPU with 20 agents that draw spinners, %', figures()]];
  });
};

export const AGENTS: Record<string, Measure> = {
  report: reportLatency,
  board: boardKeys,
  'report-flood': reportFlood,
  spinners,
  ps: processTables,
  hosts,
};
