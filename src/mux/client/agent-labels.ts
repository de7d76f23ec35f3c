/** Agents as tabs and titles show them. */
import { shortDuration } from '../../agents/status/durations.ts';
import type { AgentLabel, TabAgent } from '../../ui/scene.ts';
import type { Attention } from '../attention/attention.ts';
import { agentName } from '../model/agent-names.ts';
import type { Pane } from '../model/state.ts';
import { markOf } from './agent-rows.ts';

const MINUTE_MS = 60_000;

export interface LabelSources {
  readonly attention: Pick<Attention, 'listing'>;
}

export function tabAgentOf(pane: Pane): TabAgent | undefined {
  const mark = markOf(pane);
  return mark && { ...mark, name: agentName(pane) ?? '' };
}

/** Only work has an age, and that in minutes, so a window whose agents rest never wakes the server. */
export function agentLabelOf({ attention }: LabelSources, pane: Pane): AgentLabel | undefined {
  const agent = tabAgentOf(pane);
  const { current } = pane.agent.status;
  if (!agent || !current) return undefined;
  const workedMs = current.state === 'working' ? Date.now() - current.since : 0;
  return {
    ...agent,
    age: workedMs >= MINUTE_MS ? shortDuration(workedMs) : undefined,
    message: attention.listing.summaryOf(pane),
    program: current.app ?? current.caller,
  };
}
