/** The part of an agent's facts that tells whether its work has been reviewed and merged, and what it would conflict with. */
import { basename } from 'node:path';
import { isOnBase, type Standing } from '../../../git/survey.ts';
import { agentName } from '../../model/agent-names.ts';
import type { Surveys } from './surveys.ts';

export interface ConflictFacts {
  /** The other agents' names, the branch of a worktree that has none, or the base branch. */
  with: string;
  is_base: boolean;
  files: string[];
}

export interface LandingFacts {
  /** All its branch's work has reached the base. */
  merged: boolean;
  conflicts: ConflictFacts[];
}

type Known = Pick<Surveys, 'surveyWith' | 'agentsIn'>;

/** After its agents, or else its branch or folder. */
export function checkoutName(surveys: Pick<Surveys, 'agentsIn'>, { root, branch }: Standing): string {
  return surveys.agentsIn(root).map(agentName).join(', ') || (branch ?? basename(root));
}

export function landingFacts(surveys: Known, root: string | undefined): LandingFacts {
  const survey = surveys.surveyWith(root);
  const own = survey?.checkouts.find((checkout) => checkout.root === root);
  if (!survey || !own) return { merged: false, conflicts: [] };
  return {
    merged: own.state === 'merged' && !isOnBase(own),
    conflicts: survey.conflicts
      .filter(({ checkout, other }) => checkout.root === root || other?.root === root)
      .map(({ checkout, other, files }) => {
        const opposite = checkout.root === root ? other : checkout;
        return {
          with: opposite ? checkoutName(surveys, opposite) : (own.base.branch ?? ''),
          is_base: !opposite,
          files,
        };
      }),
  };
}
