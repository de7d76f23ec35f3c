/** The options for git worktrees. */
import { COUNT, type OptionTable } from './definition.ts';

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
  'turn-snapshots': {
    scope: 'server',
    type: 'flag',
    default: true,
    description: "Save a checkout's files at the start and end of each agent's turn, for diffs and rewinds.",
  },
  'snapshot-file-limit': {
    scope: 'server',
    ...COUNT,
    min: 1,
    max: 100,
    default: 10,
    description: 'Megabytes of the largest file that a snapshot holds.',
  },
  'snapshot-turn-limit': {
    scope: 'server',
    ...COUNT,
    min: 1,
    default: 100,
    description: 'How many turns, and how many rewinds, are kept for each checkout.',
  },
  'snapshot-size-limit': {
    scope: 'server',
    ...COUNT,
    min: 1,
    default: 2048,
    description: "Megabytes of disk that all of this server's snapshots may take.",
  },
} as const satisfies OptionTable;
