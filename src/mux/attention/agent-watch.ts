/**
 * Keeps one pane's agent state true. It notes which job spoke each report, and ends what a job said when the job ends,
 * with or without the shell's help.
 */

import { agentRunning, readingFromTitle } from '../../agents/descriptors/detection.ts';
import { NoticeReader } from '../../agents/notices.ts';
import {
  allStatements,
  applySignal,
  HANDOVER_RECORD,
  hasLiveAgent,
  type Speaker,
  type StatusSignal,
} from '../../agents/pane-status.ts';
import { isBusy, type Reading } from '../../agents/state.ts';
import { monotonicMs } from '../../os/clock.ts';
import type { TerminalEvent } from '../../vt/events.ts';
import { now } from '../model/clock.ts';
import { exitStatusOf, type Pane, type PaneExit } from '../model/state.ts';
import type { PaneHost } from '../pane/host.ts';
import { isAlive, isStopped } from '../pane/processes.ts';
import { recoverScreen } from '../pane/recovery.ts';
import { unbind } from '../restore/bindings.ts';
import type { Server } from '../server/server.ts';
import { Foreground, isInteractiveShell } from './foreground.ts';
import { hearResumeReport } from './hook-calls.ts';

/** A job usually ends with a prompt, which is output. This is for one that ends in silence. */
const SILENT_END_POLL_MS = 500;
/** After these, nothing that was typed is left. */
const SUBMITTING_KEYS = ['Enter', 'KPEnter', 'C-c'];

export class AgentWatch {
  /** On the monotonic clock. */
  stateChangedAt = 0;
  private readonly pane: Pane;
  private readonly notices = new NoticeReader();
  /** Those with a statement that would end with them, apart from the pane's first process, whose end is reported. */
  private speakers: Speaker[] = [];
  private readonly foreground: Foreground;
  /**
   * An agent has gone and may have left the alternate screen on. `marked` if a shell's prompt mark said so. It stands
   * until a prompt, since other jobs may come first.
   */
  private abandoned: 'marked' | 'unmarked' | undefined;
  /** The pane's first job has reported while it was not a shell at its prompt. */
  private rootJobSpoke = false;
  private pollTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    private readonly host: PaneHost,
  ) {
    this.pane = host.pane;
    this.foreground = new Foreground(host.pane);
  }

  /** The pane has output. The shell's prompt may be in it, so a dead agent's modes go before it sets its own. */
  beforeOutput(): void {
    this.foreground.expireOnOutput();
    if (this.speakers.length > 0) this.endDeparted(true);
  }

  hear(event: TerminalEvent): void {
    // The qtm in it repeats what its host has already told this one.
    if (this.pane.views) return;
    switch (event.type) {
      case 'program-status':
      case 'progress':
        this.signal(event, this.reporter());
        this.rootJobSpoke ||=
          this.foreground.speaker() === -this.pane.pid && !this.foreground.commandLines().some(isInteractiveShell);
        return;
      case 'title':
        if (this.pane.status.statements.title || readingFromTitle(event.title)) this.signal(event, this.reporter());
        return;
      case 'tab-status':
      case 'reset':
        this.signal(event);
        return;
      case 'prompt-mark':
        if (event.mark === 'A' || event.mark === 'D') this.shellResumed(event.mark === 'A', event.status);
        else this.pane.status.departed = undefined;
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
    const before = pane.status.current;
    const { turn } = pane.status;
    applySignal(pane.status, signal, { now: now(), speaker, isWatched: server.isWatched(pane) });
    if (pane.status.current?.since !== before?.since) this.stateChangedAt = monotonicMs();
    if (pane.status.turn !== turn) pane.hasDraft = false;
    const isNewSpeaker = speaker !== undefined && Math.abs(speaker) !== pane.pid && !this.speakers.includes(speaker);
    if (isNewSpeaker || signal.type === 'speaker-ended' || signal.type === 'pane-ended') this.listSpeakers();
    this.schedulePoll();
    if (before || pane.status.current) server.attention.statusChanged(pane, before);
  }

  /** A hook speaks for whichever job is in the foreground. */
  hearHook(reading: Reading | undefined): void {
    this.foreground.expire();
    this.signal({ type: 'hook', reading }, this.foreground.speaker());
  }

  commandLines(): string[][] {
    this.foreground.expire();
    return this.foreground.commandLines();
  }

  runsWithAny(flags: string[]): boolean {
    return (
      flags.length > 0 &&
      this.foreground.commandLines().some((words) => agentRunning(words) && words.some((word) => flags.includes(word)))
    );
  }

  /** No hook says that a dialog was answered or a turn interrupted, so after such a key the hooks' word is no longer known to hold. */
  keyPressed(name: string): void {
    const { hook } = this.pane.status.statements;
    const mayEnd = name === 'Escape' || name === 'C-c' || (hook?.state === 'waiting' && /^(Enter|[yn\d])$/.test(name));
    if (!hook || !isBusy(hook.state) || !mayEnd) return;
    this.hearHook(this.pane.status.statements.title ? undefined : { state: 'unknown', app: hook.app });
  }

  /** A person has pressed a key there, or pasted. */
  userTyped(name = ''): void {
    const { pane, server } = this;
    const { hasDraft, isTakenOver } = pane;
    this.host.lastTypedAt = monotonicMs();
    if (pane.status.records.has(HANDOVER_RECORD)) this.signal({ type: 'handover', message: undefined });
    // A key that answers a dialog leaves no text behind.
    if (pane.status.current?.state === 'waiting' || name === 'Escape') return;
    pane.hasDraft = !SUBMITTING_KEYS.includes(name) && pane.status.current !== undefined;
    pane.isTakenOver = pane.openedBy !== undefined;
    if (pane.hasDraft === hasDraft && pane.isTakenOver === isTakenOver) return;
    server.wakeWatchers();
    server.survival.dataChanged();
  }

  /** Shortly after output: who is in the foreground now? */
  review(): void {
    const { pane, host } = this;
    if (pane.exit) return;
    this.foreground.expire();
    const speaker = this.foreground.speaker();
    const commandLines = this.foreground.commandLines();
    const app = commandLines.map(agentRunning).find(Boolean)?.id;
    const isAtPrompt = commandLines.some(isInteractiveShell) && app === undefined;
    this.endDeparted(isAtPrompt && host.terminal.inputModes.mouseTracking !== 'off');
    // In `sh -c 'agent; exec sh'` the job lives on: it has gone on to a prompt, or the agent that spoke is no longer in it.
    const known = pane.status.statements.process;
    const hasLeft =
      known?.speaker === -pane.pid && !app && (isAtPrompt || pane.status.current?.app?.startsWith(known.app ?? ''));
    if (hasLeft || (isAtPrompt && this.rootJobSpoke)) this.endSpeaker(-pane.pid, true);
    if (isAtPrompt) this.rootJobSpoke = false;

    const isSuspended = this.speakers.some((each) => each < 0 && each !== speaker && isStopped(-each));
    if (isSuspended !== pane.status.suspended) this.signal({ type: 'suspended', suspended: isSuspended });
    if (!isSuspended && (app !== known?.app || (app && speaker !== known?.speaker)))
      this.signal({ type: 'process', app }, app ? speaker : undefined);
    if (this.abandoned === 'marked' || (this.abandoned && isAtPrompt)) {
      recoverScreen(host.terminal);
      this.abandoned = undefined;
      this.server.paneDrew(pane);
    }
  }

  paneEnded(exit: PaneExit): void {
    this.signal({ type: 'pane-ended', status: exitStatusOf(exit) });
  }

  dispose(): void {
    clearTimeout(this.pollTimer);
  }

  private reporter(): Speaker | undefined {
    return this.foreground.reporter((job) =>
      job === -this.pane.pid ? this.rootJobSpoke : this.speakers.includes(job),
    );
  }

  private shellResumed(isPrompt: boolean, status: number | undefined): void {
    const hadAgent = hasLiveAgent(this.pane.status);
    this.signal({ type: 'shell', isPrompt, status });
    const { terminal } = this.host;
    if (
      !hadAgent ||
      hasLiveAgent(this.pane.status) ||
      !(terminal.onAlternateScreen || terminal.inputModes.mouseTracking !== 'off')
    )
      return;
    // A shell turns bracketed paste on before it prints the prompt that holds the mark.
    const { bracketedPaste } = terminal.inputModes;
    terminal.resetInputModes();
    terminal.inputModes.bracketedPaste = bracketedPaste && isPrompt;
    this.abandoned = 'marked';
  }

  /** A job's helpers may outlive it in its group, so it has also ended when its leader has and the terminal has moved on. */
  private hasEnded(speaker: Speaker): boolean {
    if (isAlive(Math.abs(speaker))) return false;
    return speaker > 0 || !isAlive(speaker) || this.foreground.speaker() !== speaker;
  }

  /** `resetsModes` is false where they may already be the next program's. */
  private endDeparted(resetsModes: boolean): boolean {
    const departed = this.speakers.filter((speaker) => this.hasEnded(speaker));
    // One that was in the foreground at the last look has had no successor to set any.
    for (const speaker of departed) this.endSpeaker(speaker, resetsModes || speaker === this.foreground.speaker());
    return departed.length > 0;
  }

  private endSpeaker(speaker: Speaker, resetsModes: boolean): void {
    const heldTerminal =
      speaker < 0 && allStatements(this.pane.status).some((each) => each.speaker === speaker && !each.isLeftOver);
    this.signal({ type: 'speaker-ended' }, speaker);
    if (!heldTerminal) return;
    unbind(this.server, this.pane);
    Object.assign(this.pane, { isGranted: false, hasDraft: false });
    if (resetsModes) this.host.terminal.resetInputModes();
    this.abandoned ??= 'unmarked';
  }

  listSpeakers(): void {
    const live = allStatements(this.pane.status).filter(({ isLeftOver }) => !isLeftOver);
    const speakers = live.flatMap(({ speaker }) =>
      speaker === undefined || Math.abs(speaker) === this.pane.pid ? [] : [speaker],
    );
    this.speakers = [...new Set(speakers)];
    this.schedulePoll();
  }

  /** Only while there is a claim to be busy, so that an idle server stays asleep. */
  private schedulePoll(): void {
    if (this.pollTimer || this.speakers.length === 0 || !isBusy(this.pane.status.current?.state)) return;
    this.pollTimer = setTimeout(() => {
      this.pollTimer = undefined;
      this.foreground.expire();
      if (this.endDeparted(true)) this.server.paneDrew(this.pane);
      this.schedulePoll();
    }, SILENT_END_POLL_MS);
  }
}
