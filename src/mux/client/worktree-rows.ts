/** What the board's rows say of checkouts, and the rows of worktrees that have unmerged work and no agent. */
import { basename } from 'node:path';
import { isOnBase } from '../../git/survey.ts';
import { withTilde } from '../../os/folders.ts';
import type { AgentRow, RowCheckout } from '../../ui/agent-row.ts';
import { changesText } from '../attention/agent-facts.ts';
import type { Attention } from '../attention/attention.ts';
import { checkoutName, landingFacts } from '../attention/worktrees/landing-facts.ts';
import { conflictFlag } from './row-flags.ts';

export function rowCheckout({ surveys }: Pick<Attention, 'surveys'>, root: string): RowCheckout {
  const survey = surveys.surveyWith(root);
  const own = survey?.checkouts.find((checkout) => checkout.root === root);
  const isBranch = own !== undefined && own.root !== own.repository && !isOnBase(own);
  return {
    root,
    canMerge: isBranch && own.state === 'unmerged',
    canDiscard: isBranch,
    hasAttempts: own?.record?.group !== undefined,
    uncheckedBecause: isBranch && own.state === 'unmerged' ? survey?.gap : undefined,
  };
}

export function leftWorktreeRows(attention: Pick<Attention, 'surveys' | 'changeCounts'>): AgentRow[] {
  const { surveys, changeCounts } = attention;
  return surveys.checkouts
    .filter((each) => each.state === 'unmerged' && each.root !== each.repository && !isOnBase(each))
    .filter(({ root }) => surveys.agentsIn(root).length === 0)
    .map((checkout) => {
      const { root, branch, base, repository } = checkout;
      const { conflicts } = landingFacts(surveys, root);
      return {
        id: { kind: 'worktree', root },
        name: checkoutName(surveys, checkout),
        age: '',
        summary: `Not merged into ${base.branch}`,
        flags: [conflictFlag({ conflicts }) || []].flat(),
        program: '',
        address: '',
        directory: withTilde(root),
        repository: basename(repository.replace(/\/?\.(git|bare)$/, '')),
        branch: branch ?? undefined,
        changes: changesText({ changes: changeCounts.of(root, 0) ?? null }),
        checkout: rowCheckout(attention, root),
        conflicts,
        subtasks: [],
      };
    });
}
