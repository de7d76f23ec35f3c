/** What the board and `agent list` say about a pane's agent session. Nothing here holds the session's id. */

import { hasLiveAgent } from '../../../agents/status/pane-status.ts';
import { type AgentSession, isDormant } from '../../model/pane-agent.ts';
import { placeOf } from '../../model/places.ts';
import type { Pane, State } from '../../model/state.ts';
import { resumeText, resumptionOf } from './resume-command.ts';

const ID_PLACEHOLDER = 'SESSION';

export interface BindingFacts {
  /** Of its session, if qtm knows that. */
  binding: AgentSession['binding'] | null;
  binding_note: string | null;
  /** What `agent retry --plain` would run, for an agent that waits to be resumed. */
  resume_command: string | null;
}

export function bindingFacts(state: State, pane: Pane): BindingFacts {
  const bound = pane.agent.session;
  if (!bound || !(isDormant(bound) || bound.withholdsGrants))
    return { binding: bound?.binding ?? null, binding_note: null, resume_command: null };
  const resumption = resumptionOf(state, placeOf(state, pane)?.session, bound, { withGrants: false });
  const grants = resumption?.grants.join(' ');
  if (!isDormant(bound)) {
    const note = grants ? `resumed without ${grants}; agent retry brings that back` : null;
    return { binding: bound.binding, binding_note: note, resume_command: null };
  }
  const notes = [
    bound.reason,
    ...(resumption?.objections ?? []),
    grants && `${grants} is left out unless agent retry confirms it`,
  ];
  return {
    binding: bound.binding,
    binding_note: notes.filter(Boolean).join('; ') || null,
    // Another agent may have been started there since.
    resume_command:
      resumption && !hasLiveAgent(pane.agent.status) ? resumeText({ ...resumption, id: ID_PLACEHOLDER }) : null,
  };
}
