/**
 * Keeps the agent state of one pane's program true. It passes on what is said there, with who said it, and ends what an
 * agent said when that agent ends, with or without the shell's help. The work is done by four state machines:
 *
 *     agents/status/pane-status.ts   the state itself, from each source's word
 *     speakers.ts                    the processes that spoke, from running to ended
 *     input-watch.ts                 the agent's input box, and the latest key
 *     abandoned-screen.ts            the terminal, after an agent has died on it
 */
import { agentRunning, readingFromTitle } from '../../../agents/descriptors/detection.ts';
import { hasCrashed } from '../../../agents/status/departure.ts';
import { type NoticeEvent, NoticeReader } from '../../../agents/status/notices.ts';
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
import { parseStatusReport } from '../../../agents/status/program-status.ts';
import { isSameSpeaker, type Speaker } from '../../../agents/status/speaker.ts';
import { isBusy, type Reading } from '../../../agents/status/state.ts';
import { monotonicMs } from '../../../os/clock.ts';
import type { ProcessTable } from '../../../os/process-table.ts';
import type { TerminalEvent } from '../../../vt/events.ts';
import { isModifierKey, type Key, typedText } from '../../../vt/input/key.ts';
import { keyName } from '../../../vt/input/key-names.ts';
import { now } from '../../model/clock.ts';
import { exitStatusOf, type PaneExit } from '../../model/state.ts';
import { AbandonedScreen } from './abandoned-screen.ts';
import { INTERRUPTING_KEYS, InputWatch } from './input-watch.ts';
import { isOfNestedAgent } from './nested-agents.ts';
import { Speakers, type SpeakersListener } from './speakers.ts';
import type { WatchedPane } from './watched-pane.ts';

/** A job usually ends with a prompt, which is output. These are for one that ends in silence. */
const BUSY_POLL_MS = 500;
const IDLE_POLL_MS = 3000;
const ANSWERING_KEY = /^(Enter|[yn\d])$/;

export interface WatchListener {
  /** Whether someone is looking at the pane. */
  isWatched(): boolean;
  statusChanged(before: CurrentStatus | undefined): void;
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

/** Why keys that are sent now might not reach the agent whose state is shown. */
export type ReaderFault = { kind: 'gone' } | { kind: 'background' } | { kind: 'unseen'; relay: string };

export class AgentWatch {
  /** On the monotonic clock. */
  stateChangedAt = 0;
  readonly input: InputWatch;
  private readonly speakers: Speakers;
  private readonly screen: AbandonedScreen;
  private readonly notices = new NoticeReader();
  private poll: { timer: NodeJS.Timeout; delayMs: number } | undefined;

  constructor(
    private readonly live: WatchedPane,
    private readonly table: ProcessTable,
    private readonly listener: WatchListener,
  ) {
    this.screen = new AbandonedScreen(live.terminal);
    this.speakers = new Speakers(table, this.speakersListener());
    this.input = new InputWatch(live, {
      sent: ({ endsLine }) => {
        this.speakers.inputSent({ endsLine });
        if (endsLine) this.forgetDeparture();
      },
      draftChanged: () => listener.inputChanged(),
    });
  }

  /** The pane has come from another server, with its state. */
  adopted(): void {
    for (const { speaker, source } of this.liveStatements())
      if (speaker) this.speakers.follow(speaker, { drawsOnTerminal: source !== 'report' });
    // A prompt that the last server was typing has a moment to come back and say so.
    this.input.lastTypedAt = monotonicMs();
    this.schedulePoll();
  }

  beforeOutput(): void {
    this.speakers.beforeOutput();
  }

  hear(event: TerminalEvent): void {
    // A pane that shows another machine repeats what that machine has already told this one.
    if (this.live.pane.views) return;
    switch (event.type) {
      case 'program-status': {
        const report = parseStatusReport(event.body);
        const app = report && 'reading' in report ? report.reading.app : undefined;
        if (report) this.signal({ type: 'program-status', report }, this.speakers.authorOf(app));
        return;
      }
      case 'progress':
        this.signal(event, this.speakers.authorOf(undefined));
        return;
      case 'title': {
        const reading = readingFromTitle(event.title);
        if (reading || this.status.statements.title) this.signal(event, reading && this.speakers.authorOf(reading.app));
        return;
      }
      case 'tab-status':
      case 'reset':
        this.signal(event);
        return;
      case 'prompt-mark':
        if (event.mark === 'A' || event.mark === 'D')
          this.shellResumed({ isPrompt: event.mark === 'A', status: event.status });
        if (event.mark === 'C') this.speakers.commandStarted();
        if (event.mark !== 'D') this.forgetDeparture();
        return;
      case 'resume':
        this.listener.resumeReported(event.body);
        return;
      case 'notification': {
        const notice = this.notices.read(event.protocol, event.body);
        if (!notice) return;
        // The notice is named after its sender, which may have printed nothing before.
        this.live.updateCommand();
        this.listener.noticeSent(notice);
      }
    }
  }

  signal(signal: StatusSignal, speaker?: Speaker): void {
    const { status, speakers, input, listener } = this;
    const { current: before, turn } = status;
    if (speaker && signal.type !== 'speaker-ended')
      speakers.follow(speaker, { drawsOnTerminal: signal.type !== 'report' });
    const wasAsked = input.wasAskedToEnd(this.stateChangedAt);
    applySignal(status, signal, { now: now(), speaker, isWatched: listener.isWatched(), wasAsked });
    if (status.current?.since !== before?.since) this.stateChangedAt = monotonicMs();
    if (status.turn !== turn) input.turnBegan();
    speakers.keepOnly(this.liveStatements().flatMap((statement) => statement.speaker ?? []));
    this.schedulePoll();
    if (before || status.current) listener.statusChanged(before);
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
    // Answering a dialog does not take the pane over.
    if (agent.status.current?.state === 'waiting' || name === 'Escape') return;
    if (agent.openedBy === undefined || agent.isTakenOver) return;
    agent.isTakenOver = true;
    this.listener.inputChanged();
  }

  /** Looks at who is there now: shortly after output, or after a silence. */
  review({ isSilent = false } = {}): void {
    const { status, speakers } = this;
    if (this.live.pane.exit) return;
    speakers.review({ isSilent });
    const processes = speakers.processes();
    const isSuspended = speakers.isAnyStopped();
    if (isSuspended !== status.suspended) this.signal({ type: 'suspended', suspended: isSuspended });
    const found = processes.foregroundAgent ?? processes.agentWithPid(status.current?.speaker?.pid);
    if (found && !isSuspended && found.pid !== status.statements.process?.speaker?.pid) {
      speakers.finishDraining();
      this.signal({ type: 'process', app: found.agent.id }, { kind: 'process', pid: found.pid });
    }
    this.input.reviewDraft();
    if (this.screen.review({ isAtPrompt: processes.promptingShell !== undefined })) this.listener.screenChanged();
  }

  paneEnded(exit: PaneExit): void {
    this.signal({ type: 'pane-ended', status: exitStatusOf(exit) });
  }

  dispose(): void {
    clearTimeout(this.poll?.timer);
    this.speakers.keepOnly([]);
  }

  /** The pane's own agent, if it is a known one that can be seen. */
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

  /** Looks afresh at who would read a key. */
  readerFault(): ReaderFault | undefined {
    const { speakers } = this;
    speakers.review({ isSilent: false });
    const { speaker, app, isLeftOver, source } = this.status.current ?? {};
    if (isLeftOver || (speaker && speakers.hasEnded(speaker))) return { kind: 'gone' };
    const processes = speakers.processes();
    if (!speaker || !processes.hasKeyboard(speaker)) return { kind: 'background' };
    const shell = processes.promptingShell;
    // A shell on a terminal inside the agent's own process is one of its tools.
    const isTool = speaker.kind === 'process' && source !== 'report' && processes.find(speaker)?.group !== shell?.group;
    if (shell && !isTool) return { kind: 'background' };
    const relay = speaker.hasPromptMarks ? undefined : processes.relay(app);
    return relay === undefined ? undefined : { kind: 'unseen', relay };
  }

  private get status(): PaneStatus {
    return this.live.pane.agent.status;
  }

  private speakersListener(): SpeakersListener {
    const { listener } = this;
    const { pane, terminal } = this.live;
    return {
      rootPid: () => pane.pid,
      cursor: () => `${terminal.cursorX} ${terminal.cursorY}`,
      isInteractive: () => terminal.inputModes.bracketedPaste || terminal.onAlternateScreen,
      terminalAbandoned: ({ mayHaveSuccessor }) => {
        const isAtPrompt = (): boolean => this.speakers.processes().promptingShell !== undefined;
        this.screen.processEnded({ mayHaveSuccessor, isAtPrompt });
        listener.screenChanged();
      },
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

  private shellResumed({ isPrompt, status }: { isPrompt: boolean; status: number | undefined }): void {
    const { speakers } = this;
    if (isPrompt) speakers.promptStarted();
    const { speaker } = this.liveStatements().find(({ source }) => source !== 'report') ?? {};
    const process = speaker && !speakers.hasEnded(speaker) ? speakers.processes().find(speaker) : undefined;
    // The prompts of the shell that runs it in the background say nothing about it.
    if (speaker && process && !speakers.processes().hasKeyboard(speaker)) return;
    const agentLivesOn =
      process !== undefined && agentRunning(process.words) !== undefined && !speakers.processes().relay(undefined);
    if (this.endStatements({ type: 'shell', isPrompt, status, agentLivesOn })) this.screen.markEndedAgent({ isPrompt });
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
      if (isSilent) this.listener.guard(() => this.review({ isSilent }));
      this.schedulePoll();
    }, delayMs);
    this.poll = { timer, delayMs };
  }
}
