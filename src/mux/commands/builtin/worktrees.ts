import { MAX_KEPT_DAYS } from '../../../git/landing/pins.ts';
import { worktreesOf } from '../../../git/worktrees.ts';
import { withTilde } from '../../../os/folders.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { alignedColumns } from '../../../ui/columns.ts';
import type { Client } from '../../client/client.ts';
import { type Command, type Context, TARGET_CLIENT, YES_FLAG } from '../definition.ts';
import { Guard } from '../guard.ts';
import { openMerge, openRestore } from '../landing/dialogs.ts';
import { mergeCommand } from '../landing/merge-command.ts';
import { discard, forget, listRestorable, remove, restore } from '../landing/removing.ts';
import { directoryOf, operandWords } from '../launching.ts';
import { targetClient } from '../targets/find.ts';

const RESTORABLE = `It can be restored for ${MAX_KEPT_DAYS} days.`;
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
    name: 'worktree merge',
    summary:
      "Commit a worktree's uncommitted work, run the check, and merge its branch into the base. If a step fails, all is as it was.",
    flags: {
      ...common.flags,
      'm text': 'The same as `--message`. As in git, each further message becomes a paragraph.',
      '--squash': 'Make one commit on the base.',
      '--message text': 'The message for the uncommitted work, and for the squash.',
      '--remove': 'Afterwards close its panes, and take away the worktree and the branch.',
      '--tell-agent': 'Queue a conflict, a failed check or a refusal by a hook for the agent, without asking.',
      ...YES_FLAG,
    },
    operands: 'branch',
    examples: ['worktree merge fix-login', "worktree merge fix-login --squash --message 'Fix it' --remove"],
    run: async (context) => mergeCommand(context, await directoryOf(context), operandWords(context)[0]),
  },
  {
    ...common,
    name: 'worktree remove',
    summary: `Remove a branch's worktree, unless it has uncommitted or unmerged work or a pane is in it. The branch stays. ${RESTORABLE}`,
    operands: 'branch',
    examples: ['worktree remove fix-login'],
    run: async (context) => remove(context, await directoryOf(context), operandWords(context)[0]),
  },
  {
    ...common,
    name: 'worktree discard',
    summary: `Close a worktree's panes, and take away the worktree and its branch, whatever work they have. ${RESTORABLE}`,
    flags: { ...common.flags, ...YES_FLAG },
    operands: 'branch',
    examples: ['worktree discard fix-login'],
    run: async (context) => discard(context, await directoryOf(context), operandWords(context)[0]),
  },
  {
    ...common,
    name: 'worktree restore',
    summary: 'Bring back a worktree that was removed or discarded, by its branch or its id. With neither, list them.',
    operands: '[branch]',
    readOnly: (args) => args.positional.length === 0,
    examples: ['worktree restore', 'worktree restore fix-login'],
    async run(context) {
      const [name] = operandWords(context);
      const directory = await directoryOf(context);
      await (name === undefined ? listRestorable(context, directory) : restore(context, directory, name));
    },
  },
  {
    ...common,
    name: 'worktree forget',
    summary: 'Delete what is kept of a removed or discarded worktree now, to free its space. This cannot be undone.',
    flags: { ...common.flags, ...YES_FLAG },
    operands: 'branch',
    examples: ['worktree forget fix-login'],
    run: async (context) => forget(context, await directoryOf(context), operandWords(context)[0]),
  },
];

/** `open` runs as if a key of the client had asked for it. */
function onClient(open: (context: Context, client: Client, directory: string) => Promise<void>): Command['run'] {
  return async (context) => {
    const client = targetClient(context);
    const directory = await directoryOf(context);
    new Guard(context).forbid('merge, discard or restore a worktree through a dialog');
    await open(
      context.caller.client === client ? context : { ...context, caller: client.asCaller() },
      client,
      directory,
    );
  };
}

const dialog = { own: true, flags: { ...common.flags, ...TARGET_CLIENT } } as const;

export const WORKTREE_DIALOG_COMMANDS: Command[] = [
  {
    ...dialog,
    name: 'merge-worktree',
    summary: 'Open the dialog that merges a worktree. By default, the one that the directory is in.',
    operands: '[branch]',
    examples: ['merge-worktree', 'merge-worktree fix-login'],
    run: onClient((context, client, directory) => openMerge(context, client, directory, operandWords(context)[0])),
  },
  {
    ...dialog,
    name: 'discard-worktree',
    summary: 'Ask in a dialog whether to discard a worktree. By default, the one that the directory is in.',
    operands: '[branch]',
    examples: ['discard-worktree', 'discard-worktree fix-login'],
    run: onClient((context, _, directory) => discard(context, directory, operandWords(context)[0])),
  },
  {
    ...dialog,
    name: 'restore-worktree',
    summary: "Choose one of the repository's removed or discarded worktrees, and bring it back.",
    examples: ['restore-worktree'],
    run: onClient(openRestore),
  },
];
