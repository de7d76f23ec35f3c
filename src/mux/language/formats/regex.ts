/**
 * Runs a user's regular expression so that it cannot hold up the server.
 *
 * V8's engine goes first: it is the fastest, and has back references. But it backtracks, so `^([a-z]+ ?)+$` would take
 * years on one sentence. Unless a pattern is plainly cheap, V8 therefore gets a short time limit. A pattern that overruns
 * it is run by RE2 from then on, in linear time. What is still too slow, or needs what RE2 lacks, fails with an error.
 */
import { createContext, Script } from 'node:vm';
import { monotonicMs } from '../../../os/clock.ts';
import { errorCode, UserError } from '../../../os/errors.ts';
import { type Finder, linearFinder, mayRunLinearly } from './linear-regex.ts';

/** For a pattern in a format, a filter or a target, which may run with every frame. */
const MAX_PATTERN_MS = 250;
/** For a search through history, and for all the patterns of one turn of the event loop together. */
const MAX_SEARCH_MS = 1000;

/** V8's first try, and how much longer it gets for a long text. */
const FIRST_TRY_MS = 25;
const CHARACTERS_PER_MS = 2000;
/** A pattern that cannot take more steps than this needs no limit, which costs a thread. */
const CHEAP_STEPS = 1_000_000;
/** Nor does a search for plain text this short, which takes about as long as making the text to search did. */
const SHORT_TEXT_LENGTH = 64;
/** A pattern pays for each slow run from its allowance, which grows back by this share of the time that passes. */
const REFILL_SHARE = 0.05;
const SLOW_RUN_MS = 5;
/** A run that had the processor for less than this share of its limit gets another try. */
const STARVED_SHARE = 0.25;

export class PatternLimitError extends UserError {}

let sandbox: { script: Script; context: { work?: () => unknown } } | undefined;
let spentThisTurnMs = 0;

/** Limits are charged in the processor's time, so that a busy machine does not make a good pattern fail. */
function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Undefined if the time ran out. `work` may be cut off anywhere. */
function within<Result>(limitMs: number, work: () => Result, { mayRetry = true } = {}): { result: Result } | undefined {
  if (limitMs < 1) return undefined;
  sandbox ??= { script: new Script('work()'), context: createContext({}) };
  sandbox.context.work = work;
  const startedAt = processorMs();
  try {
    return { result: sandbox.script.runInContext(sandbox.context, { timeout: Math.ceil(limitMs) }) };
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
  } finally {
    sandbox.context.work = undefined;
  }
  const wasStarved = processorMs() - startedAt < limitMs * STARVED_SHARE;
  return wasStarved && mayRetry ? within(limitMs, work, { mayRetry: false }) : undefined;
}

function spendInTurn(milliseconds: number): void {
  if (spentThisTurnMs === 0)
    setImmediate(() => {
      spentThisTurnMs = 0;
    });
  spentThisTurnMs += milliseconds;
}

/** The most steps that V8 can take on a text of each length. Infinity if a group repeats, or is referred to. */
function stepBound({ source, multiline }: RegExp): (length: number) => number {
  const shape = source.replace(/\\[upP]\{\w+\}|\\[^1-9]/g, 'a').replace(/\[[^\]]*\]/g, 'a');
  if (/\)[*+{]|\\/.test(shape)) return () => Number.POSITIVE_INFINITY;
  const count = (pattern: RegExp): number => shape.match(pattern)?.length ?? 0;
  const [repeats, choices] = [count(/[*+{]/g), count(/[|?]/g)];
  const hasOneStart = !multiline && shape.startsWith('^') && !shape.includes('|');
  return (length) => shape.length * 2 ** choices * (length + 1) ** (repeats + (hasOneStart ? 0 : 1));
}

function backtrackingFinder(regex: RegExp): Finder {
  return (text, from) => {
    regex.lastIndex = from;
    let match: RegExpExecArray | null;
    try {
      match = regex.exec(text);
    } catch {
      // V8 compiles a pattern as it first runs it, and may run out of stack then or later.
      throw new PatternLimitError('the pattern is too complex');
    }
    return match ? { start: match.index, end: match.index + match[0].length, groups: match.indices } : undefined;
  };
}

export interface RunOptions {
  /** The length of all the text that the work will search. */
  length: number;
  /** A person has asked for this one search, and waits for it. */
  isSearch?: boolean;
}

export class Regex {
  private readonly backtracking: Finder;
  private readonly steps: (length: number) => number;
  /** Set once V8 has been too slow, if RE2 can take the pattern. */
  private linear: Finder | undefined;
  private allowance = { ms: MAX_PATTERN_MS, at: monotonicMs() };

  /** `regex` has the flag `g`. `written` is the pattern as the user wrote it. `isPlain` if it matches only that text. */
  constructor(
    private readonly regex: RegExp,
    private readonly written: string,
    { isPlain = false } = {},
  ) {
    this.backtracking = backtrackingFinder(regex);
    this.steps = isPlain && written.length <= SHORT_TEXT_LENGTH ? () => 0 : stepBound(regex);
  }

  /** `work` may be cut off and run again, so it must change nothing outside itself. */
  run<Result>({ length, isSearch }: RunOptions, work: (find: Finder) => Result): Result {
    if (this.steps(length) <= CHEAP_STEPS) return work(this.backtracking);
    const refillMs = (monotonicMs() - this.allowance.at) * REFILL_SHARE;
    const allowedMs = isSearch ? MAX_SEARCH_MS : Math.min(MAX_PATTERN_MS, this.allowance.ms + refillMs);
    const startedAt = processorMs();
    const outcome = this.runWithin(Math.min(allowedMs, MAX_SEARCH_MS - spentThisTurnMs), length, work);
    const tookMs = processorMs() - startedAt;
    if (isSearch || tookMs >= FIRST_TRY_MS) spendInTurn(tookMs);
    if (!isSearch && (!outcome || tookMs >= SLOW_RUN_MS))
      this.allowance = { ms: allowedMs - tookMs, at: monotonicMs() };
    if (outcome) return outcome.result;
    const limit = isSearch ? `${MAX_SEARCH_MS / 1000} s` : `${MAX_PATTERN_MS} ms`;
    throw new PatternLimitError(
      `${isSearch ? 'the search' : 'matching'} took too long (the limit is ${limit}): ${this.written}`,
    );
  }

  private runWithin<Result>(
    limitMs: number,
    length: number,
    work: (find: Finder) => Result,
  ): { result: Result } | undefined {
    const backtrack = (): Result => work(this.backtracking);
    if (!mayRunLinearly(this.regex)) return within(limitMs, backtrack);
    const firstTryMs = this.linear ? 0 : FIRST_TRY_MS + length / CHARACTERS_PER_MS;
    const first = within(Math.min(limitMs, firstTryMs), backtrack);
    if (first || limitMs - firstTryMs < 1) return first;
    this.linear ??= linearFinder(this.regex);
    const last = within(limitMs - firstTryMs, () => work(this.linear ?? this.backtracking));
    // RE2 keeps state between runs, which being cut off may have left half written.
    if (!last) this.linear = undefined;
    return last;
  }
}
