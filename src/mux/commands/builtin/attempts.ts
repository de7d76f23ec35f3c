/** `compare-attempts`: the view of several attempts, and the same facts for scripts. */
import { monotonicMs } from '../../../os/clock.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import { isWithin } from '../../../os/folders.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { alignedColumns, headingRow } from '../../../ui/columns.ts';
import { type Attempt, checkText, saidText, sizeText, stateText } from '../../../ui/dialogs/attempts/attempt.ts';
import { type AttemptActions, AttemptsDialog } from '../../../ui/dialogs/attempts/attempts.ts';
import { Attempts } from '../../attention/worktrees/attempts.ts';
import type { CheckRun } from '../../attention/worktrees/checks.ts';
import type { Client } from '../../client/client.ts';
import { runQuietly } from '../../client/dialogs/run-quietly.ts';
import { printsInColor } from '../agent-table.ts';
import { ensureApproved } from '../approving.ts';
import { wayBack } from '../asking.ts';
import type { Command, Context } from '../definition.ts';
import { callingAgent } from '../guard.ts';
import { directoryOf } from '../launching.ts';
import { ReportedFailure, runChain } from '../runner.ts';
import { namedPane } from '../targets/agents.ts';
import { optionalClient } from '../targets/find.ts';
import { keepTurn } from '../with-paths.ts';

/** While the view is open, files may change from outside any pane. */
const MEASURE_EVERY_MS = 3000;

/** All is approved before any starts. */
async function startChecks(context: Context, attempts: Attempt[]): Promise<CheckRun[]> {
  const { checks } = context.attention;
  const starts: (() => Promise<CheckRun>)[] = [];
  for (const { path } of attempts) {
    const command = await checks.commandFor(path);
    if (!command)
      throw new UserError('there is no check command: set worktree-check-command, or add an executable .qtm/check');
    await ensureApproved(context, command);
    starts.push(() => checks.start(path, command));
  }
  return Promise.all(starts.map((start) => start()));
}

function stopChecks({ attention }: Context, attempts: Attempt[], reason: string): void {
  for (const { path } of attempts) attention.checks.latest(path)?.stop(reason);
}

function actionsFor(context: Context, client: Client, group: Attempts, changed: () => void): AttemptActions {
  const run = (...words: string[]): void => client.run([{ words, line: 1 }]);
  const report = (work: Promise<unknown>): void => {
    const complain = (error: unknown): void => {
      const text = error instanceof ReportedFailure ? '' : describeError(error);
      if (text) client.showMessage(text, { isError: true });
    };
    work.catch(complain).then(changed);
  };
  const discard = async (attempts: Attempt[]): Promise<void> => {
    for (const { path } of attempts) {
      const print = (line: string): void => client.showMessage(line);
      await runQuietly(
        (output, chain) => runChain(context, { ...output, print, client }, chain),
        ['discard-worktree', '-c', path],
      );
      changed();
    }
  };
  const looking = { goBack: wayBack(context, client), review: ({ path }: Attempt) => run('review', '-c', path) };
  if (client.readOnly) return looking;
  const goToAgent = ({ path }: Attempt): void => {
    const pane = group.paneIn(path);
    if (pane) client.jumpTo(pane);
  };
  return {
    ...looking,
    goToAgent: client.isBoardOnly ? undefined : goToAgent,
    check: (attempts) => report(startChecks({ ...context, caller: client.asCaller() }, attempts)),
    stopChecks: (attempts) => stopChecks(context, attempts, 'you stopped it'),
    merge: ({ path }) => run('merge-worktree', '-c', path),
    discard: (attempts) => report(discard(attempts)),
  };
}

function openView(context: Context, client: Client, group: Attempts, directory: string): void {
  let dueAt = monotonicMs() + MEASURE_EVERY_MS;
  let isMeasuring = false;
  const measure = async (): Promise<void> => {
    isMeasuring = true;
    dueAt = Number.POSITIVE_INFINITY;
    await group.measure().catch((error) => client.showMessage(describeError(error), { isError: true }));
    isMeasuring = false;
    dueAt = Math.min(dueAt, monotonicMs() + MEASURE_EVERY_MS);
    client.screen.sceneChanged();
  };
  const attempts = (): Attempt[] => {
    if (!isMeasuring && monotonicMs() >= dueAt) measure();
    return group.facts();
  };
  const changed = (): void => {
    dueAt = 0;
    client.screen.sceneChanged();
  };
  const own = group.facts().find(({ path }) => isWithin(directory, path));
  const actions = actionsFor(context, client, group, changed);
  client.open(new AttemptsDialog({ attempts, actions, allowsPrefix: !client.isBoardOnly }, own?.path));
  context.changes.structureChanged();
}

async function print(context: Context, group: Attempts): Promise<void> {
  const { args, caller, json } = context;
  if (args.has('check')) {
    const runs = await startChecks(context, group.facts());
    caller.connection?.closed.then(() => {
      for (const run of runs) run.stop('nobody waits for it any more');
    });
    await Promise.all(runs.map(({ done }) => done));
    await group.measure();
  }
  const attempts = group.facts();
  if (json) return caller.print(JSON.stringify(attempts));
  const rows = attempts.map((each) =>
    [each.branch, each.pane ?? '', stateText(each), sizeText(each), checkText(each), saidText(each)].map(clean),
  );
  const heading = headingRow(['BRANCH', 'PANE', 'STATE', 'CHANGE', 'CHECK', 'REPLY']);
  caller.print(alignedColumns([heading, ...rows], { color: printsInColor(caller) }));
}

async function compareAttempts(context: Context): Promise<void> {
  const { args, caller, attention, panes, json } = context;
  if (args.has('t') && args.has('c')) throw new UserError('give -t or -c, not both');
  const pane = args.has('t') ? namedPane(context) : undefined;
  const find = async (): Promise<{ directory: string; group: Attempts }> => {
    const directory = pane
      ? (attention.snapshots.rootOf(pane) ?? panes.fitted(pane).currentPath())
      : await directoryOf(context);
    return { directory, group: await Attempts.around(context, directory) };
  };
  const prints = json || args.has('check') || args.has('print');
  const client = prints || callingAgent(context) ? undefined : optionalClient(context, 'client');
  const finding = find();
  keepTurn(caller, finding);
  const { directory, group } = await finding;
  if (client) openView(context, client, group, directory);
  else await print(context, group);
}

export const ATTEMPTS_COMMAND: Command = {
  name: 'compare-attempts',
  summary:
    'Compare the attempts that `agent start --count` began: their replies, changes and checks. With no client, print them.',
  own: true,
  json: true,
  startsServer: true,
  flags: {
    't target-pane': "The pane of one of them, or its agent's name.",
    'c worktree': 'A folder in one of them. Anywhere else in the repository means the latest attempts.',
    '--check': 'Run the check command in each, wait, and print them.',
    '--print': 'Print them, and open no view.',
    '--client target-client': 'The client that shows it.',
  },
  examples: ['compare-attempts', 'compare-attempts -t cache-1 --check --json'],
  run: compareAttempts,
};
