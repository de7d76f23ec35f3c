/** What the server asks of the process that reads transcripts. */
import type { Finding, SearchRequest } from './conversation.ts';
import { type Cursor, type Page, readPage } from './pages.ts';
import { search } from './search.ts';
import type { TranscriptSource } from './source.ts';
import { openTranscript, type Transcript } from './transcript.ts';

export const OPERATIONS = {
  /** There is no page if the transcript is still at `version`. */
  async latest(request: {
    source: TranscriptSource;
    version?: string;
  }): Promise<{ transcript: Transcript; page?: Page }> {
    const transcript = await openTranscript(request.source);
    return { transcript, page: transcript.version === request.version ? undefined : await readPage(transcript) };
  },
  earlier(request: { transcript: Transcript; cursor: Cursor }): Promise<Page> {
    return readPage(request.transcript, request.cursor);
  },
  search(request: SearchRequest, signal: AbortSignal): Promise<Finding[]> {
    return search(request, signal);
  },
};

export type Operations = typeof OPERATIONS;
