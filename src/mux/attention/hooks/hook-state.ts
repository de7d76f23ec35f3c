/**
 * Turns one pane's hook calls into its state. A call alone can mislead: one tool ends while another's dialog is open,
 * or an error is retried. So this remembers the open dialogs, and checks the transcript and the screen where the
 * agent's descriptor asks for that.
 */
import type { AgentDescriptor, HookMeaning, Payload, TranscriptCheck } from '../../../agents/descriptors/descriptor.ts';
import { dialogIn, framedRows, withoutLayout } from '../../../agents/descriptors/screen-dialogs.ts';
import { MAX_MESSAGE_BYTES, reportableText } from '../../../agents/status/program-status.ts';
import { isBusy, type Reading } from '../../../agents/status/state.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { andThen, type MaybePromise } from '../../../os/maybe-promise.ts';
import { captureLines } from '../../../vt/capture.ts';
import type { Terminal } from '../../../vt/terminal.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { readLastEntries } from './transcript.ts';

const POLL_MS = 250;
/** An agent's next dialog is drawn well within this time of the answer to the last. */
const NEXT_DIALOG_MS = 2000;
/** An answered dialog is erased well within this time. One that stays has dropped the key, or is an identical one. */
const ERASE_MS = 5000;
/** An agent that works draws its spinner far more often, and writes its transcript far sooner. */
const SILENCE_MS = 10_000;

type Screen = Pick<LivePane, 'pane' | 'terminal' | 'inputCount' | 'lastOutputAt'>;

export function screenRows(terminal: Terminal): string[] {
  return captureLines(terminal, { start: 0, end: terminal.rows - 1 });
}

export class HookState {
  /** By the key of the call, with the pane's count of input when the dialog opened. */
  private readonly dialogs = new Map<string, { reading: Reading; inputCount: number }>();
  private transcript: TranscriptCheck | undefined;
  private insteadOfDone: Reading | undefined;
  private calledAt = 0;
  /** The pane's latest wait: when it was last seen, and the text of its dialog. */
  private lastWait: { at: number; dialog?: string } = { at: Number.NEGATIVE_INFINITY };
  private sawDialogAt = Number.NEGATIVE_INFINITY;
  private isSilent = false;
  private isReadingTranscript = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly live: Screen,
    private readonly watch: { hearHook(reading: Reading | undefined): void },
    readonly agent: AgentDescriptor,
    private readonly readTranscript: (path: string) => MaybePromise<Payload[] | undefined> = readLastEntries,
  ) {}

  /** `entries` are the last of the transcript that the call names. */
  hear({ reading: said, opens, settles, transcript, insteadOfDone }: HookMeaning, entries?: Payload[]): void {
    if (settles && settles !== 'all') this.dialogs.delete(settles.key);
    if (said === undefined) return;
    // The agent that opened them has gone.
    if (this.state === undefined) this.dialogs.clear();
    const checked = transcript?.read(entries) ?? said;
    const reading = (checked?.state === 'done' && this.insteadOfDone) || checked || undefined;
    this.insteadOfDone = insteadOfDone;
    this.transcript = transcript;
    this.calledAt = monotonicMs();
    this.isSilent = false;
    if (!isBusy(reading?.state)) this.dialogs.clear();
    else if (reading && opens) this.dialogs.set(opens.key, { reading, inputCount: this.live.inputCount });
    this.report((reading?.state === 'working' && this.unansweredDialog()) || reading);
    this.schedulePoll();
  }

  /** qtm has answered this call's dialog in a way that lets the turn go on, and no hook will say so. */
  answered(key: string): void {
    this.dialogs.delete(key);
    if (this.state === 'waiting' && !this.unansweredDialog()) this.report({ state: 'working' });
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.transcript = undefined;
  }

  private get state(): Reading['state'] | undefined {
    const { hook } = this.live.pane.agent.status.statements;
    return hook?.isLeftOver ? undefined : hook?.state;
  }

  private unansweredDialog(): Reading | undefined {
    const reportsAnswers = this.agent.hooks?.reportsAnswers;
    return [...this.dialogs.values()].find(({ inputCount }) => reportsAnswers || inputCount === this.live.inputCount)
      ?.reading;
  }

  private report(reading: Reading | undefined): void {
    if (reading?.state === 'waiting') this.lastWait = { at: monotonicMs(), dialog: this.dialogText() };
    const message = reading?.message && reportableText(reading.message, MAX_MESSAGE_BYTES);
    this.watch.hearHook(reading && { ...reading, message, app: this.agent.commands[0] });
  }

  private schedulePoll(): void {
    clearTimeout(this.timer);
    if (this.state === undefined) return;
    if (!this.followsTranscript && !this.followsDialogs && !this.followsSilence) return;
    this.timer = setTimeout(() => {
      if (this.followsTranscript) this.checkTranscript();
      if (this.followsDialogs) this.checkDialogs();
      if (this.followsSilence) this.checkSilence();
      this.schedulePoll();
    }, POLL_MS);
  }

  private get followsTranscript(): boolean {
    return this.transcript !== undefined && this.state === 'working';
  }

  /** Only for an agent that is answered by a key, and whose hooks are the only source of its state. */
  private get followsDialogs(): boolean {
    if (!this.agent.hooks?.keys || this.agent.builtIn?.includes('status') || this.state === undefined) return false;
    return this.state === 'waiting' || monotonicMs() - Math.max(this.lastWait.at, this.sawDialogAt) < NEXT_DIALOG_MS;
  }

  private get followsSilence(): boolean {
    if (!this.agent.hooks?.waitsSilently) return false;
    return this.state === (this.isSilent ? 'unknown' : 'working');
  }

  private checkTranscript(): void {
    const { transcript } = this;
    if (!transcript || this.isReadingTranscript) return;
    this.isReadingTranscript = true;
    andThen(this.readTranscript(transcript.path), (entries) => {
      this.isReadingTranscript = false;
      // A hook that has come meanwhile is the later word.
      if (transcript !== this.transcript || !this.followsTranscript) return;
      const reading = transcript.read(entries);
      if (reading) this.report(reading);
      else if (!entries && monotonicMs() - this.calledAt >= SILENCE_MS)
        this.report({ state: 'unknown', message: 'its transcript cannot be read, so it may have failed' });
      this.schedulePoll();
    });
  }

  private dialogText(): string | undefined {
    const dialog = dialogIn(screenRows(this.live.terminal));
    return dialog && withoutLayout(framedRows(dialog));
  }

  /** A dialog that was queued behind another appears with no hook. */
  private checkDialogs(): void {
    const now = monotonicMs();
    const dialog = this.dialogText();
    if (this.state === 'waiting') this.lastWait = { at: now, dialog: dialog ?? this.lastWait.dialog };
    if (this.state === 'waiting' || dialog === undefined) return;
    this.sawDialogAt = now;
    if (dialog === this.lastWait.dialog && now - this.lastWait.at < ERASE_MS) return;
    // No key has reached this dialog, so the end of another call must not end its wait.
    for (const open of this.dialogs.values()) open.inputCount = this.live.inputCount;
    this.report({ state: 'waiting', kind: 'permission' });
  }

  private checkSilence(): void {
    const isSilent = monotonicMs() - Math.max(this.live.lastOutputAt, this.calledAt) >= SILENCE_MS;
    if (isSilent === this.isSilent) return;
    this.isSilent = isSilent;
    this.report(isSilent ? { state: 'unknown', message: 'silent, and may be waiting for you' } : { state: 'working' });
  }
}
