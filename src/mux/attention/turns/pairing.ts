/**
 * Pairs one pane's prompts and replies with its turns. Turns begin and end by the agent's state, while prompts and
 * replies come from hooks. Each of the two streams is in order, but either may be a little ahead of the other. So a
 * reply belongs to the prompt before it, and prompts and turns that are close in time are paired in order.
 */
import type { Turn } from '../../../agents/status/pane-status.ts';
import { now } from '../../model/clock.ts';
import type { Exchange } from '../../model/exchange.ts';
import { MAX_HOOK_DELAY_MS } from './pending.ts';

/** A program may report thousands of turns in a second. */
const MAX_UNPAIRED_TURNS = 8;

export interface HeardPrompt {
  /** Absent if it was not the user's, or if this server did not hear it. */
  text?: string;
  heardAt: number;
  /** Its turn, or until it has one, the turn that was the latest when it came. */
  turn: Turn | undefined;
  isAnswered: boolean;
  reply?: string;
}

export interface TurnRecord {
  turn: Turn;
  /** The prompt that qtm sent for it. */
  sentText?: string;
  prompt?: HeardPrompt;
  beganAt: number;
  endedAt?: number;
}

export function isRecent(time: number | undefined): boolean {
  return time !== undefined && now() - time < MAX_HOOK_DELAY_MS;
}

/** Some agents end a turn as `idle`, and never say `done`. */
export function mayHaveReply(turn: Turn | undefined): boolean {
  return turn?.outcome?.state === 'done' || turn?.outcome?.state === 'idle';
}

function isOpenOrRecent({ endedAt }: TurnRecord): boolean {
  return endedAt === undefined || isRecent(endedAt);
}

export class Pairing {
  current: TurnRecord | undefined;
  latest: HeardPrompt | undefined;
  /** Oldest first: prompts whose turns have yet to begin, and turns whose prompts have yet to come. */
  private earlyPrompts: HeardPrompt[] = [];
  private earlyTurns: TurnRecord[] = [];

  /** `records` outlives this, for whoever holds a turn after its pane has closed. */
  constructor(private readonly records: WeakMap<Turn, TurnRecord>) {}

  /** Takes up the turn that the last server was following. */
  adopt(turn: Turn | undefined, endedAt: number, { reply, earlyReply, isUnanswered }: Exchange): void {
    this.latest = { heardAt: 0, turn, isAnswered: !isUnanswered, reply: reply ?? earlyReply };
    this.current = turn && { turn, prompt: this.latest, beganAt: 0, endedAt: turn.outcome && endedAt };
    if (this.current) this.records.set(this.current.turn, this.current);
  }

  /** A turn that begins by waiting is a dialog at the agent's start, and has no prompt. */
  turnBegan(turn: Turn, { sent, isDialog }: { sent: Exchange['sent']; isDialog: boolean }): TurnRecord {
    this.earlyPrompts = this.earlyPrompts.filter(({ heardAt }) => isRecent(heardAt) && heardAt > (sent?.at ?? 0));
    const record: TurnRecord = { turn, sentText: sent?.text, beganAt: now() };
    this.current = record;
    this.records.set(turn, record);
    const prompt = this.earlyPrompts.shift();
    if (prompt) this.pair(record, prompt);
    else if (!isDialog) this.earlyTurns = [...this.earlyTurns, record].slice(-MAX_UNPAIRED_TURNS);
    return record;
  }

  promptHeard(text: string | undefined, { isSending }: { isSending: boolean }): void {
    const { current, latest } = this;
    const isInTurn = latest !== undefined && latest === current?.prompt && current.endedAt === undefined;
    // The user steers the turn, or the agent's own message makes it go on.
    if (isInTurn && (!latest.isAnswered || text === undefined)) {
      latest.isAnswered = false;
      latest.reply = undefined;
      return;
    }
    const prompt: HeardPrompt = { text, heardAt: now(), turn: current?.turn, isAnswered: false };
    this.latest = prompt;
    // Once qtm has sent a prompt, a turn that it did not send has no claim on the next one that is heard.
    const isSent = isSending || current?.sentText !== undefined;
    this.earlyTurns = this.earlyTurns.filter(
      (each) => isOpenOrRecent(each) && (!isSent || each.sentText !== undefined),
    );
    const record = this.earlyTurns.shift();
    if (record) this.pair(record, prompt);
    else this.earlyPrompts = [...this.earlyPrompts, prompt].slice(-MAX_UNPAIRED_TURNS);
  }

  endHeard(reply: string | undefined): void {
    const { current } = this;
    if (!this.latest || (current && !current.prompt && !this.isReplyDue(this.latest))) {
      // The turn had no prompt of its own, as when it went on after its state was lost.
      this.latest = { heardAt: now(), turn: undefined, isAnswered: false };
      if (current) this.pair(current, this.latest);
      this.earlyTurns = [];
    }
    this.latest.isAnswered = true;
    this.latest.reply = reply;
  }

  /** The agent is in another conversation. Its turn stays, since some agents say so only after that has begun. */
  forgetPrompts(): void {
    this.latest = undefined;
    this.earlyPrompts = [];
  }

  private isReplyDue({ isAnswered, turn, heardAt }: HeardPrompt): boolean {
    if (isAnswered) return false;
    if (turn === this.current?.turn) return isRecent(heardAt);
    return turn !== undefined && mayHaveReply(turn) && isRecent(this.records.get(turn)?.endedAt);
  }

  private pair(record: TurnRecord, prompt: HeardPrompt): void {
    record.prompt = prompt;
    prompt.turn = record.turn;
  }
}
