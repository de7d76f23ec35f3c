/** What `npm run bench` measures, by name. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  COLS,
  interleaved,
  median,
  QTM,
  quantile,
  READY,
  ROWS,
  type Row,
  Run,
  type Subject,
  withRuns,
} from './harness.ts';
import { workloads } from './workloads.ts';

export type Measure = (subjects: Subject[], folder: string) => Promise<Row[]>;

const FLOOD_BYTES = 32 * 1024 * 1024;
const ROUNDS = Number(process.env.QTM_BENCH_ROUNDS ?? 5);
const DONE = '¤';

function workloadFile(folder: string, name: string, bytes: number): string {
  const path = join(folder, name);
  writeFileSync(path, workloads[name].generate(bytes, COLS, ROWS - 1));
  return path;
}

function throughput(name: string): Measure {
  return (subjects, folder) => {
    const file = workloadFile(folder, name, FLOOD_BYTES);
    const script = `stty -echo; while printf '\\033[H\\033[2J${READY}'; read x; do cat ${file}; printf '${DONE}'; read x; done`;
    return withRuns(subjects, [script], async (runs) => {
      const figures = await interleaved(runs, ROUNDS, async (run) => {
        const elapsed = await run.time('\r', DONE);
        run.type('\r');
        await run.quiet();
        return FLOOD_BYTES / 1000 / elapsed;
      });
      return [[`${workloads[name].title}, MB/s`, figures()]];
    });
  };
}

const ECHO = `stty raw -echo; printf '${READY}'; exec cat`;
/** Neither is in a workload or in any escape sequence that a multiplexer sends. */
const ECHO_KEYS = ['^', '~'];

async function echoes(run: Run): Promise<number[]> {
  const times: number[] = [];
  for (let count = 0; count < 100; count++) {
    const key = ECHO_KEYS[count % 2];
    times.push(await run.time(key, key));
    // Erased, so that a renderer which redraws the line does not show it again.
    run.type('\b \b');
    await sleep(20);
  }
  return times;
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

function elapsedFor(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const bareNode = () => elapsedFor(() => spawnSync(process.execPath, ['-e', '0'], { env: {} }));

const startUp: Measure = async (subjects) => {
  const times = new Map(subjects.map(({ name }) => [name, []]));
  const node: number[] = [];
  for (let round = 0; round < 2 * ROUNDS; round++) {
    node.push(bareNode());
    for (const subject of subjects) {
      const run = new Run(subject);
      run.start(ECHO);
      times.get(subject.name).push((await run.see(READY)) - run.startedAt);
      await run.stop();
    }
  }
  const figures = Object.fromEntries([...times].map(([name, values]) => [name, median(values)]));
  return [
    ['From no server to first output, ms', figures],
    ['The same, in starts of bare Node', { qtm: figures.qtm / median(node) }],
  ];
};

const controllable = (subjects: Subject[]) => subjects.filter((subject) => subject.control);

const command: Measure = (subjects) =>
  withRuns(controllable(subjects), [ECHO], async (runs) => {
    const node: number[] = [];
    const figures = await interleaved(runs, 8 * ROUNDS, async (run) => {
      node.push(bareNode());
      return elapsedFor(() => run.command('display-message', '-p', '#{pane_id}'));
    });
    return [
      ['A control command, ms', figures()],
      ['The same, less the start of bare Node', { qtm: figures().qtm - median(node) }],
    ];
  });

const hook: Measure = (subjects) =>
  withRuns(onlyQtm(subjects), [`env > env; ${ECHO}`], async ([run]) => {
    run.command('integrations', 'install', 'copilot', '--only', 'status', '--yes');
    const [{ bash }] = JSON.parse(readFileSync(join(run.home, '.copilot/hooks/qtm.json'), 'utf8')).hooks
      .userPromptSubmitted;
    const env = Object.fromEntries(
      [...readFileSync(join(run.home, 'env'), 'utf8').matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [
        name,
        value,
      ]),
    );
    const extra = Array.from(
      { length: 8 * ROUNDS },
      () => elapsedFor(() => spawnSync('sh', ['-c', bash], { env, input: '{}' })) - bareNode(),
    );
    if (run.command('display', '-p', '#{pane_agent_state}') !== 'working')
      throw new Error('the hook did not reach the server');
    return [['A hook call, less the start of bare Node, ms', { qtm: median(extra) }]];
  });

const IDLE_MS = 20_000;

/** Of every thread. */
function cpuNanoseconds(pids: number[]): number {
  const threads = pids.flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`));
  return threads.reduce((sum, thread) => sum + Number.parseInt(readFileSync(`${thread}/schedstat`, 'utf8'), 10), 0);
}

function sumOver(run: Run, file: string, pattern: RegExp): number {
  const pids = [run.clientPid, (run as Run & { serverPid: string }).serverPid];
  return pids.reduce<number>(
    (sum, pid) => sum + Number(pattern.exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))[1]),
    0,
  );
}

const footprint: Measure = async (subjects, folder) => {
  if (process.platform !== 'linux') return [];
  const lines = readFileSync(workloadFile(folder, 'color', 8_000_000), 'latin1').split('\n', 10_000);
  const file = join(folder, 'lines');
  writeFileSync(file, `${lines.join('\n')}\n`, 'latin1');
  return withRuns(controllable(subjects), [ECHO], async (runs) => {
    for (const run of runs) {
      Object.assign(run, { serverPid: run.command('display-message', '-p', '#{pid}') });
      for (let count = 0; count < 30; count++) run.command('new-window', '-d', `cat ${file}; exec cat`);
      while (
        run
          .command('list-panes', '-s', '-F', '#{history_size}')
          .split('\n')
          .filter((size) => Number(size) > 9900).length < 30
      )
        await sleep(200);
    }
    await sleep(IDLE_MS);
    const nanoseconds = (run: Run) => sumOver(run, 'schedstat', /^(\d+)/);
    const before = new Map(runs.map((run) => [run, nanoseconds(run)]));
    await sleep(IDLE_MS);
    const idle = await interleaved(runs, 1, async (run) => (nanoseconds(run) - before.get(run)) / (IDLE_MS * 10_000));
    const memory = await interleaved(runs, 1, async (run) => sumOver(run, 'smaps_rollup', /^Pss: +(\d+)/m) / 1024);
    return [
      ['30 panes of 10,000 coloured lines, PSS in MB', memory()],
      ['Idle CPU with those panes, %', idle()],
    ];
  });
};

const onlyQtm = (subjects: Subject[]) => subjects.filter(({ name }) => name === 'qtm');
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
    const pid = runs[0].command('display-message', '-p', '#{pid}');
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
    local.type('\x02A');
    const times: number[] = [];
    for (const tty of ttys.filter((_, at) => at % 2 === 0)) {
      await local.quiet(150);
      const seen = local.see('◆');
      const start = performance.now();
      writeFileSync(tty, reportOf('blocked'));
      times.push((await seen) - start);
      writeFileSync(tty, reportOf('working'));
    }
    const pids = [local.clientPid, Number(local.command('display', '-p', '#{pid}'))];
    await sleep(IDLE_MS);
    const before = cpuNanoseconds(pids);
    await sleep(IDLE_MS);
    return [
      ['A change among 10 hosts of 20 agents reaches the board, median ms', { qtm: median(times) }],
      ['The same, worst of 100', { qtm: Math.max(...times) }],
      ['CPU of that board when idle, %', { qtm: (cpuNanoseconds(pids) - before) / (IDLE_MS * 10_000) }],
    ];
  });

/** A pane with 100,000 lines: entering copy mode and searching them all, less what any command costs. */
const search: Measure = (subjects, folder) => {
  const lines = readFileSync(workloadFile(folder, 'log', FLOOD_BYTES), 'latin1').split('\n', 100_000);
  writeFileSync(join(folder, 'lines'), `needle\n${lines.join('\n')}\n`, 'latin1');
  return withRuns(controllable(subjects), [ECHO], async (runs) => {
    for (const run of runs) {
      const filled = run.see(DONE);
      run.command(
        'set',
        '-g',
        'history-limit',
        '200000',
        ';',
        'neww',
        `cat ${join(folder, 'lines')}; printf '${DONE}'; exec cat`,
      );
      await filled;
    }
    const figures = await interleaved(runs, ROUNDS, async (run) => {
      let line = '';
      const find = [
        'copy-mode',
        ';',
        'send',
        '-X',
        'search-backward-text',
        'needle',
        ';',
        'display',
        '-p',
        '#{copy_cursor_line}',
      ];
      const elapsed = elapsedFor(() => {
        line = run.command(...find);
      });
      if (!line.startsWith('needle')) throw new Error(`${run.subject.name} did not find the needle`);
      return elapsed - elapsedFor(() => run.command('send', '-X', 'cancel'));
    });
    return [['Searching 100,000 lines, ms', figures()]];
  });
};

export const MEASURES: Record<string, Measure> = {
  ...Object.fromEntries(Object.keys(workloads).map((name) => [name, throughput(name)])),
  echo,
  'echo-flood': echoBesideFlood,
  interrupt,
  report: reportLatency,
  'report-flood': reportFlood,
  search,
  hosts,
  start: startUp,
  command,
  hook,
  footprint,
};
