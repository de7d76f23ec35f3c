/** Opens the review of an agent's changes on a client, and gives it its data and its actions. */

import { SCOPES, type Scope } from '../../../git/diff/comparison.ts';
import { findRepository, linkedCheckoutsAround } from '../../../git/repository.ts';
import { withTimeout } from '../../../os/debounced-task.ts';
import { UserError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import { ReviewDialog } from '../../../ui/dialogs/review/review.ts';
import type { ReviewActions, ReviewSource } from '../../../ui/dialogs/review/source.ts';
import { syntaxOf } from '../../../ui/syntax/highlighter.ts';
import { watchCheckout } from '../../attention/reviews/watch-checkout.ts';
import type { Client } from '../../client/client.ts';
import { holdsAgent, nameOrId } from '../../model/agent-names.ts';
import { agentState } from '../../model/attention.ts';
import type { Pane } from '../../model/state.ts';
import type { Command, Context } from '../definition.ts';
import { placeOfTarget } from '../forwarding.ts';
import { startDirectory } from '../launching.ts';
import { openInEditor } from '../review-editor.ts';
import { namedPane } from '../targets/agents.ts';
import { currentPlace } from '../targets/current.ts';
import { targetClient } from '../targets/find.ts';
import { keepTurn, withPaths } from '../with-paths.ts';

/** Past this, keys go on although what they were typed for is not shown yet. */
const KEY_HOLD_MS = 1000;

/** An agent's pane, or a checkout by itself. */
type Subject = { pane: Pane; root?: undefined } | { pane?: undefined; root: string; name: string };

interface Opening {
  context: Context;
  client: Client;
  goBack: (() => void) | undefined;
}

function actionsFor(opening: Opening, pane: Pane | undefined, rootOf: () => string): ReviewActions {
  const { context, client, goBack } = opening;
  const run = (...words: string[]): void => client.run([{ words, line: 1 }]);
  const looking: ReviewActions = {
    goBack,
    viewConversation: pane && (() => run('view-conversation', '-t', `%${pane.id}`)),
    openNext() {
      const next = context.attention.reviews.nextAfter(pane);
      if (next) openReview(opening, { pane: next }, undefined);
    },
  };
  if (client.readOnly) return looking;
  return {
    ...looking,
    edit: async (file, anchor) => openInEditor(context, client, { root: rootOf(), file, anchor }),
    async merge() {
      const root = rootOf();
      if ((await linkedCheckoutsAround(root)).length === 0)
        throw new UserError(
          `there is nothing to merge, because ${pane ? 'the agent works in' : 'this is'} the main checkout`,
        );
      run('merge-worktree', '-c', root);
    },
    rewind: pane && (() => run('agent', 'rewind', '-t', `%${pane.id}`)),
    goToAgent: pane && !client.isBoardOnly ? () => client.jumpTo(pane) : undefined,
  };
}

function sourceFor(opening: Opening, subject: Subject): ReviewSource {
  const { context, client } = opening;
  const { snapshots, reviews } = context.attention;
  const { pane } = subject;
  // Marks and notes are for the checkout that is shown, even if the pane has gone elsewhere since.
  let root = pane ? snapshots.rootOf(pane) : subject.root;
  const rootOf = (): string => {
    if (root === undefined) throw new UserError('this folder is not in a git checkout, so there is no diff to review');
    return root;
  };
  return {
    name: subject.pane ? nameOrId(subject.pane) : subject.name,
    scopes: pane ? SCOPES : ['branch'],
    readOnly: client.readOnly,
    allowsPrefix: !client.isBoardOnly,
    notes: reviews.notesFor(pane, () => root),
    actions: actionsFor(opening, pane, rootOf),
    agent: () =>
      pane && { state: agentState(pane), task: pane.agent.exchange?.task, reply: pane.agent.exchange?.reply },
    nextName() {
      const next = reviews.nextAfter(pane);
      return next && nameOrId(next);
    },
    compare: (scope) => (pane ? snapshots.compare(pane, scope) : snapshots.compareBranch(rootOf())),
    showing(comparison) {
      root = comparison.root;
      if (!pane || client.readOnly || client.hasLeft || pane.agent.status.seen) return;
      // As when its pane is looked at.
      pane.agent.status.seen = true;
      context.changes.agentChanged();
    },
    isReviewed: (file, comparison) => snapshots.isReviewed(comparison.root, file),
    setReviewed: (file, isReviewed) =>
      context.lifecycle.uninterrupted(snapshots.setReviewed(rootOf(), [file], isReviewed)),
    syntaxOf,
    watch: (look) => watchCheckout({ ...context, snapshots }, () => root, look),
    holdKeys: (work) => client.input.holdUntil(withTimeout(KEY_HOLD_MS, work)),
    redraw: () => client.screen.sceneChanged(),
    answerKey() {
      client.screen.sceneChanged();
      client.screen.keyWasPressed();
    },
  };
}

function openReview(opening: Opening, subject: Subject, scope: Scope | undefined): void {
  opening.client.open(new ReviewDialog(sourceFor(opening, subject), scope));
  opening.context.changes.structureChanged();
}

function elsewhere(host: string, target: string): UserError {
  return new UserError(
    `review it in qtm on ${host}, or print its changes here with: qtm agent diff -t ${host}/${target}`,
  );
}

function paneToReview(context: Context, client: Client): Pane {
  const target = context.args.value('t');
  const { host, text } = placeOfTarget(context, target ?? '');
  if (host !== undefined && target !== undefined) throw elsewhere(host, text);
  const pane = target === undefined ? client.activePane : namedPane(context);
  if (pane.views) throw elsewhere(pane.views.host, pane.views.pane);
  return pane;
}

/** If exactly one agent is in the worktree, that agent is reviewed, so that it can be sent notes. */
async function worktreeToReview(context: Context): Promise<Subject> {
  const { state, attention, caller } = context;
  const directory = await withPaths(context, () => startDirectory(context, currentPlace(context, caller)));
  const repository = await findRepository(directory);
  if (!repository) throw new UserError(`${withTilde(directory)} is not in a git checkout`);
  const { root, branch } = repository;
  const agents = [...state.panes.values()].filter(
    (pane) => holdsAgent(pane) && attention.snapshots.rootOf(pane) === root,
  );
  return agents.length === 1 ? { pane: agents[0] } : { root, name: branch };
}

async function review(context: Context): Promise<void> {
  const { args, caller } = context;
  const client = targetClient(context, 'client');
  const written = args.value('scope');
  const scope = SCOPES.find((each) => each === written);
  if (written !== undefined && !scope) throw new UserError(`--scope is one of ${SCOPES.join(', ')}: ${written}`);
  if (args.has('t') && args.has('c')) throw new UserError('give -t or -c, not both');
  const finding = args.has('c') ? worktreeToReview(context) : undefined;
  if (finding) keepTurn(caller, finding);
  const subject = finding ? await finding : { pane: paneToReview(context, client) };
  if (!subject.pane && scope && scope !== 'branch')
    throw new UserError(`the scope ${scope} is that of one agent; name its pane with -t`);
  const { dialog } = client;
  const previous = dialog?.coversWindow && !(dialog instanceof ReviewDialog) ? dialog : undefined;
  const goBack = previous && ((): void => client.open(previous));
  openReview({ context, client, goBack }, subject, scope ?? (finding && 'branch'));
}

export const REVIEW_COMMAND: Command = {
  name: 'review',
  summary: "Read an agent's changes, mark files as reviewed, and send it notes. By default, the active pane's.",
  own: true,
  flags: {
    't target-pane': "The pane, or its agent's name.",
    'c worktree': 'A folder in a worktree, to review that instead. It need not have a pane.',
    '--scope scope': '`turn`, `new` or `branch`. By default, the first of those with something unreviewed.',
    '--client target-client': 'The client that shows it.',
  },
  examples: ['review -t api', 'review -c ../shop.worktrees/auth'],
  run: review,
};
