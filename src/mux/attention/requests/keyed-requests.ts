/**
 * One pane's requests that are answered by pressing a key. A key answers whichever dialog is on screen, and a hook also
 * fires for calls that get no dialog, or whose dialog waits behind another. So a request is listed only while its pane
 * waits and the screen agrees with it, and is answered only if nothing else could be the dialog.
 */

import { dialogIn } from '../../../agents/descriptors/screen-dialogs.ts';
import type { Answer } from '../../../agents/requests.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { UserError } from '../../../os/errors.ts';
import { parseKeyName } from '../../../vt/input/key-names.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { screenRows } from '../hooks/hook-state.ts';
import type { PendingRequest } from './pending-request.ts';

/** A hook can fire for a call that a rule then allows. With no dialog by now, there will be none. */
const DIALOG_DEADLINE_MS = 10_000;
const SCREEN_POLL_MS = 200;

interface Entry {
  key: string;
  /** None for a dialog that qtm knows only to be open. */
  request?: PendingRequest;
  /** `reported`: the agent has yet to say that this call has a dialog. `expected`: the pane does not wait yet. */
  stage: 'reported' | 'expected' | 'open';
  /** For reaching the stage `open`. */
  deadline: number;
  /** The pane's count of input when it came. */
  inputCount: number;
  /** Since when it could be the dialog on screen, without a break. */
  possibleSince?: number;
}

export class KeyedRequests {
  private entries: Entry[] = [];
  private timer: NodeJS.Timeout | undefined;
  private lastListing = '';

  constructor(
    private readonly live: Pick<LivePane, 'pane' | 'terminal' | 'inputCount' | 'sendKeys'>,
    private readonly listingChanged: () => void,
    /** These rows of the screen are the request's dialog. */
    private readonly dialogFound: (request: PendingRequest, rows: string[]) => void,
  ) {}

  get size(): number {
    return this.entries.length;
  }

  /** Those that could be on screen, and have been for long enough to take a key. */
  listed(): PendingRequest[] {
    const now = monotonicMs();
    return this.entries.flatMap(({ request, possibleSince }) =>
      request && possibleSince !== undefined && now - possibleSince >= (request.agent.hooks?.keys?.readyAfterMs ?? 0)
        ? [request]
        : [],
    );
  }

  add(request: PendingRequest): void {
    const { current } = this.live.pane.agent.status;
    // A hook comes before its dialog, so a wait that the agent has already reported is for something else.
    if (current?.state === 'waiting' && current.source === 'osc7501' && this.size === 0) this.push('', 'open');
    this.push(request.key, request.agent.hooks?.keys?.awaitsOpening ? 'reported' : 'expected', request);
    this.refresh();
  }

  /** The agent says that the call with this key has a dialog. */
  dialogOpened(key: string): void {
    const named = this.entries.filter((entry) => entry.key === key);
    if (named.length === 0) this.push(key, 'expected');
    for (const entry of named) if (entry.stage === 'reported') entry.stage = 'expected';
    this.refresh();
  }

  /** The oldest call with this key is over. */
  settle(key: string): void {
    const oldest = this.entries.find((entry) => entry.key === key);
    this.entries = this.entries.filter((entry) => entry !== oldest);
    this.refresh();
  }

  clear(): void {
    this.entries = [];
    this.refresh();
  }

  obstacle(request: PendingRequest): string | undefined {
    if (!this.listed().includes(request)) return 'that request is no longer pending';
    if (this.entries.filter(({ possibleSince }) => possibleSince !== undefined).length > 1)
      return 'more than one request is pending, and a key could answer either; answer in the pane';
    return this.entries.some((entry) => entry.request === request && entry.inputCount === this.live.inputCount)
      ? undefined
      : 'a key has reached the pane since; answer it there';
  }

  /** Call `refresh` and `obstacle` first. `beforeKey` runs once the request has left the list. */
  press(request: PendingRequest, answer: Answer, beforeKey: () => void): void {
    const { live } = this;
    const name = request.agent.hooks?.keys?.[answer.kind === 'allow' ? 'allow' : 'deny'];
    const key = name === undefined ? undefined : parseKeyName(name);
    if (!key) throw new UserError(`${request.agent.name} has no key for that answer`);
    // After an approval the agent goes on to its next dialog, and this key has not touched that one.
    const untouched = this.entries.filter(({ inputCount }) => inputCount === live.inputCount);
    this.entries = this.entries.filter((entry) => entry.request !== request);
    for (const entry of this.entries) {
      if (answer.kind !== 'allow' || entry.stage !== 'open') continue;
      entry.stage = 'expected';
      entry.deadline = monotonicMs() + DIALOG_DEADLINE_MS;
    }
    beforeKey();
    live.sendKeys([key]);
    if (answer.kind === 'allow') for (const entry of untouched) entry.inputCount = live.inputCount;
    this.refresh();
  }

  /** Compares the requests with the pane as it is now. */
  refresh(): void {
    const now = monotonicMs();
    const { current } = this.live.pane.agent.status;
    // The key that allows a call would pick the first answer to a question.
    const isWaiting = current?.state === 'waiting' && current.kind !== 'question';
    for (const entry of this.entries) if (isWaiting && entry.stage === 'expected') entry.stage = 'open';
    this.entries = this.entries.filter(({ stage, deadline }) => (stage === 'open' ? isWaiting : now < deadline));
    for (const entry of this.entries) {
      const isPossible = entry.stage === 'open' && (!entry.request || this.screenAgreesWith(entry.request));
      entry.possibleSince = isPossible ? (entry.possibleSince ?? now) : undefined;
    }

    clearTimeout(this.timer);
    if (this.size > 0) this.timer = setTimeout(() => this.refresh(), SCREEN_POLL_MS);
    const listing = JSON.stringify(this.listed().map((request) => [request.id, this.obstacle(request)]));
    if (listing === this.lastListing) return;
    this.lastListing = listing;
    this.listingChanged();
  }

  private push(key: string, stage: Entry['stage'], request?: PendingRequest): void {
    const deadline = monotonicMs() + DIALOG_DEADLINE_MS;
    this.entries.push({ key, request, stage, deadline, inputCount: this.live.inputCount });
  }

  private screenAgreesWith(request: PendingRequest): boolean {
    const { terminal } = this.live;
    const shows = request.agent.hooks?.keys?.shows;
    if (!shows) return true;
    const screen = screenRows(terminal);
    const dialog = dialogIn(screen);
    if (dialog) {
      const agrees = shows(dialog, request);
      if (agrees) this.dialogFound(request, dialog.rows);
      return agrees;
    }
    // An interface without choices is some other view, which would take the key. Plain text says nothing either way.
    return !terminal.onAlternateScreen && !screen.some((row) => row.includes('──'));
  }
}
