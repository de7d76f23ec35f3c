/** The part of a hook's call that tells of the conversation: which one it is, and its prompts and replies. */
import { isAbsolute } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentDescriptor, Layer, Payload, TurnReport } from '../../../agents/descriptors/descriptor.ts';
import { SESSION_ID } from '../../../agents/resume/report.ts';
import type { TranscriptFile } from '../../model/exchange.ts';
import type { Pane } from '../../model/state.ts';
import type { Exchanges } from '../turns/exchanges.ts';
import { readLastEntries } from './transcript.ts';

/** The pauses before a transcript is read again, for an agent that has yet to write its reply there. */
const REREAD_AFTER_MS = [50, 150, 300];

export interface TurnCall {
  layer: Layer;
  session?: string;
  transcript?: TranscriptFile;
  /** Only from the `turns` layer. */
  report?: TurnReport;
}

interface CallSource {
  agent: AgentDescriptor;
  layer: Layer;
  event: string;
  payload: Payload;
  environment: Record<string, string>;
  sessionId: string | undefined;
}

/** Undefined for a subagent's call. */
export function turnCallOf({ agent, layer, event, payload, environment, sessionId }: CallSource): TurnCall | undefined {
  const reader = agent.hooks?.turns;
  if (!reader || reader.isOfSubagent?.(payload)) return undefined;
  const session = sessionId !== undefined && SESSION_ID.test(sessionId) ? sessionId : undefined;
  const path = session && reader.transcriptPath(payload, environment);
  const transcript = path && isAbsolute(path) ? { agent: agent.id, path } : undefined;
  return { layer, session, transcript, report: layer === 'turns' ? reader.read(event, payload) : undefined };
}

/** At the end of a turn, adds what only the transcript has. */
export async function withTranscript(call: TurnCall, { hooks }: AgentDescriptor, payload: Payload): Promise<TurnCall> {
  const { transcript, report } = call;
  const read = hooks?.turns?.readTranscript;
  if (!read || !transcript || !report?.end) return call;
  for (const pauseMs of [0, ...REREAD_AFTER_MS]) {
    if (pauseMs > 0) await sleep(pauseMs);
    const more = read((await readLastEntries(transcript.path)) ?? [], payload);
    if (more) return { ...call, report: { ...report, ...more } };
  }
  return call;
}

export function applyTurnCall(
  exchanges: Exchanges,
  pane: Pane,
  { layer, session, transcript, report }: TurnCall,
): void {
  if (report?.endsConversation) {
    if (session === pane.agent.exchange?.session) exchanges.conversationEnded(pane);
    return;
  }
  // The calls of other layers may come from a session that is not the pane's, so they only fill a gap.
  const mayName = layer === 'turns' || (transcript && (layer === 'resume' || !pane.agent.exchange?.session));
  if (mayName) exchanges.conversationNamed(pane, session, transcript);
  if (report) exchanges.hear(pane, report);
}
