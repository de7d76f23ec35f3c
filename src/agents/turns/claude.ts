import type { Payload, TurnReader, TurnReport } from '../descriptors/descriptor.ts';
import { objectIn, textIn } from '../descriptors/payloads.ts';
import { contextUse, userPrompt } from './reader.ts';

const OWN_TAGS = [
  'task-notification',
  'teammate-message',
  'cross-session-message',
  'channel',
  'system-reminder',
  'tick',
];

/** Claude Code puts these around a long paste. */
export const PASTE_TAGS = /<pasted_content id="\w+">\n?|\n?<\/pasted_content id="\w+">/g;

function promptIn(payload: Payload): TurnReport['prompt'] {
  return { text: userPrompt(payload.prompt, OWN_TAGS)?.text?.replace(PASTE_TAGS, '') };
}

export const CLAUDE_TURNS: TurnReader = {
  isOfSubagent: (payload) => payload.agent_id !== undefined,
  transcriptPath: (payload) => textIn(payload.transcript_path),
  read: (event, payload) => ({
    model: textIn(payload.model),
    prompt: event === 'UserPromptSubmit' ? promptIn(payload) : undefined,
    end: event === 'Stop' ? { reply: textIn(payload.last_assistant_message) } : undefined,
  }),
  readTranscript(entries, payload) {
    const last = entries.findLast(({ type, isSidechain }) => type === 'assistant' && !isSidechain);
    const usage = objectIn(objectIn(last?.message).usage);
    const counts = [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
    return { context: contextUse(counts, objectIn(payload.context_window).context_window_size) };
  },
};
