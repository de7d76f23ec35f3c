/**
 * The server's side of decoding and scaling images. A process of low priority does the work, one image at a time. It starts
 * with the first request and ends when idle. Requests wait here, not in its pipe, so that a stale one costs nothing.
 */
import type { ChildProcess } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { lowerPriority, spawnProgram } from '../../os/children.ts';
import { imageCodecScript } from '../../os/folders.ts';
import type { Image } from '../../vt/images/image.ts';
import { readMessages, writeMessage } from './messages.ts';
import type { Answer, Recipe, Request } from './recipe.ts';

/** Results that are kept for another client, or for a window that is shown again. */
const MAX_CONVERTED_BYTES = 33_554_432;
const MAX_CONVERSION_MS = 30_000;
/** A process may die through no fault of the image, so the image gets a second one. */
const ATTEMPTS = 2;
const IDLE_MS = 20_000;

interface Job {
  readonly key: string;
  readonly image: Image;
  readonly recipe: Recipe;
  readonly waiting: Set<(result: Uint8Array | undefined) => void>;
  attempts: number;
}

export interface CodecOptions {
  script: () => string;
  timeLimitMs?: number;
  idleMs?: number;
}

export class Codec {
  private readonly ids = new WeakMap<Image, number>();
  private lastId = 0;
  private readonly damaged = new WeakSet<Image>();
  /** By key, oldest first. */
  private readonly queue = new Map<string, Job>();
  /** By key, least recently used first. It keeps no image alive. */
  private readonly results = new Map<string, Uint8Array>();
  private resultBytes = 0;
  private running: Job | undefined;
  private child: ChildProcess | undefined;
  /** The image whose pixels the process still holds. */
  private decodedId: number | undefined;
  /** The running job's time limit, or else the end of an idle process. */
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly options: CodecOptions) {}

  /**
   * Never rejects. It gives nothing if the image is damaged, or if `signal` aborts while the request still waits its turn.
   * Work that has begun is finished and given, since a late picture is better than none.
   */
  convert(image: Image, recipe: Recipe, signal?: AbortSignal): Promise<Uint8Array | undefined> {
    const key = `${this.idOf(image)} ${JSON.stringify(recipe)}`;
    const known = this.results.get(key);
    if (known) this.remember(key, known);
    if (known || this.damaged.has(image) || signal?.aborted) return Promise.resolve(known);

    const shared = this.running?.key === key ? this.running : this.queue.get(key);
    const job: Job = shared ?? { key, image, recipe, waiting: new Set(), attempts: 0 };
    if (!shared) this.queue.set(key, job);
    return new Promise((resolve) => {
      const settle = (result: Uint8Array | undefined): void => {
        signal?.removeEventListener('abort', drop);
        job.waiting.delete(settle);
        resolve(result);
      };
      const drop = (): void => {
        if (job === this.running) return;
        settle(undefined);
        if (job.waiting.size === 0) this.queue.delete(key);
      };
      job.waiting.add(settle);
      signal?.addEventListener('abort', drop);
      this.startNext();
    });
  }

  isDamaged(image: Image): boolean {
    return this.damaged.has(image);
  }

  private idOf(image: Image): number {
    const id = this.ids.get(image) ?? ++this.lastId;
    this.ids.set(image, id);
    return id;
  }

  private startNext(): void {
    if (this.running) return;
    clearTimeout(this.timer);
    const [job] = this.queue.values();
    if (!job) {
      this.timer = setTimeout(() => this.rest(), this.options.idleMs ?? IDLE_MS).unref();
      return;
    }
    this.queue.delete(job.key);
    this.running = job;
    if (this.damaged.has(job.image)) this.finish(undefined);
    else this.send(job);
  }

  private send(job: Job): void {
    job.attempts++;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.fail(), this.options.timeLimitMs ?? MAX_CONVERSION_MS).unref();
    try {
      this.child ??= this.spawn();
    } catch {
      // Out of descriptors or processes.
      this.fail();
      return;
    }
    const id = this.idOf(job.image);
    const { bytes, ...image } = job.image;
    const isHeld = id === this.decodedId;
    this.decodedId = id;
    const request: Request = { image: isHeld ? undefined : image, recipe: job.recipe };
    writeMessage(this.child.stdin as Writable, request, isHeld ? undefined : bytes);
  }

  private spawn(): ChildProcess {
    const child = spawnProgram(process.execPath, [this.options.script()], {
      env: {},
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const ended = (): void => {
      if (child !== this.child) return;
      this.stop();
      if (!this.running) return;
      if (this.running.attempts < ATTEMPTS) this.send(this.running);
      else this.fail();
    };
    child.on('error', ended).on('close', ended);
    lowerPriority(child);
    (child.stdin as Writable).on('error', () => {});
    readMessages<Answer>(child.stdout as Readable, ({ error }, result) => {
      if (child !== this.child) return;
      if (error === undefined) this.finish(result);
      else this.fail();
    });
    return child;
  }

  /** A decoder that gave up half way may be in any state, so the next image gets a new process. */
  private fail(): void {
    this.stop();
    if (this.running) this.damaged.add(this.running.image);
    this.finish(undefined);
  }

  private finish(result: Uint8Array | undefined): void {
    const job = this.running;
    this.running = undefined;
    if (job && result) this.remember(job.key, result);
    for (const settle of job?.waiting ?? []) settle(result);
    this.startNext();
  }

  private remember(key: string, result: Uint8Array): void {
    if (!this.results.delete(key)) this.resultBytes += result.length;
    this.results.set(key, result);
    for (const [oldKey, old] of this.results) {
      if (this.resultBytes <= MAX_CONVERTED_BYTES) break;
      this.results.delete(oldKey);
      this.resultBytes -= old.length;
    }
  }

  private rest(): void {
    this.stop();
    this.results.clear();
    this.resultBytes = 0;
  }

  private stop(): void {
    this.child?.kill('SIGKILL');
    this.child = this.decodedId = undefined;
  }
}

export const codec = /* @__PURE__ */ new Codec({ script: imageCodecScript });
