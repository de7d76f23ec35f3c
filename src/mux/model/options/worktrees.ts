/** The options for git worktrees. */
import type { OptionTable } from './definition.ts';

export const WORKTREE_OPTIONS = {
  'worktree-directory': {
    scope: 'server',
    type: 'string',
    default: '',
    description:
      'Where new worktrees go, in a folder for each repository. By default, in `REPOSITORY.worktrees` beside it.',
  },
  'worktree-setup-command': {
    scope: 'server',
    type: 'string',
    default: '',
    description: 'Shell text that runs in a new worktree before its agent starts, in place of `.qtm/setup`.',
  },
  'worktree-check-command': {
    scope: 'server',
    type: 'string',
    default: '',
    description: 'Shell text that tests a worktree before a merge or to compare attempts, in place of `.qtm/check`.',
  },
} as const satisfies OptionTable;
