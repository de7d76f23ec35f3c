/** Sends each thing that a client's terminal says to whoever it is for: a dialog, a binding, or a pane. */

import { monotonicMs } from '../../os/clock.ts';
import type { Outcome } from '../../ui/dialogs/dialog.ts';
import { NO_BYTES } from '../../vt/input/bytes.ts';
import { type DecoderState, InputDecoder } from '../../vt/input/decoder.ts';
import type { InputEvent } from '../../vt/input/events.ts';
import { isModifierKey, type Key } from '../../vt/input/key.ts';
import { keyName } from '../../vt/input/key-names.ts';
import { PASTE_STALL_MS } from '../../vt/input/paste-markers.ts';
import { classifyRead } from '../../vt/input/stalled-paste.ts';
import { getOption } from '../model/options/store.ts';
import type { Core } from '../pane/core.ts';
import type { InputProgress, SentInput } from '../protocol/messages.ts';
import type { ClientView } from './client-view.ts';
import type { KeyReader } from './key-reader.ts';
import type { MouseRouter } from './mouse.ts';
import type { OuterTerminal } from './outer-terminal.ts';
import { ClientPaste, type PasteClient, type PasteParts, UNREAD_INPUT_NOTICE } from './paste.ts';
import type { ClientScreen } from './screen.ts';

/** More keys than a keyboard can hold down. A terminal that reports no releases would otherwise fill the set. */
const MAX_WITHHELD_KEYS = 64;

/** Some terminals claim the kitty protocol and still send a bare ESC, so the claim counts once a key has come in it. */
const KITTY_KEY = /\x1b\[\d[\d;:]*u/;
const UNPROVEN_KITTY_ESCAPE_MS = 250;

const latin1Bytes = (text: string): Uint8Array => Buffer.from(text, 'latin1');
const latin1Text = (bytes: Uint8Array): string => Buffer.from(bytes).toString('latin1');

interface InputParts extends PasteParts, Pick<Core, 'state' | 'reporter'> {
  readonly followsCrash: boolean;
}

interface InputClient
  extends PasteClient,
    Pick<ClientView, 'focused' | 'keyCount' | 'isBoardOnly' | 'hasLeft' | 'offerResumption'> {
  readonly screen: Pick<ClientScreen, 'sceneChanged' | 'keyWasPressed'>;
  readonly outer: Pick<OuterTerminal, 'capabilities' | 'learn' | 'probeIfDue'>;
  readonly keys: Pick<KeyReader, 'take' | 'reset' | 'isPrefix' | 'isPastPrefix'>;
  readonly mouse: Pick<MouseRouter, 'route' | 'stop'>;
  touch(): void;
  clearMessage(): void;
  open(dialog: undefined): void;
  follow(outcome: Outcome): void;
}

export class ClientInput {
  private readonly decoder = new InputDecoder((event) => this.parts.reporter.guard('input', () => this.route(event)));
  /** Keys whose press qtm kept for itself. A pane that asked for releases must not get theirs. */
  private readonly withheld = new Set<Key['code']>();
  private readonly paste: ClientPaste;
  private timer: NodeJS.Timeout | undefined;
  /** Counted from the client's start, through every server that it has had. */
  private byteCount = 0;
  /** The latest read held some of a paste. */
  private hasReadPaste = false;
  private isStopped = false;
  /** The open paste has paused, and the screen says so until it ends. */
  isPasteStalled = false;
  private lastPastedAt = Number.NEGATIVE_INFINITY;
  /** A change of focus during a stalled paste. Passed on at once, it would become part of the pasted text. */
  private lateFocus: InputEvent | undefined;
  /** What the client was last told, for the next server. Ordinary keys do not change it. */
  progress: InputProgress;

  constructor(
    private readonly parts: InputParts,
    private readonly client: InputClient,
  ) {
    this.paste = new ClientPaste(parts, client, () => this.reportProgress());
    this.progress = this.currentProgress();
  }

  get isPasting(): boolean {
    return this.decoder.isPasting;
  }

  get mayBeStartingPaste(): boolean {
    return this.decoder.mayBeStartingPaste;
  }

  receive(bytes: Buffer): void {
    const { decoder, progress } = this;
    if (this.isStopped) return;
    clearTimeout(this.timer);
    this.hasReadPaste = decoder.isPasting;
    if (decoder.isPasting) this.receiveInPaste(bytes);
    else this.decode(bytes);
    this.byteCount += bytes.length;
    const hasHalfSequence = decoder.heldByteCount > 0 || progress.held !== '' || progress.expired !== '';
    if (this.hasReadPaste || hasHalfSequence) this.reportProgress();
    this.startTimer();
    this.client.outer.probeIfDue();
  }

  /**
   * Goes on where the client's last connection ended. The server that it had then knows where a paste was going, and
   * only the client knows what that server never read.
   */
  resume(earlier: InputProgress | undefined, sent: SentInput | undefined): void {
    const { decoder, paste } = this;
    const hasCrashed = this.parts.followsCrash && earlier?.serverPid !== process.pid;
    const wasAllRead = sent ? sent.byteCount === earlier?.byteCount : !hasCrashed;
    const { lastMarker } = sent ?? {};
    const unreadMarker = lastMarker && lastMarker.byteCount > (earlier?.byteCount ?? 0) ? lastMarker : undefined;
    const isPasting = unreadMarker ? unreadMarker.kind === 'start' : earlier?.isPasting === true;
    const unfinishedMarker = latin1Bytes(sent?.unfinishedMarker ?? '');
    let state: DecoderState = isPasting
      ? { isPasting, held: unfinishedMarker, expired: NO_BYTES }
      : { isPasting, held: NO_BYTES, expired: unfinishedMarker };
    if (earlier && wasAllRead)
      state = { isPasting, held: latin1Bytes(earlier.held), expired: latin1Bytes(earlier.expired) };

    this.byteCount = sent?.byteCount ?? earlier?.byteCount ?? 0;
    decoder.restore(state);
    paste.resume(earlier?.panes ?? [], { wasAllRead, hasCrashed, hadQueuedBytes: earlier?.hasQueuedBytes === true });
    const hasNowhereToGo = isPasting && !paste.paneStates().some(({ isOpen }) => isOpen);
    if (hasNowhereToGo || (earlier && unreadMarker)) paste.noteCut('server-changed');
    if (!isPasting) paste.end();
    this.reportProgress();
    this.startTimer();
  }

  /** Takes no more input. A paste stays open in its panes, for the client to resume on its next connection. */
  suspend(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.paste.suspend();
  }

  stop(): void {
    this.client.mouse.stop();
    this.paste.end();
    this.suspend();
  }

  private decode(bytes: Buffer): void {
    const { decoder, client } = this;
    const { kittyKeyboard } = client.outer.capabilities;
    decoder.kittyConfirmed ||= kittyKeyboard && bytes.includes(0x1b) && KITTY_KEY.test(bytes.toString('latin1'));
    decoder.escapeTimeoutMs = Math.max(
      getOption(this.parts.state, 'escape-time'),
      kittyKeyboard ? UNPROVEN_KITTY_ESCAPE_MS : 0,
    );
    decoder.write(bytes);
    if (decoder.isPasting) this.lastPastedAt = monotonicMs();
  }

  private receiveInPaste(bytes: Buffer): void {
    const read = classifyRead(bytes);
    const hasPaused = monotonicMs() - this.lastPastedAt >= PASTE_STALL_MS;
    if (read.kind === 'text') this.decode(bytes);
    // These do not restart the pause, so that pressing Ctrl+C again and again is sure to work.
    else if (!hasPaused) this.decoder.write(bytes);
    else if (read.kind === 'interrupt') this.decoder.endPaste();
    else {
      for (const event of read.events) {
        if (event.type === 'focus') this.lateFocus = event;
        else if (event.type === 'reply') this.route(event);
      }
    }
  }

  private pasteEnded(): void {
    const { client, lateFocus } = this;
    this.paste.end();
    if (this.isPasteStalled) client.screen.sceneChanged();
    this.isPasteStalled = false;
    this.lateFocus = undefined;
    if (lateFocus) this.route(lateFocus);
  }

  private currentProgress(): InputProgress {
    const { isPasting, held, expired } = this.decoder.save();
    return {
      serverPid: process.pid,
      byteCount: this.byteCount,
      isPasting,
      held: latin1Text(held),
      expired: latin1Text(expired),
      panes: this.paste.paneStates(),
      hasQueuedBytes: this.paste.hasQueuedBytes,
    };
  }

  private reportProgress(): void {
    if (this.isStopped) return;
    this.progress = this.currentProgress();
    this.client.offerResumption(this.progress);
  }

  private startTimer(): void {
    const wait = this.decoder.isPasting ? PASTE_STALL_MS : this.decoder.pendingTimeoutMs();
    this.timer = wait === undefined ? undefined : setTimeout(() => this.expireUnlessMoreCame(), wait);
  }

  /** Timers run before reads, so after a busy spell the rest of a sequence may be waiting unread. */
  private expireUnlessMoreCame(): void {
    const { timer } = this;
    setImmediate(() => this.timer === timer && this.expire());
  }

  private expire(): void {
    if (this.decoder.isPasting) {
      if (!this.isPasteStalled) this.client.screen.sceneChanged();
      this.isPasteStalled = true;
      // After a crash, the next server could no longer tell that a program had stopped reading.
      this.parts.reporter.guard('input', () => this.paste.checkPrograms());
      this.startTimer();
      return;
    }
    this.decoder.expire();
    this.reportProgress();
  }

  private route(event: InputEvent): void {
    const { client } = this;
    if (event.type === 'reply') client.outer.learn(event.reply);
    if (client.hasLeft) return;
    switch (event.type) {
      case 'key':
        this.routeKey(event.key);
        return;
      case 'mouse':
        this.client.mouse.route(event.mouse);
        return;
      case 'focus':
        client.focused = event.focused;
        if (event.focused) client.touch();
        this.parts.changes.structureChanged();
        return;
      case 'paste-start':
        client.touch();
        client.keys.reset();
        this.hasReadPaste = true;
        this.paste.start();
        return;
      case 'paste':
        this.paste.write(event.bytes);
        return;
      case 'paste-end':
        this.pasteEnded();
        client.screen.keyWasPressed();
    }
  }

  routeKey(key: Key): void {
    const { client, withheld } = this;
    if (key.action === 'release' || isModifierKey(key)) {
      if (!withheld.delete(key.code)) this.sendToPane(key);
      return;
    }
    client.touch();
    client.clearMessage();
    if (client.dialog?.allowsPrefix && client.keys.isPastPrefix && !client.isBoardOnly) client.open(undefined);
    const dialog =
      client.dialog?.allowsPrefix && (client.keys.isPastPrefix || client.keys.isPrefix(key))
        ? undefined
        : client.dialog;
    const outcome = dialog?.key(key);
    if (dialog && outcome !== 'pass') client.follow(outcome);
    if (dialog ? outcome !== 'pass' : client.keys.take(key)) {
      if (withheld.size >= MAX_WITHHELD_KEYS) withheld.clear();
      withheld.add(key.code);
    } else {
      withheld.delete(key.code);
      this.sendToPane(key);
    }
    client.screen.keyWasPressed();
  }

  private sendToPane(key: Key): void {
    const { client } = this;
    const pane = client.inputPane();
    if (client.readOnly || !pane || (this.parts.panes.fitted(pane).copyMode && !client.dialog)) return;
    if (key.action !== 'release' && !isModifierKey(key)) client.keyCount++;
    for (const live of this.parts.panes.inputTargets(pane)) {
      if (key.action !== 'release' && !isModifierKey(key))
        this.parts.attention.watchOf(live.pane).userTyped(keyName(key));
      if (!live.sendKeys([key])) client.showMessage(UNREAD_INPUT_NOTICE, { isError: true });
    }
  }
}
