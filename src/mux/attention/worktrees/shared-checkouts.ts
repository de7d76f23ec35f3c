/** Two agents in one checkout edit the same files, and their changes cannot be told apart. */
import { hasLiveAgent } from '../../../agents/status/pane-status.ts';
import { findRepository } from '../../../git/repository.ts';
import { withoutLinks } from '../../../git/worktree-folders.ts';
import { withTimeout } from '../../../os/debounced-task.ts';
import { withTilde } from '../../../os/folders.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { agentName, holdsAgent } from '../../model/agent-names.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { REPOSITORY_WAIT_MS } from '../../pane/foreground.ts';

function hasAgent(pane: Pane): boolean {
  return (
    !pane.closesAt && (pane.agent.startedAt !== undefined || (holdsAgent(pane) && hasLiveAgent(pane.agent.status)))
  );
}

/** What to tell whoever starts an agent in `directory`, if others are in that checkout already. */
export async function sharedCheckoutNote(
  { panes }: Pick<Core, 'panes'>,
  directory: string,
): Promise<string | undefined> {
  const agents = [...panes.all()].filter(({ pane }) => hasAgent(pane));
  const root = agents.length > 0 && (await findRepository(await withoutLinks(directory)).catch(() => undefined))?.root;
  if (!root) return undefined;
  await withTimeout(REPOSITORY_WAIT_MS, Promise.all(agents.map(({ foreground }) => foreground.locate())));
  const others = agents.filter(({ foreground }) => foreground.whereabouts().repository?.root === root);
  if (others.length === 0) return undefined;
  const names = others.map(({ pane }) => `${agentName(pane) ?? 'an agent'} (%${pane.id})`).join(', ');
  return clean(
    `${names} ${others.length > 1 ? 'work' : 'works'} in ${withTilde(root)} too; a worktree for each agent keeps their edits apart`,
  );
}
