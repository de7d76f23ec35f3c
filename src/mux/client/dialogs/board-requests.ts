/** The requests that the board can show and answer, whichever machine they are on. */

import type { Answer, RequestDraft } from '../../../agents/requests.ts';
import { UserError } from '../../../os/errors.ts';
import type { RequestFacts } from '../../attention/agent-facts.ts';
import { askHost } from '../../attention/machines/remote-commands.ts';
import { remoteAgentAt } from '../agent-rows.ts';
import type { ClientParts } from '../client.ts';
import { resumeOfferAt } from './resume-offer.ts';

export interface BoardRequest extends Omit<RequestDraft, 'key'> {
  /** Differs if anything that is shown does. */
  identity: string;
  /** For an offer that cannot be denied: what its one key does. */
  action?: string;
  obstacle(): string | undefined;
  answer(answer: Answer): unknown;
}

function answerWords(answer: Answer, id: string): string[] {
  if (answer.kind === 'allow') return ['agent', 'approve', `--request=${id}`];
  if (answer.kind === 'deny') return ['agent', 'deny', `--request=${id}`, `--reason=${answer.reason ?? ''}`];
  const words = answer.answers.map((chosen, at) =>
    answer.questions[at].allowsSeveral ? JSON.stringify(chosen) : chosen[0],
  );
  return ['agent', 'answer', `--request=${id}`, '--', ...words];
}

function remoteRequest(server: ClientParts, host: string, rowId: number, facts: RequestFacts): BoardRequest {
  const { id, method, tool, summary, details, directory, questions } = facts;
  const obstacle = (): string | undefined => {
    const latest = remoteAgentAt(server, rowId)?.requests.find((each) => each.id === id);
    return latest ? (latest.obstacle ?? undefined) : 'that request is no longer pending';
  };
  return {
    identity: JSON.stringify([rowId, { ...facts, obstacle: null }]),
    method,
    tool,
    summary,
    details: Object.entries(details),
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
      return askHost(server, host, answerWords(answer, id));
    },
  };
}

export function requestsAt(server: ClientParts, rowId: number): BoardRequest[] {
  const requests = pendingAt(server, rowId);
  const offer = requests.length === 0 && resumeOfferAt(server, rowId);
  return offer ? [offer] : requests;
}

function pendingAt(server: ClientParts, rowId: number): BoardRequest[] {
  const remote = remoteAgentAt(server, rowId);
  if (remote) return remote.requests.map((facts) => remoteRequest(server, remote.host, rowId, facts));
  const { requests } = server.attention;
  const pane = server.state.panes.get(rowId);
  return (pane ? requests.of(pane) : []).map((request) => ({
    ...request,
    identity: request.id,
    obstacle: () => requests.obstacle(request),
    answer: (answer) => requests.answer(request, answer),
  }));
}
