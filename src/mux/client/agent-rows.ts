import { shortDuration } from '../../agents/durations.ts';
import { byUrgency } from '../../agents/state.ts';
import type { AgentMark, AgentRow } from '../../ui/scene.ts';
import { agentFacts, summaryOf } from '../attention/agent-facts.ts';
import { withTilde } from '../folders.ts';
import { listedAgents } from '../model/attention.ts';
import type { Pane } from '../model/state.ts';
import type { Server } from '../server/server.ts';

export function markOf({ status: { current, seen } }: Pane): AgentMark | undefined {
  return current && { state: current.state, progress: current.progress, unseen: !seen };
}

/** Every agent, most urgent first. `ageOf` words the time in its state. */
export function agentRows(server: Server, ageOf: (milliseconds: number) => string = shortDuration): AgentRow[] {
  return listedAgents(server.state).map((pane) => {
    const facts = agentFacts(server, pane);
    const isNamed = pane.window?.options.values.get('automatic-rename') === false;
    return {
      paneId: pane.id,
      mark: markOf(pane),
      age: pane.status.current ? ageOf(Date.now() - pane.status.current.since) : '',
      binding: facts.binding ?? undefined,
      agent: facts.agent,
      place: isNamed ? `${facts.target} ${facts.window}` : facts.target,
      where: facts.repository ? `${facts.repository} (${facts.branch})` : withTilde(facts.directory),
      summary: summaryOf(facts),
      subtasks: facts.subtasks
        .sort((a, b) => byUrgency(a.state, b.state))
        .map(({ id, state, title, message, progress }) => ({
          mark: { state, progress: progress ?? undefined },
          text: [title ?? id, message].filter(Boolean).join(': '),
        })),
    };
  });
}
