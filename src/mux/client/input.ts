/** Sends each thing that a client's terminal says to whoever it is for: a dialog, a binding, or a pane. */

import { monotonicMs } from '../../os/clock.ts';
import { InputDecoder } from '../../vt/input/decoder.ts';
import type { InputEvent } from '../../vt/input/events.ts';
import { PASTE_STALL_MS } from '../../vt/input/paste-markers.ts';
import { classifyRead } from '../../vt/input/stalled-paste.ts';
import { getOption } from '../model/options/store.ts';
import type { Core } from '../pane/core.ts';
import type { InputProgress } from '../protocol/messages.ts';
import type { ClientView } from './client-view.ts';
import type { ImagePaste } from './image-paste.ts';
import { ProgressKeeper, type StartingPoint } from './input-progress.ts';
import type { KeyReader } from './key-reader.ts';
import { KeyRouter, type KeyRouterClient } from './key-router.ts';
import type { MouseRouter } from './mouse.ts';
import type { OuterTerminal } from './outer-terminal.ts';
import { ClientPaste, type PasteParts } from './paste.ts';
import type { ClientScreen } from './screen.ts';

/** Some terminals claim the kitty protocol and still send a bare ESC, so the claim counts once a key has come in it. */
const KITTY_KEY = /\x1b\[\d[\d;:]*u/;
const UNPROVEN_KITTY_ESCAPE_MS = 250;

const LOST_KEYS_NOTICE = 'keys typed while the server was replaced may be lost';
const KEY_IN_DOUBT_NOTICE = 'the server went in the middle of one key, which may be lost';
const DIALOG_KEYS_NOTICE = 'a dialog or copy mode closed with the server, so the keys typed for it were dropped';
const LOSS_NOTICE_MS = 10_000;

interface InputParts extends PasteParts, Pick<Core, 'state' | 'socketPath' | 'reporter'> {
  readonly followsCrash: boolean;
  /** When this server came to have its panes, on the monotonic clock. */
  readonly tookOverAt: number;
}

interface InputClient extends KeyRouterClient, Pick<ClientView, 'focused' | 'hasLeft' | 'offerResumption'> {
  readonly outer: Pick<OuterTerminal, 'capabilities' | 'learn' | 'probeIfDue' | 'askColors'>;
  readonly keys: KeyRouterClient['keys'] & Pick<KeyReader, 'enterTable' | 'pendingTable'>;
  readonly screen: KeyRouterClient['screen'] & Pick<ClientScreen, 'gainedFocus'>;
  readonly imagePaste: Pick<ImagePaste, 'terminal'>;
  readonly mouse: Pick<MouseRouter, 'route' | 'stop'>;
}

export class ClientInput {
  private readonly decoder = new InputDecoder((event) => this.take(event));
  readonly keyRouter: KeyRouter;
  private readonly paste: ClientPaste;
  private readonly keeper: ProgressKeeper;
  private timer: NodeJS.Timeout | undefined;
  /** While a command holds up the input: the rest of the read in hand, and the reads behind it. */
  private holdCount = 0;
  private waitingEvents: InputEvent[] = [];
  private readonly waitingReads: Buffer[] = [];
  private readLength = 0;
  /** The latest read held some of a paste. */
  private hasReadPaste = false;
  private isStopped = false;
  /** This much of the client's input was typed for a dialog that went with the last server. */
  private lostDialogBytes = 0;
  /** The open paste has paused, and the screen says so until it ends. */
  isPasteStalled = false;
  private lastPastedAt = Number.NEGATIVE_INFINITY;
  /** A change of focus during a stalled paste. Passed on at once, it would become part of the pasted text. */
  private lateFocus: InputEvent | undefined;

  constructor(
    private readonly parts: InputParts,
    private readonly client: InputClient,
  ) {
    const { connection } = client;
    this.keyRouter = new KeyRouter(parts, client, () => this.recordEvent());
    this.paste = new ClientPaste(parts, client, () => this.saveProgress({ tells: true }));
    this.keeper = new ProgressKeeper(parts, connection.request, {
      facts: () => ({ clientPid: connection.pid, panes: this.paste.paneStates(), keyTable: client.keys.pendingTable }),
      decoder: () => this.decoder.save(),
      tell: (progress) => client.offerResumption(progress),
    });
  }

  /** What the client was last told, for the next server. */
  get progress(): InputProgress {
    return this.keeper.told;
  }

  /** How much of the client's input has been dealt with, by this server or an earlier one. */
  get byteCount(): number {
    return this.keeper.byteCount;
  }

  /** What this server leaves unread goes to the next. */
  get isSentAgain(): boolean {
    return this.keeper.isExact;
  }

  get isCatchingUp(): boolean {
    return this.keeper.isCatchingUp;
  }

  get isPasting(): boolean {
    return this.decoder.isPasting;
  }

  get mayBeStartingPaste(): boolean {
    return this.decoder.mayBeStartingPaste;
  }

  /** A client that has come back goes on where its last connection ended. */
  start({ hasLostDialog = false } = {}): void {
    const { start } = this.keeper;
    const sent = hasLostDialog ? this.client.connection.request.sentInput : undefined;
    if (sent)
      this.lostDialogBytes = sent.unsent.findLast(([, at]) => at < this.parts.tookOverAt)?.[0] ?? sent.byteCount;
    if (start) this.resume(start);
    this.saveProgress({ tells: start !== undefined });
    this.startTimer();
  }

  receive(bytes: Buffer): void {
    if (this.isStopped) return;
    this.waitingReads.push(bytes);
    this.catchUp();
  }

  /** The key in hand is about to have a lasting effect, so no later server may act on it again. */
  recordEvent(): void {
    if (!this.isStopped) this.keeper.recordEvent();
  }

  /** Input waits until `work` has settled, and the command that waited for it has run. */
  holdUntil(work: Promise<unknown>): void {
    const release = (): void => {
      this.holdCount--;
      this.parts.reporter.guard('input', () => this.catchUp());
    };
    const releaseSoon = (): unknown => setImmediate(release);
    this.holdCount++;
    work.then(releaseSoon, releaseSoon);
  }

  /** Takes no more input. A paste stays open in its panes, for the client to resume on its next connection. */
  suspend(): void {
    // First, since it may cut a paste, which must still be recorded.
    this.paste.suspend();
    this.isStopped = true;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.keeper.close({ mayReturn: this.client.connection.isReconnecting });
  }

  stop(): void {
    this.client.mouse.stop();
    this.paste.end();
    this.suspend();
  }

  private resume({ earlier, decoder, isUnbroken, hasMissedMarker, mayHaveLostKeys }: StartingPoint): void {
    const { paste, client } = this;
    const hasCrashed = this.parts.followsCrash && earlier?.serverPid !== process.pid;
    this.decoder.restore(decoder);
    if (isUnbroken && earlier?.keyTable) client.keys.enterTable(earlier.keyTable);
    if (mayHaveLostKeys) this.warn(LOST_KEYS_NOTICE);
    paste.resume(earlier?.panes ?? [], { isUnbroken, hasCrashed });
    const hasNowhereToGo = decoder.isPasting && !paste.paneStates().some(({ isOpen }) => isOpen);
    if (hasNowhereToGo || hasMissedMarker) paste.noteCut('server-changed');
    if (!decoder.isPasting) paste.end();
  }

  /** Works through what has come, until a command holds up the rest. */
  private catchUp(): void {
    while (!this.isStopped) {
      if (this.keeper.isInRead && this.waitingEvents.length === 0) this.endRead();
      if (this.holdCount > 0) return;
      if (this.waitingEvents.length > 0) {
        for (const event of this.waitingEvents.splice(0)) this.take(event);
        continue;
      }
      const bytes = this.waitingReads.shift();
      if (!bytes) return;
      this.beginRead(bytes.length);
      if (this.decoder.isPasting) this.receiveInPaste(bytes);
      else this.decode(bytes);
    }
  }

  private beginRead(length: number): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.readLength = length;
    this.hasReadPaste = this.decoder.isPasting;
    this.keeper.beginRead();
  }

  private endRead(): void {
    const { progress } = this;
    const hasHalfSequence = this.decoder.heldByteCount > 0 || progress.held !== '' || progress.expired !== '';
    this.keeper.endRead(this.readLength);
    this.saveProgress({ tells: this.hasReadPaste || hasHalfSequence || this.readLength === 0 });
    this.startTimer();
    this.client.outer.probeIfDue();
  }

  private take(event: InputEvent): void {
    if (event.type === 'paste-start') this.hasReadPaste = true;
    if (this.holdCount > 0) {
      this.waitingEvents.push(event);
      return;
    }
    if (this.isStopped) return;
    const status = this.keeper.beginEvent();
    if (status !== 'new') {
      this.skip(event, { isInDoubt: status === 'in-doubt' });
      return;
    }
    if (this.byteCount < this.lostDialogBytes && ['key', 'mouse', 'paste-start'].includes(event.type)) {
      this.warn(DIALOG_KEYS_NOTICE);
      return;
    }
    // Any other key is recorded as late as can be: on its way into a pane, or when its binding runs.
    if (event.type !== 'key' || this.client.dialog) this.recordEvent();
    this.parts.reporter.guard('input', () => this.route(event));
  }

  /** For an event that an earlier server had begun. A paste that had reached a pane was ended by `resume`. */
  private skip({ type }: InputEvent, { isInDoubt }: { isInDoubt: boolean }): void {
    if (type === 'paste-end') this.pasteEnded();
    else if (isInDoubt && type.startsWith('paste')) this.paste.noteCut('server-changed');
    else if (isInDoubt && type === 'key' && this.parts.followsCrash) this.warn(KEY_IN_DOUBT_NOTICE);
  }

  /** Once the keys that come with it have been dealt with, since each key clears the message. */
  private warn(notice: string): void {
    setImmediate(() => this.client.showMessage(notice, { isError: true, durationMs: LOSS_NOTICE_MS }));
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

  private saveProgress(options: { tells: boolean }): void {
    const { hasLeft, connection } = this.client;
    if (!this.isStopped && (!hasLeft || connection.isReconnecting)) this.keeper.save(options);
  }

  private startTimer(): void {
    // An ESC in the middle of the clipboard's answer starts its next packet, however late the rest is.
    if (this.isCatchingUp || this.client.imagePaste.terminal.isReceiving) return;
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
    // The rest of the sequence is waiting behind a command.
    if (this.waitingReads.length > 0) return;
    this.beginRead(0);
    this.decoder.expire();
    this.catchUp();
  }

  private route(event: InputEvent): void {
    const { client } = this;
    if (event.type === 'reply') {
      client.outer.learn(event.reply);
      client.imagePaste.terminal.take(event.reply);
    }
    if (client.hasLeft) return;
    switch (event.type) {
      case 'key':
        this.keyRouter.routeTyped(event.key);
        return;
      case 'mouse':
        this.client.mouse.route(event.mouse);
        return;
      case 'focus':
        client.focused = event.focused;
        if (event.focused) {
          client.touch();
          client.outer.askColors();
          client.screen.gainedFocus();
        }
        this.parts.changes.structureChanged();
        return;
      case 'paste-start': {
        client.touch();
        client.keys.reset();
        const ready = this.paste.start();
        if (ready) this.holdUntil(ready);
        return;
      }
      case 'paste':
        this.paste.write(event.bytes);
        return;
      case 'paste-end':
        this.pasteEnded();
        client.screen.keyWasPressed();
    }
  }
}
