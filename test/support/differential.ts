/** Runs the same command lines against qtm and tmux, and compares output and exit status. */
import { expect, onTestFinished } from 'vitest';
import { Qtm } from './qtm.ts';
import { Tmux } from './tmux.ts';

const SETUP =
  'set -g default-command "exec sleep 600" ; set -g automatic-rename off ; new -d -s main -n first -x 120 -y 40';

/** Where everything is, in every session. */
export const EVERYTHING =
  'lsp -a -F "#S:#I.#P #W #{window_id}#F #D #{pane_active}#{pane_last} #{pane_left},#{pane_top} #{pane_width}x#{pane_height}"';

function words(line: string): string[] {
  return [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([plain, double, single]) => double ?? single ?? plain);
}

/** After each line of `script` that succeeds, `probe` is run too. */
export async function expectSameAsTmux(script: string, probe?: string): Promise<void> {
  const [qtm, tmux] = [new Qtm(), new Tmux()];
  onTestFinished(() => tmux.dispose());
  const lines = script
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const transcripts = { qtm: '', tmux: '' };
  for (const line of [`start ; ${SETUP}`, ...lines.map((each) => (probe ? `${each} ; ${probe}` : each))]) {
    const results = { qtm: await qtm.run(...words(line)), tmux: tmux.run(...words(line)) };
    for (const [name, home] of [
      ['qtm', qtm.home],
      ['tmux', tmux.home],
    ]) {
      const { status, stdout, stderr } = results[name];
      transcripts[name] +=
        `$ ${line.replace(` ; ${probe}`, '')}\n${stdout}${stderr && `! ${stderr}`}[${status}]\n`.replaceAll(home, '~');
    }
  }
  expect(transcripts.tmux).toMatch(/^.*\n\[0\]\n/);
  expect(transcripts.qtm).toBe(transcripts.tmux);
}
