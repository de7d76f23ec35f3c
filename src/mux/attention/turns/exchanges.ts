/**
 * Keeps each pane's task and reply true. The task is the user's latest prompt, other than the notes of a review. A reply
 * is shown only from the end of its own turn to the start of the next, and not at all if that turn failed.
 */
import type { TurnReport } from '../../../agents/descriptors/descriptor.ts';
import { agentCalled, isSameProgram } from '../../../agents/descriptors/detection.ts';
import { type CurrentStatus, hasLiveAgent, type Turn } from '../../../agents/status/pane-status.ts';
import { reportableText } from '../../../agents/status/program-status.ts';
import type { Reading } from '../../../agents/status/state.ts';
import { keptText, MAX_REPLY_LENGTH, MAX_TASK_LENGTH } from '../../../agents/turns/text.ts';
import { andThen, type MaybePromise } from '../../../os/maybe-promise.ts';
import { now } from '../../model/clock.ts';
import type { Exchange, TranscriptFile } from '../../model/exchange.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { isNotePrompt } from '../reviews/note-prompt.ts';
import { isRecent, mayHaveReply, Pairing, type TurnRecord } from './pairing.ts';
import { isStillExpected, MAX_HOOK_DELAY_MS } from './pending.ts';

const MAX_MODEL_NAME_BYTES = 128;

function isOtherProgram(a: Reading, b: Reading): boolean {
  const [first, second] = [agentCalled(a.app), agentCalled(b.app)];
  return first !== undefined && second !== undefined && !isSameProgram(first, second);
}

/** The notes of a review correct the work on a task, and so leave that task in place. */
function taskAfter(prompt: string, { task }: Exchange): string {
  return task !== undefined && isNotePrompt(prompt) ? task : prompt;
}

export class Exchanges {
  private readonly records = new WeakMap<Turn, TurnRecord>();
  private readonly pairings = new WeakMap<Pane, Pairing>();
  private readonly held = new Map<string, (pane: Pane) => void>();

  constructor(private readonly core: Pick<Core, 'state' | 'changes'>) {}

  /** The pane has a new program, or has come from another server. */
  startWatching(pane: Pane): void {
    const { status, exchange = {} } = pane.agent;
    const pairing = new Pairing(this.records);
    pairing.adopt(status.turn, status.current?.since ?? 0, exchange);
    this.pairings.set(pane, pairing);
    // It finished under a server that knew nothing of the layer.
    if (status.current?.state === 'done' && !status.restored && !pane.agent.exchange)
      this.noteLayerMissing(pane, status.current);
  }

  private noteLayerMissing(pane: Pane, { app }: CurrentStatus): void {
    if (agentCalled(app)?.hooks?.events.turns) this.exchangeOf(pane).layer ??= 'missing';
  }

  statusChanged(pane: Pane, before: CurrentStatus | undefined): void {
    const { agent } = pane;
    const { turn, current } = agent.status;
    const isOver = agent.exchange?.hasEnded
      ? hasLiveAgent(agent.status) || !current?.isLeftOver
      : !current && !agent.session;
    const isAnotherAgent = before?.isLeftOver && current && !current.isLeftOver && isOtherProgram(before, current);
    if (isOver || isAnotherAgent) this.replace(pane, undefined);
    // A result from before a reboot keeps its task and reply through the dialogs of the resumed agent.
    if (!turn || agent.status.restored) return;
    const known = this.pairingOf(pane).current;
    const record = known?.turn === turn ? known : this.turnBegan(pane, turn, before);
    if (turn.outcome && record.endedAt === undefined) {
      record.endedAt = now();
      if (agent.exchange) agent.exchange.firstTask ??= agent.exchange.task;
      if (before?.state === 'working' && mayHaveReply(turn)) this.noteLayerMissing(pane, before);
    }
    if (record !== known || turn.outcome) this.showReply(pane);
  }

  agentEnded(pane: Pane): void {
    const { status, session, exchange } = pane.agent;
    if (exchange && (status.current || session)) exchange.hasEnded = true;
    else this.replace(pane, undefined);
  }

  /** The pane's own agent has said which conversation it is in. What is known of another one is dropped. */
  conversationNamed(pane: Pane, session: string | undefined, transcript?: TranscriptFile): void {
    const known = this.exchangeOf(pane);
    const isSame = session === undefined || session === known.session;
    if (isSame && (!transcript || transcript.path === known.transcript?.path)) return;
    if (isSame || known.session === undefined) {
      known.session ??= session;
      known.transcript = transcript ?? known.transcript;
    } else this.replace(pane, { ...this.outlastingPart(pane, known), session, transcript });
    this.core.changes.agentChanged();
  }

  conversationEnded(pane: Pane): void {
    const { exchange } = pane.agent;
    if (!exchange || exchange.hasEnded) return;
    this.replace(pane, this.outlastingPart(pane, exchange));
    this.core.changes.agentChanged();
  }

  /** The agent has named its session in the pane's output, or has taken that back. */
  sessionReported(pane: Pane, session: string | undefined): void {
    if (session === undefined) {
      this.conversationEnded(pane);
      return;
    }
    this.conversationNamed(pane, session);
    this.held.get(session)?.(pane);
    this.held.delete(session);
  }

  /** A hook in a daemon may report a session's first prompt just before the agent says which pane has that session. */
  holdForSession(session: string, apply: (pane: Pane) => void): void {
    this.held.set(session, apply);
    setTimeout(() => this.held.get(session) === apply && this.held.delete(session), MAX_HOOK_DELAY_MS).unref();
  }

  /** A hook of the `turns` layer has called for the pane's own agent. */
  hear(pane: Pane, { prompt, end, model, context }: TurnReport): void {
    const exchange = this.exchangeOf(pane);
    exchange.layer = 'heard';
    if (model !== undefined) exchange.model = reportableText(model, MAX_MODEL_NAME_BYTES);
    if (context) exchange.context = context;
    const pairing = this.pairingOf(pane);
    if (prompt) {
      const text = keptText(prompt.text, MAX_TASK_LENGTH);
      if (text !== undefined) exchange.task = taskAfter(text, exchange);
      pairing.promptHeard(text, { isSending: isRecent(exchange.sent?.at) });
    }
    if (end) pairing.endHeard(keptText(end.reply, MAX_REPLY_LENGTH));
    if (prompt || end) this.showReply(pane);
    this.core.changes.agentChanged();
  }

  /** The prompt of a turn. This and `replyTo` wait only for a hook that is known to be due. */
  taskOf(paneId: number, turn: Turn): MaybePromise<string | null> {
    const record = this.records.get(turn);
    if (!record) return null;
    const isDue = (): boolean => !record.prompt && record.sentText === undefined;
    return andThen(this.whileDue(paneId, isDue, record.beganAt), () => record.prompt?.text ?? record.sentText ?? null);
  }

  /** The reply of a turn that has ended, even if another has begun since. */
  replyTo(paneId: number, turn: Turn): MaybePromise<string | null> {
    const record = this.records.get(turn);
    if (!record || turn.outcome?.state === 'error') return null;
    const isDue = (): boolean => mayHaveReply(turn) && !record.prompt?.isAnswered;
    return andThen(this.whileDue(paneId, isDue, record.endedAt ?? 0), () => record.prompt?.reply ?? null);
  }

  private whileDue(paneId: number, isDue: () => boolean, since: number): MaybePromise<void> {
    const { state, changes } = this.core;
    const isWorthWaiting = (): boolean => isDue() && state.panes.get(paneId)?.agent.exchange?.layer === 'heard';
    if (!isWorthWaiting() || !isRecent(since)) return undefined;
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        unsubscribe();
        resolve();
      };
      const timer = setTimeout(finish, since + MAX_HOOK_DELAY_MS - now());
      const unsubscribe = changes.subscribe({ agentChanged: () => isWorthWaiting() || finish() });
    });
  }

  private turnBegan(pane: Pane, turn: Turn, before: CurrentStatus | undefined): TurnRecord {
    const { exchange = {}, status } = pane.agent;
    const sent = exchange.sent && isStillExpected(exchange.sent) ? exchange.sent : undefined;
    const record = this.pairingOf(pane).turnBegan(turn, { sent, isDialog: status.current?.state === 'waiting' });
    // Without the layer, the task of a turn that qtm did not begin is not known.
    const keepsTask = exchange.layer === 'heard' || before?.message === 'suspended';
    if (!record.prompt && sent) exchange.task = taskAfter(sent.text, exchange);
    else if (!record.prompt && !keepsTask) exchange.task = undefined;
    exchange.sent = undefined;
    return record;
  }

  private showReply(pane: Pane): void {
    const { exchange, status } = pane.agent;
    if (!exchange || exchange.hasEnded) return;
    const { turn } = status;
    const { latest } = this.pairingOf(pane);
    const reply = latest?.turn === turn && turn?.outcome?.state !== 'error' ? latest?.reply : undefined;
    const goesOn = turn !== undefined && !turn.outcome;
    exchange.reply = goesOn ? undefined : reply;
    exchange.earlyReply = goesOn ? reply : undefined;
    exchange.isUnanswered = latest?.isAnswered === false || undefined;
  }

  /** What holds in the agent's next conversation too. Some agents name that only after its first turn has begun. */
  private outlastingPart(pane: Pane, { layer, sent }: Exchange): Exchange {
    const { current } = this.pairingOf(pane);
    return { layer, sent, task: current?.endedAt === undefined ? current?.sentText : undefined };
  }

  private replace(pane: Pane, exchange: Exchange | undefined): void {
    this.pairingOf(pane).forgetPrompts();
    pane.agent.exchange = exchange;
  }

  /** For a live agent, which inherits nothing from one that has ended. */
  private exchangeOf(pane: Pane): Exchange {
    if (pane.agent.exchange?.hasEnded) this.replace(pane, undefined);
    pane.agent.exchange ??= {};
    return pane.agent.exchange;
  }

  private pairingOf(pane: Pane): Pairing {
    const pairing = this.pairings.get(pane) ?? new Pairing(this.records);
    this.pairings.set(pane, pairing);
    return pairing;
  }
}
