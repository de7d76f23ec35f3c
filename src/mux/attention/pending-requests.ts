/**
 * The requests that wait for an answer. They are kept in memory only, and each can be answered once. Those whose hook
 * waits for the answer are kept here, and those that a key answers are in `keyed-requests.ts`.
 */
import { randomBytes } from 'node:crypto';
import type { AgentDescriptor, HookMeaning } from '../../agents/descriptors/descriptor.ts';
import type { Answer, RequestDraft } from '../../agents/requests.ts';
import { UserError } from '../../os/errors.ts';
import { agentState } from '../model/attention.ts';
import type { Pane } from '../model/state.ts';
import type { Server } from '../server/server.ts';
import { KeyedRequests } from './keyed-requests.ts';

/** A held request hides the agent's own dialog, so it is let go after this. */
const MAX_HOLD_MS = 60_000;
/** If the pane has not waited by now, the hook came late, and its dialog had already been answered. */
const LATE_HOOK_MS = 5000;
const MAX_REQUESTS_PER_PANE = 32;

export interface PendingRequest extends RequestDraft {
  id: string;
  pane: Pane;
  agent: AgentDescriptor;
}

interface WaitingHook extends PendingRequest {
  /** The pane has been seen to wait since it came. It leaves as soon as that ends. */
  isAwaited: boolean;
  /** What the agent last said that it waits for. */
  waitMessage?: string;
  /** The pane's count of input when it came, or when the agent last named it. */
  inputCount: number;
  timer?: NodeJS.Timeout;
  resolve(answer: Answer | undefined): void;
}

export class PendingRequests {
  private readonly hooks = new Set<WaitingHook>();
  private readonly keyed = new Map<Pane, KeyedRequests>();
  /** Calls that were allowed here while an identical request was pending. */
  private readonly answered = new Set<string>();

  constructor(private readonly server: Server) {}

  /** Oldest first, except that those which a key answers come last. */
  of(pane: Pane): PendingRequest[] {
    return [...this.hooksOf(pane), ...(this.keyed.get(pane)?.listed() ?? [])];
  }

  /** Resolves to the answer that the hook should give, if any. `gone` says that the hook has left. */
  open(
    pane: Pane,
    agent: AgentDescriptor,
    draft: RequestDraft,
    gone: Promise<void>,
  ): Promise<Answer | undefined> | undefined {
    const { server } = this;
    if (this.isFull(pane) || (draft.method === 'hold' && server.isWatched(pane))) return undefined;
    const request = { ...draft, id: randomBytes(4).toString('hex'), pane, agent };
    if (draft.method === 'type') {
      this.keyedOf(pane).add(request);
      return undefined;
    }
    return new Promise((resolve) => {
      const hook: WaitingHook = { ...request, inputCount: server.host(pane).inputCount, isAwaited: false, resolve };
      this.hooks.add(hook);
      hook.timer = setTimeout(() => this.close(hook), draft.method === 'hold' ? MAX_HOLD_MS : LATE_HOOK_MS);
      this.showWait(pane);
      if (pane.status.current) this.statusChanged(pane);
      gone.then(() => this.close(hook));
    });
  }

  /** An agent that is answered by a key says that the call with this key has a dialog. */
  dialogOpened(pane: Pane, key: string): void {
    // With no room to note this dialog, a key could answer it in place of any that is noted.
    if (this.isFull(pane)) this.keyedOf(pane).clear();
    this.keyedOf(pane).dialogOpened(key);
  }

  settle(pane: Pane, which: NonNullable<HookMeaning['settles']>): void {
    if (which === 'all') {
      this.keyed.get(pane)?.clear();
      for (const hook of this.hooksOf(pane)) this.close(hook);
      return;
    }
    this.keyed.get(pane)?.settle(which.key);
    // A call that was answered here ends too, and must not take an identical one with it.
    if (this.answered.delete(`${pane.id} ${which.key}`)) return;
    const oldest = this.hooksOf(pane).find(({ key }) => key === which.key);
    if (oldest) this.close(oldest);
  }

  /** The pane's state has changed, or only its message. */
  statusChanged(pane: Pane): void {
    const { current } = pane.status;
    if (current) this.keyed.get(pane)?.refresh();
    else this.keyed.get(pane)?.clear();
    const isWaiting = agentState(pane) === 'waiting' && !pane.exit;
    for (const hook of this.hooksOf(pane)) {
      if (isWaiting) this.followWait(hook, current?.message);
      else if (hook.isAwaited || !current) this.close(hook);
    }
  }

  /** A key has gone to the pane. Without a state of its own, an agent may not say that the key answered its dialog. */
  keyPressed(pane: Pane): void {
    if (pane.status.ignoresProgress) return;
    for (const hook of this.hooksOf(pane))
      if (hook.method === 'race' && !hook.agent.hooks?.reportsAnswers) this.close(hook);
  }

  /** After the server has settled: panes may have closed, or come into sight. */
  review(): void {
    const { server } = this;
    const hasEnded = (pane: Pane): boolean => !server.state.panes.has(pane.id) || Boolean(pane.exit);
    for (const hook of this.hooks)
      if (hasEnded(hook.pane) || (hook.method === 'hold' && server.isWatched(hook.pane))) this.close(hook);
    for (const [pane, keyed] of this.keyed) {
      if (hasEnded(pane)) keyed.clear();
      if (keyed.size === 0) this.keyed.delete(pane);
    }
  }

  /** Why it cannot be answered from outside its pane, if it cannot. */
  obstacle(request: PendingRequest): string | undefined {
    if (!this.of(request.pane).includes(request)) return 'that request is no longer pending';
    return request.method === 'type' ? this.keyed.get(request.pane)?.obstacle(request) : undefined;
  }

  answer(request: PendingRequest, answer: Answer): void {
    const { pane, key } = request;
    this.keyed.get(pane)?.refresh();
    const obstacle = this.obstacle(request);
    if (obstacle) throw new UserError(obstacle);
    if (answer.kind === (request.questions ? 'allow' : 'answers')) {
      throw new UserError(
        request.questions
          ? 'that request is a question: use agent answer'
          : 'that request is not a question: use agent approve or deny',
      );
    }
    const turnGoesOn = (): void => this.server.attention.hookCalls.answered(pane, key);
    const hook = this.hooksOf(pane).find((each) => each === request);
    if (!hook) {
      // A title is more exact than this guess, and the key that denies ends the turn.
      const isKnownToWork = answer.kind === 'allow' && !request.agent.titles;
      this.keyedOf(pane).press(request, answer, () => isKnownToWork && turnGoesOn());
      return;
    }
    const hasTwin = this.hooksOf(pane).some((other) => other !== hook && other.key === key);
    if (hasTwin && answer.kind !== 'deny') this.answered.add(`${pane.id} ${key}`);
    turnGoesOn();
    this.close(hook, answer);
  }

  private hooksOf(pane: Pane): WaitingHook[] {
    return [...this.hooks].filter((hook) => hook.pane === pane);
  }

  private keyedOf(pane: Pane): KeyedRequests {
    const { server } = this;
    const keyed = this.keyed.get(pane) ?? new KeyedRequests(server.host(pane), () => server.attention.factsChanged());
    this.keyed.set(pane, keyed);
    return keyed;
  }

  private isFull(pane: Pane): boolean {
    return this.hooksOf(pane).length + (this.keyed.get(pane)?.size ?? 0) >= MAX_REQUESTS_PER_PANE;
  }

  /**
   * With several dialogs queued, an answer in the pane ends neither the wait nor the hook: only the message changes.
   * That does not say which request was answered, so only the one that the new message names is kept.
   */
  private followWait(hook: WaitingHook, message: string | undefined): void {
    const hasMovedOn = hook.isAwaited && hook.waitMessage !== message;
    hook.isAwaited = true;
    hook.waitMessage = message;
    if (hook.method !== 'race') return;
    clearTimeout(hook.timer);
    if (!hasMovedOn || hook.agent.hooks?.reportsAnswers) return;
    const { inputCount } = this.server.host(hook.pane);
    if (message?.endsWith(`: ${hook.summary}`)) hook.inputCount = inputCount;
    else if (hook.inputCount !== inputCount) this.close(hook);
  }

  private close(hook: WaitingHook, answer?: Answer): void {
    if (!this.hooks.delete(hook)) return;
    clearTimeout(hook.timer);
    hook.resolve(answer);
    if (this.hooks.size === 0) this.answered.clear();
    this.showWait(hook.pane);
  }

  /** A held hook leaves its agent saying that it works, and an agent may say nothing at all. The user is waited for even so. */
  private showWait(pane: Pane): void {
    const { server } = this;
    server.attention.factsChanged();
    if (!server.state.panes.has(pane.id)) return;
    const speaksForItself = pane.status.ignoresProgress;
    const unshown = this.hooksOf(pane).find(({ method }) => method === 'hold' || !speaksForItself);
    const reading =
      unshown &&
      ({
        state: 'waiting',
        kind: unshown.questions ? 'question' : 'permission',
        app: unshown.agent.commands[0],
      } as const);
    server.host(pane).watch.signal({ type: 'request', reading });
  }
}
