/** Replays agents for a long time while panes and clients come and go, and compares the server early and late. Linux only. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { castEvents, RECORDINGS } from '../support/cast.ts';
import { COLS, median, ROWS, type Run, withRuns } from './harness.ts';
import { ECHO, type Measure, onlyQtm } from './probes.ts';

const MINUTES = Number(process.env.QTM_SOAK_MINUTES ?? 20);
const AGENTS = 20;
const STEP_MS = 50;
/** Jumping, the board, a search in copy mode, the tree and the sidebar. */
const HABITS = ['\x02a', '\x02b', '\x02A', '\x03', '\x02[\x12e\r', 'q', '\x02w', '\x03', '\x02n', '\x02A\x13'];

/** Unlike PSS, this does not change with the number of clients that share Node's pages. */
const ownMegabytes = (pid: number) =>
  Number(/^RssAnon:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

function openAgent(run: Run, serial: number, recordings: string[][]) {
  const where = serial % 3 ? ['new-window', '-d'] : ['new-session', '-d'];
  const opened = run.command(...where, '-PF', '#{pane_id} #{pane_tty}', 'stty raw -echo; exec cat > /dev/null');
  const [id, tty] = opened.split(' ');
  return { id, tty, pieces: recordings[serial % recordings.length], played: 0 };
}

export const soak: Measure = (subjects) =>
  withRuns(onlyQtm(subjects), [ECHO], async ([run]) => {
    const recordings = readdirSync(RECORDINGS).map((name) => castEvents(name).map(({ text }) => text));
    const pid = run.serverPid();
    const agents = Array.from({ length: AGENTS }, (_, serial) => openAgent(run, serial, recordings));
    const visitors = [run.attachAnother(), run.attachAnother()];
    const samples: { megabytes: number; descriptors: number }[] = [];
    const endsAt = Date.now() + MINUTES * 60_000;
    let opened = AGENTS;
    for (let step = 1; Date.now() < endsAt; step++) {
      for (const agent of agents) writeFileSync(agent.tty, agent.pieces[agent.played++ % agent.pieces.length]);
      if (step % 10 === 0) run.type(HABITS[(step / 10) % HABITS.length]);
      if (step % 40 === 0) {
        run.command('kill-pane', '-t', agents.shift().id);
        agents.push(openAgent(run, opened++, recordings));
      }
      if (step % 100 === 0) {
        process.kill(visitors[0].pid, step % 200 ? 'SIGKILL' : 'SIGTERM');
        visitors.shift().hangUp();
        visitors.push(run.attachAnother());
        run.resize(COLS - (step % 700) / 10, ROWS);
      }
      if (step % 100 === 50)
        samples.push({ megabytes: ownMegabytes(pid), descriptors: readdirSync(`/proc/${pid}/fd`).length });
      await sleep(STEP_MS);
    }
    if (run.serverPid() !== pid) throw new Error('the server crashed');
    const state = join(run.home, '.local/state/qtm');
    const log = readdirSync(state)
      .map((name) => readFileSync(join(state, name, 'server.log'), 'utf8'))
      .join('');
    if (log.includes(' fault in')) throw new Error(`the server had a fault:\n${log}`);
    const quarter = (at: number) => samples.slice((at * samples.length) / 4, ((at + 1) * samples.length) / 4);
    return [
      [`Panes opened in ${MINUTES} minutes`, { qtm: opened }],
      ...[0, 1, 2, 3].flatMap((at) => [
        [
          `Quarter ${at + 1}: the server's own memory, MB`,
          { qtm: median(quarter(at).map(({ megabytes }) => megabytes)) },
        ],
        [`Quarter ${at + 1}: its descriptors`, { qtm: median(quarter(at).map(({ descriptors }) => descriptors)) }],
      ]),
    ];
  });
