/**
 * One pane's agent state, as plain data. Each source keeps what it last said, and `current` is the word of the most
 * trusted one that has anything to say.
 */

import { agentCalled, readingFromTitle } from '../descriptors/detection.ts';
import { decorationOf } from './decoration.ts';
import { type Departure, outcomeOf } from './departure.ts';
import type { StatusReport } from './program-status.ts';
import { applyProgress } from './progress.ts';
import { applyReport, mostUrgentRecord, type StatusRecords } from './records.ts';
import { endsRestoredResult, withRestoredResult } from './restored-result.ts';
import { endsSetup, SETUP_RECORD, setupStatement } from './setup.ts';
import { isSameSpeaker, type Speaker } from './speaker.ts';
import { type AgentState, isBusy, isResult, type Reading } from './state.ts';

/** Most trusted first. `report` is `qtm report`, which shares the records of OSC 7501; `exit` is how a job ended. */
export const SOURCES = ['osc7501', 'report', 'hook', 'osc9;4', 'title', 'exit', 'process'] as const;
export type Source = (typeof SOURCES)[number];

export interface Statement extends Reading {
  source: Source;
  /** Milliseconds since the epoch. */
  at: number;
  speaker?: Speaker;
  /** For a record: its id, which is empty for the root. */
  id?: string;
  /** The speaker has gone, and this is the result that it left. */
  isLeftOver?: boolean;
}

export interface CurrentStatus extends Statement {
  /** When the pane entered this state. A repeated report does not move it. */
  since: number;
}

/** A stretch of working and waiting. A result that comes with none before it is a turn too. */
export interface Turn {
  number: number;
  /** Once it is over. Without a state, the agent went and said nothing. */
  outcome?: { state?: AgentState; message?: string };
}

type SingleSource = Exclude<Source, 'osc7501' | 'report'>;

export interface PaneStatus {
  records: StatusRecords<Statement>;
  statements: Partial<Record<SingleSource, Statement>>;
  /** A program that speaks OSC 7501 may draw a progress bar too, and the bar knows less. */
  ignoresProgress: boolean;
  /** The speaker is stopped, as by Ctrl+Z, so it neither works nor waits. */
  suspended: boolean;
  /** From OSC 21337: free text that is shown when the state comes with no message. */
  decoration?: string;
  /** The agent has just gone. This is kept until the shell has said with which status, or shows its next prompt. */
  departure?: Departure & { exitStatus?: number };
  /** What the agent was doing when it took its state back. */
  withdrawn?: Reading;
  /** A result from before a reboot. `restored-result.ts` has its rules. */
  restored?: Statement;
  current?: CurrentStatus;
  /** The latest. */
  turn?: Turn;
  /** False from a result until someone looks at the pane. */
  seen: boolean;
}

export type StatusSignal =
  | { type: 'program-status'; report: StatusReport }
  | { type: 'progress' | 'tab-status'; body: string }
  | { type: 'title'; title: string }
  | { type: 'report'; report: StatusReport }
  | { type: 'hook'; reading: Reading | undefined }
  /** A request that waits in a hook. It counts as a record, since it is true whatever the agent says. */
  | { type: 'request'; reading: Reading | undefined }
  /** A pane waits for the user because its opener has handed it over. No message ends that. */
  | { type: 'handover'; message: string | undefined }
  /** The agent that the foreground job is, if any. */
  | { type: 'process'; app: string | undefined }
  | { type: 'suspended'; suspended: boolean }
  /** The signal's speaker has gone. */
  | { type: 'speaker-ended' }
  /** The shell says that a command ended or that a prompt starts. */
  | { type: 'shell'; status?: number; isPrompt: boolean; agentLivesOn?: boolean }
  /** A status that comes from now on is another command's. */
  | { type: 'command-began' }
  | { type: 'pane-ended'; status?: number }
  /** The agent has gone without being asked to, and nothing else shows that. */
  | { type: 'crashed'; app: string | undefined }
  /** `at` is when the result came. */
  | { type: 'restored'; reading: Reading; at: number }
  | { type: 'reset' };

interface Occasion {
  now: number;
  speaker?: Speaker;
  /** Someone is looking at the pane. */
  isWatched: boolean;
  /** For a signal that ends an agent: a key that can do that was pressed just before. */
  wasAsked?: boolean;
}

/** No program can use these ids. */
export const REQUEST_RECORD = ':request';
export const HANDOVER_RECORD = ':handover';
/** A shell gives 128 plus the signal for a job that was only stopped: SIGSTOP or SIGTSTP, on Linux or macOS. */
const STOPPED_STATUSES = [145, 146, 147, 148];
const GIVING_UP_MS = 500;

export function createPaneStatus(): PaneStatus {
  return { records: new Map(), statements: {}, ignoresProgress: false, suspended: false, seen: true };
}

export function allStatements({ records, statements }: PaneStatus): Statement[] {
  return [...records.values(), ...Object.values(statements)];
}

function discard({ records, statements }: PaneStatus, isDoomed: (statement: Statement) => boolean): void {
  for (const [id, record] of records) if (isDoomed(record)) records.delete(id);
  for (const statement of Object.values(statements))
    if (isDoomed(statement)) delete statements[statement.source as SingleSource];
}

/** What an earlier program left behind gives way when another speaks. */
function clearLeftOvers(status: PaneStatus, speaker: Speaker | undefined): void {
  discard(
    status,
    (statement) =>
      statement.isLeftOver === true && (!isSameSpeaker(statement.speaker, speaker) || statement.source === 'exit'),
  );
  status.departure = undefined;
}

function state(
  status: PaneStatus,
  source: SingleSource,
  reading: Reading | undefined,
  { now, speaker }: Occasion,
): void {
  if (!reading) {
    if (source === 'hook' && status.current?.source === 'hook') status.withdrawn = status.current;
    delete status.statements[source];
    return;
  }
  if (source !== 'process') status.withdrawn = undefined;
  clearLeftOvers(status, speaker);
  status.statements[source] = { ...reading, source, at: now, speaker };
}

/** An agent that is told to end by a signal may give up its turn first, and so be idle for a moment. */
function lastActivity({ current, turn }: PaneStatus, now: number): Reading | undefined {
  const hasJustGivenUp =
    current?.state === 'idle' && turn?.outcome?.state === 'idle' && now - current.since < GIVING_UP_MS;
  return hasJustGivenUp ? { ...current, state: 'working' } : current;
}

function file(status: PaneStatus, source: Source, report: StatusReport, { now, speaker }: Occasion): void {
  if ('clear' in report) {
    if (report.id === '' && status.current?.source === 'osc7501') status.withdrawn = lastActivity(status, now);
    applyReport(status.records, report);
    if (report.id === '') delete status.statements.exit;
    return;
  }
  status.withdrawn = undefined;
  clearLeftOvers(status, speaker);
  applyReport(status.records, {
    id: report.id,
    reading: { ...report.reading, id: report.id, source, at: now, speaker },
  });
}

/** Ends the statements that `hasEnded` picks. A result stays, unless it is a subtask's and the agent never gave its own. */
function end(status: PaneStatus, hasEnded: (statement: Statement) => boolean, { wasAsked = false }: Occasion): void {
  const ended = allStatements(status).filter((statement) => !statement.isLeftOver && hasEnded(statement));
  if (ended.length === 0) return;
  const { current, withdrawn } = status;
  const last = withdrawn ?? (current && hasEnded(current) ? current : ended[0]);
  const isKnownAgent =
    ended.some(({ source }) => source === 'process') || (current?.source !== 'report' && !!agentCalled(last.app));
  const since = 'since' in last ? Number(last.since) : undefined;
  status.departure = { last: { ...last }, since, isKnownAgent, saidGoodbye: withdrawn !== undefined, wasAsked };
  status.withdrawn = undefined;
  status.decoration = undefined;
  status.suspended = false;
  for (const statement of ended) statement.isLeftOver = true;
  discard(status, ({ isLeftOver, state }) => isLeftOver === true && (!isResult(state) || isBusy(last.state)));
}

/** Shows how the agent that has just gone ended. */
function conclude(status: PaneStatus, exitStatus: number | undefined, now: number): void {
  const { departure } = status;
  if (!departure || departure.exitStatus !== undefined) return;
  departure.exitStatus = exitStatus;
  const outcome = outcomeOf(departure, exitStatus);
  delete status.statements.exit;
  if (!outcome) return;
  discard(status, ({ isLeftOver }) => isLeftOver === true);
  status.statements.exit = { ...outcome, source: 'exit', at: now, isLeftOver: true };
}

function record(status: PaneStatus, signal: StatusSignal, occasion: Occasion): void {
  const { statements } = status;
  switch (signal.type) {
    case 'program-status': {
      const wasBusy = isBusy(status.records.get('')?.state);
      file(status, 'osc7501', signal.report, occasion);
      const root = status.records.get('')?.state;
      // A failure that a hook has reported lasts until the next turn.
      const keepsFailure = status.ignoresProgress && (root === 'idle' || (wasBusy && isBusy(root)));
      if (!keepsFailure) delete statements.hook;
      status.ignoresProgress = true;
      delete statements['osc9;4'];
      return;
    }
    case 'report':
      status.restored = undefined;
      file(status, 'report', signal.report, occasion);
      return;
    case 'hook':
      // A program that speaks OSC 7501 knows better than its hooks, except that some call a failed turn `idle`.
      if (status.ignoresProgress) {
        const isUntoldFailure = signal.reading?.state === 'error' && !isResult(status.records.get('')?.state);
        if (isUntoldFailure) state(status, 'hook', signal.reading, occasion);
        else delete statements.hook;
        return;
      }
      // A failed turn also ends in the usual way.
      if (
        signal.reading?.state === 'done' &&
        statements.hook &&
        !isBusy(statements.hook.state) &&
        statements.hook.state !== 'unknown'
      )
        return;
      state(status, 'hook', signal.reading, occasion);
      return;
    case 'request':
      if (signal.reading) file(status, 'hook', { id: REQUEST_RECORD, reading: signal.reading }, occasion);
      else status.records.delete(REQUEST_RECORD);
      return;
    case 'handover':
      if (signal.message === undefined) status.records.delete(HANDOVER_RECORD);
      else
        file(
          status,
          'report',
          { id: HANDOVER_RECORD, reading: { state: 'waiting', kind: 'question', message: signal.message } },
          occasion,
        );
      return;
    case 'progress': {
      const reading = status.ignoresProgress ? undefined : applyProgress(statements['osc9;4'], signal.body);
      if (reading !== statements['osc9;4']) state(status, 'osc9;4', reading, occasion);
      return;
    }
    case 'title': {
      const reading = readingFromTitle(signal.title);
      // No hook fires when a dialog is answered or a turn is interrupted, and the title changes at once.
      if (
        reading &&
        reading.state !== statements.title?.state &&
        isBusy(statements.hook?.state) &&
        statements.hook?.state !== reading.state
      )
        delete statements.hook;
      state(status, 'title', reading, occasion);
      return;
    }
    case 'process':
      state(status, 'process', signal.app === undefined ? undefined : { state: 'unknown', app: signal.app }, occasion);
      return;
    case 'tab-status':
      status.decoration = decorationOf(signal.body, status.decoration);
      return;
    case 'suspended':
      status.suspended = signal.suspended;
      return;
    case 'speaker-ended':
      end(status, ({ speaker }) => isSameSpeaker(speaker, occasion.speaker), occasion);
      conclude(status, undefined, occasion.now);
      if (![...status.records.values()].some(({ isLeftOver }) => !isLeftOver)) status.ignoresProgress = false;
      return;
    case 'shell':
      if (status.suspended || STOPPED_STATUSES.includes(signal.status ?? 0)) return;
      // A report belongs to its caller, which may be this very shell.
      end(status, ({ source }) => source !== 'report', occasion);
      if (status.departure && signal.agentLivesOn) status.departure.isKnownAgent = false;
      conclude(status, signal.status, occasion.now);
      return;
    case 'command-began':
      status.departure = undefined;
      return;
    case 'pane-ended':
      status.departure = undefined;
      end(status, () => true, occasion);
      conclude(status, signal.status, occasion.now);
      return;
    case 'crashed':
      discard(status, ({ isLeftOver }) => isLeftOver === true);
      statements.exit = {
        state: 'error',
        app: signal.app,
        message: 'ended unexpectedly',
        source: 'exit',
        at: occasion.now,
        isLeftOver: true,
      };
      return;
    case 'restored':
      status.restored = { ...signal.reading, source: 'exit', at: signal.at, isLeftOver: true };
      return;
    case 'reset':
      status.records.clear();
      status.statements = {};
      status.ignoresProgress = status.suspended = false;
      status.decoration = status.departure = status.withdrawn = undefined;
  }
}

/**
 * Whatever waits comes first. Then comes the agent's own work or result, and then a subtask that works. A subtask's
 * result shows only where it hides none of those, and is newer than the agent's `idle`.
 */
function decidingStatement({ records, statements }: PaneStatus): Statement | undefined {
  const source = SOURCES.find((each) => each in statements) as SingleSource | undefined;
  const reported = records.get('');
  const hasFailed = reported?.source === 'osc7501' && reported.state === 'idle' && statements.hook?.state === 'error';
  const root = hasFailed ? statements.hook : reported;
  const own = root ?? (source && statements[source]);
  const inState = (...states: AgentState[]): Statement | undefined =>
    mostUrgentRecord(records, ({ state }) => states.includes(state));
  const waiting = inState('waiting');
  if (waiting) return waiting;
  if (isBusy(own?.state) || isResult(root?.state)) return own;
  const working = inState('working');
  if (working) return working;
  if (isResult(own?.state)) return own;
  const finished = inState('error', 'done');
  if (finished && !(own?.state === 'idle' && own.at > finished.at)) return finished;
  return inState('idle') ?? own;
}

function leadingStatement(status: PaneStatus): Statement | undefined {
  const { statements, suspended } = status;
  const leading = setupStatement(status.records) ?? decidingStatement(status);
  if (!leading) return undefined;
  const named = { ...leading, app: leading.app ?? statements.process?.app };
  return suspended && isBusy(named.state)
    ? { ...named, state: 'idle', kind: undefined, progress: undefined, message: 'suspended' }
    : named;
}

/** Some agents never say `done`, so going quiet out of sight counts as a result too. */
function isNews(before: AgentState | undefined, after: AgentState | undefined): boolean {
  return isResult(after) || (before === 'working' && after === 'idle');
}

/** Whatever the set-up's programs have said is dropped. The agent is about to start, and has said nothing yet. */
function beginAfterSetup(status: PaneStatus, occasion: Occasion): void {
  const app = status.current?.app;
  record(status, { type: 'reset' }, occasion);
  record(status, { type: 'process', app }, occasion);
}

export function applySignal(status: PaneStatus, signal: StatusSignal, occasion: Occasion): void {
  record(status, signal, occasion);
  if (signal.type === 'program-status' && endsSetup(signal.report)) beginAfterSetup(status, occasion);
  const before = status.current;
  const said = leadingStatement(status);
  if (status.restored && endsRestoredResult(status.restored, said)) status.restored = undefined;
  const leading = withRestoredResult(status.restored, said);
  // A subtask's result and the agent's own are two pieces of news.
  const isSameEpisode = before?.state === leading?.state && (!isResult(leading?.state) || before?.id === leading?.id);
  const beganAt = leading && leading !== said ? leading.at : occasion.now;
  status.current = leading && { ...leading, since: before && isSameEpisode ? before.since : beganAt };
  if (leading?.id !== SETUP_RECORD) followTurn(status, occasion.now);
  const hasResult = leading && !isBusy(leading.state) && leading.state !== 'unknown' && !status.suspended;
  if (occasion.isWatched || !hasResult) status.seen = true;
  else if (!isSameEpisode && isNews(before?.state, leading.state)) status.seen = false;
}

/** The agent, or any subtask of it, works or waits. Ending the pane would lose that. */
export function hasWorkUnderWay({ current, records, suspended }: PaneStatus): boolean {
  return isBusy(current?.state) || (!suspended && [...records.values()].some(({ state }) => isBusy(state)));
}

/** Something there speaks for itself, and has not gone. */
export function hasLiveAgent(status: PaneStatus): boolean {
  return allStatements(status).some(({ isLeftOver, source }) => !isLeftOver && source !== 'report');
}

function followTurn(status: PaneStatus, now: number): void {
  const { current } = status;
  const state = current?.state;
  const isOpen = status.turn !== undefined && !status.turn.outcome;
  const isFreshResult = isResult(state) && current?.at === now && current.source !== 'exit';
  if (!isOpen && (isBusy(state) || isFreshResult)) status.turn = { number: (status.turn?.number ?? 0) + 1 };
  if (status.turn && !isBusy(state)) status.turn.outcome ??= { state, message: current?.message };
}
