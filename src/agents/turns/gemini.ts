import type { Payload, TurnReader } from '../descriptors/descriptor.ts';
import { objectIn, textIn } from '../descriptors/payloads.ts';
import { contextUse } from './reader.ts';

/** What `AfterAgent` has as the response when the model gave none. */
export const NO_RESPONSE = '[no response text]';
/** Gemini adds the files that a prompt names with `@` after this line. */
const ATTACHMENTS = '--- Content from referenced files ---';

/** Everything that the model said in the turn, run together. */
function responseIn({ prompt_response: response }: Payload): string | undefined {
  return response === NO_RESPONSE ? undefined : textIn(response);
}

export function lastMessageIn(entries: Payload[] | undefined): Payload | undefined {
  return entries?.findLast(({ type }) => type === 'user' || type === 'gemini' || type === 'error');
}

export const GEMINI_TURNS: TurnReader = {
  transcriptPath: (payload) => textIn(payload.transcript_path),
  read: (event, payload) => ({
    prompt: event === 'BeforeAgent' ? { text: textIn(payload.prompt)?.split(ATTACHMENTS)[0] } : undefined,
    end: event === 'AfterAgent' ? { reply: responseIn(payload) } : undefined,
  }),
  readTranscript(entries, payload) {
    const last = lastMessageIn(entries);
    if (last?.type === 'error') return { end: {} };
    if (last?.type !== 'gemini') return {};
    const [response, closing] = [responseIn(payload), textIn(last.content)?.trim()];
    return {
      end: { reply: closing && response?.trimEnd().endsWith(closing) ? closing : response },
      model: textIn(last.model),
      context: contextUse([objectIn(last.tokens).total]),
    };
  },
};
