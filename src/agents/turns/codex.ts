import type { TurnReader } from '../descriptors/descriptor.ts';
import { objectIn, textIn } from '../descriptors/payloads.ts';
import { contextUse, userPrompt } from './reader.ts';

const OWN_TAGS = ['subagent_notification', 'codex_internal_context'];

export const CODEX_TURNS: TurnReader = {
  isOfSubagent: (payload) => payload.agent_id !== undefined,
  transcriptPath: (payload) => textIn(payload.transcript_path),
  read: (event, payload) => ({
    model: textIn(payload.model),
    prompt: event === 'UserPromptSubmit' ? userPrompt(payload.prompt, OWN_TAGS) : undefined,
    end: event === 'UserPromptSubmit' ? undefined : { reply: textIn(payload.last_assistant_message) },
  }),
  readTranscript(entries) {
    const last = entries
      .map(({ payload }) => objectIn(payload))
      .findLast(({ type, info }) => type === 'token_count' && info);
    const info = objectIn(last?.info);
    return { context: contextUse([objectIn(info.last_token_usage).total_tokens], info.model_context_window) };
  },
};
