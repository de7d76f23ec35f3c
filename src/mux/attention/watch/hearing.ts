/** Turns what a pane's program says into steps, each with the reading of the process table that it needs first. */
import { readingFromTitle } from '../../../agents/descriptors/detection.ts';
import { type NoticeEvent, NoticeReader } from '../../../agents/status/notices.ts';
import type { StatusSignal } from '../../../agents/status/pane-status.ts';
import { parseStatusReport } from '../../../agents/status/program-status.ts';
import type { Speaker } from '../../../agents/status/speaker.ts';
import { monotonicMs } from '../../../os/clock.ts';
import type { TerminalEvent } from '../../../vt/events.ts';
import type { Terminal } from '../../../vt/terminal.ts';
import { now } from '../../model/clock.ts';
import type { Readings } from './readings.ts';
import type { Speakers } from './speakers.ts';
import { StepQueue } from './step-queue.ts';
import type { WatchedPane } from './watched-pane.ts';

export type PromptMark = Extract<TerminalEvent, { type: 'prompt-mark' }>;

interface HearingListener {
  guard(work: () => void): void;
  /** Called at once, and adds its own step. */
  resumeReported(body: string): void;
  noticeSent(notice: NoticeEvent): void;
  signal(signal: StatusSignal, speaker?: Speaker, saidAt?: number): void;
  /** `isLate` if more output has been parsed since the mark. */
  marked(mark: PromptMark, options: { isLate: boolean }): void;
  /** The process on the terminal whose word the state is. */
  drawingSpeaker(): Speaker | undefined;
}

/** Something that changes whenever the pane prints text. */
export function cursorOf({ cursorX, cursorY }: Terminal): string {
  return `${cursorX} ${cursorY}`;
}

export class Hearing {
  readonly steps: StepQueue;
  private readonly notices = new NoticeReader();
  /** How far in the pane's journal its reports have been applied, and while some are held, how far they have been read. */
  private position: { applied: number | undefined; read?: number };

  constructor(
    private readonly live: WatchedPane,
    private readonly speakers: Speakers,
    private readonly readings: Readings,
    private readonly listener: HearingListener,
  ) {
    this.steps = new StepQueue({ guard: listener.guard, caughtUp: () => this.caughtUp() });
    this.position = { applied: live.pane.heardUpTo };
  }

  hear(event: TerminalEvent): void {
    const { pane } = this.live;
    this.addStep(event);
    if (this.steps.isEmpty) this.position.applied = pane.heardUpTo;
    else if (pane.heardUpTo !== this.position.applied) {
      // After a crash, the next server must hear again what is held now.
      this.position.read = pane.heardUpTo;
      pane.heardUpTo = this.position.applied;
    }
  }

  private caughtUp(): void {
    const { pane, output } = this.live;
    pane.heardUpTo = this.position.read ?? pane.heardUpTo;
    this.position = { applied: pane.heardUpTo };
    output.flushReplies();
  }

  private addStep(event: TerminalEvent): void {
    const { steps, listener, live } = this;
    switch (event.type) {
      case 'program-status': {
        const report = parseStatusReport(event.body);
        const app = report && 'reading' in report ? report.reading.app : undefined;
        if (report) this.addReport({ type: 'program-status', report }, app);
        return;
      }
      case 'progress':
        this.addReport(event, undefined);
        return;
      case 'title': {
        const reading = readingFromTitle(event.title);
        if (reading) this.addReport(event, reading.app);
        else steps.add({ run: () => live.pane.agent.status.statements.title && listener.signal(event) });
        return;
      }
      case 'tab-status':
      case 'reset':
        steps.add({ run: () => listener.signal(event) });
        return;
      case 'prompt-mark':
        this.addMark(event);
        return;
      case 'resume':
        listener.resumeReported(event.body);
        return;
      case 'notification': {
        const notice = this.notices.read(event.protocol, event.body);
        if (notice) this.addNotice(notice);
      }
    }
  }

  private addReport(signal: StatusSignal, app: string | undefined): void {
    const [time, saidAt, cursor] = [monotonicMs(), now(), cursorOf(this.live.terminal)];
    this.steps.add({
      prepare: () => this.readings.forReport(app, time),
      run: () => this.listener.signal(signal, this.speakers.authorOf(app, cursor), saidAt),
    });
  }

  /** The notice is named after its sender, which may have printed nothing before. */
  private addNotice(notice: NoticeEvent): void {
    const time = monotonicMs();
    this.steps.add({
      prepare: () => this.readings.forReport(undefined, time),
      run: () => {
        this.live.foreground.noteCommand();
        this.listener.noticeSent(notice);
      },
    });
  }

  /** After an agent's end the mark waits for nothing, since the terminal is to be reset before the prompt is drawn. */
  private addMark(event: PromptMark): void {
    const time = monotonicMs();
    let isLate = false;
    this.steps.add({
      prepare: () => {
        const speaker = this.listener.drawingSpeaker();
        const asksTable = (event.mark === 'A' || event.mark === 'D') && !(speaker && this.speakers.hasEnded(speaker));
        return asksTable ? this.readings.ifChanged(time) : undefined;
      },
      run: () => this.listener.marked(event, { isLate }),
    });
    isLate = true;
  }
}
