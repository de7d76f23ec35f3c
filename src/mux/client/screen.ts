/**
 * Decides when a client is drawn. After a pause or a key, at once; under a flood, at a steady pace; and while its
 * terminal is behind, not at all, since one later frame says everything that the skipped ones would have.
 */

import { noteTyping } from '../../os/typing-speed.ts';
import { hasInkRun } from '../../ui/components/ink-pass.tsx';
import { Compositor } from '../../ui/render/compositor.ts';
import { Encoder } from '../../ui/render/encoder/encoder.ts';
import { OuterModes } from '../../ui/render/outer/screen-modes.ts';
import type { Scene } from '../../ui/scene.ts';
import { type Theme, themeFor } from '../../ui/theme.ts';
import { defaultInputModes } from '../../vt/input-modes.ts';
import type { Pane } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import { MAX_UNDRAWN_BYTES } from '../protocol/messages.ts';
import type { ClientView } from './client-view.ts';
import { EchoLine } from './echo-line.ts';
import type { OuterTerminal } from './outer-terminal.ts';
import { type OutwardClient, type OutwardParts, OutwardStatus } from './outward-status.ts';
import { ScreenImages } from './screen-images.ts';

const FRAME_INTERVAL_MS = 8;
/** While more than a screenful of text comes between two frames, nobody can read it, so frames are drawn only this often. */
const FLOOD_INTERVAL_MS = 50;
const FLOOD_BYTES = 48 * 1024;
/** Past this much since the last frame, which is more than a moving picture sends, drawing would hold up the program. */
const HEAVY_FLOOD_BYTES = 1024 * 1024;
const HEAVY_FLOOD_INTERVAL_MS = 100;
/** Chrome costs more than cells, and a program can change it thousands of times a second. */
const SCENE_INTERVAL_MS = 25;
/** A scene that takes long is followed by this many times as long without one. */
const SCENE_REST_FACTOR = 4;
const MAX_SCENE_INTERVAL_MS = 100;
/** A program may answer one key in several writes. */
const FRAMES_PER_KEY = 3;

/** Ink takes about this long to load, so a server's first frame waits as long for a new pane's output, and shows that first. */
const FIRST_OUTPUT_WAIT_MS = 40;

/** Images are sent only while less than this is on its way, which leaves room for a frame at any moment. */
const UPLOAD_WINDOW_BYTES = MAX_UNDRAWN_BYTES - 8 * 1024;

const NO_INPUT_MODES = defaultInputModes();

interface ScreenClient extends OutwardClient, Pick<ClientView, 'session' | 'dialog' | 'dialogPane' | 'inputPane'> {
  readonly outer: OutwardClient['outer'] & Pick<OuterTerminal, 'capabilities' | 'imageProtocol' | 'checkImageFacts'>;
  readonly keys: { readonly isPastPrefix: boolean };
}

export class ClientScreen {
  bytesWritten = 0;
  readonly compositor = new Compositor((error) => this.parts.reporter.log.fault('a component', error));
  readonly outward: OutwardStatus;
  private readonly encoder: Encoder;
  private readonly images: ScreenImages;
  private farewell = { text: '', images: '' };
  private isFrameRequested = false;
  private readonly echoLine: EchoLine;
  private readonly modes = new OuterModes();
  private readonly changedPanes = new Set<number>();
  /** Bells, clipboard writes and the like, by kind. Only the latest of a kind waits for a slow terminal. */
  private readonly announcements = new Map<string, string>();
  private theme: Theme;
  private drawnWith: string;
  private scene: Scene | undefined;
  private isSceneStale = true;
  private isRearranged = true;
  private undrawnBytes = 0;
  /** Of visible panes' output, since a frame was last due. */
  private recentBytes = 0;
  private bytesSinceFrame = 0;
  private lastFrameAt = 0;
  private nextSceneAt = 0;
  private tickTimer: NodeJS.Timeout | undefined;
  private echoFramesLeft = 0;
  private timer: NodeJS.Timeout | undefined;
  private timerDueAt = 0;
  private immediate: NodeJS.Immediate | undefined;
  /** Nothing is drawn while this runs. */
  private firstOutputTimer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly parts: OutwardParts & Pick<Core, 'panes'>,
    private readonly client: ScreenClient,
    private readonly describeScene: (theme: Theme) => Scene,
  ) {
    this.outward = new OutwardStatus(parts, client, this);
    this.echoLine = new EchoLine(client.connection.tty(), client.connection.request.device);
    this.encoder = new Encoder(client.outer.capabilities);
    this.images = new ScreenImages(this.encoder, client.outer.capabilities, {
      requestFrame: () => this.requestImageFrame(),
      sendNow: (sequence) => this.sendNow(sequence),
      cleanupChanged: (images) => this.tellFarewell({ ...this.farewell, images }),
    });
    this.theme = themeFor(client.outer.capabilities);
    this.drawnWith = this.encodingFacts();
    const isPaneNew = parts.panes.find(client.session.current.window.active.id)?.lastOutputAt === 0;
    if (isPaneNew && !hasInkRun() && !client.connection.request.resumes)
      // Timers run before reads, so after a busy spell the output may be waiting unread.
      this.firstOutputTimer = setTimeout(() => setImmediate(() => this.stopAwaitingOutput()), FIRST_OUTPUT_WAIT_MS);
  }

  paneChanged(pane: Pane, byteCount: number): void {
    const { window } = this.client.session.current;
    const isInWindow =
      pane.window === window &&
      (!window.zoomed || pane === window.active) &&
      !this.client.dialog?.coversWindow &&
      !this.parts.panes.fitted(pane).copyMode;
    if (!isInWindow && !this.compositor.hasLayerOf(pane.id)) return;
    if (this.firstOutputTimer) this.drawFirstOutput();
    if (this.echoFramesLeft > 0 && pane === this.client.inputPane() && !this.isRearranged && this.canDraw()) {
      this.echoFramesLeft--;
      this.parts.reporter.guard('drawing', () => this.drawPanes(new Set([pane.id])));
      return;
    }
    this.recentBytes += byteCount;
    this.bytesSinceFrame += byteCount;
    if (this.changedPanes.has(pane.id)) return;
    this.changedPanes.add(pane.id);
    this.schedule();
  }

  /** Anything may have moved. */
  sceneChanged(): void {
    this.isRearranged = true;
    this.chromeChanged();
  }

  /** Nothing has moved, so the last scene can go on showing the panes until the next scene is due. */
  chromeChanged(): void {
    this.isSceneStale = true;
    this.schedule();
  }

  keyWasPressed(): void {
    this.stopAwaitingOutput();
    this.echoFramesLeft = FRAMES_PER_KEY;
    this.echoLine.keyWasPressed();
    noteTyping();
    if (!this.isRearranged) return;
    this.lastFrameAt = this.nextSceneAt = 0;
    this.schedule();
  }

  capabilitiesChanged(): void {
    this.theme = themeFor(this.client.outer.capabilities);
    if (this.drawnWith !== this.encodingFacts()) this.encoder.forget();
    this.drawnWith = this.encodingFacts();
    this.sceneChanged();
  }

  redraw(): void {
    this.encoder.forget();
    this.modes.forget();
    this.sceneChanged();
  }

  /** xterm keeps only its latest sixels, so it cannot itself repaint the others once another window has covered them. */
  gainedFocus(): void {
    if (this.encoder.showsTiles && this.client.outer.capabilities.version?.startsWith('XTerm(')) this.redraw();
  }

  /** The terminal may have lost its images, so they are sent again. */
  forgetImages(): void {
    this.sendNow(this.images.close());
  }

  interruptUpload(): void {
    this.send(this.encoder.encodeInterruption());
  }

  setFarewell(text: string): void {
    this.tellFarewell({ ...this.farewell, text });
  }

  announce(kind: string, sequence: string): void {
    this.announcements.set(kind, sequence);
    this.schedule();
  }

  sendNow(sequence: string): void {
    if (!this.stopped) this.send(Buffer.from(sequence));
  }

  confirmDrawn(byteCount: number): void {
    this.undrawnBytes = Math.max(0, this.undrawnBytes - byteCount);
    if (this.isSceneStale || this.hasContentToDraw()) this.schedule();
    this.parts.reporter.guard('drawing', () => this.sendImages());
  }

  drawNow(): void {
    this.stopAwaitingOutput();
    this.nextSceneAt = 0;
    this.draw();
  }

  stop(): void {
    this.stopped = true;
    this.outward.stop();
    this.images.close();
    this.echoLine.close();
    clearTimeout(this.tickTimer);
    clearTimeout(this.firstOutputTimer);
    this.cancel();
  }

  private tellFarewell(farewell: { text: string; images: string }): void {
    this.farewell = farewell;
    this.client.connection.send({ type: 'farewell', ...farewell });
  }

  private requestImageFrame(): void {
    this.encoder.repaintTiles();
    this.isFrameRequested = true;
    this.schedule();
  }

  private sendImages(): void {
    const room = UPLOAD_WINDOW_BYTES - this.undrawnBytes;
    if (room > 0 && this.canDraw()) this.send(this.encoder.encodePending(room));
  }

  private hasContentToDraw(): boolean {
    return this.changedPanes.size > 0 || this.announcements.size > 0 || this.isFrameRequested;
  }

  private encodingFacts(): string {
    const { colorDepth, styledUnderlines } = this.client.outer.capabilities;
    return `${colorDepth} ${styledUnderlines}`;
  }

  private canDraw(): boolean {
    return !this.stopped && !this.firstOutputTimer && !this.client.suspended && this.undrawnBytes <= MAX_UNDRAWN_BYTES;
  }

  private stopAwaitingOutput(): void {
    if (!this.firstOutputTimer) return;
    clearTimeout(this.firstOutputTimer);
    this.firstOutputTimer = undefined;
    this.schedule();
  }

  /** The panes go out alone, and the whole scene follows as soon as they have. */
  private drawFirstOutput(): void {
    this.stopAwaitingOutput();
    if (!this.canDraw()) return;
    this.parts.reporter.guard('drawing', () => {
      const scene = this.describeScene(this.theme);
      if (scene.dialog || !scene.status) return;
      this.scene = scene;
      this.compositor.showPanes(scene, this.theme);
      this.drawPanes(this.changedPanes);
    });
  }

  private cancel(): void {
    clearTimeout(this.timer);
    clearImmediate(this.immediate);
    this.timer = this.immediate = undefined;
  }

  private schedule(): void {
    if (this.immediate || !this.canDraw()) return;
    const sceneDueAt = this.isRearranged || !this.hasContentToDraw() ? this.nextSceneAt : 0;
    const dueAt = Math.max(this.lastFrameAt + FRAME_INTERVAL_MS, sceneDueAt);
    if (this.timer && this.timerDueAt <= dueAt) return;
    this.cancel();
    const wait = dueAt - performance.now();
    this.timerDueAt = dueAt;
    if (wait > 0) this.timer = setTimeout(this.drawUnlessFlooded, wait);
    else this.immediate = setImmediate(this.draw);
  }

  private readonly drawUnlessFlooded = (): void => {
    const isFlooded = this.recentBytes > FLOOD_BYTES && !this.isRearranged;
    this.recentBytes = 0;
    const interval = this.bytesSinceFrame > HEAVY_FLOOD_BYTES ? HEAVY_FLOOD_INTERVAL_MS : FLOOD_INTERVAL_MS;
    if (isFlooded && performance.now() - this.lastFrameAt < interval)
      this.timer = setTimeout(this.drawUnlessFlooded, FRAME_INTERVAL_MS / 2);
    else this.draw();
  };

  private readonly draw = (): void => {
    this.cancel();
    if (!this.canDraw()) return;
    this.parts.reporter.guard('drawing', () => {
      if (this.isRearranged || (this.isSceneStale && performance.now() >= this.nextSceneAt)) this.showScene();
      this.drawPanes(this.changedPanes);
    });
    this.changedPanes.clear();
    this.bytesSinceFrame = 0;
    this.lastFrameAt = performance.now();
    if (this.isSceneStale) this.schedule();
  };

  private showScene(): void {
    const startedAt = performance.now();
    // The time that Ink takes to load says nothing about the next scene.
    const restFactor = hasInkRun() ? SCENE_REST_FACTOR : 0;
    this.isSceneStale = this.isRearranged = false;
    this.images.use(this.client.outer.imageProtocol() ?? 'off');
    this.scene = this.describeScene(this.theme);
    this.compositor.show(this.scene, this.theme);
    this.changedPanes.clear();
    this.outward.update();
    const time = performance.now();
    this.nextSceneAt =
      time + Math.min(Math.max(SCENE_INTERVAL_MS, restFactor * (time - startedAt)), MAX_SCENE_INTERVAL_MS);
    clearTimeout(this.tickTimer);
    const { tickMs } = this.scene;
    if (tickMs) this.tickTimer = setTimeout(() => this.chromeChanged(), tickMs - (Date.now() % tickMs));
  }

  private drawPanes(paneIds: ReadonlySet<number>): void {
    if (!this.scene) return;
    this.compositor.refresh(paneIds);
    const { client } = this;
    const pane = client.dialogPane;
    const { terminal } = pane ? this.parts.panes.fitted(pane) : this.scene.window.active;
    const mode = !pane && this.scene.window.active.mode;
    let preamble = this.modes.update({
      input: mode ? NO_INPUT_MODES : terminal.inputModes,
      onAlternateScreen: terminal.onAlternateScreen,
      takesMouse: this.scene.takesMouse,
      kittyKeyboard: this.client.outer.capabilities.kittyKeyboard,
      readsBindings: client.keys.isPastPrefix || (Boolean(mode) && !client.dialog),
      title: this.scene.outerTitle,
      cursorStyle: mode || (this.scene.dialog && !pane) ? 0 : terminal.view().cursorStyle,
      cursorColor: terminal.colors.cursor,
    });
    for (const sequence of this.announcements.values()) preamble += sequence;
    this.announcements.clear();
    this.isFrameRequested = false;
    const bytes = this.encoder.encode(this.compositor.frame, preamble);
    const echoed = bytes.length > 0 && preamble === '' && this.undrawnBytes === 0 ? this.echoLine.write(bytes) : 0;
    this.bytesWritten += echoed;
    if (echoed < bytes.length) this.send(bytes.subarray(echoed));
    if (this.encoder.showsTiles) client.outer.checkImageFacts();
    this.sendImages();
  }

  private send(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.undrawnBytes += bytes.length;
    this.bytesWritten += bytes.length;
    this.client.connection.write(bytes);
  }
}
