/** The server's side of reading transcripts. Parsing a large one takes seconds and much memory, so a helper process does that. */
import { transcriptReaderScript } from '../../os/folders.ts';
import { HelperProcess } from '../../os/helper-process.ts';
import type { Conversation, Finding, Part, SearchRequest } from './conversation.ts';
import type { Page } from './pages.ts';
import type { Operations } from './requests.ts';
import type { TranscriptSource } from './source.ts';
import type { Transcript } from './transcript.ts';

const IDLE_MS = 10_000;

const reader = /* @__PURE__ */ new HelperProcess<Operations>(transcriptReaderScript, IDLE_MS);

function partOf(transcript: Transcript, { messages, earlier: cursor }: Page): Part {
  return {
    messages,
    earlier: cursor && (async () => partOf(transcript, await reader.ask('earlier', { transcript, cursor }))),
  };
}

/** `currentSource` is asked each time, since an agent moves to another transcript when it is cleared or resumed. */
export function conversationAt(currentSource: () => TranscriptSource): Conversation {
  let last: { key: string; transcript: Transcript } | undefined;
  return {
    async latest() {
      const source = currentSource();
      const key = JSON.stringify(source);
      // A session's file is looked for once, and again after a failure.
      const known = last?.key === key ? last.transcript : undefined;
      last = undefined;
      const { transcript, page } = await reader.ask('latest', {
        source: known ? { agent: known.agent, path: known.path } : source,
        version: known?.version,
      });
      last = { key, transcript };
      return page && { ...partOf(transcript, page), path: transcript.path };
    },
  };
}

export function searchConversation(request: SearchRequest, signal?: AbortSignal): Promise<Finding[]> {
  return reader.ask('search', request, signal);
}
