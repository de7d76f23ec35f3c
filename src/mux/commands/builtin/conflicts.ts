/** Listing the merges that would conflict. */
import type { Standing } from '../../../git/survey.ts';
import { UserError } from '../../../os/errors.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { alignedColumns } from '../../../ui/columns.ts';
import { checkoutName } from '../../attention/worktrees/landing-facts.ts';
import { agentName } from '../../model/agent-names.ts';
import type { Command, Context } from '../definition.ts';
import { directoryOf } from '../launching.ts';

async function listConflicts(context: Context): Promise<void> {
  const { attention, caller, json } = context;
  const { surveys } = attention;
  const { conflicts, gap } = await surveys.survey(await directoryOf(context));
  const side = ({ branch, root }: Standing): object => ({
    branch,
    path: root,
    agents: surveys.agentsIn(root).map(agentName),
  });
  const facts = conflicts.map(({ checkout, other, files }) => ({
    ...side(checkout),
    with: other ? side(other) : { branch: checkout.base.branch, path: null, agents: [] },
    files,
  }));
  const rows = conflicts.flatMap(({ checkout, other, files }) => {
    const names = [checkoutName(surveys, checkout), other ? checkoutName(surveys, other) : `${checkout.base.branch}`];
    return files.map((file) => [...names, file].map(clean));
  });
  // An empty list would say that there is no conflict.
  if (gap && conflicts.length === 0) throw new UserError(gap);
  if (json) caller.print(JSON.stringify(facts));
  else if (rows.length > 0) caller.print(alignedColumns(rows));
  if (gap) caller.complain(gap);
}

export const CONFLICTS_COMMAND: Command = {
  own: true,
  json: true,
  startsServer: true,
  flags: { 'c directory': 'A directory in the repository.' },
  name: 'worktree conflicts',
  summary: "List the files in which agents' work would conflict, with its base or with each other's.",
  readOnly: true,
  examples: ['worktree conflicts --json'],
  run: listConflicts,
};
