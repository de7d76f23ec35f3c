/**
 * The requests that wait for an answer. They are kept in memory only, and each can be answered once. Those whose hook
 * waits for the answer are kept here, and those that a key answers are in `keyed-requests.ts`.
 */

import { randomBytes } from 'node:crypto';
import type { AgentDescriptor, HookMeaning } from '../../../agents/descriptors/descriptor.ts';
import { pathsInDialog, pathsOf } from '../../../agents/request-paths.ts';
import type { Answer, RequestDraft } from '../../../agents/requests.ts';
import type { Reading } from '../../../agents/status/state.ts';
import { UserError } from '../../../os/errors.ts';
import { agentState } from '../../model/attention.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { KeyedRequests } from './keyed-requests.ts';
import { findOutsidePaths } from './outside-paths.ts';
import type { PendingRequest } from './pending-request.ts';

type Dependencies = Pick<Core, 'state' | 'panes' | 'viewers' | 'changes'> & {
  /** Shows the pane as waiting for a request that its agent does not report, or with undefined ends that. */
  showWait(pane: Pane, reading: Reading | undefined): void;
  /** The call with this key has been answered in a way that lets the turn go on. */
  answered(pane: Pane, key: string): void;
};

/** A held request hides the agent's own dialog, so it is let go after this. */
const MAX_HOLD_MS = 60_000;
/** If the pane has not waited by now, the hook came late, and its dialog had already been answered. */
const LATE_HOOK_MS = 5000;
const MAX_REQUESTS_PER_PANE = 32;

interface WaitingHook extends PendingRequest {
  /** The pane has been seen to wait since it came. It leaves as soon as that ends. */
  hasSeenWait: boolean;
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
  private readonly answeredTwins = new Set<string>();
  /** The paths of each request's latest check. A dialog can add to them. */
  private readonly checkedPaths = new WeakMap<PendingRequest, string[]>();

  constructor(private readonly core: Dependencies) {}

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
    const { core } = this;
    if (this.isFull(pane) || (draft.method === 'hold' && core.viewers.isWatched(pane))) return undefined;
    const request = { ...draft, id: randomBytes(4).toString('hex'), pane, agent, outside: [] };
    if (draft.method === 'type') {
      this.checkPaths(request);
      this.keyedOf(pane).add(request);
      return undefined;
    }
    return new Promise((resolve) => {
      const hook: WaitingHook = {
        ...request,
        inputCount: core.panes.fitted(pane).inputCount,
        hasSeenWait: false,
        resolve,
      };
      this.checkPaths(hook);
      this.hooks.add(hook);
      hook.timer = setTimeout(() => this.close(hook), draft.method === 'hold' ? MAX_HOLD_MS : LATE_HOOK_MS);
      this.showWait(pane);
      if (pane.agent.status.current) this.statusChanged(pane);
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
    if (this.answeredTwins.delete(`${pane.id} ${which.key}`)) return;
    const oldest = this.hooksOf(pane).find(({ key }) => key === which.key);
    if (oldest) this.close(oldest);
  }

  /** The pane's state has changed, or only its message. */
  statusChanged(pane: Pane): void {
    const { current } = pane.agent.status;
    if (current) this.keyed.get(pane)?.refresh();
    else this.keyed.get(pane)?.clear();
    const isWaiting = agentState(pane) === 'waiting' && !pane.exit;
    for (const hook of this.hooksOf(pane)) {
      if (isWaiting) this.followWait(hook, current?.message);
      else if (hook.hasSeenWait || !current) this.close(hook);
    }
  }

  /** A key has gone to the pane. Without a state of its own, an agent may not say that the key answered its dialog. */
  keyPressed(pane: Pane): void {
    if (pane.agent.status.ignoresProgress) return;
    for (const hook of this.hooksOf(pane))
      if (hook.method === 'race' && !hook.agent.hooks?.reportsAnswers) this.close(hook);
  }

  /** After the server has settled: panes may have closed, or come into sight. */
  review(): void {
    const { core } = this;
    const hasEnded = (pane: Pane): boolean => !core.state.panes.has(pane.id) || Boolean(pane.exit);
    for (const hook of this.hooks)
      if (hasEnded(hook.pane) || (hook.method === 'hold' && core.viewers.isWatched(hook.pane))) this.close(hook);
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
    const turnGoesOn = (): void => this.core.answered(pane, key);
    const hook = this.hooksOf(pane).find((each) => each === request);
    if (!hook) {
      // A title is more exact than this guess, and the key that denies ends the turn.
      const isKnownToWork = answer.kind === 'allow' && !request.agent.titles;
      this.keyedOf(pane).press(request, answer, () => isKnownToWork && turnGoesOn());
      return;
    }
    const hasTwin = this.hooksOf(pane).some((other) => other !== hook && other.key === key);
    if (hasTwin && answer.kind !== 'deny') this.answeredTwins.add(`${pane.id} ${key}`);
    turnGoesOn();
    this.close(hook, answer);
  }

  private checkPaths(request: PendingRequest, dialogRows: string[] = []): void {
    const { panes, changes } = this.core;
    const known = this.checkedPaths.get(request) ?? [];
    const paths = [...new Set([...known, ...pathsOf(request), ...pathsInDialog(request, dialogRows)])];
    if (paths.length === known.length) return;
    this.checkedPaths.set(request, paths);
    findOutsidePaths(request.directory ?? panes.fitted(request.pane).currentPath(), paths, (outside) => {
      if (this.checkedPaths.get(request) !== paths) return;
      request.outside = outside;
      changes.agentChanged();
    });
  }

  private hooksOf(pane: Pane): WaitingHook[] {
    return [...this.hooks].filter((hook) => hook.pane === pane);
  }

  private keyedOf(pane: Pane): KeyedRequests {
    const { core } = this;
    const keyed =
      this.keyed.get(pane) ??
      new KeyedRequests(
        core.panes.fitted(pane),
        () => core.changes.agentChanged(),
        (request, rows) => this.checkPaths(request, rows),
      );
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
    const hasMovedOn = hook.hasSeenWait && hook.waitMessage !== message;
    hook.hasSeenWait = true;
    hook.waitMessage = message;
    if (hook.method !== 'race') return;
    clearTimeout(hook.timer);
    if (!hasMovedOn || hook.agent.hooks?.reportsAnswers) return;
    const { inputCount } = this.core.panes.fitted(hook.pane);
    if (message?.endsWith(`: ${hook.summary}`)) hook.inputCount = inputCount;
    else if (hook.inputCount !== inputCount) this.close(hook);
  }

  private close(hook: WaitingHook, answer?: Answer): void {
    if (!this.hooks.delete(hook)) return;
    clearTimeout(hook.timer);
    hook.resolve(answer);
    if (this.hooks.size === 0) this.answeredTwins.clear();
    this.showWait(hook.pane);
  }

  /** A held hook leaves its agent saying that it works, and an agent may say nothing at all. The user is waited for even so. */
  private showWait(pane: Pane): void {
    const { core } = this;
    core.changes.agentChanged();
    if (!core.state.panes.has(pane.id)) return;
    const speaksForItself = pane.agent.status.ignoresProgress;
    const unshown = this.hooksOf(pane).find(({ method }) => method === 'hold' || !speaksForItself);
    const kind = unshown?.questions ? 'question' : 'permission';
    core.showWait(pane, unshown && { state: 'waiting', kind, app: unshown.agent.commands[0] });
  }
}
