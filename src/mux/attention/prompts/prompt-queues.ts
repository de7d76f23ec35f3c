/**
 * Prompts that nobody waits for. Each is kept with its pane (`model/prompt-queue.ts`), and so outlives a client or a server.
 * A prompt leaves its queue only when its agent has taken it, when it is dropped, or as a paste buffer when its pane closes.
 * Anything else that goes wrong pauses the queue, and the user is told why.
 *
 * After every change, `review` gives each running queue a delivery for its first prompt, and cancels one that is out of date.
 */

import { setImmediate as nextTurn } from 'node:timers/promises';
import { isBusy } from '../../../agents/status/state.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import type { Key } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { nameOrId } from '../../model/agent-names.ts';
import { addBuffer } from '../../model/buffers.ts';
import { now } from '../../model/clock.ts';
import {
  checkQueueLimits,
  isBeingTyped,
  isRunning,
  type PromptQueue,
  type QueuedPrompt,
  reasonToPause,
  withNextReceipt,
} from '../../model/prompt-queue.ts';
import { isSettingUp } from '../../model/setup.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import { INTERRUPTING_KEYS } from '../watch/input-watch.ts';
import { addressQueue, Delivery, type DeliveryDependencies, senderRefusal } from './delivery.ts';
import { checkPresent, checkReports, checkVisible } from './prompting.ts';
import { promptText } from './typing.ts';

/** Who gives a prompt. By default that is the user. */
export interface PromptOrigin extends Pick<QueuedPrompt, 'sender' | 'isUnchecked'> {
  /** A second prompt with the same one is taken for the first, and is not queued. */
  requestId?: string;
}

/** qtm has started an agent there, which has not said yet what it is doing. */
function isStarting(pane: Pane): boolean {
  if (isSettingUp(pane)) return true;
  const { startedAt, status } = pane.agent;
  const { current, turn } = status;
  return startedAt !== undefined && (!current || current.isLeftOver === true || (current.state === 'unknown' && !turn));
}

function queueOf(pane: Pane): PromptQueue {
  if (!pane.agent.queue) throw new UserError(`no prompt is queued for %${pane.id}`);
  return pane.agent.queue;
}

function promptIn(pane: Pane, id: number): QueuedPrompt {
  const prompt = pane.agent.queue?.prompts.find((each) => each.id === id);
  if (!prompt) throw new UserError(`prompt ${id} is not in the queue of %${pane.id}; it may have been delivered`);
  if (isBeingTyped(prompt)) throw new UserError(`prompt ${id} is being typed into %${pane.id}`);
  return prompt;
}

export class PromptQueues {
  private readonly deliveries = new Map<Pane, Delivery>();

  constructor(private readonly core: DeliveryDependencies & Pick<Core, 'reporter'>) {
    // This comes before any command that waits, so such a command never sees a failed turn with its queue still running.
    core.changes.subscribe({
      structureChanged: () => this.reviewAll(),
      agentChanged: (pane) => (pane ? this.review(pane) : this.reviewAll()),
    });
  }

  /** Resolves to the prompt's id once it would survive a crash. If it throws, nothing has been queued. */
  add(pane: Pane, text: string, origin: PromptOrigin = {}): Promise<number> {
    return this.core.lifecycle.uninterrupted(this.addAndConfirm(pane, promptText(text), origin));
  }

  /** For an agent that qtm has only just started. */
  addFirst(pane: Pane, text: string, origin: PromptOrigin = {}): void {
    this.append(pane, promptText(text), origin);
    this.core.changes.agentChanged();
  }

  /** The prompt becomes that of whoever edits it. */
  edit(pane: Pane, id: number, written: string, { sender }: PromptOrigin = {}): void {
    const prompt = promptIn(pane, id);
    const text = promptText(written);
    checkQueueLimits(queueOf(pane).prompts.map((each) => (each === prompt ? text : each.text)));
    prompt.text = text;
    prompt.sender = sender;
    this.core.changes.agentChanged();
  }

  /** Without `id`, drops all that are not being typed. */
  drop(pane: Pane, id?: number): void {
    const { prompts } = queueOf(pane);
    const dropped = id === undefined ? prompts.filter((each) => !isBeingTyped(each)) : [promptIn(pane, id)];
    this.remove(pane, dropped);
  }

  pause(pane: Pane): void {
    queueOf(pane).pausedBecause ??= 'it was paused on request';
    this.core.changes.agentChanged();
  }

  /** Goes on with whichever agent is there now. A prompt that is in doubt is sent again only if `retryId` names it. */
  async resume(pane: Pane, retryId: number | undefined, { sender }: PromptOrigin = {}): Promise<void> {
    const { state, changes } = this.core;
    await this.core.watchOf(pane).readProcesses();
    const queue = queueOf(pane);
    const retried = retryId === undefined ? undefined : promptIn(pane, retryId);
    const doubtful = queue.prompts.find((each) => each.stage === 'in-doubt' && each !== retried);
    if (doubtful)
      throw new UserError(
        `prompt ${doubtful.id} may have been typed into %${pane.id} already; look there, and then use --drop --id ${doubtful.id}, or --resume --id ${doubtful.id} to type it again`,
      );
    if (isRunning(queue)) return;
    this.checkAgent(pane, queue.prompts[0]);
    if (retried) retried.stage = 'queued';
    // Whoever resumes the queue answers for the prompts that their sender may no longer give.
    for (const prompt of queue.prompts) if (senderRefusal(state, pane, prompt)) prompt.sender = sender;
    queue.pausedBecause = queue.recipient = undefined;
    if (!isStarting(pane)) addressQueue(pane, queue);
    changes.agentChanged();
  }

  /** Keys are about to be sent to the pane. */
  keysSent(pane: Pane, keys: Key[]): void {
    const { queue, status } = pane.agent;
    if (isSettingUp(pane) || !isRunning(queue) || !isBusy(status.current?.state)) return;
    if (!keys.some((key) => key.action !== 'release' && INTERRUPTING_KEYS.includes(keyName(key)))) return;
    queue.interruptedAt = now();
    this.core.changes.agentChanged();
  }

  programStarted(pane: Pane): void {
    const { queue } = pane.agent;
    if (isRunning(queue)) this.pauseBecause(pane, queue, 'the agent has gone');
  }

  /** The pane has closed for good. */
  paneClosed(pane: Pane): void {
    const { state, lifecycle, reporter } = this.core;
    const texts = pane.agent.queue?.prompts.map(({ text }) => text) ?? [];
    pane.agent.queue = undefined;
    this.deliveries.get(pane)?.cancel();
    if (texts.length === 0 || lifecycle.isStopped) return;
    const buffer = addBuffer(state, Buffer.from(texts.join('\n\n')));
    reporter.warn(`${nameOrId(pane)} has closed, and what was queued for it is now the paste buffer ${buffer}`);
  }

  private async addAndConfirm(pane: Pane, text: string, origin: PromptOrigin): Promise<number> {
    const { changes, reporter } = this.core;
    await this.core.watchOf(pane).readProcesses();
    const earlier = origin.requestId && pane.agent.receipts?.find(({ requestId }) => requestId === origin.requestId);
    if (earlier) return earlier.id;
    this.checkAgent(pane, origin);
    const prompt = this.append(pane, text, origin);
    changes.agentChanged();
    if (await changes.confirmed()) return prompt.id;
    pane.agent.receipts = pane.agent.receipts?.map((each) => (each.id === prompt.id ? { id: each.id } : each));
    this.remove(pane, [prompt]);
    throw new UserError(`nothing was queued, since ${reporter.faults.get('checkpoints') ?? 'the server is leaving'}`);
  }

  /** Throws unless the pane has an agent to queue for. The process table must just have been read. */
  private checkAgent(pane: Pane, origin: PromptOrigin): void {
    if (this.core.state.panes.get(pane.id) !== pane) throw failure('paneClosed', `pane %${pane.id} has closed`);
    if (isStarting(pane)) return;
    checkVisible(pane, this.core.watchOf(pane).readerFault(), origin);
    // An agent that is known only by its hooks has no state between a dialog and its next hook.
    if (pane.agent.status.turn) checkPresent(pane);
    else checkReports(pane);
  }

  private append(pane: Pane, text: string, { sender, isUnchecked, requestId }: PromptOrigin): QueuedPrompt {
    const { agent } = pane;
    const queue = agent.queue ?? { prompts: [] };
    checkQueueLimits([...queue.prompts.map((each) => each.text), text]);
    if (!agent.queue && !isStarting(pane)) addressQueue(pane, queue);
    agent.receipts = withNextReceipt(agent.receipts, requestId);
    const [{ id }] = agent.receipts.slice(-1);
    const prompt: QueuedPrompt = { id, text, at: now(), stage: 'queued', sender, isUnchecked };
    queue.prompts.push(prompt);
    agent.queue = queue;
    return prompt;
  }

  private remove({ agent }: Pane, prompts: QueuedPrompt[]): void {
    if (!agent.queue) return;
    agent.queue.prompts = agent.queue.prompts.filter((each) => !prompts.includes(each));
    if (agent.queue.prompts.length === 0) agent.queue = undefined;
    this.core.changes.agentChanged();
  }

  private reviewAll(): void {
    for (const pane of this.core.state.panes.values()) this.review(pane);
  }

  private review(pane: Pane): void {
    const { queue, status } = pane.agent;
    const delivery = this.deliveries.get(pane);
    if (isRunning(queue)) {
      const reason = reasonToPause(queue, status);
      if (reason) this.pauseBecause(pane, queue, reason);
      if (!isBusy(status.current?.state)) queue.interruptedAt = undefined;
    }
    if (delivery) {
      if (delivery.isStale || !isRunning(queue) || pane.closesAt) delivery.cancel();
      return;
    }
    if (!queue || this.core.lifecycle.isStopped) return;
    // What an earlier server was typing is settled even in a paused queue.
    if ((isRunning(queue) && !pane.closesAt) || isBeingTyped(queue.prompts[0])) this.deliver(pane, queue);
  }

  private async deliver(pane: Pane, queue: PromptQueue): Promise<void> {
    const { state, lifecycle, changes } = this.core;
    const [prompt] = queue.prompts;
    const delivery = new Delivery(this.core, pane, queue, prompt);
    this.deliveries.set(pane, delivery);
    try {
      // The change that led here may be unfinished, as while panes are taken over.
      await nextTurn();
      if (state.panes.get(pane.id) !== pane) return;
      await delivery.run();
      this.remove(pane, [prompt]);
    } catch (error) {
      if (lifecycle.isStopped || delivery.isCancelled || pane.agent.queue !== queue) return;
      const [cause] = describeError(error).split(/:?\n|; /);
      if (prompt.stage === 'in-doubt')
        this.pauseBecause(pane, queue, `prompt ${prompt.id} may have been typed: ${cause}`);
      else if (isRunning(queue)) this.pauseBecause(pane, queue, cause);
    } finally {
      this.deliveries.delete(pane);
      if (!lifecycle.isStopped) changes.agentChanged();
    }
  }

  private pauseBecause(pane: Pane, queue: PromptQueue, reason: string): void {
    queue.pausedBecause = reason;
    // A prompt whose turn has begun is about to leave the queue.
    if (queue.prompts.some(({ stage }) => stage !== 'submitted'))
      this.core.reporter.warn(`the queue of ${nameOrId(pane)} is paused: ${reason}`);
  }
}
