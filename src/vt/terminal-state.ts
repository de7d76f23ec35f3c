/**
 * Everything that a program can change, and what handlers need in order to answer it. Drawing state is in `screen`,
 * which RIS replaces; `inputModes` and `colors` stay the same objects for good, since others hold on to them.
 */

import { ColorOverrides, type OuterTerminal } from './colors.ts';
import type { TerminalEvent } from './events.ts';
import { defaultStyle } from './grid/cell.ts';
import type { Grid } from './grid/grid.ts';
import type { Row } from './grid/row.ts';
import type { Base64Reader } from './images/base64-reader.ts';
import { ASSUMED_CELL_PIXELS, type CellPixels } from './images/cell-pixels.ts';
import type { InflateStart, Upload } from './images/kitty/upload.ts';
import { ImageOverlay } from './images/overlay.ts';
import { shownPlacementKeys } from './images/placing.ts';
import { ImageStore } from './images/store.ts';
import { defaultInputModes } from './input-modes.ts';
import { KeyboardStack } from './keyboard-stack.ts';
import type { GrowingBytes } from './parser/growing-bytes.ts';
import { Charsets } from './screen/charsets.ts';
import { releaseGuardedCells } from './screen/erasing.ts';
import { Screen } from './screen/screen.ts';
import type { View } from './view.ts';

export const HIGHEST_CONFORMANCE_LEVEL = 4;

/** What RIS puts back. */
class Settings {
  cursorVisible = true;
  cursorStyle = 0;
  reverseVideo = false;
  columnModeAllowed = false;
  reportsColorScheme = false;
  /** DECSACE: DECCARA and DECRARA work on a rectangle rather than a stream of text. */
  exactAttributeExtent = false;
  /** DECSCL: 1 for a VT100, up to 4 for a VT420. */
  conformanceLevel = HIGHEST_CONFORMANCE_LEVEL;
  /** XTSAVE. Only known modes are saved, which bounds it. */
  readonly savedModes = new Map<number, boolean>();
  readonly titleStack: string[] = [];
  /** The host that OSC 1337 RemoteHost named. */
  remoteHost = '';
  /** DECSDM: a sixel image goes at the top left, and neither scrolls nor moves the cursor. */
  sixelDisplayMode = false;
  /** Mode 8452: the cursor ends to the right of a sixel image. */
  cursorFollowsSixel = false;
  /** An OSC 1337 file that is being sent in parts. */
  multipartFile: { arguments: string; base64: GrowingBytes; reader: Base64Reader } | undefined = undefined;
  /** An OSC 5522 write that has begun. */
  clipboardWrite: { selection: string; bytes: Uint8Array; size: number } | undefined = undefined;
}

export class TerminalState {
  screen: Screen;
  settings = new Settings();
  title = '';
  readonly inputModes = defaultInputModes();
  /** The program has reset mode 2004 since this was last cleared, even if the mode is set again now. */
  hasLeftBracketedPaste = false;
  /** The sequence in hand has written an image into cells. */
  hasFilledCells = false;
  readonly mainKeyboard = new KeyboardStack();
  readonly alternateKeyboard = new KeyboardStack();
  readonly colors = new ColorOverrides();
  readonly images = new ImageStore(() => shownPlacementKeys(this.screen));
  /** A kitty image whose last chunk has not come. */
  kittyUpload: Upload | undefined = undefined;
  inflateStart: InflateStart = () => undefined;
  outer: OuterTerminal = {};
  cellPixels: CellPixels = ASSUMED_CELL_PIXELS;
  allowChecksum = false;
  readonly version: string;
  readonly emit: (event: TerminalEvent) => void;
  /** While mode 2026 is set: the screen as it was then, and the grid that keeps it so. */
  private held: { view: View; grid: Grid } | undefined = undefined;

  constructor(screen: Screen, version: string, emit: (event: TerminalEvent) => void) {
    this.screen = screen;
    this.version = version;
    this.emit = emit;
  }

  get keyboard(): KeyboardStack {
    return this.screen.onAlternate ? this.alternateKeyboard : this.mainKeyboard;
  }

  get synchronized(): boolean {
    return this.held !== undefined;
  }

  reply(data: string): void {
    this.emit({ type: 'reply', data });
  }

  /** `restate` may be called again later, so it must read nothing that the program can change. */
  replyAboutOuter(restate: (outer: OuterTerminal) => string): void {
    this.emit({ type: 'reply', data: restate(this.outer), restate });
  }

  setTitle(title: string): void {
    this.title = title;
    this.emit({ type: 'title', title });
  }

  /** To be called after `keyboard` changes, or becomes the other screen's. */
  publishKeyboardFlags(): void {
    this.inputModes.kittyFlags = this.keyboard.flags;
  }

  view(): View {
    const { grid } = this.screen.page;
    return this.held?.view ?? this.viewOf((y) => grid.row(y));
  }

  /** Draws the images as they are now, whatever becomes of them. */
  imageOverlay(): ImageOverlay {
    return new ImageOverlay(this.images.catalog, this.screen.pageName);
  }

  setSynchronized(active: boolean): void {
    if (active === this.synchronized) return;
    if (active) {
      const { grid } = this.screen.page;
      const rows = grid.takeSnapshot();
      this.held = { view: this.viewOf((y) => rows[y]), grid };
    } else {
      this.held?.grid.dropSnapshot();
      this.held = undefined;
    }
    this.emit({ type: 'synchronized', active });
  }

  clearHistory(): void {
    this.screen.history.clear();
    this.images.sweep();
  }

  resetInputModes(): void {
    Object.assign(this.inputModes, defaultInputModes());
    this.mainKeyboard.clear();
    this.alternateKeyboard.clear();
    this.settings.reportsColorScheme = false;
  }

  /** DECSTR. As in xterm, it turns autowrap on rather than off, and ends the protection that SPA gave. */
  softReset(): void {
    const { screen } = this;
    screen.insertMode = false;
    screen.originMode = false;
    screen.autoWrap = true;
    screen.reverseWrap = false;
    screen.sideMarginsAllowed = false;
    screen.resetMargins();
    screen.pen = defaultStyle();
    releaseGuardedCells(screen);
    screen.charsets = new Charsets();
    screen.page.savedCursor = undefined;
    this.settings.cursorVisible = true;
    this.settings.cursorStyle = 0;
    this.inputModes.applicationCursor = false;
    this.inputModes.applicationKeypad = false;
  }

  /** RIS. History and the title stay: `reset` is what people type to mend a terminal, not to empty it. */
  fullReset(): void {
    const { cols, rows, history } = this.screen;
    history.seal();
    this.hasLeftBracketedPaste = true;
    this.screen = new Screen(cols, rows, history);
    this.settings = new Settings();
    this.colors.clear();
    this.kittyUpload = undefined;
    this.images.reset({ hasHistory: history.lineCount > 0 });
    this.resetInputModes();
    this.setSynchronized(false);
    this.emit({ type: 'reset' });
  }

  private viewOf(gridRowAt: (y: number) => Row): View {
    const { cursorVisible, cursorStyle, reverseVideo } = this.settings;
    const overlay = this.imageOverlay();
    const rowAt = (y: number): Row => overlay.apply(gridRowAt(y));
    return { rowAt, cursorX: this.screen.x, cursorY: this.screen.y, cursorVisible, cursorStyle, reverseVideo };
  }
}
