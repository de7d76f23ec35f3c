/** Tells the agent for which prompts were queued from another that has taken its pane. The process table must just have been read. */
import type { Speaker } from '../../../agents/status/speaker.ts';
import type { ProcessTable } from '../../../os/process-table/table.ts';
import type { Recipient } from '../../model/prompt-queue.ts';

type Processes = Pick<ProcessTable, 'info' | 'exists'>;

export function recipientOf({ kind, pid }: Speaker, processes: Processes): Recipient {
  return kind === 'job' ? { group: pid } : { group: processes.info(pid)?.group ?? pid, pid };
}

/** One agent may speak from several processes of its job. A script that runs two agents in turn is one job too. */
export function isRecipient({ group, pid }: Recipient, speaker: Speaker, processes: Processes): boolean {
  return recipientOf(speaker, processes).group === group && (pid === undefined || processes.exists(pid));
}
