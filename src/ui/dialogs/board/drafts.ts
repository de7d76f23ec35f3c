/** Text that was written on the board and not yet sent. It outlives the form and the board that it was written in. */
import { type AgentRow, agentKey } from '../../agent-row.ts';
import type { AgentId } from '../../click-target.ts';

/** Where a draft is written: for one agent, if it names one. `purpose` tells apart the drafts of that agent. */
export interface DraftPlace {
  agent?: AgentId;
  purpose: string;
}

const FOR_NOBODY = '-';

export class Drafts {
  /** `texts` is by agent and purpose. Whoever keeps it hears of each change through `changed`. */
  constructor(
    private readonly texts = new Map<string, string>(),
    private readonly changed = (): void => {},
  ) {}

  get(place: DraftPlace): string | undefined {
    return this.texts.get(keyOf(place));
  }

  set(place: DraftPlace, text: string): void {
    if (text) this.texts.set(keyOf(place), text);
    else this.texts.delete(keyOf(place));
    this.changed();
  }

  /** Removes and gives the drafts for agents that are not among `rows`, since no form can show those again. */
  takeOrphans(rows: AgentRow[]): string[] {
    const agents = new Set([FOR_NOBODY, ...rows.map(({ id }) => agentKey(id))]);
    const orphans = [...this.texts].filter(([key]) => !agents.has(key.split(' ')[0]));
    for (const [key] of orphans) this.texts.delete(key);
    return orphans.map(([, text]) => text);
  }
}

function keyOf({ agent, purpose }: DraftPlace): string {
  return `${agent ? agentKey(agent) : FOR_NOBODY} ${purpose}`;
}
