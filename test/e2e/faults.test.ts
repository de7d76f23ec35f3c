/**
 * Kills and restarts the server at random moments, under numbered output, keys, pastes and prompts. `npm run faults` does it
 * 1,000 times, and QTM_FAULT_SEED picks the moments.
 */
import { cpSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { seededRandom } from '../fuzz/random.ts';
import { isInstalled, isRunning, needing, Qtm, ROOT } from '../support/qtm.ts';
import { installStandIn, promptsOf } from '../support/stand-in.ts';

const FAULTS = Number(process.env.QTM_FAULT_COUNT ?? 9);
const IS_FULL = FAULTS >= 30;
/** Faults in each round of keys, a paste and a prompt. */
const BURST = IS_FULL ? 3 : 1;
/** What Linux gives in one read from a pty. */
const READ_BYTES = 4096;
const [PASTE_START, PASTE_END] = ['\x1b[200~', '\x1b[201~'];

const PROGRAMS = {
  shell: 'exec sh',
  vim: 'exec vim -u NONE -i NONE -n',
  flood: `while :; do seq ${IS_FULL ? 20000 : 2000}; sleep 0.5; done & exec cat > typed$QTM_PANE`,
};
const KEYS_TO_PROVE_LIFE = {
  shell: (id: string) => [`echo alive > typed${id}`],
  vim: (id: string) => ['ialive', 'Escape', `:w typed\\${id}`],
  flood: () => ['alive'],
};
/** Milliseconds between lines: a streaming reply, a test run and a build. */
const COUNTER_DELAYS = [50, 10, 4];
const counter = (delayMs: number) =>
  `exec node -e 'let n = 0; setInterval(() => fs.writeSync(1, "\\x1b[32mline\\x1b[m " + ++n + "\\n"), ${delayMs})'`;

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

function installCopy(qtm: Qtm): string {
  const installed = join(qtm.home, 'qtm');
  for (const part of ['bin', 'dist']) cpSync(join(ROOT, part), join(installed, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(installed, 'node_modules'));
  qtm.program = join(installed, 'bin/qtm');
  qtm.env.PATH = `${join(qtm.home, 'bin')}:${qtm.env.PATH.replace(join(ROOT, 'bin'), join(installed, 'bin'))}`;
  return installed;
}

/** Follows the numbered lines of some panes. */
class Counts {
  readonly panes: { id: string; latest: number; lost: number }[] = [];

  constructor(private readonly qtm: Qtm) {}

  /** For each pane, from the row that `startOf` gives. */
  async numbers(startOf: (at: number) => number | string): Promise<number[][]> {
    const words = this.panes.flatMap(({ id }, at) =>
      `; capturep -pt ${id} -S ${startOf(at)} ; display -p next`.split(' '),
    );
    const texts = (await this.qtm.ok(...words.slice(1))).split('next').slice(0, -1);
    return texts.map((text) => [...text.matchAll(/^line (\d+)$/gm)].map((match) => Number(match[1])));
  }

  /** Waits for a new line in each pane, and gives the size of each run of lines that has gone missing since the last call. */
  async newGaps(): Promise<number[]> {
    const shown = (await this.numbers(() => 0)).map((numbers) => numbers.at(-1) ?? 0);
    let all: number[][];
    const haveGoneOn = async () => {
      all = await this.numbers((at) => this.panes[at].latest - shown[at] - 4000);
      return all.every((numbers, at) => numbers.at(-1) > shown[at]);
    };
    await expect.poll(haveGoneOn).toBe(true);
    return this.panes.flatMap((pane, at) => {
      const fresh = [pane.latest, ...all[at].filter((number) => number > pane.latest)];
      const gaps = fresh.slice(1).map((number, before) => number - fresh[before] - 1);
      pane.latest = fresh.at(-1);
      pane.lost += sum(gaps);
      return gaps.filter(Boolean);
    });
  }
}

const pasteText = (round: number) => `<${round}>${`text of paste ${round} `.repeat(round % 4 === 0 ? 6000 : 200)}`;

it.skipIf(!isInstalled('vim'))(
  needing('vim', `${FAULTS} kills and restarts of the server end no program, and lose and double nothing`),
  { timeout: 90_000 + FAULTS * 10_000 },
  async () => {
    const random = seededRandom(Number(process.env.QTM_FAULT_SEED ?? 1));
    const qtm = new Qtm('set -g notify-waiting off');
    const installed = installCopy(qtm);
    installStandIn(qtm);

    const established = new Map<string, { pid: number; kind: string }>();
    const open = async (kind: string, program: string, ...command: string[]) => {
      const { status, stdout } = await qtm.run(...command, '-dPF', '#D #{pane_pid}', program);
      const [id, pid] = stdout.trim().split(' ');
      if (status === 0) established.set(id, { pid: Number(pid), kind });
      return id;
    };
    await open('recorder', `stty raw -echo; printf '\\033[?2004hrecording'; exec cat > recorded`, 'new');
    const windows = IS_FULL ? 15 : 7;
    for (let count = 1; count <= windows; count++) {
      const kind = count % 7 === 0 ? 'flood' : count % 3 === 0 ? 'vim' : 'shell';
      await open(kind, PROGRAMS[kind], 'neww');
    }
    await qtm.ok('set', '-g', 'history-limit', '1000000');
    const counts = new Counts(qtm);
    for (const delayMs of COUNTER_DELAYS)
      counts.panes.push({ id: await open('counter', counter(delayMs), 'neww'), latest: 0, lost: 0 });
    const agent = JSON.parse(await qtm.ok('agent', 'start', 'claude', '--json')).pane;
    const queueAgent = await qtm.ok('agent', 'start', 'claude');
    const onQueue = (...words: string[]) =>
      qtm.ok('agent', 'queue', '-t', queueAgent, '--json', ...words).then(JSON.parse);
    const terminal = qtm.open(['attach']);
    await terminal.waitFor('recording');

    const tally = { kills: 0, restarts: 0, killsThatLostLines: 0, linesLostAtKills: 0 };
    const acceptedPrompts = [];
    const refusals = {};
    const queued = { accepted: [], inDoubt: [] };
    /** Does what a user would after a kill that cut a queued prompt off. Resolves to how many are still queued. */
    const tendQueue = async () => {
      const [first, ...rest] = await onQueue();
      if (first?.state !== 'in-doubt') return rest.length + Number(first !== undefined);
      queued.inDoubt.push(first.text);
      await qtm.ok('send', '-t', queueAgent, 'C-c');
      await onQueue('--drop', '--id', `${first.id}`);
      if (rest.length > 0) await onQueue('--resume');
      return rest.length;
    };
    const kill = () => {
      const { server } = qtm.keepers();
      if (!isRunning(server)) return false;
      process.kill(server, 'SIGKILL');
      return ++tally.kills > 0;
    };
    let rounds = 0;
    for (; tally.kills + tally.restarts < FAULTS; rounds++) {
      const round = rounds;
      const isRestart = round % 3 === 2;
      const typing = (async () => {
        await sleep(random(300));
        await terminal.pour(`${PASTE_START}${pasteText(round)}${PASTE_END}`);
        for (const key of `(${round})`) await terminal.pour(key).then(() => sleep(random(40)));
      })();
      const prompting = qtm.run('agent', 'prompt', '-t', agent, '--timeout', '20', `task ${round}`);
      const queueing = qtm.run('agent', 'prompt', '-t', queueAgent, '--queue', `queued ${round}`);
      const splitting = round < 60 && open('shell', PROGRAMS.shell, 'splitw', '-t', `:${1 + (round % windows)}`);
      await sleep(random(400));

      const killsBefore = tally.kills;
      if (isRestart) {
        for (let count = 0; count < BURST; count++, tally.restarts++) await qtm.ok('restart-server');
      } else if (round === 3) {
        await Promise.all([prompting, queueing, splitting]);
        renameSync(installed, `${installed}.away`);
        kill();
        await sleep(IS_FULL ? 10_000 : 1500);
        renameSync(`${installed}.away`, installed);
      } else {
        for (let count = 1; count < BURST; count++) {
          kill();
          await qtm.serverPid();
          await sleep(random(100));
        }
        kill();
        // The next server may be starting, loading, or only just at work.
        if (round % 3 === 1) await sleep(random(500)).then(kill);
      }
      await Promise.all([typing, splitting]);
      const { status, stderr } = await prompting;
      if (isRestart) expect.soft(stderr, `the prompt of round ${round}`).toBe('');
      if (status === 0) acceptedPrompts.push(`task ${round}`);
      else {
        const cause = stderr.split(/[,;\n]/)[0];
        refusals[cause] = (refusals[cause] ?? 0) + 1;
        // A prompt that a kill has cut may be left in the input box.
        await qtm.ok('send', '-t', agent, 'C-c');
      }

      if (isRestart) expect.soft((await queueing).status, `the queued prompt of round ${round}`).toBe(0);
      if ((await queueing).status === 0) queued.accepted.push(`queued ${round}`);
      await tendQueue();

      const gaps = await counts.newGaps();
      expect.soft(gaps.length, `gaps in round ${round}`).toBeLessThanOrEqual(tally.kills - killsBefore);
      for (const gap of gaps) expect(gap).toBeLessThanOrEqual(READ_BYTES / '\x1b[32mline\x1b[m 1\r\n'.length);
      tally.killsThatLostLines += gaps.length;
      tally.linesLostAtKills += sum(gaps);
    }

    const listed = (await qtm.ok('lsp', '-aF', '#D #{pane_pid}')).split('\n');
    expect(listed).toEqual(expect.arrayContaining([...established].map(([id, { pid }]) => `${id} ${pid}`)));
    const typable = [...established].filter(([, { kind }]) => kind in KEYS_TO_PROVE_LIFE);
    expect(typable.length).toBeGreaterThan(windows);
    for (const [id, { kind }] of typable) await qtm.ok('send', '-t', id, ...KEYS_TO_PROVE_LIFE[kind](id), 'Enter');
    await expect.poll(() => typable.filter(([id]) => qtm.read(`typed${id}`) !== 'alive\n')).toEqual([]);

    for (const [at, all] of (await counts.numbers(() => '-')).entries()) {
      const { latest, lost } = counts.panes[at];
      const numbers = all.filter((number) => number <= latest);
      expect([numbers.length, new Set(numbers).size]).toEqual([latest - lost, numbers.length]);
    }

    const prompts = promptsOf(qtm, agent);
    expect(prompts.filter((prompt, at) => prompts.indexOf(prompt) < at || !/^task \d+$/.test(prompt))).toEqual([]);
    expect(prompts).toEqual(expect.arrayContaining(acceptedPrompts));
    expect(acceptedPrompts.length).toBeGreaterThan(0);

    // The queue rests for a second after each turn, so it falls behind while servers last no longer than that.
    await expect.poll(tendQueue, { timeout: 60_000 + rounds * 2000 }).toBe(0);
    const dequeued = promptsOf(qtm, queueAgent);
    const inOrder = Array.from({ length: rounds }, (_, round) => `queued ${round}`);
    expect(dequeued).toEqual(inOrder.filter((text) => dequeued.includes(text)));
    expect([...dequeued, ...queued.inDoubt]).toEqual(expect.arrayContaining(queued.accepted));
    expect(dequeued.filter((text) => !queued.accepted.includes(text))).toEqual([]);
    expect(dequeued.length).toBeGreaterThan(0);

    await expect.poll(() => qtm.read('recorded').slice(-20)).toContain(`(${rounds - 1})`);
    const [before, ...pastes] = qtm.read('recorded').split(PASTE_START);
    const parts = pastes.map((text) => text.split(PASTE_END));
    expect(parts.filter((each) => each.length < 2)).toEqual([]);
    // A server that cannot tell whether a start marker was written ends the paste all the same.
    const keys = before.replace(PASTE_END, '') + parts.flatMap(([, ...after]) => after).join('');
    expect(keys).toBe(Array.from({ length: rounds }, (_, round) => `(${round})`).join(''));
    const roundOf = (text: string) => Number(/^<(\d+)>/.exec(text)?.[1]);
    const texts = parts.map(([text]) => text).filter(Boolean);
    expect(texts.filter((text) => !pasteText(roundOf(text)).startsWith(text)).map(roundOf)).toEqual([]);
    expect(new Set(texts.map(roundOf)).size).toBe(texts.length);
    const whole = new Set(texts.filter((text) => text === pasteText(roundOf(text))).map(roundOf));
    const cut = Array.from({ length: rounds }, (_, round) => round).filter((round) => !whole.has(round));
    expect(cut.filter((round) => round % 3 === 2)).toEqual([]);

    const lines = sum(counts.panes.map(({ latest }) => latest));
    const delivered = prompts.length;
    if (IS_FULL)
      console.table({
        ...tally,
        lines,
        pastes: rounds,
        pastesCut: cut.length,
        prompts: rounds,
        delivered,
        ...refusals,
        queued: queued.accepted.length,
        dequeued: dequeued.length,
        inDoubt: queued.inDoubt.length,
      });
  },
);
