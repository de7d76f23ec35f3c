/** Takes the first prompt of a queue to its agent, and keeps that prompt's stage true for the next server. */
import { UserError } from '../../../os/errors.ts';
import { PROCESSES } from '../../../os/processes.ts';
import { controlObstacle } from '../../model/control.ts';
import { isBeingTyped, type PromptQueue, type QueuedPrompt } from '../../model/prompt-queue.ts';
import type { Pane, State } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { awaitsReply, MAX_HOOK_DELAY_MS } from '../turns/pending.ts';
import { checkReports, type PromptDependencies, type PromptProgress, prompt as sendPrompt } from './prompting.ts';
import { untilReady } from './readiness.ts';
import { isRecipient, recipientOf } from './recipient.ts';
import { isAgentCommand } from './typing.ts';
import { Waiter } from './waiter.ts';

export type DeliveryDependencies = PromptDependencies & Pick<Core, 'state'>;

/** Long enough for the user to be notified of a result. */
const AFTER_TURN_MS = 1000;
/** An agent's own command, such as `/clear`, may begin no turn. It counts as delivered after this long. */
const COMMAND_MS = 3000;

/** A hook may still bring the reply, or say that a turn which ended as `idle` has failed. */
export function restAfterTurnMs(pane: Pane): number {
  const mayHearMore = pane.agent.status.current?.state === 'idle' || awaitsReply(pane);
  return mayHearMore ? MAX_HOOK_DELAY_MS : AFTER_TURN_MS;
}

/** Why the agent that queued the prompt may no longer type it, if it may not. */
export function senderRefusal(state: State, pane: Pane, { sender }: QueuedPrompt): string | undefined {
  if (sender === undefined || state.panes.get(sender)?.agent.isGranted || !controlObstacle(pane, sender))
    return undefined;
  return `the agent in %${sender}, which queued the prompt, may no longer control this pane`;
}

/** The queue is for the agent that is there now. The process table must just have been read. */
export function addressQueue({ agent: { status } }: Pane, queue: PromptQueue): void {
  const { speaker, state, since } = status.current ?? {};
  queue.recipient = speaker && recipientOf(speaker, PROCESSES);
  queue.knownErrorSince = state === 'error' ? since : undefined;
  queue.interruptedAt = undefined;
}

export class Delivery {
  private readonly waiter: Waiter<PromptProgress>;
  private readonly paneId: number;
  private readonly text: string;
  private hasPasted: boolean;

  constructor(
    private readonly core: DeliveryDependencies,
    private readonly pane: Pane,
    private readonly queue: PromptQueue,
    readonly prompt: QueuedPrompt,
  ) {
    this.waiter = new Waiter(core, { remember: (progress) => this.progressed(progress) });
    this.paneId = pane.id;
    this.text = prompt.text;
    this.hasPasted = isBeingTyped(prompt);
  }

  /** The prompt, or its pane's id, is no longer what this set out with. */
  get isStale(): boolean {
    const { pane, prompt } = this;
    return pane.agent.queue?.prompts[0] !== prompt || prompt.text !== this.text || pane.id !== this.paneId;
  }

  get isCancelled(): boolean {
    return this.waiter.signal.aborted;
  }

  /** Does nothing once the text has been pasted. */
  cancel(): void {
    if (!this.hasPasted) this.waiter.end(new UserError('it was cancelled'));
  }

  /** Resolves once the agent has taken the prompt. After a failure its stage is `queued` or `in-doubt`. */
  async run(): Promise<void> {
    const { prompt } = this;
    try {
      if (prompt.stage === 'typing') this.failAfterCrash();
      if (!this.queue.recipient) await this.awaitStart();
      await this.send();
    } catch (error) {
      if (prompt.stage === 'submitted' && isAgentCommand(prompt.text)) return;
      prompt.stage = this.hasPasted ? 'in-doubt' : 'queued';
      throw error;
    }
  }

  private failAfterCrash(): never {
    const { pane, prompt } = this;
    // With no turn since, the text may be in the agent's input box.
    if (!this.hasTurnSince(prompt.after)) this.core.watchOf(pane).input.setDraft(true);
    throw new UserError('the server crashed while it was being typed');
  }

  private hasTurnSince(after = 0): boolean {
    return (this.pane.agent.status.turn?.number ?? 0) > after;
  }

  private async awaitStart(): Promise<void> {
    const { core, pane, waiter } = this;
    await untilReady(core.panes.fitted(pane), waiter, { hasPrompt: true });
    await core.watchOf(pane).readProcesses();
    waiter.signal.throwIfAborted();
    checkReports(pane);
    addressQueue(pane, this.queue);
  }

  private send(): Promise<unknown> {
    const { core, pane, prompt, text, waiter } = this;
    const stage = prompt.stage === 'submitted' ? { after: prompt.after } : { text };
    return sendPrompt(
      core,
      waiter,
      { pane: pane.id, askedAt: prompt.at, ...stage },
      {
        waits: false,
        isUnchecked: prompt.isUnchecked,
        outlastsUnknown: true,
        afterTurnMs: () => restAfterTurnMs(pane),
        turnStartMs: isAgentCommand(text) ? COMMAND_MS : undefined,
        check: () => this.checkSender(),
        checkReader: () => this.checkRecipient(),
        record: () => this.recordTyping(),
        retract: () => this.setStage('queued'),
      },
    );
  }

  private checkSender(): void {
    const refusal = senderRefusal(this.core.state, this.pane, this.prompt);
    if (refusal) throw new UserError(refusal);
  }

  private checkRecipient(): void {
    const { recipient } = this.queue;
    const speaker = this.pane.agent.status.current?.speaker;
    if (!recipient || !speaker || !isRecipient(recipient, speaker, PROCESSES))
      throw new UserError('another agent has taken the pane');
  }

  private async recordTyping(): Promise<void> {
    this.setStage('typing', this.pane.agent.status.turn?.number ?? 0);
    if (!(await this.core.changes.confirmed()))
      throw new UserError('the server cannot save its state, so a crash could make it type a prompt twice');
  }

  private progressed({ text, after, awaitsEnter, hasBegun }: Partial<PromptProgress> = {}): void {
    if (text !== undefined || hasBegun) return;
    this.hasPasted = true;
    this.setStage(awaitsEnter ? 'typing' : 'submitted', after);
  }

  private setStage(stage: QueuedPrompt['stage'], after?: number): void {
    this.prompt.stage = stage;
    this.prompt.after = after;
    this.core.changes.agentChanged();
  }
}
