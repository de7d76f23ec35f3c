import { andThen, type MaybePromise } from '../../os/maybe-promise.ts';
import type { AgentId } from '../../ui/click-target.ts';
import type { Dialog, Outcome } from '../../ui/dialogs/dialog.ts';
import { PagerDialog } from '../../ui/dialogs/pager/pager.ts';
import { MIN_COLS_FOR_SIDEBAR, type Notices } from '../../ui/scene.ts';
import type { Attention } from '../attention/attention.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import { type JumpTrail, recordJump } from '../model/attention.ts';
import { addBuffer } from '../model/buffers.ts';
import { now } from '../model/clock.ts';
import { getOption } from '../model/options/store.ts';
import { placeIn, placeOf } from '../model/places.ts';
import { showPlace } from '../model/selection.ts';
import type { Pane, Place, Session } from '../model/state.ts';
import type { MessageOptions } from '../model/viewers.ts';
import type { Core } from '../pane/core.ts';
import type { PastedImages } from '../pane/pasted-images.ts';
import type { Connection, TerminalMessage } from '../protocol/connection.ts';
import type { InputProgress, Parting } from '../protocol/messages.ts';
import { paneShowing } from './agent-rows.ts';
import { ClientView, usableSize, type ViewOptions } from './client-view.ts';
import { ClientClipboard } from './clipboard.ts';
import { describeScene } from './describe-scene.ts';
import { detachKeysOf } from './detach-keys.ts';
import type { FormatSources } from './formats/subject.ts';
import { ImagePaste } from './image-paste.ts';
import { ClientInput } from './input.ts';
import { KeyReader, type Trigger } from './key-reader.ts';
import { MouseRouter } from './mouse.ts';
import type { TerminalClient } from './outer-facts.ts';
import { OuterTerminal } from './outer-terminal.ts';
import { ClientScreen } from './screen.ts';

/** Who asked for commands through a client, and where their output goes. */
export interface ClientCaller extends Trigger {
  client: Client;
  current?: Place;
  hasMovedOn?(): boolean;
  print(line: string): void;
  complain(line: string): void;
}

/** What a client is given. It hands each of its parts only what that part names. */
export interface ClientParts
  extends FormatSources,
    Pick<Core, 'socketPath' | 'changes' | 'reporter' | 'jobs' | 'viewers' | 'lifecycle'> {
  readonly attention: Attention;
  readonly pastedImages: PastedImages;
  readonly clients: FormatSources['clients'] &
    Iterable<TerminalClient> & { readonly size: number; delete(client: Client): void };
  /** This server took over from one that crashed. */
  readonly followsCrash: boolean;
  readonly tookOverAt: number;
  readonly commandGroups: { title: string; commands: { name: string; summary: string; operands?: string }[] }[];
  /** Gives whether all of them worked. */
  runCommands(
    caller: Partial<ClientCaller> & Pick<ClientCaller, 'print' | 'complain'>,
    commands: ParsedCommand[],
  ): MaybePromise<boolean>;
}

export class Client extends ClientView {
  readonly trail: JumpTrail = { origins: [] };
  readonly outer: OuterTerminal;
  readonly clipboard: ClientClipboard;
  readonly imagePaste: ImagePaste;
  readonly screen: ClientScreen;
  readonly keys: KeyReader;
  readonly mouse: MouseRouter;
  readonly input: ClientInput;
  private messageTimer: NodeJS.Timeout | undefined;
  private noticeTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly parts: ClientParts,
    connection: Connection,
    session: Session,
    options: ViewOptions,
  ) {
    super(parts.state.panes, connection, session, options);
    this.hasSidebar = parts.state.isSidebarPinned === true && !this.control && !this.isBoardOnly;
    this.keys = new KeyReader(parts, this);
    this.mouse = new MouseRouter(parts, this);
    this.imagePaste = new ImagePaste(parts, this);
    this.input = new ClientInput(parts, this);
    if (!this.control) connection.attach(this.input.isSentAgain ? this.input.byteCount : undefined);
    this.outer = new OuterTerminal(parts, this);
    this.clipboard = new ClientClipboard(parts, this);
    this.screen = new ClientScreen(parts, this, (theme) => describeScene(parts, this, theme));
    if (this.control) this.screen.stop();
    else if (!connection.request.resumes) {
      this.input.start();
      this.outer.probe();
    }
  }

  /** Its keys go to a dialog or to copy mode, and not to a pane's program. */
  get isInDialog(): boolean {
    return this.dialog !== undefined || this.parts.panes.find(this.activePane.id)?.copyMode !== undefined;
  }

  override offerResumption(input: InputProgress): void {
    super.offerResumption(input, { isInDialog: this.isInDialog, isPastingImage: this.imagePaste.isUnderWay });
    if (this.input.isSentAgain) this.connection.tellDetachKeys(detachKeysOf(this.parts.state, this.session));
  }

  updateResumption(): void {
    if (!this.hasLeft) this.offerResumption(this.input.progress);
  }

  toggleSidebar(): void {
    this.hasSidebar = !this.hasSidebar;
    this.parts.state.isSidebarPinned = this.hasSidebar;
    if (this.hasSidebar && this.size.cols < MIN_COLS_FOR_SIDEBAR)
      this.showMessage(`the sidebar shows from ${MIN_COLS_FOR_SIDEBAR} columns`);
    this.parts.changes.structureChanged();
  }

  /** Goes to a pane in any session, in a way that `jump-back` can undo. */
  jumpTo(pane: Pane): void {
    const place = placeOf(this.parts.state, pane, this.session);
    if (place && pane !== this.activePane) {
      recordJump(this.trail, placeIn(this.session), pane);
      showPlace(place);
      this.switchTo(place.session);
    }
    this.parts.changes.structureChanged();
  }

  jumpToAgent(id: AgentId): void {
    const pane = paneShowing(this.parts, this.session, id);
    if (pane) this.jumpTo(pane);
  }

  /** Acts on what the dialog made of a key or a click. */
  follow(outcome: Outcome): void {
    const { dialog } = this;
    this.screen.sceneChanged();
    if (!outcome || outcome === 'pass') return;
    this.dialog = undefined;
    if (outcome !== 'close') outcome();
    if (dialog?.coversWindow) this.parts.changes.structureChanged();
  }

  /** Someone is using this client, so windows that follow the latest client take its size. */
  touch(): void {
    const overtakes =
      this.parts.clients.size > 1 && [...this.parts.clients].some((other) => other.activityAt > this.activityAt);
    this.activityAt = now();
    if (this.isBoardOnly) return;
    this.session.activityAt = this.activityAt;
    if (overtakes) this.parts.changes.structureChanged();
  }

  receive(message: TerminalMessage): void {
    if (message.type === 'drawn') {
      this.screen.confirmDrawn(message.bytes);
      return;
    }
    if (message.type === 'leaving') {
      this.screen.stop();
      return;
    }
    if (message.type === 'resize') {
      const size = usableSize(message);
      if (size.cols !== this.size.cols || size.rows !== this.size.rows) this.activityAt = now();
      this.size = size;
      this.outer.resized();
      this.dialog?.resized?.();
    } else {
      this.suspended = false;
      this.touch();
      if (message.lockFailure)
        this.showMessage(`lock-command failed: ${message.lockFailure}`, { isError: true, durationMs: 0 });
      this.outer.probe();
      this.screen.outward.forget();
      this.screen.forgetImages();
    }
    // Even at the same size: the terminal may have been smaller in between, and have lost what it showed.
    this.screen.redraw();
    this.parts.changes.structureChanged();
  }

  /**
   * Output and complaints appear on the screen, in the next tick, so that lines which come together are shown together.
   * They open no dialog once the user has gone on to type something else, since that would take those keys.
   */
  asCaller(): ClientCaller {
    const printed: string[] = [];
    const complaints: string[] = [];
    const keysSeen = this.keyCount;
    const dialogSeen = this.dialog;
    const hasMovedOn = (): boolean =>
      this.keyCount !== keysSeen ||
      (this.dialog !== undefined && this.dialog !== dialogSeen && !(this.dialog instanceof PagerDialog));
    const show = (): void => {
      if (hasMovedOn() && (printed.length > 0 || complaints.length > 1))
        this.reportWithoutDialog([...printed.splice(0), ...complaints.splice(0)]);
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

  run(commands: ParsedCommand[], { key, mouse }: Trigger = {}): void {
    this.input.recordEvent();
    const caller = { ...this.asCaller(), key, mouse, current: mouse?.place };
    andThen(this.parts.runCommands(caller, commands), () => this.screen.keyWasPressed());
  }

  report(printed: string[], complaints: string[]): void {
    if (printed.length === 0 && complaints.length === 1) this.showMessage(complaints[0], { isError: true });
    else if (printed.length + complaints.length > 0)
      this.showOutput(printed.length > 0 ? 'Output' : 'Problems', [...printed, ...complaints]);
  }

  private reportWithoutDialog(output: string[]): void {
    const [first, ...rest] = output.flatMap((text) => text.split('\n'));
    if (rest.length === 0) {
      this.showMessage(first);
      return;
    }
    addBuffer(this.parts.state, Buffer.from(`${output.join('\n')}\n`));
    this.showMessage(`${rest.length + 1} lines of output are in the newest paste buffer: ${first}`);
  }

  showOutput(title: string, lines: string[]): void {
    this.open(
      new PagerDialog(
        title,
        lines.flatMap((line) => line.split('\n')),
      ),
    );
  }

  showMessage(text: string, options: MessageOptions = {}): void {
    const { isError = false, durationMs = getOption(this.session, 'display-time') } = options;
    this.clearMessage();
    this.message = { text, isError };
    this.parts.reporter.recordMessage(text);
    this.control?.say(`%message ${text}`);
    if (durationMs > 0) this.messageTimer = setTimeout(() => this.clearMessage(), durationMs);
    this.screen.sceneChanged();
  }

  showNotices(notices: Notices, durationMs: number): void {
    // What happened while the user was away is not to be pushed out before it has been read.
    const earlier = this.notices?.heading ? this.notices : undefined;
    this.notices = { ...earlier, ...notices, items: [...(earlier?.items ?? []), ...notices.items] };
    for (const { state, headline, text: said } of notices.items) {
      const text = said ? `${headline}: ${said}` : headline;
      // Messages are checkpointed, and a command that needs permission can hold a secret.
      this.parts.reporter.recordMessage(state === 'waiting' ? headline : text);
      this.control?.say(`%message ${text}`);
    }
    if (!earlier) {
      clearTimeout(this.noticeTimer);
      this.noticeTimer = setTimeout(() => this.clearNotices(), durationMs);
    }
    this.screen.sceneChanged();
  }

  clearNotices(): void {
    if (!this.notices) return;
    clearTimeout(this.noticeTimer);
    this.notices = undefined;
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
    this.updateResumption();
    this.screen.sceneChanged();
  }

  suspend(): void {
    if (this.control || this.suspended) return;
    this.suspended = true;
    this.connection.send({ type: 'suspend' });
  }

  detach(parting?: Parting): void {
    this.leave(`detached (from session ${this.session.name})`, parting);
  }

  leave(reason: string | undefined, parting?: Parting): void {
    this.hasLeft = true;
    this.parts.clients.delete(this);
    this.screen.stop();
    if (this.control) this.control.end(0, reason === 'server exited' ? reason : undefined);
    else this.imagePaste.afterAnswer(() => this.outer.afterReplies(() => this.connection.exit(0, reason, parting)));
  }

  /** The connection has closed. */
  dispose(): void {
    this.hasLeft = true;
    this.parts.clients.delete(this);
    this.screen.stop();
    if (this.connection.isReconnecting) this.input.suspend();
    this.input.stop();
    for (const id of this.control?.settings.paneColors.keys() ?? []) this.parts.panes.find(id)?.setOwnColors(undefined);
    this.keys.reset();
    this.clearMessage();
    this.clearNotices();
    this.open(undefined);
    this.parts.changes.structureChanged();
  }
}
