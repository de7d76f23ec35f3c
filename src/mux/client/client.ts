/** A terminal that is attached to a session. */

import type { Rect } from '../../layout/tree.ts';
import { MIN_COLS_FOR_SIDEBAR, SIDEBAR_WIDTH } from '../../ui/chrome/board-size.ts';
import type { Message } from '../../ui/scene.ts';
import type { ControlChannel } from '../commands/control-mode.ts';
import type { Caller } from '../commands/definition.ts';
import { andThen, runChain } from '../commands/runner.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import { type JumpTrail, recordJump } from '../model/attention.ts';
import { addBuffer } from '../model/buffers.ts';
import { now } from '../model/clock.ts';
import { statusRows } from '../model/options/status-rows.ts';
import { getOption } from '../model/options/store.ts';
import { placeIn, placeOf } from '../model/places.ts';
import { showPlace } from '../model/selection.ts';
import type { Pane, Session } from '../model/state.ts';
import { clampSize } from '../model/windows.ts';
import type { ClientMessage, Parting, TerminalSize } from '../protocol/messages.ts';
import type { Connection } from '../server/connection.ts';
import type { Server } from '../server/server.ts';
import type { Dialog, Outcome } from './dialogs/dialog.ts';
import { PagerDialog } from './dialogs/pager.ts';
import { ClientInput } from './input.ts';
import { KeyReader } from './key-reader.ts';
import { OuterTerminal } from './outer-terminal.ts';
import { ClientScreen } from './screen.ts';

function usableSize({ cols, rows }: TerminalSize): TerminalSize {
  const { width, height } = clampSize({ width: cols, height: rows });
  return { cols: width, rows: height };
}

export class Client {
  readonly name: string;
  readonly createdAt = now();
  readonly trail: JumpTrail = { origins: [] };
  readonly outer: OuterTerminal;
  readonly screen: ClientScreen;
  /** In control mode it has no screen. */
  readonly control: ControlChannel | undefined;
  readonly keys = new KeyReader(this);
  readonly input = new ClientInput(this);
  activityAt = now();
  size: TerminalSize;
  lastSession: Session | undefined;
  /** How many keys have gone to a pane. */
  keyCount = 0;
  focused = true;
  readOnly = false;
  ignoresSize = false;
  hasSidebar = false;
  /** It is a window of another qtm, which has the status line. */
  isNested = false;
  suspended = false;
  message: Message | undefined;
  dialog: Dialog | undefined;
  private messageTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly server: Server,
    readonly connection: Connection,
    public session: Session,
    /** It shows the board alone. Its session is only where its options come from. */
    readonly isBoardOnly: boolean,
  ) {
    this.name = connection.tty() ?? `client-${connection.pid}`;
    this.size = usableSize(connection.request.terminal ?? { cols: 80, rows: 24 });
    this.control = connection.control;
    if (!this.control) connection.send({ type: 'attach' });
    this.outer = new OuterTerminal(this);
    this.screen = new ClientScreen(this);
    if (this.control) this.screen.stop();
    else if (!connection.request.resumes) this.outer.probe();
  }

  get activePane(): Pane {
    return this.session.current.window.active;
  }

  /** The pane that gets what is typed, unless a dialog keeps it. */
  inputPane(): Pane | undefined {
    return this.dialog ? this.dialog.pane : this.activePane;
  }

  /** The pane that someone is looking at through this client, if any. */
  focusedPane(): Pane | undefined {
    if (!this.focused || this.suspended || this.control) return undefined;
    return this.dialog?.coversWindow || this.isBoardOnly ? this.dialog?.pane : this.activePane;
  }

  /** The screen without the status line. */
  fullArea(): Rect {
    const rows = this.isBoardOnly || this.isNested || this.control ? 0 : statusRows(this.session, this.size.rows);
    const y = getOption(this.session, 'status-position') === 'top' ? rows : 0;
    return { x: 0, y, width: this.size.cols, height: this.size.rows - rows };
  }

  /** The part of the screen that shows the window. */
  windowArea(): Rect {
    const area = this.fullArea();
    return this.hasSidebar && area.width >= MIN_COLS_FOR_SIDEBAR
      ? { ...area, width: area.width - SIDEBAR_WIDTH }
      : area;
  }

  /** As `attach-session -f` takes them. Those that only tmux has are passed over. */
  setFlags(list: string): void {
    for (const flag of list.split(',')) {
      const isOn = !flag.startsWith('!');
      const name = flag.replace('!', '');
      if (name === 'read-only') this.readOnly = isOn;
      else if (name === 'ignore-size') this.ignoresSize = isOn;
      else if (name === 'nested') this.isNested = isOn;
      else if (name === 'no-output' && this.control) this.control.wantsOutput = !isOn;
    }
  }

  toggleSidebar(): void {
    this.hasSidebar = !this.hasSidebar;
    if (this.hasSidebar && this.size.cols < MIN_COLS_FOR_SIDEBAR)
      this.showMessage(`the sidebar shows from ${MIN_COLS_FOR_SIDEBAR} columns`);
    this.server.changes.structureChanged();
  }

  /** Goes to a pane in any session, in a way that `jump-back` can undo. */
  jumpTo(pane: Pane): void {
    const place = placeOf(this.server.state, pane, this.session);
    if (place && pane !== this.activePane) {
      recordJump(this.trail, placeIn(this.session), pane);
      showPlace(place);
      this.switchTo(place.session);
    }
    this.server.changes.structureChanged();
  }

  /** Acts on what the dialog made of a key or a click. */
  follow(outcome: Outcome): void {
    const { dialog } = this;
    this.screen.sceneChanged();
    if (!outcome || outcome === 'pass') return;
    this.dialog = undefined;
    if (outcome !== 'close') outcome();
    if (dialog?.coversWindow) this.server.changes.structureChanged();
  }

  switchTo(session: Session): void {
    if (session !== this.session) this.lastSession = this.session;
    this.session = session;
    this.activityAt = session.activityAt = session.lastAttachedAt = now();
  }

  /** Someone is using this client, so windows that follow the latest client take its size. */
  touch(): void {
    const overtakes =
      this.server.clients.size > 1 && [...this.server.clients].some((other) => other.activityAt > this.activityAt);
    this.activityAt = now();
    if (this.isBoardOnly) return;
    this.session.activityAt = this.activityAt;
    if (overtakes) this.server.changes.structureChanged();
  }

  receive(message: Exclude<ClientMessage, { type: 'command' | 'input-ended' }>): void {
    if (message.type === 'drawn') {
      this.screen.confirmDrawn(message.bytes);
      return;
    }
    if (message.type === 'resize') {
      const size = usableSize(message);
      if (size.cols !== this.size.cols || size.rows !== this.size.rows) this.activityAt = now();
      this.size = size;
      this.dialog?.resized?.();
    } else {
      this.suspended = false;
      this.outer.probe();
      this.screen.outward.forget();
    }
    // Even at the same size: the terminal may have been smaller in between, and have lost what it showed.
    this.screen.redraw();
    this.server.changes.structureChanged();
  }

  /**
   * Output and complaints appear on the screen, in the next tick, so that lines which come together are shown together.
   * They open no dialog once the user has gone on to type something else, since that would take those keys.
   */
  asCaller(): Caller {
    const printed: string[] = [];
    const complaints: string[] = [];
    const keysSeen = this.keyCount;
    const dialogSeen = this.dialog;
    const hasMovedOn = (): boolean =>
      this.keyCount !== keysSeen ||
      (this.dialog !== undefined && this.dialog !== dialogSeen && !(this.dialog instanceof PagerDialog));
    const show = (): void => {
      if (hasMovedOn() && (printed.length > 0 || complaints.length > 1))
        this.reportInPassing([...printed.splice(0), ...complaints.splice(0)]);
      else this.report(printed.splice(0), complaints.splice(0));
    };
    const keep = (lines: string[], line: string): void => {
      if (printed.length + complaints.length === 0) queueMicrotask(show);
      lines.push(line);
    };
    return {
      client: this,
      hasMovedOn,
      print: (line) => keep(printed, line),
      complain: (line) => keep(complaints, line),
    };
  }

  run(commands: ParsedCommand[], caller: Caller = this.asCaller()): void {
    andThen(runChain(this.server, caller, commands), () => this.screen.keyWasPressed());
  }

  report(printed: string[], complaints: string[]): void {
    if (printed.length === 0 && complaints.length === 1) this.showMessage(complaints[0], { isError: true });
    else if (printed.length + complaints.length > 0)
      this.showOutput(printed.length > 0 ? 'Output' : 'Problems', [...printed, ...complaints]);
  }

  private reportInPassing(output: string[]): void {
    const [first, ...rest] = output.flatMap((text) => text.split('\n'));
    if (rest.length === 0) {
      this.showMessage(first);
      return;
    }
    addBuffer(this.server.state, Buffer.from(`${output.join('\n')}\n`));
    this.showMessage(`${rest.length + 1} lines of output are in the newest paste buffer: ${first}`);
  }

  showOutput(title: string, lines: string[]): void {
    this.open(
      new PagerDialog(
        this,
        title,
        lines.flatMap((line) => line.split('\n')),
      ),
    );
  }

  showMessage(text: string, options: { isError?: boolean; durationMs?: number } = {}): void {
    const { isError = false, durationMs = getOption(this.session, 'display-time') } = options;
    this.clearMessage();
    this.message = { text, isError };
    this.server.reporter.recordMessage(text);
    this.control?.say(`%message ${text}`);
    if (durationMs > 0) this.messageTimer = setTimeout(() => this.clearMessage(), durationMs);
    this.screen.sceneChanged();
  }

  notify(id: string, title: string, body: string): void {
    this.outer.notify(id, title, body);
  }

  closeNotification(id: string): void {
    this.outer.closeNotification(id);
  }

  clearMessage(): void {
    if (!this.message) return;
    clearTimeout(this.messageTimer);
    this.message = undefined;
    this.screen.sceneChanged();
  }

  /** Cancels any dialog that is open. */
  open(dialog: Dialog | undefined): void {
    const previous = this.dialog;
    this.dialog = dialog;
    previous?.cancel?.();
    this.screen.sceneChanged();
  }

  suspend(): void {
    this.suspended = true;
    this.connection.send({ type: 'suspend' });
  }

  detach(parting?: Parting): void {
    this.leave(`detached (from session ${this.session.name})`, parting);
  }

  leave(reason: string | undefined, parting?: Parting): void {
    this.server.clients.delete(this);
    this.screen.stop();
    if (this.control) this.control.end(0, reason === 'server exited' ? reason : undefined);
    else this.outer.afterReplies(() => this.connection.exit(0, reason, parting));
  }

  /** The connection has closed. */
  dispose(): void {
    this.server.clients.delete(this);
    this.server.clients.inControlMode.delete(this);
    this.screen.stop();
    if (this.connection.isReconnecting) this.input.suspend();
    this.input.stop();
    this.keys.reset();
    this.clearMessage();
    this.open(undefined);
    this.server.changes.structureChanged();
  }
}
