import { join } from 'node:path';
import type { Payload, TurnReader } from '../descriptors/descriptor.ts';
import { listIn, objectIn, textIn } from '../descriptors/payloads.ts';
import { contextUse, userPrompt } from './reader.ts';

const OWN_TAGS = ['system_notification', 'system_reminder'];

export function isOfSubagent({ agentId }: Payload): boolean {
  return agentId !== undefined;
}

export function transcriptPath({ sessionId }: Payload, { COPILOT_HOME, HOME = '' }: Record<string, string>): string {
  return join(COPILOT_HOME || join(HOME, '.copilot'), 'session-state', String(sessionId), 'events.jsonl');
}

/** The transcript also records each call of a hook, and so shows where earlier turns ended. */
function endsEarlierTurn({ type, data }: Payload, payload: Payload): boolean {
  const { hookType, input } = objectIn(data);
  const call = objectIn(input);
  return (
    type === 'hook.start' && hookType === 'agentStop' && !isOfSubagent(call) && call.timestamp !== payload.timestamp
  );
}

export const COPILOT_TURNS: TurnReader = {
  isOfSubagent,
  transcriptPath,
  read: (event, payload) => ({
    prompt: event === 'userPromptSubmitted' ? userPrompt(payload.prompt, OWN_TAGS) : undefined,
    end: event === 'agentStop' ? {} : undefined,
    endsConversation: event === 'sessionEnd',
  }),
  readTranscript(entries, payload) {
    const own = entries.filter((entry) => !isOfSubagent(entry));
    const marks = ['user.message', 'assistant.turn_start', 'assistant.message', 'session.error'];
    const last = own.findLast((entry) => marks.includes(String(entry.type)) || endsEarlierTurn(entry, payload));
    if (last?.type === 'session.error') return {};
    if (last?.type !== 'assistant.message') return undefined;
    const { content, model, toolRequests } = objectIn(last.data);
    if (listIn(toolRequests).length > 0) return undefined;
    const usage = objectIn(objectIn(own.findLast(({ type }) => type === 'session.usage_record')?.data).usage);
    return {
      end: { reply: textIn(content) },
      model: textIn(model),
      context: contextUse([usage.inputTokens, usage.outputTokens]),
    };
  },
};
