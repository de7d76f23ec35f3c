/**
 * What a client shows, and how: its session, size, flags and dialog. This is plain data, with no timers. The parts of a
 * client each pick from it what they read.
 */
import type { Rect } from '../../layout/tree.ts';
import type { Dialog } from '../../ui/dialogs/dialog.ts';
import type { Message, Notices } from '../../ui/scene.ts';
import { MIN_COLS_FOR_SIDEBAR, SIDEBAR_WIDTH } from '../../ui/scene.ts';
import { now } from '../model/clock.ts';
import { statusRows } from '../model/options/status-rows.ts';
import { getOption } from '../model/options/store.ts';
import type { Pane, Session } from '../model/state.ts';
import { clampSize } from '../model/windows.ts';
import type { Connection } from '../protocol/connection.ts';
import type { ClientState, InputProgress, TerminalSize } from '../protocol/messages.ts';
import type { ControlChannel } from './control/channel.ts';

export interface ViewOptions {
  isBoardOnly?: boolean;
  control?: ControlChannel;
}

export function usableSize({ cols, rows }: TerminalSize): TerminalSize {
  const { width, height } = clampSize({ width: cols, height: rows });
  return { cols: width, rows: height };
}

export class ClientView {
  readonly name: string;
  readonly createdAt = now();
  /** The client shows the board alone. Its session is only where its options come from. */
  readonly isBoardOnly: boolean;
  /** Set in control mode, in which a client has no screen. */
  readonly control: ControlChannel | undefined;
  activityAt = now();
  size: TerminalSize;
  lastSession: Session | undefined;
  /** How many keys have gone to a pane. */
  keyCount = 0;
  focused = true;
  readOnly = false;
  ignoresSize = false;
  /** When its session ends it goes to another, whatever `detach-on-destroy` says. */
  staysAttached = false;
  hasSidebar = false;
  /** The client runs in a window of another qtm, which has the status line. */
  isNested = false;
  suspended = false;
  /** The client has detached, though its connection may still be open. */
  hasLeft = false;
  message: Message | undefined;
  notices: Notices | undefined;
  dialog: Dialog | undefined;

  constructor(
    private readonly allPanes: { get(id: number): Pane | undefined },
    readonly connection: Connection,
    public session: Session,
    { isBoardOnly = false, control }: ViewOptions,
  ) {
    this.name = connection.tty() ?? `client-${connection.pid}`;
    this.size = usableSize(connection.request.terminal ?? { cols: 80, rows: 24 });
    this.isBoardOnly = isBoardOnly;
    this.control = control;
  }

  get activePane(): Pane {
    return this.session.current.window.active;
  }

  /** The pane that the dialog shows and types into, if any. */
  get dialogPane(): Pane | undefined {
    const id = this.dialog?.paneId;
    return id === undefined ? undefined : this.allPanes.get(id);
  }

  /** The pane that gets what is typed, unless a dialog keeps it. */
  inputPane(): Pane | undefined {
    return this.dialog ? this.dialogPane : this.activePane;
  }

  /** The pane that someone is looking at through this client, if any. */
  focusedPane(): Pane | undefined {
    if (!this.focused || this.suspended || this.control) return undefined;
    return this.dialog?.coversWindow || this.isBoardOnly ? this.dialogPane : this.activePane;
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
    return this.hasSidebar && !this.isNested && area.width >= MIN_COLS_FOR_SIDEBAR
      ? { ...area, width: area.width - SIDEBAR_WIDTH }
      : area;
  }

  /** Takes flags as `attach-session -f` does. Flags that only tmux has are ignored. */
  setFlags(list: string): void {
    for (const flag of list.split(',')) {
      const isOn = !flag.startsWith('!');
      const name = flag.replace('!', '');
      if (name === 'read-only') this.readOnly = isOn;
      else if (name === 'ignore-size') this.ignoresSize = isOn;
      else if (name === 'nested') this.isNested = isOn;
      else if (name === 'no-detach-on-destroy') this.staysAttached = isOn;
      else this.control?.settings.setFlag(name, { isOn });
    }
  }

  switchTo(session: Session): void {
    if (session !== this.session) this.lastSession = this.session;
    this.session = session;
    this.activityAt = session.activityAt = session.lastAttachedAt = now();
  }

  /** Tells the client's process what to say to the next server, should this one go. */
  offerResumption(input: InputProgress, { isInDialog = false, isPastingImage = false } = {}): void {
    const { connection, control } = this;
    const resumes: ClientState = {
      session: this.session.id,
      lastSession: this.lastSession?.id,
      readOnly: this.readOnly,
      ignoresSize: this.ignoresSize,
      hasSidebar: this.hasSidebar,
      isNested: this.isNested,
      isBoardOnly: this.isBoardOnly,
      isUnfocused: !this.focused,
      isInDialog,
      isPastingImage,
      controlSize: control?.settings.hasSize ? this.size : undefined,
      refusesOutput: control?.settings.wantsOutput === false,
      control: control?.settings.save(),
      staysAttached: this.staysAttached,
      input: control ? undefined : input,
    };
    connection.offerResumption({ resumes, hosts: connection.request.hosts });
  }
}
