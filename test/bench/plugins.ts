/** What a call of `tmux` costs a plugin: a shell script that the server runs. */
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { interleaved, type Row, withRuns } from './harness.ts';
import { controllable, ECHO, elapsedFor, type Measure, ROUNDS } from './probes.ts';

const CALLS = 100;
const KINDS = {
  'One `tmux display -p` from a plugin, ms': `pane=$(tmux display -p '#{pane_id}'); [ "$pane" = %0 ]`,
  'One `tmux set` from a plugin, ms': 'tmux set -g @count $count',
};

const plugin: Measure = (subjects) =>
  withRuns(controllable(subjects), [ECHO], async (runs) => {
    const rows: Row[] = [];
    for (const [title, call] of Object.entries(KINDS)) {
      const figures = await interleaved(runs, 2 * ROUNDS, async (run) => {
        const [program] = run.subject.version;
        // qtm's jobs have its shim in front. tmux's must find the tmux that is measured.
        const path = run.subject.name === 'tmux' && program.includes('/') ? `PATH=${dirname(program)}:$PATH` : '';
        const script = join(run.home, 'plugin');
        writeFileSync(
          script,
          `${path}\ncount=0\nwhile [ $count -lt $1 ]; do ${call} || exit 1; count=$((count + 1)); done\n`,
        );
        const time = (count: number) => elapsedFor(() => run.command('run-shell', `sh ${script} ${count}`));
        time(1);
        return (time(CALLS) - time(0)) / CALLS;
      });
      rows.push([title, figures()]);
    }
    return rows;
  });

export const PLUGINS: Record<string, Measure> = { plugin };
