/** Follows what is sent to a pane's agent: whether its input box holds a draft, and what the latest key can have caused. */
import { agentCalled } from '../../../agents/descriptors/detection.ts';
import { Draft, type Edit, editOfKey } from '../../../agents/status/draft.ts';
import { type AgentState, isBusy } from '../../../agents/status/state.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { captureLines } from '../../../vt/capture.ts';
import type { Key } from '../../../vt/input/key.ts';
import { parseKeyName } from '../../../vt/input/key-names.ts';
import { isSettingUp } from '../../model/setup.ts';
import type { WatchedPane } from './watched-pane.ts';

/** What happens this soon after a key is taken to be its effect. */
const KEY_EFFECT_MS = 2000;
const QUITTING_KEYS = ['C-c', 'C-d'];
export const INTERRUPTING_KEYS = ['Escape', 'C-c'];
const LINE_ENDS = [0x0a, 0x0d];

interface InputListener {
  /** A key or some text is about to be sent. */
  sent(options: { endsLine: boolean }): void;
  draftChanged(): void;
}

export class InputWatch {
  /** Goes up with each key or paste that can change the input box. */
  editCount = 0;
  /** When a person last typed, or something else happened whose effect a prompt must wait for. On the monotonic clock. */
  lastTypedAt = 0;
  /** When a line was last submitted, in milliseconds since the epoch. */
  submittedAt = 0;
  private draft: Draft;
  private turnExpectedUntil = 0;
  /** `duringTurn` if the agent was working or waiting when the key was sent. */
  private lastKey = { name: '', at: Number.NEGATIVE_INFINITY, duringTurn: false };
  /**
   * A turn has been interrupted, and nothing has been typed since. Some agents then put its prompt back in their input box.
   * `discards` if a command did it, so that nobody wants that text.
   */
  private interruption: { discards: boolean } | undefined;

  constructor(
    private readonly live: WatchedPane,
    private readonly listener: InputListener,
  ) {
    this.draft = new Draft(live.pane.agent.hasDraft === true);
  }

  /** `name` is tmux's, and `text` is what the key types. */
  keySent(name: string, text: string | undefined): void {
    this.edit(editOfKey(name, text));
    if (INTERRUPTING_KEYS.includes(name)) this.noteInterruption();
    this.lastKey = { name, at: monotonicMs(), duringTurn: isBusy(this.state) };
  }

  /** Without the markers of a paste, the end of a line submits the text. */
  textSent(bytes: Uint8Array, { isBracketed }: { isBracketed: boolean }): void {
    if (bytes.length === 0) return;
    this.edit({ type: 'unknown-text' });
    if (!isBracketed && LINE_ENDS.includes(bytes[bytes.length - 1])) this.edit({ type: 'submit' });
  }

  /** For what qtm knows better than the keys show. */
  setDraft(exists: boolean): void {
    this.draft = new Draft(exists);
    this.publishDraft();
  }

  /** Enter may not have submitted the text. Only a turn that begins in time shows that it did. */
  keepDraftUntilTurn(withinMs: number): void {
    this.setDraft(true);
    this.turnExpectedUntil = monotonicMs() + withinMs;
  }

  turnBegan(): void {
    if (monotonicMs() < this.turnExpectedUntil) this.setDraft(false);
    this.turnExpectedUntil = 0;
    if (!this.followsKey()) return;
    this.draft.turnFollowedKey();
    this.publishDraft();
  }

  agentEnded(): void {
    this.interruption = undefined;
    this.setDraft(false);
  }

  /** The interruption that was just sent came from a command. */
  discardInterruptedPrompt(): void {
    if (this.interruption) this.interruption.discards = true;
  }

  /** Nothing says whether an interrupted prompt came back, so this looks for any text before the cursor. */
  reviewDraft(): void {
    const { interruption, live } = this;
    if (!interruption || isBusy(this.state)) return;
    const { terminal } = live;
    const [line] = captureLines(terminal, { start: terminal.cursorY, end: terminal.cursorY });
    const isBack = /[\p{L}\p{N}]/u.test(line.slice(0, terminal.cursorX));
    if (isBack && interruption.discards) {
      live.sendKeys([parseKeyName('C-c') as Key]);
      this.interruption = { discards: false };
    }
    this.setDraft(isBack);
  }

  /**
   * Whether the agent would have been asked to, if it ended now. Any key can end one that is at rest or shows a dialog. One
   * that works ends by Ctrl+C, or by a command that it confirms by taking its state back.
   */
  wasAskedToEnd(stateChangedAt: number): boolean {
    const { current, withdrawn } = this.live.pane.agent.status;
    const { name, at, duringTurn } = this.lastKey;
    if (!this.followsKey()) return false;
    if (QUITTING_KEYS.includes(name)) return true;
    if (!isBusy((withdrawn ?? current)?.state)) return withdrawn !== undefined || stateChangedAt < at;
    return duringTurn && (withdrawn !== undefined || current?.state === 'waiting');
  }

  /** The latest key was sent just now, to stop a turn or refuse its request. */
  followsInterruption(): boolean {
    return this.followsKey() && this.lastKey.duringTurn && INTERRUPTING_KEYS.includes(this.lastKey.name);
  }

  private get state(): AgentState | undefined {
    return this.live.pane.agent.status.current?.state;
  }

  private followsKey(): boolean {
    return monotonicMs() - this.lastKey.at < KEY_EFFECT_MS;
  }

  private noteInterruption(): void {
    const agent = agentCalled(this.live.pane.agent.status.statements.process?.app);
    if (this.state !== 'working' || this.draft.exists || !agent?.restoresInterruptedPrompt) return;
    this.interruption = { discards: false };
    this.lastTypedAt = monotonicMs();
  }

  private edit(edit: Edit): void {
    const { state } = this;
    if (edit.type === 'submit') this.submittedAt = Date.now();
    this.listener.sent({ endsLine: edit.type === 'submit' });
    if (isSettingUp(this.live.pane)) return;
    // A dialog takes keys for itself, and during a turn Ctrl+C may only interrupt it.
    if (edit.type === 'none' || state === 'waiting' || (edit.type === 'clear' && state === 'working')) return;
    this.editCount++;
    this.turnExpectedUntil = 0;
    this.interruption = undefined;
    this.draft.apply(edit);
    this.publishDraft();
  }

  private publishDraft(): void {
    const { agent } = this.live.pane;
    if ((agent.hasDraft === true) === this.draft.exists) return;
    agent.hasDraft = this.draft.exists;
    if (agent.status.current) this.listener.draftChanged();
  }
}
