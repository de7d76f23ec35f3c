import { mkdirSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ConfigReview } from '../../../src/cli/verbs/config-review.ts';
import { withPathFacts } from '../../../src/os/path-facts.ts';
import { throwawayHome } from '../../support/project.ts';

async function reviewed(config: string) {
  const { at } = throwawayHome();
  mkdirSync(at('present'));
  writeFileSync(at('present/tpm'), '');
  writeFileSync(at('other.conf'), 'set -g prefix C-o\n');
  writeFileSync(at('tmux.conf'), config);
  return withPathFacts(() => {
    const review = new ConfigReview();
    review.reviewFile(at('tmux.conf'));
    review.reviewPlugins();
    const remarks = review.findings.filter(({ verdict }) => verdict !== 'works');
    return { keys: review.keys.describe(), remarks: remarks.map(({ verdict, text }) => `${verdict}: ${text}`) };
  });
}

describe('the keys that a config leaves', () => {
  it.each([
    ['', /prefix will be C-b\..*C-b a +Go to the agent that has waited longest\n/s],
    ['set -g prefix C-a\nset -g prefix2 F1', /C-a or F1\..*C-a A +The board/s],
    ['set -g prefix C-a\nset -gu prefix', /prefix will be C-b\./],
    ['set -g prefix None\nbind -n F2 board', /no prefix.*F2 +The board/s],
    ['source ~/other.conf', /prefix will be C-o\./],
    ["if false 'source ~/other.conf'", /prefix will be C-b\./],
    ['bind a neww\nbind g neww', /C-b M-a +Go to the agent.*\(moved from a\)/],
    ['bind j jump-waiting\nbind a neww', /C-b j +Go to the agent/],
    ['bind -n a neww\nbind -N mine a', /C-b a +Go to the agent/],
    ['unbind v\nbind v splitw', /no key +Review the agent's changes \(bind review\)/],
    ['unbind -a', /no key +The board/],
  ])('after %j', async (config, wanted) => {
    expect((await reviewed(config)).keys).toMatch(wanted);
  });
});

describe('TPM', () => {
  it.each(["run '~/gone/tpm'", "run -b '$HOME/gone/tpm'", 'run "$HOME/gone/tpm"'])('is missed by %s', async (line) => {
    expect((await reviewed(line)).remarks).toEqual([expect.stringMatching(/^fails: TPM is not installed.* ~\/gone$/)]);
  });

  it('is missed by plugins that nothing loads', async () => {
    const { remarks } = await reviewed("set -g @plugin 'a/b'\nset -g @plugin 'c/d'");
    expect(remarks).toEqual([expect.stringContaining('note: no line runs TPM')]);
  });

  it.each([
    "run '~/present/tpm'",
    "run '#{@folder}/tpm'",
    `if 'test ! -d ~/tpm' "run 'git clone https://example.com/tpm ~/tpm'"\nrun ~/tpm/tpm`,
  ])('draws no warning in %j', async (lines) => {
    expect((await reviewed(`set -g @plugin 'a/b'\n${lines}`)).remarks).toEqual([]);
  });
});
