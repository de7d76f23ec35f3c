/** An agent that waits to be resumed is shown on the board like a request: the whole command, and one key to run it. */

import { UserError } from '../../../os/errors.ts';
import { summaryOf } from '../../attention/agent-facts.ts';
import { askHost } from '../../attention/machines/remote-commands.ts';
import { remoteAgentAt } from '../agent-rows.ts';
import type { ClientParts } from '../client.ts';
import type { BoardRequest } from './board-requests.ts';

async function runHere(server: ClientParts, words: string[]): Promise<void> {
  const complaints: string[] = [];
  const caller = { print: () => {}, complain: (line: string) => complaints.push(line) };
  if (!(await server.runCommands(caller, [{ words, line: 1 }]))) throw new UserError(complaints.join(' '));
}

export function resumeOfferAt(server: ClientParts, rowId: number): BoardRequest | undefined {
  const pane = server.state.panes.get(rowId);
  const facts = pane?.agent.session ? server.attention.listing.factsOf(pane) : remoteAgentAt(server, rowId);
  if (!facts?.resume_command) return undefined;
  const { host, resume_command: command } = facts;
  const why = summaryOf(facts);
  const words = ['agent', 'retry', '--plain', '-t', facts.pane];
  return {
    identity: JSON.stringify([rowId, command, why]),
    action: 'Resume',
    method: 'type',
    tool: 'Resume',
    summary: `${command}\n\n${why}`,
    details: [],
    directory: host ? `${host}:${facts.directory}` : pane?.agent.session?.directory,
    obstacle: () => undefined,
    answer: () => (host ? askHost(server, host, words) : runHere(server, words)),
  };
}
