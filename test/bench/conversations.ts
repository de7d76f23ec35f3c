/** How soon a large transcript opens, and what searching it does to keys. */
import { createHash } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, quantile, type Run, withRuns } from './harness.ts';
import { ECHO, elapsedFor, type Measure, onlyQtm } from './probes.ts';

const SESSION = '11111111-2222-4333-8444-555555555555';
const [FIRST_MARK, LAST_MARK] = ['Ā', 'Ž'];
const ROUNDS = 5;

/** Claude Code's records: turns with ten tool calls each, whose results are most of the file. */
function writeTranscript(home: string, megabytes: number): void {
  mkdirSync(join(home, '.claude/projects/bench'), { recursive: true });
  const file = openSync(join(home, '.claude/projects/bench', `${SESSION}.jsonl`), 'w');
  let [count, size] = [0, 0];
  const add = (type: string, block: object): void => {
    const ids = { parentUuid: count === 0 ? null : `record-${count}-id`, uuid: `record-${++count}-id` };
    size += writeSync(file, `${JSON.stringify({ ...ids, type, message: { role: type, content: [block] } })}\n`);
  };
  add('user', { type: 'text', text: `the oldest ${FIRST_MARK}` });
  while (size < megabytes * 1024 * 1024) {
    add('user', { type: 'text', text: 'Make the next test pass' });
    for (let call = 0; call < 10; call++) {
      add('assistant', { type: 'tool_use', name: 'Read', input: { file_path: `src/file-${count}.ts` } });
      add('user', { type: 'tool_result', content: '  const line = "of a file that was read";\n'.repeat(100) });
    }
    add('assistant', { type: 'text', text: 'It passes now, since the token is read later.\n'.repeat(10) });
  }
  add('assistant', { type: 'text', text: LAST_MARK });
  closeSync(file);
}

/** Has the pane name its session, as an agent does with OSC 7577. */
async function bindSession(run: Run): Promise<void> {
  const [pid, tty] = run.command('display', '-p', '#{pane_pid} #{pane_tty}').split(' ');
  const token = readFileSync(join(run.home, 'token'), 'utf8').trim();
  const argv = ['claude', '--resume', SESSION].map((word) => Buffer.from(word).toString('base64'));
  const body = `pid=${pid}:time=${Math.floor(Date.now() / 1000)}:argv=${argv}`;
  const mac = createHash('sha256').update(`${body}:${token}`).digest('hex');
  writeFileSync(tty, `\x1b]7577;${body}:mac=${mac}\x07\x1b]7501;state=idle\x07`);
  await run.quiet();
}

/** A server of its own for each round, so that the time includes starting the process that reads. */
function round(subjects: Parameters<Measure>[0], megabytes: number) {
  return withRuns(onlyQtm(subjects), [`echo "$OSC7577_TOKEN" > token; ${ECHO}`], async ([run]) => {
    writeTranscript(run.home, megabytes);
    await bindSession(run);
    const opening = await run.time('\x02T', LAST_MARK);
    run.type('q\x02F');
    await run.quiet();
    const searching = await run.time('the oldest', FIRST_MARK);
    // Each of these keys is typed while the search for the one before it runs.
    const keys: number[] = [];
    for (const letter of 'αβγδεζηθ') {
      keys.push(await run.time(letter, letter));
      await sleep(150);
    }
    const reading = elapsedFor(() => run.command('agent', 'read', '--conversation', '--all', '-t', '%0'));
    return { opening, searching, keys, reading };
  });
}

export const conversations: Measure = async (subjects) => {
  const [small, large] = [[], []];
  for (let count = 0; count < ROUNDS; count++) {
    small.push(await round(subjects, 1));
    large.push(await round(subjects, 100));
  }
  const medianOf = (rounds, name: string) => median(rounds.map((each) => each[name]));
  const keys = large.flatMap((each) => each.keys);
  return [
    ['A 100 MB transcript opens at its end, ms', { qtm: medianOf(large, 'opening') }],
    ['The same, in times that of 1 MB', { qtm: medianOf(large, 'opening') / medianOf(small, 'opening') }],
    ['C-b F finds its first line, ms', { qtm: medianOf(large, 'searching') }],
    ['A key while it is searched, 90th percentile, ms', { qtm: quantile(keys, 0.9) }],
    ['agent read --conversation --all of it, ms', { qtm: medianOf(large, 'reading') }],
  ];
};
