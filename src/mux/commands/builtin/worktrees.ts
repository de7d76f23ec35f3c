import { removeWorktree } from '../../../git/landing/remove.ts';
import { worktreesOf } from '../../../git/worktrees.ts';
import { withTilde } from '../../../os/folders.ts';
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { alignedColumns } from '../../../ui/columns.ts';
import type { Command, Context } from '../definition.ts';
import { operandWords, startDirectory } from '../launching.ts';
import { currentPlace } from '../targets/current.ts';
import { withPaths } from '../with-paths.ts';

const directoryOf = (context: Context): MaybePromise<string> =>
  withPaths(context, () => startDirectory(context, currentPlace(context, context.caller)));
const common = {
  own: true,
  json: true,
  startsServer: true,
  flags: { 'c directory': 'A directory in the repository.' },
} as const;

export const WORKTREE_COMMANDS: Command[] = [
  {
    ...common,
    name: 'worktree list',
    summary: "List the repository's worktrees.",
    readOnly: true,
    examples: ['worktree list --json'],
    async run(context) {
      const worktrees = await worktreesOf(context.git, await directoryOf(context));
      const rows = worktrees.map(({ branch, head, path }) => [branch ?? head.slice(0, 7), withTilde(path)].map(clean));
      context.caller.print(context.json ? JSON.stringify(worktrees) : alignedColumns(rows));
    },
  },
  {
    ...common,
    name: 'worktree remove',
    summary:
      "Remove a branch's worktree, unless it has uncommitted or unmerged work or a pane is in it. The branch stays.",
    operands: 'branch',
    examples: ['worktree remove fix-login'],
    async run(context) {
      const userOf = (path: string): string | undefined => {
        const user = [...context.panes.all()].find((live) => `${live.liveDirectory()}/`.startsWith(`${path}/`));
        return user && `pane %${user.pane.id}`;
      };
      const removed = await removeWorktree(context.git, await directoryOf(context), operandWords(context)[0], userOf);
      context.caller.print(context.json ? JSON.stringify(removed) : `removed ${withTilde(removed.path)}`);
    },
  },
];
