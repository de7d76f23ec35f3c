/**
 * Keeps the agent state of one pane's program true. It passes on what is said there, with who said it, and ends what an
 * agent said when that agent ends, with or without the shell's help. The work is done by four state machines:
 *
 *     agents/status/pane-status.ts   the state itself, from each source's word
 *     speakers.ts                    the processes that spoke, from running to ended
 *     input-watch.ts                 the agent's input box, and the latest key
 *     abandoned-screen.ts            the terminal, after an agent has died on it
 *
 * What needs the process table waits for it in `steps`, and all that is said later waits behind it (`hearing.ts`).
 */

import { agentRunning } from '../../../agents/descriptors/detection.ts';
import { hasCrashed } from '../../../agents/status/departure.ts';
import type { NoticeEvent } from '../../../agents/status/notices.ts';
import {
  allStatements,
  applySignal,
  type CurrentStatus,
  HANDOVER_RECORD,
  hasLiveAgent,
  type PaneStatus,
  type Statement,
  type StatusSignal,
} from '../../../agents/status/pane-status.ts';
import { watchForRepeat } from '../../../agents/status/repeats.ts';
import { isSameSpeaker, type Speaker } from '../../../agents/status/speaker.ts';
import { isBusy, type Reading } from '../../../agents/status/state.ts';
import { monotonicMs } from '../../../os/clock.ts';
import type { ProcessTable } from '../../../os/process-table/table.ts';
import type { TerminalEvent } from '../../../vt/events.ts';
import { isModifierKey, type Key, typedText } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { now } from '../../model/clock.ts';
import { isSettingUp } from '../../model/setup.ts';
import { exitStatusOf, type PaneExit } from '../../model/state.ts';
import { AbandonedScreen } from './abandoned-screen.ts';
import { cursorOf, Hearing, type PromptMark } from './hearing.ts';
import { INTERRUPTING_KEYS, InputWatch } from './input-watch.ts';
import { isOfNestedAgent } from './nested-agents.ts';
import { type ReaderFault, readerFaultOf } from './reader-fault.ts';
import { Readings } from './readings.ts';
import { Speakers, type SpeakersListener } from './speakers.ts';
import type { StepQueue } from './step-queue.ts';
import type { WatchedPane } from './watched-pane.ts';

/** A job usually ends with a prompt, which is output. These are for one that ends in silence. */
const BUSY_POLL_MS = 500;
const IDLE_POLL_MS = 3000;
const ANSWERING_KEY = /^(Enter|[yn\d])$/;

export interface WatchListener {
  /** Whether someone is looking at the pane. */
  isWatched(): boolean;
  /** `isRepeat` if the agent has only said again that it works. */
  statusChanged(before: CurrentStatus | undefined, options: { isRepeat: boolean }): void;
  /** A draft has come or gone, or a person has taken the pane over. */
  inputChanged(): void;
  keySent(): void;
  agentEnded(how: 'quit' | 'crashed'): void;
  /** `body` is that of OSC 7577. */
  resumeReported(body: string): void;
  noticeSent(notice: NoticeEvent): void;
  screenChanged(): void;
  /** Runs work that a timer has started. */
  guard(work: () => void): void;
}

export class AgentWatch {
  /** On the monotonic clock. */
  stateChangedAt = 0;
  readonly input: InputWatch;
  readonly steps: StepQueue;
  readonly readings: Readings;
  private readonly speakers: Speakers;
  private readonly screen: AbandonedScreen;
  private readonly hearing: Hearing;
  private isDisposed = false;
  private poll: { timer: NodeJS.Timeout; delayMs: number } | undefined;

  constructor(
    private readonly live: WatchedPane,
    private readonly table: ProcessTable,
    private readonly listener: WatchListener,
  ) {
    this.screen = new AbandonedScreen(live.terminal);
    this.speakers = new Speakers(table, this.speakersListener());
    this.readings = new Readings(table, live.foreground, this.speakers);
    this.hearing = new Hearing(live, this.speakers, this.readings, {
      guard: (work) => listener.guard(work),
      resumeReported: (body) => listener.resumeReported(body),
      noticeSent: (notice) => listener.noticeSent(notice),
      signal: (signal, speaker, saidAt) => this.signal(signal, speaker, saidAt),
      drawingSpeaker: () => this.drawingSpeaker(),
      marked: (mark, options) => this.marked(mark, options),
    });
    this.steps = this.hearing.steps;
    this.input = new InputWatch(live, {
      sent: ({ endsLine }) =>
        this.inOrder(() => {
          this.speakers.inputSent({ endsLine });
          if (endsLine) this.forgetDeparture();
        }),
      draftChanged: () => listener.inputChanged(),
    });
  }

  /** The pane has come from another server, with its state. */
  adopted(): void {
    const follow = (): void => {
      for (const { speaker, source } of this.liveStatements())
        if (speaker) this.speakers.follow(speaker, { drawsOnTerminal: source !== 'report' });
      this.schedulePoll();
    };
    if (this.liveStatements().length > 0) this.steps.add({ prepare: () => this.readings.now(), run: follow });
    // A prompt that the last server was typing has a moment to come back and say so.
    this.input.lastTypedAt = monotonicMs();
  }

  beforeOutput(): void {
    this.speakers.beforeOutput();
  }

  hear(event: TerminalEvent): void {
    // A pane that shows another machine repeats what that machine has already told this one.
    if (!this.live.pane.views) this.hearing.hear(event);
  }

  /** `saidAt` is earlier than now for a report that has waited. The queue of agents is ordered by it. */
  signal(signal: StatusSignal, speaker?: Speaker, saidAt = now()): void {
    const { status, speakers, input, listener } = this;
    const { current: before, turn } = status;
    if (speaker && signal.type !== 'speaker-ended')
      speakers.follow(speaker, { drawsOnTerminal: signal.type !== 'report' });
    const wasAsked = input.wasAskedToEnd(this.stateChangedAt);
    const wasRepeat = watchForRepeat(status, signal);
    applySignal(status, signal, { now: saidAt, speaker, isWatched: listener.isWatched(), wasAsked });
    if (status.current?.since !== before?.since) this.stateChangedAt = monotonicMs();
    if (status.turn !== turn) input.turnBegan();
    speakers.keepOnly(this.liveStatements().flatMap((statement) => statement.speaker ?? []));
    this.schedulePoll();
    if (before || status.current) listener.statusChanged(before, { isRepeat: wasRepeat() });
  }

  hearHook(reading: Reading | undefined): void {
    this.speakers.forgetLook();
    this.signal({ type: 'hook', reading }, reading && this.speakers.authorOf(reading.app));
  }

  /** Keys are about to be sent to the pane, by a person or by a command. */
  keysSent(keys: Key[]): void {
    for (const key of keys) {
      if (key.action === 'release' || isModifierKey(key)) continue;
      const name = keyName(key);
      this.input.keySent(name, typedText(key));
      this.doubtHooks(name);
      this.listener.keySent();
    }
  }

  /** A person has pressed a key there, or pasted. */
  userTyped(name = ''): void {
    const { agent } = this.live.pane;
    this.input.lastTypedAt = monotonicMs();
    if (agent.status.records.has(HANDOVER_RECORD)) this.signal({ type: 'handover', message: undefined });
    // Answering a dialog, or a set-up, does not take the pane over.
    if (agent.status.current?.state === 'waiting' || isSettingUp(this.live.pane) || name === 'Escape') return;
    if (agent.openedBy === undefined || agent.isTakenOver) return;
    agent.isTakenOver = true;
    this.listener.inputChanged();
  }

  /** Looks at who is there now: shortly after output, or after a silence. */
  review({ isSilent = false } = {}): void {
    const { live } = this;
    if (live.pane.exit) return;
    const { lastOutputAt } = live;
    this.readings.forReview(() =>
      this.inOrder(() => {
        if (live.pane.exit || this.isDisposed) return;
        if (!live.foreground.isUnchanged()) this.review();
        else this.reviewProcesses({ isSilent: isSilent && live.lastOutputAt === lastOutputAt });
      }),
    );
    this.input.reviewDraft();
  }

  paneEnded(exit: PaneExit): void {
    this.steps.flush();
    this.signal({ type: 'pane-ended', status: exitStatusOf(exit) });
  }

  dispose(): void {
    this.isDisposed = true;
    this.steps.clear();
    clearTimeout(this.poll?.timer);
    this.speakers.keepOnly([]);
  }

  /** Resolves once the pane's processes have been read afresh, and all that it had said by then has had its effect. */
  async readProcesses(): Promise<void> {
    await this.readings.now();
    await this.steps.caughtUp();
  }

  /** The pane's own agent, if it is a known one that can be seen. This and the next four ask the table as it was last read. */
  agentProcess(): { pid: number; words: string[] } | undefined {
    this.speakers.forgetLook();
    const processes = this.speakers.processes();
    const speaking = processes.agentWithPid(this.status.current?.speaker?.pid);
    return speaking ?? processes.foregroundAgent ?? processes.named(undefined);
  }

  /** Whether the process is, or was started by, an agent that the pane's own agent runs as a tool. */
  isFromNestedAgent(pid: number): boolean {
    const own = this.liveStatements().find(({ source }) => source === 'osc7501');
    return isOfNestedAgent(this.table, pid, this.live.pane.pid, own);
  }

  runsWithAny(flags: string[]): boolean {
    return flags.length > 0 && this.agentProcess()?.words.some((word) => flags.includes(word)) === true;
  }

  isAtShellPrompt(): boolean {
    this.speakers.forgetLook();
    return this.speakers.processes().promptingShell !== undefined;
  }

  readerFault(): ReaderFault | undefined {
    this.speakers.forgetLook();
    this.speakers.review({ isSilent: false });
    return readerFaultOf(this.speakers, this.status.current);
  }

  private reviewSilence(): void {
    this.speakers.noticeExits();
    this.review({ isSilent: true });
  }

  private reviewProcesses({ isSilent }: { isSilent: boolean }): void {
    const { status, speakers } = this;
    speakers.review({ isSilent });
    const processes = speakers.processes();
    const isSuspended = speakers.isAnyStopped();
    if (isSuspended !== status.suspended) this.signal({ type: 'suspended', suspended: isSuspended });
    const found = processes.foregroundAgent ?? processes.agentWithPid(status.current?.speaker?.pid);
    if (
      found &&
      !isSuspended &&
      found.pid !== status.statements.process?.speaker?.pid &&
      this.table.exists(found.pid)
    ) {
      speakers.finishDraining();
      this.signal({ type: 'process', app: found.agent.id }, { kind: 'process', pid: found.pid });
    }
    if (this.screen.review({ isAtPrompt: processes.promptingShell !== undefined })) this.listener.screenChanged();
  }

  private marked({ mark, status }: PromptMark, { isLate }: { isLate: boolean }): void {
    if (mark === 'A' || mark === 'D') this.shellResumed({ isPrompt: mark === 'A', status, isLate });
    if (mark === 'C') this.speakers.commandStarted();
    if (mark !== 'D') this.forgetDeparture();
  }

  private drawingSpeaker(): Speaker | undefined {
    return this.liveStatements().find(({ source }) => source !== 'report')?.speaker;
  }

  private inOrder(run: () => void): void {
    this.steps.add({ run });
  }

  private get status(): PaneStatus {
    return this.live.pane.agent.status;
  }

  private speakersListener(): SpeakersListener {
    const { listener } = this;
    const { pane, terminal, foreground } = this.live;
    return {
      rootPid: () => pane.pid,
      cursor: () => cursorOf(terminal),
      isInteractive: () => terminal.inputModes.bracketedPaste || terminal.onAlternateScreen,
      terminalAbandoned: ({ mayHaveSuccessor }) => {
        const isAtPrompt = (): boolean => this.speakers.processes().promptingShell !== undefined;
        this.screen.processEnded({ mayHaveSuccessor, isAtPrompt });
        listener.screenChanged();
      },
      exited: () => foreground.mayHaveChanged(),
      afterReports: (work) => this.inOrder(work),
      ended: (speaker) =>
        listener.guard(() => {
          this.endStatements({ type: 'speaker-ended' }, speaker);
          // The review that follows names the window after whatever runs there now.
          listener.screenChanged();
        }),
      narrowed: (job, process) => {
        for (const statement of [...allStatements(this.status), this.status.current])
          if (statement && isSameSpeaker(statement.speaker, job)) statement.speaker = process;
      },
    };
  }

  private liveStatements(): Statement[] {
    return allStatements(this.status).filter(({ isLeftOver }) => !isLeftOver);
  }

  /** An exit status that comes from now on is another command's. */
  private forgetDeparture(): void {
    if (this.status.departure) this.signal({ type: 'command-began' });
  }

  /** Sends a signal that may end the agent, and returns whether it did. */
  private endStatements(signal: StatusSignal, speaker?: Speaker): boolean {
    const { status } = this;
    const hadAgent = hasLiveAgent(status);
    this.signal(signal, speaker);
    const { departure } = status;
    if (!hadAgent || hasLiveAgent(status) || !departure) return false;
    this.listener.agentEnded(hasCrashed(departure, departure.exitStatus) ? 'crashed' : 'quit');
    this.live.pane.agent.isGranted = false;
    this.input.agentEnded();
    return true;
  }

  private shellResumed({ isPrompt, status, isLate }: { isPrompt: boolean; status?: number; isLate: boolean }): void {
    const { speakers } = this;
    if (isPrompt) speakers.promptStarted();
    const speaker = this.drawingSpeaker();
    const process = speaker && !speakers.hasEnded(speaker) ? speakers.processes().find(speaker) : undefined;
    // The prompts of the shell that runs it in the background say nothing about it.
    if (speaker && process && !speakers.processes().hasKeyboard(speaker)) return;
    const agentLivesOn =
      process !== undefined && agentRunning(process.words) !== undefined && !speakers.processes().relay(undefined);
    if (this.endStatements({ type: 'shell', isPrompt, status, agentLivesOn }))
      this.screen.markEndedAgent({ isAtPrompt: isPrompt || isLate });
  }

  /** No hook says that a dialog was answered or a turn interrupted, so after such a key the hooks' word is no longer known to hold. */
  private doubtHooks(name: string): void {
    const { hook, title } = this.status.statements;
    if (!hook || !isBusy(hook.state)) return;
    if (!INTERRUPTING_KEYS.includes(name) && !(hook.state === 'waiting' && ANSWERING_KEY.test(name))) return;
    this.hearHook(title ? undefined : { state: 'unknown', app: hook.app });
  }

  /** An idle agent that leads its job is not polled, so that an idle server stays asleep. */
  private schedulePoll(): void {
    const { speakers } = this;
    const isAgentBusy = isBusy(this.status.current?.state);
    if (speakers.isEmpty || (!isAgentBusy && !speakers.mayEndInSilence)) return;
    const delayMs = isAgentBusy ? BUSY_POLL_MS : IDLE_POLL_MS;
    if (this.poll && this.poll.delayMs <= delayMs) return;
    clearTimeout(this.poll?.timer);
    const timer = setTimeout(() => {
      this.poll = undefined;
      // A pane that prints is reviewed anyway.
      const isSilent = monotonicMs() - this.live.lastOutputAt >= BUSY_POLL_MS;
      if (isSilent) this.listener.guard(() => this.reviewSilence());
      this.schedulePoll();
    }, delayMs);
    this.poll = { timer, delayMs };
  }
}
