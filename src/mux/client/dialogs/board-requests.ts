/** The requests that the board can show and answer, whichever machine they are on. */

import type { Answer } from '../../../agents/requests.ts';
import { UserError } from '../../../os/errors.ts';
import type { AgentId } from '../../../ui/click-target.ts';
import type { BoardRequest } from '../../../ui/dialogs/board/source.ts';
import { type RequestFacts, summaryOf } from '../../attention/agent-facts.ts';
import type { Attention } from '../../attention/attention.ts';
import { askHost } from '../../attention/machines/remote-commands.ts';
import type { SshDependencies } from '../../attention/machines/ssh.ts';
import type { State } from '../../model/state.ts';
import { localPaneOf, remoteAgentOf } from '../agent-rows.ts';
import { type RunCommands, runQuietly } from './run-quietly.ts';

export type RequestSources = SshDependencies & {
  state: State;
  attention: Pick<Attention, 'machines' | 'requests' | 'listing'>;
  runCommands: RunCommands;
};

function answerWords(answer: Answer, id: string): string[] {
  if (answer.kind === 'allow') return ['agent', 'approve', `--request=${id}`];
  if (answer.kind === 'deny') return ['agent', 'deny', `--request=${id}`, `--reason=${answer.reason ?? ''}`];
  const words = answer.answers.map((chosen, at) =>
    answer.questions[at].allowsSeveral ? JSON.stringify(chosen) : chosen[0],
  );
  return ['agent', 'answer', `--request=${id}`, '--', ...words];
}

function remoteRequest(
  sources: RequestSources,
  agent: AgentId & { kind: 'remote' },
  facts: RequestFacts,
): BoardRequest {
  const { host } = agent;
  const { id, method, tool, summary, details, directory, questions, outside } = facts;
  const obstacle = (): string | undefined => {
    const latest = remoteAgentOf(sources, agent)?.requests.find((each) => each.id === id);
    return latest ? (latest.obstacle ?? undefined) : 'that request is no longer pending';
  };
  return {
    identity: JSON.stringify([agent, { ...facts, obstacle: null }]),
    method,
    tool,
    summary,
    details: Object.entries(details),
    outside,
    directory: `${host}:${directory ?? ''}`,
    questions:
      questions.length === 0
        ? undefined
        : questions.map(({ text, options, multiple }) => ({
            key: text,
            text,
            options: options.map((label) => ({ label, description: '' })),
            allowsSeveral: multiple,
          })),
    obstacle,
    answer(answer) {
      if (obstacle()) throw new UserError(obstacle());
      return askHost(sources, host, answerWords(answer, id));
    },
  };
}

function pendingRequests(sources: RequestSources, id: AgentId): BoardRequest[] {
  if (id.kind === 'remote')
    return (remoteAgentOf(sources, id)?.requests ?? []).map((facts) => remoteRequest(sources, id, facts));
  const { requests } = sources.attention;
  const pane = localPaneOf(sources.state, id);
  return (pane ? requests.of(pane) : []).map((request) => ({
    ...request,
    identity: JSON.stringify([request.id, request.outside]),
    obstacle: () => requests.obstacle(request),
    answer: (answer) => requests.answer(request, answer),
  }));
}

/** An agent that waits to be resumed is shown like a request: the whole command, and one key to run it. */
function resumeOffers(sources: RequestSources, id: AgentId): BoardRequest[] {
  const pane = localPaneOf(sources.state, id);
  const facts = pane?.agent.session ? sources.attention.listing.factsOf(pane) : remoteAgentOf(sources, id);
  if (!facts?.resume_command) return [];
  const { host, resume_command: command } = facts;
  const why = summaryOf(facts);
  const words = ['agent', 'retry', '--plain', '-t', facts.pane];
  return [
    {
      identity: JSON.stringify([id, command, why]),
      action: 'Resume',
      method: 'type',
      tool: 'Resume',
      summary: `${command}\n\n${why}`,
      details: [],
      outside: [],
      directory: host ? `${host}:${facts.directory}` : pane?.agent.session?.directory,
      obstacle: () => undefined,
      answer: () =>
        host ? askHost(sources, host, words) : runQuietly((output, chain) => sources.runCommands(output, chain), words),
    },
  ];
}

export function requestsOf(sources: RequestSources, id: AgentId): BoardRequest[] {
  const requests = pendingRequests(sources, id);
  return requests.length > 0 ? requests : resumeOffers(sources, id);
}
