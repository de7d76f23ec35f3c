/** Two agents in one checkout edit the same files, and their changes cannot be told apart. */
import { agentCalled } from '../../../agents/descriptors/detection.ts';
import { type CurrentStatus, hasLiveAgent } from '../../../agents/status/pane-status.ts';
import { findRepository } from '../../../git/repository.ts';
import { withoutLinks } from '../../../git/worktree-folders.ts';
import { withTimeout } from '../../../os/debounced-task.ts';
import { withTilde } from '../../../os/folders.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { agentName, holdsAgent } from '../../model/agent-names.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { REPOSITORY_WAIT_MS } from '../../pane/foreground.ts';
import type { LivePane } from '../../pane/live-pane.ts';

function hasAgent(pane: Pane): boolean {
  return (
    !pane.closesAt && (pane.agent.startedAt !== undefined || (holdsAgent(pane) && hasLiveAgent(pane.agent.status)))
  );
}

/** What to tell whoever starts an agent in `directory`, if others are in that checkout already. */
export async function sharedCheckoutNote(
  { panes }: Pick<Core, 'panes'>,
  directory: string,
  own?: Pane,
): Promise<string | undefined> {
  const agents = [...panes.all()].filter(({ pane }) => pane !== own && hasAgent(pane));
  if (agents.length === 0) return undefined;
  const { root } =
    (await withoutLinks(directory)
      .then(findRepository)
      .catch(() => undefined)) ?? {};
  if (!root) return undefined;
  await withTimeout(REPOSITORY_WAIT_MS, Promise.all(agents.map(({ foreground }) => foreground.locate())));
  const others = agents.filter(({ foreground }) => foreground.whereabouts().repository?.root === root);
  if (others.length === 0) return undefined;
  const names = others.map(({ pane }) => `${agentName(pane) ?? 'an agent'} (%${pane.id})`).join(', ');
  return clean(
    `${names} ${others.length > 1 ? 'work' : 'works'} in ${withTilde(root)} too; a worktree for each agent keeps their edits apart`,
  );
}

/** For an agent that someone has just started at a shell's prompt. `agent start` tells its own caller. */
export async function tellOfSharedCheckout(
  core: Pick<Core, 'panes' | 'viewers'>,
  live: LivePane,
  before: CurrentStatus | undefined,
): Promise<void> {
  const { pane } = live;
  const isAgent = (status: CurrentStatus | undefined): boolean =>
    status !== undefined && !status.isLeftOver && agentCalled(status.app) !== undefined;
  if (pane.agent.startedAt !== undefined || isAgent(before) || !isAgent(pane.agent.status.current)) return;
  const note = core.viewers.isWatched(pane) && (await sharedCheckoutNote(core, live.currentPath(), pane));
  if (!note) return;
  for (const viewer of core.viewers) if (viewer.session.current.window.active === pane) viewer.showMessage(note);
}
