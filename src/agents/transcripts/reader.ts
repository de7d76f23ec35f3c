/**
 * The server's side of reading transcripts. Parsing a large one takes seconds and much memory, so a process of its own
 * does that. It is started when it is needed, and ends when it has been idle for a while or the server has gone.
 */
import type { ChildProcess } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { spawnProgram } from '../../os/children.ts';
import { UserError } from '../../os/errors.ts';
import { transcriptReaderScript } from '../../os/folders.ts';
import { parsePayload } from '../descriptors/payloads.ts';
import type { Conversation, Finding, Part, SearchRequest } from './conversation.ts';
import type { Page } from './pages.ts';
import type { Answer, Operations, Request } from './requests.ts';
import type { TranscriptSource } from './source.ts';
import type { Transcript } from './transcript.ts';

const IDLE_MS = 10_000;

class ReaderProcess {
  isEnding = false;
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private count = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor() {
    const script = transcriptReaderScript();
    this.child = spawnProgram(process.execPath, [script], { env: {}, stdio: ['pipe', 'pipe', 'ignore'] });
    const ended = (): void => {
      this.isEnding = true;
      for (const id of this.waiting.keys()) this.answered({ id, error: `${script} ended without an answer` });
    };
    this.child.on('error', ended).on('close', ended);
    this.child.stdin?.on('error', () => {});
    createInterface(this.child.stdout as Readable).on('line', (line) => {
      // A process that is killed may leave half a line.
      const answer = parsePayload(line);
      if (answer) this.answered(answer as Answer);
    });
  }

  ask(operation: keyof Operations, input: unknown, signal?: AbortSignal): Promise<unknown> {
    const id = ++this.count;
    const cancel = (): void => this.send({ id, operation: 'cancel' });
    clearTimeout(this.idleTimer);
    this.send({ id, operation, input });
    // One signal may serve a search of hundreds of panes.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', cancel);
    return new Promise((resolve, reject) => {
      this.waiting.set(id, (answer) => {
        signal?.removeEventListener('abort', cancel);
        if ('error' in answer) reject(new UserError(answer.error));
        else resolve(answer.result);
      });
    });
  }

  private send(request: Request): void {
    this.child.stdin?.write(`${JSON.stringify(request)}\n`);
  }

  private answered(answer: Answer): void {
    this.waiting.get(answer.id)?.(answer);
    this.waiting.delete(answer.id);
    if (this.waiting.size > 0) return;
    this.idleTimer = setTimeout(() => {
      this.isEnding = true;
      this.child.stdin?.end();
    }, IDLE_MS).unref();
  }
}

let reader: ReaderProcess | undefined;

function ask<Name extends keyof Operations>(
  operation: Name,
  input: Parameters<Operations[Name]>[0],
  signal?: AbortSignal,
): ReturnType<Operations[Name]> {
  if (!reader || reader.isEnding) reader = new ReaderProcess();
  return reader.ask(operation, input, signal) as ReturnType<Operations[Name]>;
}

function partOf(transcript: Transcript, { messages, earlier: cursor }: Page): Part {
  return {
    messages,
    earlier: cursor && (async () => partOf(transcript, await ask('earlier', { transcript, cursor }))),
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
      const { transcript, page } = await ask('latest', {
        source: known ? { agent: known.agent, path: known.path } : source,
        version: known?.version,
      });
      last = { key, transcript };
      return page && { ...partOf(transcript, page), path: transcript.path };
    },
  };
}

export function searchConversation(request: SearchRequest, signal?: AbortSignal): Promise<Finding[]> {
  return ask('search', request, signal);
}
