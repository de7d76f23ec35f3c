/** Text that was written on the board and not yet sent. It outlives the form and the board that it was written in. */
import { type AgentRow, agentKey } from '../../agent-row.ts';
import type { AgentId } from '../../click-target.ts';

/** Where a draft is written: for one agent, if it names one. `purpose` tells apart the drafts of that agent. */
export interface DraftPlace {
  agent?: AgentId;
  purpose: string;
}

export class Drafts {
  private readonly texts = new Map<string, { place: DraftPlace; text: string }>();

  get(place: DraftPlace): string | undefined {
    return this.texts.get(keyOf(place))?.text;
  }

  set(place: DraftPlace, text: string): void {
    if (text) this.texts.set(keyOf(place), { place, text });
    else this.texts.delete(keyOf(place));
  }

  /** Removes and gives the drafts for agents that are not among `rows`, since no form can show those again. */
  takeOrphans(rows: AgentRow[]): string[] {
    const agents = new Set(rows.map(({ id }) => agentKey(id)));
    const orphans = [...this.texts.values()].filter(({ place }) => place.agent && !agents.has(agentKey(place.agent)));
    for (const { place } of orphans) this.set(place, '');
    return orphans.map(({ text }) => text);
  }
}

function keyOf({ agent, purpose }: DraftPlace): string {
  return agent ? `${agentKey(agent)} ${purpose}` : purpose;
}
