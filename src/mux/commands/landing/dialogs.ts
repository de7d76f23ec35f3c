/** Opens the dialogs that merge and restore a worktree, and gives them their data and their actions. */
import { MergeProblem } from '../../../git/landing/merge-plan.ts';
import { commonFolderOf } from '../../../git/landing/target.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import { Drafts } from '../../../ui/dialogs/board/drafts.ts';
import { matchesQuery } from '../../../ui/dialogs/dialog.ts';
import { MergeDialog, type MergeFailure } from '../../../ui/dialogs/merge/merge.ts';
import { PickerDialog, type PickerItem } from '../../../ui/dialogs/picker/picker.ts';
import type { Client } from '../../client/client.ts';
import { checkUnchanged, wayBack } from '../asking.ts';
import type { Context } from '../definition.ts';
import { prepareMerge } from './merge-command.ts';
import { carryOut, describeResult, handOver, inMergeTurn, plainOutput, type ShownMerge, showMerge } from './merging.ts';
import { timeLeft } from './removing.ts';
import { agentIn } from './worktree-panes.ts';

export async function openMerge(
  context: Context,
  client: Client,
  directory: string,
  name: string | undefined,
): Promise<void> {
  const { state, changes, attention, reporter } = context;
  if (client.readOnly) throw new UserError('the client is read-only');
  const target = await prepareMerge(context, directory, name);
  if (context.caller.hasMovedOn?.()) return;
  const { path } = target.worktree;
  const drafts = new Drafts(state.drafts, () => changes.agentChanged());
  const draft = { purpose: `merge ${path}` };
  const describeFailure = (error: unknown): MergeFailure => {
    if (!(error instanceof UserError)) reporter.log.fault('a merge', error);
    if (!(error instanceof MergeProblem)) return { message: describeError(error), output: '' };
    const pane = agentIn(context, path);
    return {
      message: error.message,
      output: plainOutput(error.output),
      handOver: pane && (() => handOver(context, pane, error)),
    };
  };
  const dialog = new MergeDialog<ShownMerge>(client, {
    name: target.name,
    draft: drafts.get(draft) ?? '',
    keepDraft: (text) => drafts.set(draft, text),
    plan: (choices) => showMerge(context, target, choices),
    merge: (shown, message, signal, report) =>
      inMergeTurn(context, target, async () => {
        const current = await showMerge(context, target, { squashes: shown.squashes, removes: shown.removes });
        checkUnchanged(shown, current);
        const earlierCheck = attention.checks.latest(path);
        const checkOutput = (): string => {
          const run = attention.checks.latest(path);
          return run && run !== earlierCheck ? run.output : '';
        };
        let hookOutput = '';
        const result = await carryOut(context, current, message, {
          signal,
          onStep(step) {
            hookOutput = '';
            report(step, () => plainOutput(step === 'check' ? checkOutput() : hookOutput));
          },
          onOutput(output) {
            hookOutput = output;
          },
        });
        return describeResult(result).join('; ');
      }),
    describeFailure,
    goBack: wayBack(context, client),
    redraw: () => changes.structureChanged(),
  });
  client.open(dialog);
}

export async function openRestore(context: Context, client: Client, directory: string): Promise<void> {
  const removals = await context.landing.restorable(await commonFolderOf(context.git, directory));
  if (removals.length === 0) throw new UserError('no removed worktrees are kept');
  if (context.caller.hasMovedOn?.()) return;
  const goBack = wayBack(context, client);
  const all = removals.map(
    (removal): PickerItem => ({
      key: removal.id,
      label: removal.branch?.name ?? withTilde(removal.path),
      note: timeLeft(removal),
      preview: () => ({ lines: [` ${withTilde(removal.path)}`, ` ${removal.id}`] }),
      choose() {
        goBack?.();
        client.run([{ words: ['worktree', 'restore', '-c', directory, removal.id], line: 1 }]);
      },
    }),
  );
  const items = (query: string): PickerItem[] => all.filter(({ label }) => matchesQuery(query, label));
  client.open(new PickerDialog(client, { title: 'Restore', placeholder: 'type to filter', items }));
}
