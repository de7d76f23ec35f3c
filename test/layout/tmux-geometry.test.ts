import { describe, expect, it, onTestFinished } from 'vitest';
import type { BorderStatus } from '../../src/layout/tree.ts';
import { hasTmux, Tmux, tmuxTitle } from '../support/tmux.ts';
import { type Action, EDITS, preset, Scenario, STATE_FORMAT } from './scenario.ts';

const STEPS = 100;

/**
 * The seeds are fixed because a few sequences in a hundred make tmux itself give a pane no cells, or crash, after a
 * full-size split of a crowded window. `split.test.ts` shows what we do there.
 */
const SEEDS: Record<BorderStatus, number[]> = {
  off: [0, 3, 6, 9, 12, 15, 18, 21],
  top: [1, 4, 7, 10, 13, 16, 19, 22],
  bottom: [2, 5, 8, 11, 14, 17, 20, 23],
};

/** tmux 3.3a and 3.6a share out odd cells differently in the other presets; `presets.test.ts` pins those. */
const tiled: Action = (scenario) => {
  const needed = 2 * scenario.paneIds.length + 2;
  return Math.min(scenario.root.width, scenario.root.height) > needed ? preset(['tiled'])(scenario) : undefined;
};

describe.skipIf(!hasTmux)(tmuxTitle('geometry equals that of tmux'), () => {
  for (const status of ['off', 'top', 'bottom'] as const) {
    it.each(SEEDS[status])(`after each of ${STEPS} random commands, titles ${status}, seed %i`, (seed) => {
      const tmux = new Tmux();
      onTestFinished(() => tmux.dispose());
      const scenario = new Scenario(seed, status);
      const script = [
        `set -w pane-border-status ${status}`,
        `resize-window -x ${scenario.width} -y ${scenario.height}`,
      ];
      const steps: { command: string; state: string[] }[] = [];
      while (steps.length < STEPS) {
        const command = scenario.pick([...EDITS, tiled])(scenario);
        if (!command) continue;
        steps.push({ command, state: scenario.state() });
        script.push(command, `display-message -p '${STATE_FORMAT}'`);
      }

      tmux.run('new-session', '-d', 'cat');
      const reported = tmux.source(script.join('\n')).stdout.split('\n');
      for (const [index, { command, state }] of steps.entries()) {
        expect(state, `step ${index}: ${command}`).toEqual(reported[index].split(' ').sort());
      }
    });
  }
});
