/** Finds the lines of a conversation that hold some text. */
import type { Finding, Message, SearchRequest } from './conversation.ts';
import { messagesBackwards } from './pages.ts';
import { patternFor } from './text.ts';
import { MissingTranscriptError, openTranscript } from './transcript.ts';

const EXCERPT_LEAD = 24;
const EXCERPT_LENGTH = 400;
/** How much of the message around a match is kept, for a preview. */
const CONTEXT = { before: 200, after: 1200 };

function findingAt({ id, role, text }: Message, offset: number, lineEnd: number): Finding {
  const lineStart = text.lastIndexOf('\n', offset) + 1;
  const from = Math.max(lineStart, offset - EXCERPT_LEAD);
  const excerpt = (from > lineStart ? '…' : '') + text.slice(from, Math.min(lineEnd, from + EXCERPT_LENGTH)).trim();
  const contextStart = Math.max(0, offset - CONTEXT.before);
  const context = (contextStart > 0 ? '…' : '') + text.slice(contextStart, offset + CONTEXT.after);
  return { messageId: id, role, offset, excerpt, lines: context.split('\n') };
}

/** One for each line, last line first. */
function findingsIn(message: Message, pattern: RegExp): Finding[] {
  const findings: Finding[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(message.text); match; match = pattern.exec(message.text)) {
    const newline = message.text.indexOf('\n', pattern.lastIndex);
    pattern.lastIndex = newline < 0 ? message.text.length : newline;
    findings.push(findingAt(message, match.index, pattern.lastIndex));
  }
  return findings.reverse();
}

/** Newest first. A conversation that has not begun holds nothing. */
export async function search({ source, query, limit }: SearchRequest, signal?: AbortSignal): Promise<Finding[]> {
  if (query === '') return [];
  const pattern = patternFor(query);
  const findings: Finding[] = [];
  try {
    for await (const message of messagesBackwards(await openTranscript(source), signal)) {
      for (const finding of findingsIn(message, pattern)) if (findings.push(finding) === limit) return findings;
    }
  } catch (error) {
    if (!(error instanceof MissingTranscriptError)) throw error;
  }
  return findings;
}
