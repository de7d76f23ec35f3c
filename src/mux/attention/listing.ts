import { attentionState, byStanding, listedAgents } from '../model/attention.ts';
import type { Server } from '../server/server.ts';
import { type AgentFacts, agentFacts } from './agent-facts.ts';

/** Those of every machine, most urgent first. Stale ones, and those with only a session to resume, come last. */
export function everyAgent(server: Server): AgentFacts[] {
  const local = listedAgents(server.state).map((pane) => ({
    facts: agentFacts(server, pane, true),
    attention: attentionState(pane),
  }));
  return [...local, ...server.machines.agents]
    .map(({ facts, attention }) => ({
      facts,
      state: attention ?? 'unknown',
      since: Date.parse(facts.since ?? '') || 0,
      isLast: Number(facts.stale || facts.state === null),
    }))
    .sort((a, b) => a.isLast - b.isLast || byStanding(a, b))
    .map(({ facts }) => facts);
}
