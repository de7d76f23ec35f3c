/** What is known about a client's terminal, and what is asked of it beyond drawing. */

import { monotonicMs } from '../../os/clock.ts';
import {
  type Capabilities,
  COLOR_PROBE,
  canBeProbed,
  factsFrom,
  guessCapabilities,
  PROBE,
} from '../../ui/render/outer/capabilities.ts';
import {
  closeNotificationSequence,
  mistakesProgressForNotice,
  type NotifyProtocol,
  notificationSequence,
  notifyProtocolOf,
} from '../../ui/render/outer/notifications.ts';
import type { TerminalReply } from '../../vt/input/events.ts';
import { getOption } from '../model/options/store.ts';
import type { Core } from '../pane/core.ts';
import type { ClientView } from './client-view.ts';

/** Answers that arrive after the client has left would be typed at the shell, so it waits for them, but not for ever. */
const REPLY_WAIT_MS = 500;
const REPLY_BATCH_MS = 10;
/** How long the probe waits for the rest of a paste's start marker, which may only have been the Escape key. */
const MARKER_WAIT_MS = 5000;

/** Where sequences for the outer terminal go. */
export interface SequenceOutput {
  /** With the next frame. Of each `kind`, only the latest waits for a slow terminal. */
  announce(kind: string, sequence: string): void;
  sendNow(sequence: string): void;
}

interface OuterClient extends Pick<ClientView, 'connection'> {
  readonly screen: SequenceOutput & { capabilitiesChanged(): void };
  readonly input: { readonly isPasting: boolean; readonly mayBeStartingPaste: boolean; readonly isCatchingUp: boolean };
}

export class OuterTerminal {
  /** The encoder holds this object, so it is changed in place. */
  readonly capabilities: Capabilities;
  private repliesDueUntil = 0;
  private isProbeDue = true;
  private probeTimer: NodeJS.Timeout | undefined;
  private whenAnswered: (() => void) | undefined;
  private applyTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: Pick<Core, 'state' | 'panes'>,
    private readonly client: OuterClient,
  ) {
    this.capabilities = guessCapabilities(client.connection.request.environment);
  }

  /** The terminal ignores an OSC that it does not know, rather than printing it. */
  get takesStrings(): boolean {
    return canBeProbed(this.client.connection.request.environment);
  }

  get takesProgress(): boolean {
    return !this.isProbeDue && this.repliesDueUntil < monotonicMs() && !mistakesProgressForNotice(this.capabilities);
  }

  notify(id: string, title: string, body: string): void {
    const protocol = this.notifyProtocol();
    if (protocol !== 'off')
      this.client.screen.announce(`notice ${id}`, notificationSequence(protocol, id, title, body));
  }

  closeNotification(id: string): void {
    if (this.notifyProtocol() === '99') this.client.screen.announce(`close ${id}`, closeNotificationSequence(id));
  }

  notifyProtocol(): NotifyProtocol | 'off' {
    const { connection } = this.client;
    const chosen = getOption(this.parts.state, 'notify-protocol');
    return chosen === 'auto' ? notifyProtocolOf(this.capabilities, connection.request.environment) : chosen;
  }

  probe(): void {
    this.isProbeDue = true;
    this.probeIfDue();
  }

  /** Not during a paste, since the answers would become part of it. */
  probeIfDue(): void {
    const { input } = this.client;
    if (!this.isProbeDue || input.isPasting || input.isCatchingUp) return;
    if (!input.mayBeStartingPaste) this.sendProbe();
    else this.probeTimer ??= setTimeout(() => input.isPasting || this.sendProbe(), MARKER_WAIT_MS).unref();
  }

  private sendProbe(): void {
    clearTimeout(this.probeTimer);
    this.probeTimer = undefined;
    this.isProbeDue = false;
    if (!this.takesStrings) return;
    this.repliesDueUntil = monotonicMs() + REPLY_WAIT_MS;
    this.client.screen.sendNow(PROBE);
  }

  learn(reply: TerminalReply): void {
    if (reply.kind === 'primary-attributes') {
      this.repliesDueUntil = 0;
      this.whenAnswered?.();
      this.apply();
      return;
    }
    if (reply.kind === 'color-scheme') this.client.screen.announce('colors', COLOR_PROBE);
    const facts = factsFrom(reply, this.capabilities);
    if (Object.keys(facts).length === 0) return;
    Object.assign(this.capabilities, facts);
    this.applyTimer ??= setTimeout(() => this.apply(), REPLY_BATCH_MS);
  }

  afterReplies(work: () => void): void {
    const wait = this.repliesDueUntil - monotonicMs();
    if (wait <= 0) {
      work();
      return;
    }
    const timer = setTimeout(work, wait);
    this.whenAnswered = () => {
      clearTimeout(timer);
      work();
    };
  }

  copy(data: Uint8Array, selection = 'c'): void {
    this.client.screen.announce(
      `clipboard ${selection}`,
      `\x1b]52;${selection};${Buffer.from(data).toString('base64')}\x07`,
    );
  }

  private apply(): void {
    clearTimeout(this.applyTimer);
    this.applyTimer = undefined;
    this.parts.panes.setOuterTerminal(this.capabilities);
    this.client.screen.capabilitiesChanged();
  }
}
