/** What starting, a command and a search cost. */
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { interleaved, median, READY, Run, withRuns } from './harness.ts';
import {
  bareNode,
  controllable,
  DONE,
  ECHO,
  elapsedFor,
  FLOOD_BYTES,
  type Measure,
  onlyQtm,
  ROUNDS,
  workloadFile,
} from './probes.ts';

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

export const COSTS: Record<string, Measure> = { start: startUp, command, hook, search };
