/** The command that would resume a pane's agent, as of now. */

import type { AgentDescriptor } from '../../../agents/descriptors/descriptor.ts';
import { AGENTS } from '../../../agents/descriptors/registry.ts';
import { planResume, type ResumePlan, type Variables } from '../../../agents/resume/launch/record.ts';
import { shellQuoted, shellWords } from '../../../os/shell-text.ts';
import type { AgentSession } from '../../model/pane-agent.ts';
import type { SessionDraft } from '../../model/sessions.ts';
import type { State } from '../../model/state.ts';
import { inheritedEnvironment } from '../../pane/program.ts';

export interface Resumption extends ResumePlan {
  agent: AgentDescriptor;
  /** The session's id. */
  id: string;
}

export function descriptorOf(id: string): AgentDescriptor | undefined {
  return AGENTS.find((agent) => agent.id === id);
}

/** Undefined for an agent that this qtm cannot resume. */
export function resumptionOf(
  state: State,
  session: SessionDraft | undefined,
  bound: AgentSession,
  { withGrants }: { withGrants: boolean },
): Resumption | undefined {
  const agent = descriptorOf(bound.agent);
  if (!agent?.resume) return undefined;
  const inherited: Variables = inheritedEnvironment(state, session);
  return { ...planResume(agent, bound.launch, { inherited, withGrants }), agent, id: bound.id };
}

export function resumeWords({ agent, id, flags }: Resumption, program = agent.commands[0]): string[] {
  return [program, ...(agent.resume ?? []).map((word) => (word === '{id}' ? id : word)), ...flags];
}

/** As it would be typed at a shell. */
export function resumeText(resumption: Resumption, program?: string): string {
  const { variables, unset } = resumption;
  return [
    ...(unset.length > 0 ? ['env', ...unset.map((name) => `-u ${shellQuoted(name)}`)] : []),
    ...Object.entries(variables).map(([name, value]) => `${shellQuoted(name)}=${shellQuoted(value)}`),
    shellWords(resumeWords(resumption, program)),
  ].join(' ');
}
