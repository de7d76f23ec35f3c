import type { AgentDescriptor } from '../../../agents/descriptors/descriptor.ts';
import type { RequestDraft } from '../../../agents/requests.ts';
import type { Pane } from '../../model/state.ts';

export interface PendingRequest extends RequestDraft {
  id: string;
  pane: Pane;
  agent: AgentDescriptor;
}
