/** The requests that wait for an answer. They are kept in memory only, and each can be answered once. */
import { randomBytes } from 'node:crypto';
import type { AgentDescriptor, HookMeaning } from '../../agents/descriptors/descriptor.ts';
import type { Answer, RequestDraft } from '../../agents/requests.ts';
import { parseKeyName } from '../../vt/input/key-names.ts';
import { UserError } from '../errors.ts';
import { agentState } from '../model/attention.ts';
import type { Pane } from '../model/state.ts';
import type { Server } from '../server/server.ts';

/** A held request hides the agent's own dialog, so it is let go after this. */
const MAX_HOLD_MS = 60_000;
/** A hook can fire for a call that a rule then allows. With no dialog by now, there will be none. */
const DIALOG_DEADLINE_MS = 10_000;
const MAX_REQUESTS_PER_PANE = 32;

export interface PendingRequest extends RequestDraft {
  id: string;
  pane: Pane;
  agent: AgentDescriptor;
}

interface Entry extends PendingRequest {
  /** The pane has been seen to wait since it came. It leaves as soon as that ends. */
  isAwaited: boolean;
  /** Its dialog is up and takes keys. Only for the method `type`. */
  takesKeys: boolean;
  /** The pane's count of input when it came. */
  inputCount: number;
  timer?: NodeJS.Timeout;
  resolve(answer: Answer | undefined): void;
}

export class PendingRequests {
  private readonly entries = new Set<Entry>();

  constructor(private readonly server: Server) {}

  /** Oldest first. One that is answered by a key counts only once its dialog is up. */
  of(pane: Pane): PendingRequest[] {
    return this.entriesOf(pane).filter(({ method, takesKeys }) => method !== 'type' || takesKeys);
  }

  /** Resolves to the answer that the hook should give, if any. `gone` says that the hook has left. */
  open(
    pane: Pane,
    agent: AgentDescriptor,
    draft: RequestDraft,
    gone: Promise<void>,
  ): Promise<Answer | undefined> | undefined {
    const { server } = this;
    if (this.entriesOf(pane).length >= MAX_REQUESTS_PER_PANE || (draft.method === 'hold' && server.isWatched(pane)))
      return undefined;
    const { inputCount } = server.host(pane);
    const entry: Entry = {
      ...draft,
      id: randomBytes(4).toString('hex'),
      pane,
      agent,
      inputCount,
      isAwaited: false,
      takesKeys: false,
      resolve: () => {},
    };
    this.entries.add(entry);
    if (draft.method === 'hold') entry.timer = setTimeout(() => this.close(entry), MAX_HOLD_MS);
    if (draft.method === 'type') entry.timer = setTimeout(() => this.close(entry), DIALOG_DEADLINE_MS);
    this.showWait(pane);
    if (pane.status.current) this.stateChanged(pane);
    if (draft.method === 'type') return undefined;
    gone.then(() => this.close(entry));
    return new Promise((resolve) => Object.assign(entry, { resolve }));
  }

  settle(pane: Pane, which: NonNullable<HookMeaning['settles']>): void {
    const entries = this.entriesOf(pane);
    const ofKey = which === 'all' ? [] : entries.filter(({ key }) => key === which.key);
    // A call that was answered here ends too, and must not take an identical one with it.
    const isOwn = which !== 'all' && this.answered.delete(`${pane.id} ${which.key}`);
    for (const entry of which === 'all' ? entries : isOwn ? [] : ofKey.slice(0, 1)) this.close(entry);
  }

  stateChanged(pane: Pane): void {
    const isWaiting = agentState(pane) === 'waiting' && !pane.exit;
    for (const entry of this.entriesOf(pane)) {
      // The key that allows a call would pick the first answer to a question.
      const isOtherDialog = entry.method === 'type' && pane.status.current?.kind === 'question';
      if (isWaiting && !isOtherDialog) this.markAwaited(entry);
      else if (entry.isAwaited || !pane.status.current) this.close(entry);
    }
  }

  /** After the server has settled: panes may have closed, or come into sight. */
  review(): void {
    const { server } = this;
    for (const entry of this.entries) {
      if (
        !server.state.panes.has(entry.pane.id) ||
        entry.pane.exit ||
        (entry.method === 'hold' && server.isWatched(entry.pane))
      )
        this.close(entry);
    }
  }

  /** Why it cannot be answered from outside its pane, if it cannot. */
  obstacle(request: PendingRequest): string | undefined {
    const entry = [...this.entries].find((each) => each === request);
    if (!entry) return 'that request is no longer pending';
    if (entry.method !== 'type') return undefined;
    if (this.entriesOf(entry.pane).length > 1)
      return 'more than one request is pending, and a key could answer either; answer in the pane';
    return this.server.host(entry.pane).inputCount === entry.inputCount
      ? undefined
      : 'a key has reached the pane since; answer it there';
  }

  answer(request: PendingRequest, answer: Answer): void {
    const obstacle = this.obstacle(request);
    if (obstacle) throw new UserError(obstacle);
    if (answer.kind === (request.questions ? 'allow' : 'answers')) {
      throw new UserError(
        request.questions
          ? 'that request is a question: use agent answer'
          : 'that request is not a question: use agent approve or deny',
      );
    }
    const name =
      request.method === 'type' ? request.agent.hooks?.keys?.[answer.kind === 'allow' ? 'allow' : 'deny'] : undefined;
    const key = name === undefined ? undefined : parseKeyName(name);
    if (request.method === 'type' && !key) throw new UserError(`${request.agent.name} has no key for that answer`);
    const hasTwin = this.entriesOf(request.pane).some((other) => other !== request && other.key === request.key);
    if (hasTwin && answer.kind !== 'deny') this.answered.add(`${request.pane.id} ${request.key}`);
    this.close(request as Entry, answer);
    if (key) this.server.host(request.pane).sendKeys([key]);
  }

  /** Calls that were allowed here while an identical request was pending. */
  private readonly answered = new Set<string>();

  private entriesOf(pane: Pane): Entry[] {
    return [...this.entries].filter((entry) => entry.pane === pane);
  }

  private markAwaited(entry: Entry): void {
    if (entry.isAwaited) return;
    entry.isAwaited = true;
    if (entry.method !== 'type') return;
    clearTimeout(entry.timer);
    const delay = entry.agent.hooks?.keys?.readyAfterMs;
    entry.takesKeys = !delay;
    if (!delay) return;
    entry.timer = setTimeout(() => {
      entry.takesKeys = true;
      this.server.attention.factsChanged();
    }, delay);
  }

  private close(entry: Entry, answer?: Answer): void {
    if (!this.entries.delete(entry)) return;
    clearTimeout(entry.timer);
    entry.resolve(answer);
    if (this.entries.size === 0) this.answered.clear();
    this.showWait(entry.pane);
  }

  /** A held hook leaves its agent saying that it works, and an agent may say nothing at all. The user is waited for even so. */
  private showWait(pane: Pane): void {
    const { server } = this;
    server.attention.factsChanged();
    if (!server.state.panes.has(pane.id)) return;
    const speaksForItself = pane.status.ignoresProgress;
    const unshown = this.entriesOf(pane).find(
      ({ method }) => method === 'hold' || (method === 'race' && !speaksForItself),
    );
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
