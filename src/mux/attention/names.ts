/** Gives an automatic name to each agent that has been given none: its branch, or on the default branch its folder. */
import { basename } from 'node:path';
import { clean } from '../../ui/chrome/text.ts';
import { agentName, freeName, holdsAgent } from '../model/agent-names.ts';
import type { Pane } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { Whereabouts } from '../pane/foreground.ts';

/** `present` is kept while no branch is checked out, as in the middle of a rebase. */
function stemFor({ directory, repository }: Whereabouts, present: string | undefined): string {
  if (repository?.branchKind === 'detached' && present !== undefined) return present;
  return clean(repository?.branchKind === 'other' ? repository.branch : basename(directory)) || '/';
}

export class AutomaticNames {
  constructor(private readonly core: Pick<Core, 'state' | 'panes'>) {}

  /** Returns whether a name has changed. A given name wins over an automatic one, and an older over a newer. */
  reviewAll(): boolean {
    const panes = [...this.core.state.panes.values()];
    const before = panes.map(agentName);
    const taken = new Set(panes.map(({ agent }) => agent.name));
    const unnamed = new Map<Pane, string>();
    for (const pane of panes) {
      const stem = this.stemOf(pane);
      if (stem === undefined) pane.agent.automaticName = undefined;
      else if (stem === pane.agent.automaticName?.stem && !taken.has(agentName(pane))) taken.add(agentName(pane));
      else unnamed.set(pane, stem);
    }
    for (const [pane, stem] of unnamed) {
      pane.agent.automaticName = freeName(stem, taken);
      taken.add(agentName(pane));
    }
    return panes.some((pane, position) => agentName(pane) !== before[position]);
  }

  /** The same after one pane's report, which may come in floods. */
  review(pane: Pane): boolean {
    return this.stemOf(pane) !== pane.agent.automaticName?.stem && this.reviewAll();
  }

  private stemOf(pane: Pane): string | undefined {
    const { name, automaticName, status } = pane.agent;
    const live = this.core.panes.find(pane.id);
    if (name !== undefined || !holdsAgent(pane)) return undefined;
    // The shell that follows an agent may go elsewhere, and the result is still that agent's.
    const hasGone = !status.current || status.current.isLeftOver;
    if (!live || (hasGone && automaticName)) return automaticName?.stem;
    const whereabouts = live.whereabouts();
    // A new server would name it after its folder for a moment, and namesakes could then swap their numbers.
    if (automaticName && !live.foreground.hasLookedForRepository) return automaticName.stem;
    return stemFor(whereabouts, automaticName?.stem);
  }
}
