/**
 * Keeps each pane's task and reply in step with its turns. Turns begin and end by the agent's state, while prompts and
 * replies come from hooks. Each of the two streams is in order, but either may be ahead of the other. So a reply
 * belongs to the turn of the prompt before it, and is shown only from the end of that turn to the start of the next.
 */
import type { TurnReport } from '../../../agents/descriptors/descriptor.ts';
import { agentCalled } from '../../../agents/descriptors/detection.ts';
import { type CurrentStatus, hasLiveAgent, type Turn } from '../../../agents/status/pane-status.ts';
import { reportableText } from '../../../agents/status/program-status.ts';
import { keptText, MAX_REPLY_LENGTH, MAX_TASK_LENGTH } from '../../../agents/turns/text.ts';
import { andThen, type MaybePromise } from '../../../os/maybe-promise.ts';
import { now } from '../../model/clock.ts';
import type { Exchange, TranscriptFile } from '../../model/exchange.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { MAX_HOOK_DELAY_MS } from './pending.ts';

const MAX_MODEL_NAME_BYTES = 128;

/** What this server has seen of one turn. */
interface TurnRecord {
  /** The prompt that qtm sent for it. */
  sentTask?: string;
  /** A hook has reported its prompt. `task` is absent if that was not the user's. */
  hasPrompt: boolean;
  task?: string;
  /** Set when it ends. */
  endedAt?: number;
  /** A hook has reported its end. */
  isAnswered?: boolean;
  reply?: string;
}

/** How one pane's hooks stand to its state. */
interface Alignment {
  turn: Turn | undefined;
  /** When a prompt came whose turn has not begun. */
  earlyPromptAt?: number;
  earlyTask?: string;
  /** An earlier turn, whose reply had not come when the next one began. */
  overtaken?: TurnRecord;
}

function isRecent(time: number | undefined): boolean {
  return time !== undefined && now() - time < MAX_HOOK_DELAY_MS;
}

/** Some agents end a turn as `idle`, and never say `done`. */
function mayHaveReply(turn: Turn | undefined): boolean {
  return turn?.outcome?.state === 'done' || turn?.outcome?.state === 'idle';
}

export class Exchanges {
  private readonly records = new WeakMap<Turn, TurnRecord>();
  private readonly alignments = new WeakMap<Pane, Alignment>();
  private readonly held = new Map<string, (pane: Pane) => void>();

  constructor(private readonly core: Pick<Core, 'state' | 'changes'>) {}

  /** The pane has a new program, or has come from another server in the middle of a turn. */
  startWatching(pane: Pane): void {
    const { status, exchange } = pane.agent;
    const { turn } = status;
    this.alignments.set(pane, { turn });
    if (!turn || this.records.has(turn)) return;
    const endedAt = turn.outcome && (status.current?.since ?? 0);
    this.records.set(turn, { hasPrompt: true, endedAt, isAnswered: !exchange?.isUnanswered, reply: exchange?.reply });
  }

  statusChanged(pane: Pane, before: CurrentStatus | undefined): void {
    const { agent } = pane;
    const { turn, current } = agent.status;
    if (agent.exchange?.hasEnded ? hasLiveAgent(agent.status) || !current?.isLeftOver : !current && !agent.session)
      agent.exchange = undefined;
    if (!turn) return;
    if (turn !== this.alignmentOf(pane).turn) this.turnBegan(pane, turn, before);
    if (turn.outcome && this.recordOf(turn).endedAt === undefined) this.turnEnded(pane, turn, before);
  }

  agentEnded({ agent }: Pane): void {
    const leavesSomething = agent.status.current !== undefined || agent.session !== undefined;
    agent.exchange = leavesSomething && agent.exchange ? { ...agent.exchange, hasEnded: true } : undefined;
  }

  /** The pane's own agent has said which conversation it is in. What is known of another one is dropped. */
  conversationNamed(pane: Pane, session: string | undefined, transcript?: TranscriptFile): void {
    const { agent } = pane;
    const known = this.exchangeOf(pane);
    const isSame = session === undefined || session === known.session;
    if (isSame && (!transcript || transcript.path === known.transcript?.path)) return;
    if (isSame || known.session === undefined) {
      known.session ??= session;
      known.transcript = transcript ?? known.transcript;
    } else agent.exchange = { ...this.outlastingPart(pane, known), session, transcript };
    this.core.changes.agentChanged();
  }

  conversationEnded(pane: Pane): void {
    const { exchange } = pane.agent;
    if (!exchange || exchange.hasEnded) return;
    pane.agent.exchange = this.outlastingPart(pane, exchange);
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
    if (prompt) this.promptHeard(pane, exchange, keptText(prompt.text, MAX_TASK_LENGTH));
    if (end) this.endHeard(pane, exchange, keptText(end.reply, MAX_REPLY_LENGTH));
    this.core.changes.agentChanged();
  }

  /** The prompt of a turn that has just begun. This and `replyTo` wait only for a hook that is known to be due. */
  taskOf(paneId: number, turn: Turn): MaybePromise<string | null> {
    const record = this.recordOf(turn);
    const isDue = (): boolean => !record.hasPrompt && record.sentTask === undefined;
    return andThen(this.whileDue(paneId, isDue, now()), () => record.task ?? record.sentTask ?? null);
  }

  /** The reply of a turn that has ended, even if another has begun since. */
  replyTo(paneId: number, turn: Turn): MaybePromise<string | null> {
    if (turn.outcome?.state === 'error') return null;
    const record = this.recordOf(turn);
    const isDue = (): boolean => mayHaveReply(turn) && !record.isAnswered;
    return andThen(this.whileDue(paneId, isDue, record.endedAt ?? 0), () => record.reply ?? null);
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

  /** What holds in the agent's next conversation too. Some agents name that only after its first turn has begun. */
  private outlastingPart({ agent: { status } }: Pane, { layer, sent }: Exchange): Exchange {
    const { turn } = status;
    return { layer, sent, task: turn && !turn.outcome ? this.recordOf(turn).sentTask : undefined };
  }

  private turnBegan(pane: Pane, turn: Turn, before: CurrentStatus | undefined): void {
    const alignment = this.alignmentOf(pane);
    const { turn: previous, earlyPromptAt, earlyTask } = alignment;
    const exchange = pane.agent.exchange ?? {};
    const { sent } = exchange;
    const sentTask = sent && now() < sent.expiresAt ? sent.text : undefined;
    const isPromptAhead = isRecent(earlyPromptAt);
    // The agent was suspended, and the same work goes on.
    const goesOn = sentTask === undefined && before?.message === 'suspended';
    const last = previous && this.recordOf(previous);
    const wasReplyDue = mayHaveReply(previous) && exchange.isUnanswered && isRecent(last?.endedAt);
    const isOvertaking = wasReplyDue && !isPromptAhead && !goesOn;
    const isAnswered = isPromptAhead && !exchange.isUnanswered;
    const reply = isAnswered ? exchange.reply : undefined;
    this.records.set(turn, {
      sentTask,
      hasPrompt: isPromptAhead || goesOn,
      task: isPromptAhead ? earlyTask : undefined,
      isAnswered,
      reply,
    });
    this.alignments.set(pane, { turn, overtaken: isOvertaking ? last : undefined });
    // Without the layer, a turn that qtm did not begin has a task that is not known.
    if (!isPromptAhead) exchange.task = sentTask ?? (exchange.layer === 'heard' || goesOn ? exchange.task : undefined);
    exchange.earlyReply = reply;
    exchange.reply = exchange.sent = undefined;
  }

  private turnEnded(pane: Pane, turn: Turn, before: CurrentStatus | undefined): void {
    this.recordOf(turn).endedAt = now();
    const hasFinished = before?.state === 'working' && mayHaveReply(turn);
    if (hasFinished && agentCalled(before.app)?.hooks?.events.turns) this.exchangeOf(pane).layer ??= 'missing';
    const { exchange } = pane.agent;
    if (!exchange) return;
    if (turn.outcome?.state !== 'error') exchange.reply = exchange.earlyReply;
    exchange.earlyReply = undefined;
  }

  private promptHeard(pane: Pane, exchange: Exchange, text: string | undefined): void {
    const { turn } = pane.agent.status;
    const alignment = this.alignmentOf(pane);
    const record = turn && this.recordOf(turn);
    const isOfThisTurn = record && (!turn.outcome || (!record.hasPrompt && isRecent(record.endedAt)));
    alignment.overtaken = undefined;
    alignment.earlyPromptAt = isOfThisTurn ? undefined : now();
    alignment.earlyTask = text;
    if (isOfThisTurn) {
      record.hasPrompt = true;
      record.task ??= text;
      record.isAnswered = false;
      record.reply = undefined;
    }
    exchange.task = text ?? exchange.task;
    exchange.reply = exchange.earlyReply = undefined;
    exchange.isUnanswered = true;
  }

  private endHeard(pane: Pane, exchange: Exchange, reply: string | undefined): void {
    const { turn } = pane.agent.status;
    const alignment = this.alignmentOf(pane);
    const overtaken = isRecent(alignment.overtaken?.endedAt) ? alignment.overtaken : undefined;
    const isAhead = isRecent(alignment.earlyPromptAt);
    const record = overtaken ?? (turn && !isAhead ? this.recordOf(turn) : undefined);
    alignment.overtaken = undefined;
    exchange.isUnanswered = undefined;
    if (record) {
      record.isAnswered = true;
      record.reply = reply;
    }
    if (overtaken) return;
    if (turn && !turn.outcome) exchange.earlyReply = reply;
    else if (isAhead || turn?.outcome?.state !== 'error') exchange.reply = reply;
  }

  /** For a live agent, which inherits nothing from one that has ended. */
  private exchangeOf({ agent }: Pane): Exchange {
    if (!agent.exchange || agent.exchange.hasEnded) agent.exchange = {};
    return agent.exchange;
  }

  private alignmentOf(pane: Pane): Alignment {
    const alignment = this.alignments.get(pane) ?? { turn: undefined };
    this.alignments.set(pane, alignment);
    return alignment;
  }

  private recordOf(turn: Turn): TurnRecord {
    const record = this.records.get(turn) ?? { hasPrompt: false };
    this.records.set(turn, record);
    return record;
  }
}
