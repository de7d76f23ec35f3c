/** Printing what an agent has changed. */
import { recordsIn, visitAll } from '../../../git/diff/changes.ts';
import { type Comparison, SCOPES } from '../../../git/diff/comparison.ts';
import { UserError } from '../../../os/errors.ts';
import type { Pane } from '../../model/state.ts';
import { printsInColor } from '../agent-table.ts';
import type { Caller, Command, Context } from '../definition.ts';
import { leftOutLines, patchLineStyler, statTable, visible } from '../diff-text.ts';
import { AGENT_TARGET, namedPane } from '../targets/agents.ts';

async function printJson({ args, caller, attention }: Context, pane: Pane, comparison: Comparison): Promise<void> {
  const { root, scope, title, turn, leftOut, overlaps, notes } = comparison;
  const files = comparison.files.map((file) => ({
    path: file.path,
    old_path: file.oldPath ?? null,
    status: file.status,
    old_mode: file.old?.mode ?? null,
    new_mode: file.new?.mode ?? null,
    insertions: file.insertions,
    deletions: file.deletions,
    binary: file.isBinary,
    reviewed: attention.snapshots.isReviewed(root, file),
  }));
  const patch = args.has('stat') ? undefined : (await comparison.patch({ withBinary: true })).toString();
  const about = { pane: `%${pane.id}`, root, scope, title, turn: turn?.number ?? null, running: !!turn?.isRunning };
  caller.print(JSON.stringify({ ...about, files, left_out: leftOut, overlaps, notes, patch }));
}

/** A pipe or a file gets the exact bytes, and anything that shows them gets text. */
async function printPatch(caller: Caller, comparison: Comparison): Promise<void> {
  if (caller.write && !caller.client && caller.connection?.request.printsToTerminal === false) {
    caller.write(await comparison.patch({ withBinary: true }));
    return;
  }
  const styled = patchLineStyler({ color: printsInColor(caller) });
  const lines: string[] = [];
  await visitAll(recordsIn(await comparison.patch({ withBinary: false }), '\n'), (line) =>
    lines.push(styled(Buffer.from(line, 'latin1').toString())),
  );
  caller.print(lines.join('\n'));
}

async function diff(context: Context): Promise<void> {
  const { args, caller, attention } = context;
  const scope = SCOPES.find((each) => each === (args.value('scope') ?? 'turn'));
  if (!scope) throw new UserError(`--scope is turn, new or branch, and not ${JSON.stringify(args.value('scope'))}`);
  const pane = namedPane(context);
  const comparison = await attention.snapshots.compare(pane, scope);
  if (context.json) return printJson(context, pane, comparison);
  const { files, title, notes, leftOut } = comparison;
  if (args.has('stat')) caller.print(statTable(files, title, { color: printsInColor(caller) }));
  else if (files.length > 0) await printPatch(caller, comparison);
  else if (caller.client || caller.connection?.request.printsToTerminal) caller.print(`${visible(title)}: no changes`);
  for (const line of [...notes.map(visible), ...leftOutLines(leftOut)]) caller.complain(line);
}

export const DIFF_COMMAND: Command = {
  name: 'agent diff',
  summary: 'Print what an agent has changed, as a patch. Notes on it go to standard error.',
  own: true,
  json: true,
  flags: {
    ...AGENT_TARGET,
    '--scope scope':
      '`turn` for its last turn, which is the default, `new` for what you have not reviewed, or `branch` for everything since the base.',
    '--stat': 'Only list the files, with their counts of lines.',
  },
  readOnly: true,
  examples: ['agent diff -t api', 'agent diff -t api --scope branch --stat'],
  run: diff,
};
