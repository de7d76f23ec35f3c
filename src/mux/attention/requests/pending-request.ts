import type { AgentDescriptor } from '../../../agents/descriptors/descriptor.ts';
import type { RequestDraft } from '../../../agents/requests.ts';
import type { Pane } from '../../model/state.ts';

export interface PendingRequest extends RequestDraft {
  id: string;
  pane: Pane;
  agent: AgentDescriptor;
  /** Where those of its paths lead that leave the agent's directory. It may change once links have been followed. */
  outside: string[];
}
