/** What is known about a client's terminal, and what is asked of it beyond drawing. */

import { monotonicMs } from '../../os/clock.ts';
import { cellPixelsOfTty } from '../../os/tty-pixels.ts';
import {
  type Capabilities,
  COLOR_PROBE,
  canBeProbed,
  factsForPanes,
  factsFrom,
  guessCapabilities,
  PROBE,
} from '../../ui/render/outer/capabilities.ts';
import { type ImageProtocol, imageProtocolOf, imageQueries } from '../../ui/render/outer/image-protocol.ts';
import {
  closeNotificationSequence,
  mistakesProgressForNotice,
  type NotifyProtocol,
  notificationSequence,
  notifyProtocolOf,
} from '../../ui/render/outer/notifications.ts';
import type { OuterTerminal as OuterFacts } from '../../vt/colors.ts';
import type { TerminalReply } from '../../vt/input/events.ts';
import { getOption } from '../model/options/store.ts';
import type { Core } from '../pane/core.ts';
import type { ClientView } from './client-view.ts';
import { type FactParts, shareOuterFacts, terminalFor, terminalsAmong } from './outer-facts.ts';

/** Answers that arrive after the client has left would be typed at the shell, so it waits for them, but not for ever. */
export const REPLY_WAIT_MS = 500;
const REPLY_BATCH_MS = 10;
/** A pane that asks later than this after the terminal's last answer has the terminal asked again. */
const FACTS_FRESH_MS = 500;
/** How long it waits for that. Some programs give up after 100 ms, and the earlier answer is most likely still right. */
const REFRESH_WAIT_MS = 50;
/** How long the probe waits for the rest of a paste's start marker, which may only have been the Escape key. */
const MARKER_WAIT_MS = 5000;

/** Where sequences for the outer terminal go. */
export interface SequenceOutput {
  /** With the next frame. Of each `kind`, only the latest waits for a slow terminal. */
  announce(kind: string, sequence: string): void;
  sendNow(sequence: string): void;
}

interface OuterClient extends Pick<ClientView, 'connection' | 'suspended' | 'hasLeft'> {
  readonly screen: SequenceOutput & { capabilitiesChanged(): void; interruptUpload(): void };
  readonly input: { readonly isPasting: boolean; readonly mayBeStartingPaste: boolean; readonly isCatchingUp: boolean };
}

export class OuterTerminal {
  /** The encoder holds this object, so it is changed in place. */
  readonly capabilities: Capabilities;
  /** What panes are told. It is replaced when it changes. */
  facts: OuterFacts | undefined;
  /** The capabilities, as JSON, when they were last acted on. */
  private applied = '';
  /** How many probes are on their way. */
  private unansweredCount = 0;
  /** Deadlines: for the answers to any probe, for those that name the terminal, and for panes that have asked about it. */
  private repliesDueUntil = 0;
  private identityDueUntil = 0;
  private panesWaitUntil = 0;
  private answeredAt = 0;
  private isProbeDue = true;
  private probeTimer: NodeJS.Timeout | undefined;
  private whenAnswered: (() => void) | undefined;
  private applyTimer: NodeJS.Timeout | undefined;
  /** The questions about images follow the answers to `PROBE`, which say which of them are safe to ask. */
  private imageProbe: 'after probe' | 'due' | 'asked' | 'done' = 'after probe';
  /** Until this runs out, images are blanks rather than half blocks that would soon be replaced. */
  private imageTimer: NodeJS.Timeout | undefined;
  private hasImageWaitEnded = false;
  private reportsCellSize = false;
  private isCellSizeStale = false;

  constructor(
    private readonly parts: FactParts & Pick<Core, 'changes'>,
    private readonly client: OuterClient,
  ) {
    this.capabilities = guessCapabilities(client.connection.request.environment);
    this.facts = factsForPanes(this.capabilities, client.connection.request.environment);
  }

  /** The terminal ignores an OSC that it does not know, rather than printing it. */
  get takesStrings(): boolean {
    return canBeProbed(this.client.connection.request.environment);
  }

  get takesProgress(): boolean {
    return !this.isProbeDue && this.identityDueUntil < monotonicMs() && !mistakesProgressForNotice(this.capabilities);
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

  /** Undefined while the terminal's answers are awaited. */
  imageProtocol(): ImageProtocol | 'off' | undefined {
    const chosen = getOption(this.parts.state, 'image-protocol');
    if (chosen !== 'auto') return chosen;
    return this.hasImageWaitEnded || !this.takesStrings ? imageProtocolOf(this.capabilities) : undefined;
  }

  /** A change of font comes as a resize. */
  resized(): void {
    this.isCellSizeStale = true;
  }

  /** Images are on the screen, so what was put off is asked now. */
  checkImageFacts(): void {
    if (this.imageProbe === 'due') this.sendImageProbe();
    if (!this.isCellSizeStale || !this.mayAsk()) return;
    this.isCellSizeStale = false;
    if (this.reportsCellSize) this.ask('\x1b[16t\x1b[c', 0);
    else void this.readCellSize();
  }

  probe(): void {
    this.isProbeDue = true;
    this.probeIfDue();
  }

  /** Not during a paste, since the answers would become part of it. */
  probeIfDue(): void {
    const { input } = this.client;
    if (this.imageProbe === 'due') this.sendImageProbe();
    if (!this.isProbeDue || input.isPasting || input.isCatchingUp) return;
    if (!input.mayBeStartingPaste) this.sendProbe();
    else this.probeTimer ??= setTimeout(() => input.isPasting || this.sendProbe(), MARKER_WAIT_MS).unref();
  }

  private sendProbe(): void {
    clearTimeout(this.probeTimer);
    this.probeTimer = undefined;
    this.isProbeDue = false;
    if (!this.takesStrings) return;
    this.identityDueUntil = monotonicMs() + REPLY_WAIT_MS;
    this.applied = '';
    this.ask(PROBE, REPLY_WAIT_MS);
    this.imageProbe = 'after probe';
    this.waitForImageAnswers();
  }

  private sendImageProbe(): void {
    // These choices are also the cure for a terminal that prints the questions.
    if (['off', 'blocks'].includes(getOption(this.parts.state, 'image-protocol'))) return;
    const queries = imageQueries(this.capabilities);
    if (queries === '') this.imageProbeAnswered();
    else if (this.mayAsk()) {
      this.imageProbe = 'asked';
      this.client.screen.interruptUpload();
      this.ask(`${queries}\x1b[c`, 0);
      this.waitForImageAnswers();
    }
  }

  private imageProbeAnswered(): void {
    this.imageProbe = 'done';
    void this.readCellSize().then(() => this.endImageWait());
  }

  private waitForImageAnswers(): void {
    clearTimeout(this.imageTimer);
    this.imageTimer = setTimeout(() => this.endImageWait(), REPLY_WAIT_MS).unref();
  }

  private endImageWait(): void {
    clearTimeout(this.imageTimer);
    if (this.hasImageWaitEnded) return;
    this.hasImageWaitEnded = true;
    this.client.screen.capabilitiesChanged();
  }

  /** From the pty, for a terminal that shows images but does not answer `CSI 16 t`, as xterm does not by default. */
  private async readCellSize(): Promise<void> {
    const { capabilities, client } = this;
    const path = !this.reportsCellSize && (capabilities.sixel || capabilities.kittyGraphics) && client.connection.tty();
    const cell = path && (await cellPixelsOfTty(path).catch(() => undefined));
    if (!cell || client.hasLeft) return;
    capabilities.cellWidth = cell.width;
    capabilities.cellHeight = cell.height;
    this.apply();
  }

  /** Most terminals do not say when their colours change, so one that has given them before is asked again. */
  askColors(): void {
    if (this.capabilities.background !== undefined && this.answerWaitMs() === 0) this.sendColorProbe();
  }

  /** A pane is asking about the terminal. Returns how long its answer should wait for the terminal's, in ms. */
  refreshFacts(): number {
    if (this.answerWaitMs() === 0 && monotonicMs() - this.answeredAt > FACTS_FRESH_MS) this.askColors();
    return Math.max(0, this.panesWaitUntil - monotonicMs());
  }

  private sendColorProbe(paneWaitMs = REFRESH_WAIT_MS): void {
    if (this.mayAsk()) this.ask(COLOR_PROBE, paneWaitMs);
  }

  private mayAsk(): boolean {
    const { input, suspended, hasLeft } = this.client;
    return !suspended && !hasLeft && !input.isPasting && !input.mayBeStartingPaste;
  }

  /** `queries` ends with DA1. */
  private ask(queries: string, paneWaitMs: number): void {
    this.unansweredCount = this.answerWaitMs() > 0 ? this.unansweredCount + 1 : 1;
    this.repliesDueUntil = monotonicMs() + REPLY_WAIT_MS;
    if (paneWaitMs > 0) this.panesWaitUntil = monotonicMs() + paneWaitMs;
    this.client.screen.sendNow(queries);
  }

  private answerWaitMs(): number {
    return Math.max(0, this.repliesDueUntil - monotonicMs());
  }

  learn(reply: TerminalReply): void {
    const facts = factsFrom(reply, this.capabilities);
    Object.assign(this.capabilities, facts);
    if (reply.kind === 'cell-pixels' && facts.cellWidth) this.reportsCellSize = true;
    if (reply.kind === 'primary-attributes') this.answered();
    else if (reply.kind === 'color-scheme') {
      this.sendColorProbe(REPLY_WAIT_MS);
      // Panes hear of the scheme together with its colours, since those are what they will ask for next.
      this.applyTimer ??= setTimeout(() => this.apply(), REPLY_WAIT_MS);
    } else if (Object.keys(facts).length > 0) this.applyTimer ??= setTimeout(() => this.apply(), REPLY_BATCH_MS);
  }

  private answered(): void {
    this.identityDueUntil = 0;
    this.apply();
    if (--this.unansweredCount > 0) return;
    this.repliesDueUntil = this.panesWaitUntil = 0;
    this.answeredAt = monotonicMs();
    this.whenAnswered?.();
    const terminals = terminalsAmong(this.parts.clients);
    for (const live of this.parts.panes.all())
      if (terminalFor(terminals, live.pane)?.outer === this) live.output.releaseReplies();
    if (this.imageProbe === 'asked') this.imageProbeAnswered();
    else if (this.imageProbe !== 'done' && !this.isProbeDue) {
      this.imageProbe = 'due';
      this.sendImageProbe();
    }
  }

  afterReplies(work: () => void): void {
    const wait = this.answerWaitMs();
    if (wait === 0) {
      work();
      return;
    }
    const timer = setTimeout(work, wait);
    this.whenAnswered = () => {
      clearTimeout(timer);
      work();
    };
  }

  private apply(): void {
    clearTimeout(this.applyTimer);
    this.applyTimer = undefined;
    const known = JSON.stringify(this.capabilities);
    if (known === this.applied) return;
    this.applied = known;
    const facts = factsForPanes(this.capabilities, this.client.connection.request.environment);
    // For a terminal that gives only its cell size, the last colours known are the best guess.
    const cellSize = { cellWidth: facts?.cellWidth, cellHeight: facts?.cellHeight };
    this.facts = facts && !facts.scheme ? { ...this.parts.state.outerTerminal, ...cellSize } : facts;
    shareOuterFacts(this.parts);
    this.client.screen.capabilitiesChanged();
    // So that the facts are checkpointed.
    if (this.facts) this.parts.changes.structureChanged();
  }
}
