/**
 * Keeps one pane's agent state true. It notes which job spoke each report, and ends what a job said when the job ends,
 * with or without the shell's help.
 */
import { agentRunning, readingFromTitle } from '../../agents/descriptors/detection.ts';
import { NoticeReader } from '../../agents/notices.ts';
import { allStatements, applySignal, type Speaker, type StatusSignal } from '../../agents/pane-status.ts';
import { isBusy } from '../../agents/state.ts';
import type { TerminalEvent } from '../../vt/events.ts';
import { now } from '../model/clock.ts';
import type { Pane, PaneExit } from '../model/state.ts';
import type { PaneHost } from '../pane/host.ts';
import { commandLinesOf, foregroundGroup, isAlive, isStopped } from '../pane/processes.ts';
import { recoverScreen } from '../pane/recovery.ts';
import type { Server } from '../server/server.ts';

/** A job usually ends with a prompt, which is output. This is for one that ends in silence. */
const SILENT_END_POLL_MS = 500;
/** Without /proc every look at the processes starts `ps`, so an answer is kept for a while. */
const PROCESS_CACHE_MS = process.platform === 'linux' ? 0 : 1000;
const SHELLS = /^((a|ba|c|da|fi|k|mk|tc|xon|ya|z)?sh|nu|elvish|pwsh)$/;

export class AgentWatch {
  private readonly pane: Pane;
  private readonly notices = new NoticeReader();
  /** Those with a statement that would end with them, apart from the pane's first process, whose end is reported. */
  private speakers: Speaker[] = [];
  private foreground: { speaker: Speaker | undefined; at: number; commandLines?: string[][] } | undefined;
  /** An agent has gone and may have left the alternate screen on. `marked` if a shell's prompt mark said so. */
  private abandoned: 'marked' | 'unmarked' | undefined;
  private pollTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    private readonly host: PaneHost,
  ) {
    this.pane = host.pane;
  }

  /** The pane has output. The shell's prompt may be in it, so a dead agent's modes go before it sets its own. */
  beforeOutput(): void {
    if (PROCESS_CACHE_MS === 0) this.foreground = undefined;
    if (this.speakers.length > 0) this.endDeparted(false);
  }

  hear(event: TerminalEvent): void {
    switch (event.type) {
      case 'program-status':
      case 'progress':
        this.signal(event, this.foregroundSpeaker());
        return;
      case 'title':
        if (this.pane.status.statements.title || readingFromTitle(event.title))
          this.signal(event, this.foregroundSpeaker());
        return;
      case 'tab-status':
      case 'reset':
        this.signal(event);
        return;
      case 'prompt-mark':
        if (event.mark === 'A' || event.mark === 'D') this.shellResumed(event.mark === 'A', event.status);
        else this.pane.status.departed = undefined;
        return;
      case 'notification': {
        const notice = this.notices.read(event.protocol, event.body);
        if (notice) this.server.attention.notifier.hear(this.pane, notice);
      }
    }
  }

  signal(signal: StatusSignal, speaker?: Speaker): void {
    const { pane, server } = this;
    const before = pane.status.current;
    applySignal(pane.status, signal, { now: now(), speaker, isWatched: server.isWatched(pane) });
    const isNewSpeaker = speaker !== undefined && Math.abs(speaker) !== pane.pid && !this.speakers.includes(speaker);
    if (isNewSpeaker || signal.type === 'speaker-ended' || signal.type === 'pane-ended') this.listSpeakers();
    this.schedulePoll();
    if (before || pane.status.current) server.attention.statusChanged(pane, before);
  }

  /** Shortly after output: who is in the foreground now? */
  review(): void {
    const { pane, host } = this;
    if (pane.exit) return;
    if (PROCESS_CACHE_MS === 0) this.foreground = undefined;
    this.endDeparted(true);
    const speaker = this.foregroundSpeaker();
    const known = pane.status.statements.process;
    const commandLines = speaker === undefined ? [] : this.commandLines(speaker);
    const app = commandLines.map(agentRunning).find(Boolean)?.id;
    const stopped = this.speakers.filter((each) => each < 0 && each !== speaker && isStopped(-each));
    if (stopped.length > 0 !== pane.status.suspended) this.signal({ type: 'suspended', suspended: stopped.length > 0 });
    if (app !== known?.app || (app && speaker !== known?.speaker))
      this.signal({ type: 'process', app }, app ? speaker : undefined);
    if (this.abandoned === 'marked' || (this.abandoned && SHELLS.test(host.knownCommand))) {
      recoverScreen(host.terminal);
      this.server.paneDrew(pane);
    }
    this.abandoned = undefined;
  }

  paneEnded(exit: PaneExit): void {
    const status = exit.kind === 'status' ? exit.status : exit.kind === 'signal' ? 128 + exit.signal : undefined;
    this.signal({ type: 'pane-ended', status });
  }

  dispose(): void {
    clearTimeout(this.pollTimer);
  }

  foregroundSpeaker(): Speaker | undefined {
    if (!this.foreground || (PROCESS_CACHE_MS > 0 && Date.now() - this.foreground.at > PROCESS_CACHE_MS)) {
      const group = foregroundGroup(this.pane.pid);
      this.foreground = { speaker: group && -group, at: Date.now() };
    }
    return this.foreground.speaker;
  }

  private commandLines(speaker: Speaker): string[][] {
    if (this.foreground) this.foreground.commandLines ??= commandLinesOf(-speaker, this.pane.pid);
    return this.foreground?.commandLines ?? [];
  }

  private hasLiveAgent(): boolean {
    return allStatements(this.pane.status).some(({ isLeftOver, source }) => !isLeftOver && source !== 'report');
  }

  private shellResumed(isPrompt: boolean, status: number | undefined): void {
    const hadAgent = this.hasLiveAgent();
    this.signal({ type: 'shell', isPrompt, status });
    const { terminal } = this.host;
    if (
      !hadAgent ||
      this.hasLiveAgent() ||
      !(terminal.onAlternateScreen || terminal.inputModes.mouseTracking !== 'off')
    )
      return;
    // A shell turns bracketed paste on before it prints the prompt that holds the mark.
    const { bracketedPaste } = terminal.inputModes;
    terminal.resetInputModes();
    terminal.inputModes.bracketedPaste = bracketedPaste && isPrompt;
    this.abandoned = 'marked';
  }

  private endDeparted(isAfterOutput: boolean): void {
    for (const speaker of this.speakers.filter((each) => !isAlive(each))) {
      const heldTerminal =
        speaker < 0 && allStatements(this.pane.status).some((each) => each.speaker === speaker && !each.isLeftOver);
      this.signal({ type: 'speaker-ended' }, speaker);
      if (!heldTerminal) continue;
      const { terminal } = this.host;
      // Noticed late, the modes may be the next program's.
      if (!isAfterOutput || (terminal.inputModes.mouseTracking !== 'off' && SHELLS.test(this.host.currentCommand())))
        terminal.resetInputModes();
      this.abandoned ??= 'unmarked';
    }
  }

  private listSpeakers(): void {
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
      if (this.speakers.some((speaker) => !isAlive(speaker))) {
        this.endDeparted(false);
        this.server.paneDrew(this.pane);
      }
      this.schedulePoll();
    }, SILENT_END_POLL_MS);
  }
}
