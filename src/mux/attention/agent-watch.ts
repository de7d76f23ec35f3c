/**
 * Keeps one pane's agent state true. It passes on what the pane's programs say, with who said it, and ends what a program
 * said when that program ends, with or without the shell's help.
 */

import { agentCalled, agentRunning, readingFromTitle } from '../../agents/descriptors/detection.ts';
import { hasCrashed } from '../../agents/status/departure.ts';
import { Draft, type Edit, editOfKey } from '../../agents/status/draft.ts';
import { NoticeReader } from '../../agents/status/notices.ts';
import {
  allStatements,
  applySignal,
  HANDOVER_RECORD,
  hasLiveAgent,
  type Statement,
  type StatusSignal,
} from '../../agents/status/pane-status.ts';
import { parseStatusReport } from '../../agents/status/program-status.ts';
import { isSameSpeaker, type Speaker } from '../../agents/status/speaker.ts';
import { isBusy, type Reading } from '../../agents/status/state.ts';
import { monotonicMs } from '../../os/clock.ts';
import { PROCESS_TABLE } from '../../os/process-table.ts';
import { captureLines } from '../../vt/capture.ts';
import type { TerminalEvent } from '../../vt/events.ts';
import { isModifierKey, type Key, typedText } from '../../vt/input/key.ts';
import { keyName, parseKeyName } from '../../vt/input/key-names.ts';
import { now } from '../model/clock.ts';
import { exitStatusOf, type Pane, type PaneExit } from '../model/state.ts';
import type { PaneHost } from '../pane/host.ts';
import { recoverScreen } from '../pane/recovery.ts';
import type { Server } from '../server/server.ts';
import { unbind } from '../survival/restore/bindings.ts';
import { hearResumeReport } from './hook-calls.ts';
import { isOfNestedAgent } from './nested-agents.ts';
import { Speakers } from './speakers.ts';

/** A job usually ends with a prompt, which is output. These are for one that ends in silence. */
const BUSY_POLL_MS = 500;
const IDLE_POLL_MS = 3000;
/** What happens this soon after a key is taken to be its effect. */
const KEY_EFFECT_MS = 2000;
const QUITTING_KEYS = ['C-c', 'C-d'];
const INTERRUPTING_KEYS = ['Escape', 'C-c'];
const LINE_ENDS = [0x0a, 0x0d];

/** Why keys that are sent now might not reach the agent whose state is shown. */
export type ReaderFault = { kind: 'gone' } | { kind: 'background' } | { kind: 'unseen'; relay: string };

export class AgentWatch {
  /** On the monotonic clock. */
  stateChangedAt = 0;
  /** Goes up with each key or paste that can change the agent's input box. */
  editCount = 0;
  private readonly pane: Pane;
  private readonly notices = new NoticeReader();
  private speakers: Speakers;
  private draft: Draft;
  /** `duringTurn` if the agent was working or waiting when the key was sent. */
  private lastKey = { name: '', at: Number.NEGATIVE_INFINITY, duringTurn: false };
  /**
   * An agent has gone and may have left the alternate screen on. `marked` if a shell's prompt mark said so. It stands
   * until a prompt, since other jobs may come first.
   */
  private abandoned: 'marked' | 'unmarked' | undefined;
  /**
   * A turn has been interrupted, and nothing has been typed since. Some agents then put its prompt back in their input box.
   * `discards` if a command did it, so that nobody wants that text.
   */
  private interruption: { discards: boolean } | undefined;
  private poll: { timer: NodeJS.Timeout; delayMs: number } | undefined;

  constructor(
    private readonly server: Server,
    private readonly host: PaneHost,
  ) {
    this.pane = host.pane;
    this.speakers = this.newSpeakers();
    this.draft = new Draft(host.pane.hasDraft === true);
  }

  /** The pane has a new program. Nothing that the last one was doing holds any more. */
  programStarted(): void {
    this.speakers.keepOnly([]);
    this.speakers = this.newSpeakers();
    this.draft = new Draft(false);
    this.interruption = undefined;
  }

  /** The pane has come from another server, with its state. */
  adopted(): void {
    for (const { speaker, source } of this.liveStatements())
      if (speaker) this.speakers.follow(speaker, { drawsOnTerminal: source !== 'report' });
    this.schedulePoll();
  }

  beforeOutput(): void {
    this.speakers.beforeOutput();
  }

  hear(event: TerminalEvent): void {
    // The qtm in it repeats what its host has already told this one.
    if (this.pane.views) return;
    switch (event.type) {
      case 'program-status': {
        const report = parseStatusReport(event.body);
        if (report)
          this.signal(
            { type: 'program-status', report },
            this.speakers.authorOf('reading' in report ? report.reading.app : undefined),
          );
        return;
      }
      case 'progress':
        this.signal(event, this.speakers.authorOf(undefined));
        return;
      case 'title': {
        const reading = readingFromTitle(event.title);
        if (reading || this.pane.status.statements.title)
          this.signal(event, reading && this.speakers.authorOf(reading.app));
        return;
      }
      case 'tab-status':
      case 'reset':
        this.signal(event);
        return;
      case 'prompt-mark':
        if (event.mark === 'A' || event.mark === 'D')
          this.shellResumed({ isPrompt: event.mark === 'A', status: event.status });
        else if (event.mark === 'C') this.speakers.commandStarted();
        if (event.mark !== 'D' && this.pane.status.departure) this.signal({ type: 'command-began' });
        return;
      case 'resume':
        hearResumeReport(this.server, this.pane, event.body);
        return;
      case 'notification': {
        const notice = this.notices.read(event.protocol, event.body);
        if (!notice) return;
        // The notice is named after its sender, which may have printed nothing before.
        this.host.reviewCommand();
        this.server.attention.notifier.hear(this.pane, notice);
      }
    }
  }

  signal(signal: StatusSignal, speaker?: Speaker): void {
    const { pane, server } = this;
    const { current: before, turn } = pane.status;
    if (speaker && signal.type !== 'speaker-ended')
      this.speakers.follow(speaker, { drawsOnTerminal: signal.type !== 'report' });
    applySignal(pane.status, signal, {
      now: now(),
      speaker,
      isWatched: server.isWatched(pane),
      wasAsked: this.wasAskedToEnd(),
    });
    if (pane.status.current?.since !== before?.since) this.stateChangedAt = monotonicMs();
    if (pane.status.turn !== turn && this.followsKey()) {
      this.draft.turnFollowedKey();
      this.draftChanged();
    }
    this.speakers.keepOnly(this.liveStatements().flatMap((statement) => statement.speaker ?? []));
    this.schedulePoll();
    if (before || pane.status.current) server.attention.statusChanged(pane, before);
  }

  hearHook(reading: Reading | undefined): void {
    this.speakers.forgetLook();
    this.signal({ type: 'hook', reading }, reading && this.speakers.authorOf(reading.app));
  }

  /** The pane's own agent, if it is a known one that can be seen. */
  agentProcess(): { pid: number; words: string[] } | undefined {
    this.speakers.forgetLook();
    const processes = this.speakers.processes();
    const speaking = processes.agentWithPid(this.pane.status.current?.speaker?.pid);
    return speaking ?? processes.foregroundAgent ?? processes.named(undefined);
  }

  /** Whether the process is, or was started by, an agent that the pane's own agent runs as a tool. */
  isFromNestedAgent(pid: number): boolean {
    const own = this.liveStatements().find(({ source }) => source === 'osc7501');
    return isOfNestedAgent(PROCESS_TABLE, pid, this.pane.pid, own);
  }

  runsWithAny(flags: string[]): boolean {
    return flags.length > 0 && this.agentProcess()?.words.some((word) => flags.includes(word)) === true;
  }

  /** Looks afresh at who would read a key. */
  readerFault(): ReaderFault | undefined {
    const { speakers } = this;
    speakers.review({ isSilent: false });
    const { speaker, app, isLeftOver, source } = this.pane.status.current ?? {};
    if (isLeftOver || (speaker && speakers.hasEnded(speaker))) return { kind: 'gone' };
    const processes = speakers.processes();
    const shell = processes.promptingShell;
    // A shell on a terminal inside the agent's own process is one of its tools.
    const isAtShell =
      shell !== undefined &&
      (speaker?.kind !== 'process' || source === 'report' || processes.find(speaker)?.group === shell.group);
    if (!speaker || !processes.hasKeyboard(speaker) || isAtShell) return { kind: 'background' };
    const relay = speaker.hasPromptMarks ? undefined : processes.relay(app);
    return relay === undefined ? undefined : { kind: 'unseen', relay };
  }

  isAtShellPrompt(): boolean {
    this.speakers.forgetLook();
    return this.speakers.processes().promptingShell !== undefined;
  }

  /** Keys are about to be sent to the pane, by a person or by a command. */
  keysSent(keys: Key[]): void {
    for (const key of keys) {
      if (key.action === 'release' || isModifierKey(key)) continue;
      const name = keyName(key);
      this.edit(editOfKey(name, typedText(key)));
      if (INTERRUPTING_KEYS.includes(name)) this.noteInterruption();
      this.lastKey = { name, at: monotonicMs(), duringTurn: isBusy(this.pane.status.current?.state) };
      this.doubtHooks(name);
      this.server.attention.requests.keyPressed(this.pane);
    }
  }

  /** Text is about to be sent to the pane. Without the markers of a paste, the end of a line submits it. */
  textSent(bytes: Uint8Array, { isBracketed }: { isBracketed: boolean }): void {
    if (bytes.length === 0) return;
    this.edit({ type: 'unknown-text' });
    if (!isBracketed && LINE_ENDS.includes(bytes[bytes.length - 1])) this.edit({ type: 'submit' });
  }

  /** For what qtm knows better than the keys show, such as that its own prompt is about to be pasted. */
  setDraft(exists: boolean): void {
    this.draft = new Draft(exists);
    this.draftChanged();
  }

  /** The interruption that was just sent came from a command. */
  discardInterruptedPrompt(): void {
    if (this.interruption) this.interruption.discards = true;
  }

  /** Nothing says whether an interrupted prompt came back, so this looks for any text before the cursor. */
  reviewDraft(): void {
    const { interruption, host } = this;
    if (!interruption || isBusy(this.pane.status.current?.state)) return;
    const { terminal } = host;
    const [line] = captureLines(terminal, { start: terminal.cursorY, end: terminal.cursorY });
    const isBack = /[\p{L}\p{N}]/u.test(line.slice(0, terminal.cursorX));
    if (isBack && interruption.discards) {
      host.sendKeys([parseKeyName('C-c') as Key]);
      this.interruption = { discards: false };
    }
    this.setDraft(isBack);
  }

  /** A person has pressed a key there, or pasted. */
  userTyped(name = ''): void {
    const { pane, server } = this;
    this.host.lastTypedAt = monotonicMs();
    if (pane.status.records.has(HANDOVER_RECORD)) this.signal({ type: 'handover', message: undefined });
    // Answering a dialog does not take the pane over.
    if (pane.status.current?.state === 'waiting' || name === 'Escape') return;
    if (pane.openedBy === undefined || pane.isTakenOver) return;
    pane.isTakenOver = true;
    server.wakeWatchers();
    server.survival.dataChanged();
  }

  /** Shortly after output, or after a silence: who is there now? */
  review({ isSilent = false } = {}): void {
    const { pane, host, speakers } = this;
    if (pane.exit) return;
    speakers.review({ isSilent });
    const processes = speakers.processes();
    const isSuspended = speakers.isAnyStopped();
    if (isSuspended !== pane.status.suspended) this.signal({ type: 'suspended', suspended: isSuspended });
    const found = processes.foregroundAgent ?? processes.agentWithPid(pane.status.current?.speaker?.pid);
    if (found && !isSuspended && found.pid !== pane.status.statements.process?.speaker?.pid) {
      speakers.finishDraining();
      this.signal({ type: 'process', app: found.agent.id }, { kind: 'process', pid: found.pid });
    }
    this.reviewDraft();
    if (this.abandoned === 'marked' || (this.abandoned && processes.promptingShell)) {
      recoverScreen(host.terminal);
      this.abandoned = undefined;
      this.server.paneDrew(pane);
    }
  }

  paneEnded(exit: PaneExit): void {
    this.signal({ type: 'pane-ended', status: exitStatusOf(exit) });
  }

  dispose(): void {
    clearTimeout(this.poll?.timer);
    this.speakers.keepOnly([]);
  }

  private newSpeakers(): Speakers {
    const { pane, server } = this;
    const { terminal } = this.host;
    return new Speakers(PROCESS_TABLE, {
      rootPid: () => pane.pid,
      cursor: () => `${terminal.cursorX} ${terminal.cursorY}`,
      isInteractive: () => terminal.inputModes.bracketedPaste || terminal.onAlternateScreen,
      terminalAbandoned: ({ mayHaveSuccessor }) => {
        // No shell asks for the mouse.
        const isStillTheAgents =
          terminal.inputModes.mouseTracking !== 'off' && this.speakers.processes().promptingShell;
        if (!mayHaveSuccessor || isStillTheAgents) terminal.resetInputModes();
        this.abandoned ??= 'unmarked';
        server.paneDrew(pane);
      },
      ended: (speaker) =>
        server.guard(`pane %${pane.id}`, () => {
          this.endStatements({ type: 'speaker-ended' }, speaker);
          // The review that follows names the window after whatever runs there now.
          server.paneDrew(pane);
        }),
      narrowed: (job, process) => {
        for (const statement of [...allStatements(pane.status), pane.status.current])
          if (statement && isSameSpeaker(statement.speaker, job)) statement.speaker = process;
      },
    });
  }

  private liveStatements(): Statement[] {
    return allStatements(this.pane.status).filter(({ isLeftOver }) => !isLeftOver);
  }

  /** Sends a signal that may end the agent. If it does, all that belonged to that agent goes too. */
  private endStatements(signal: StatusSignal, speaker?: Speaker): boolean {
    const { pane } = this;
    const hadAgent = hasLiveAgent(pane.status);
    this.signal(signal, speaker);
    const { departure } = pane.status;
    if (!hadAgent || hasLiveAgent(pane.status) || !departure) return false;
    unbind(this.server, pane, hasCrashed(departure, departure.exitStatus) ? 'crashed' : 'quit');
    pane.isGranted = false;
    this.interruption = undefined;
    this.setDraft(false);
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
    if (!this.endStatements({ type: 'shell', isPrompt, status, agentLivesOn })) return;
    const { terminal } = this.host;
    if (!terminal.onAlternateScreen && terminal.inputModes.mouseTracking === 'off') return;
    // A shell turns bracketed paste on before it prints the prompt that holds the mark.
    const { bracketedPaste } = terminal.inputModes;
    terminal.resetInputModes();
    terminal.inputModes.bracketedPaste = bracketedPaste && isPrompt;
    this.abandoned = 'marked';
  }

  private noteInterruption(): void {
    const { current, statements } = this.pane.status;
    if (
      current?.state !== 'working' ||
      this.draft.exists ||
      !agentCalled(statements.process?.app)?.restoresInterruptedPrompt
    )
      return;
    this.interruption = { discards: false };
    this.host.lastTypedAt = monotonicMs();
  }

  private followsKey(): boolean {
    return monotonicMs() - this.lastKey.at < KEY_EFFECT_MS;
  }

  /** Any key can end an agent that is idle or shows a dialog. One that works ends by Ctrl+C, or by a command that it confirms. */
  private wasAskedToEnd(): boolean {
    const { current, withdrawn } = this.pane.status;
    const { name, at, duringTurn } = this.lastKey;
    if (!this.followsKey()) return false;
    if (QUITTING_KEYS.includes(name)) return true;
    if (!isBusy((withdrawn ?? current)?.state)) return withdrawn !== undefined || this.stateChangedAt < at;
    return duringTurn && (withdrawn !== undefined || current?.state === 'waiting');
  }

  private edit(edit: Edit): void {
    const state = this.pane.status.current?.state;
    this.speakers.inputSent({ endsLine: edit.type === 'submit' });
    if (edit.type === 'submit' && this.pane.status.departure) this.signal({ type: 'command-began' });
    // A dialog takes keys for itself, and during a turn Ctrl+C may only interrupt it.
    if (edit.type === 'none' || state === 'waiting' || (edit.type === 'clear' && state === 'working')) return;
    this.editCount++;
    this.interruption = undefined;
    this.draft.apply(edit);
    this.draftChanged();
  }

  private draftChanged(): void {
    const { pane, server, draft } = this;
    if ((pane.hasDraft === true) === draft.exists) return;
    pane.hasDraft = draft.exists;
    if (!pane.status.current) return;
    server.wakeWatchers();
    server.survival.dataChanged();
  }

  /** No hook says that a dialog was answered or a turn interrupted, so after such a key the hooks' word is no longer known to hold. */
  private doubtHooks(name: string): void {
    const { hook, title } = this.pane.status.statements;
    if (!hook || !isBusy(hook.state)) return;
    if (INTERRUPTING_KEYS.includes(name) || (hook.state === 'waiting' && /^(Enter|[yn\d])$/.test(name)))
      this.hearHook(title ? undefined : { state: 'unknown', app: hook.app });
  }

  /** An idle agent that leads its job is not polled, so that an idle server stays asleep. */
  private schedulePoll(): void {
    const { speakers } = this;
    const isAgentBusy = isBusy(this.pane.status.current?.state);
    if (speakers.isEmpty || (!isAgentBusy && !speakers.mayEndInSilence)) return;
    const delayMs = isAgentBusy ? BUSY_POLL_MS : IDLE_POLL_MS;
    if (this.poll && this.poll.delayMs <= delayMs) return;
    clearTimeout(this.poll?.timer);
    const timer = setTimeout(() => {
      this.poll = undefined;
      // A pane that prints is reviewed anyway.
      if (monotonicMs() - this.host.lastOutputAt >= BUSY_POLL_MS)
        this.server.guard(`pane %${this.pane.id}`, () => this.review({ isSilent: true }));
      this.schedulePoll();
    }, delayMs);
    this.poll = { timer, delayMs };
  }
}
