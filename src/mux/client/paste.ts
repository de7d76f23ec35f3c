import type { Dialog } from '../../ui/dialogs/dialog.ts';
import type { Attention } from '../attention/attention.ts';
import type { Viewer } from '../model/viewers.ts';
import type { Core } from '../pane/core.ts';
import { MAX_QUEUED_INPUT_BYTES } from '../pane/limits.ts';
import { type CutReason, hasHadOtherInput, PanePaste, type PanePasteOptions } from '../pane/pane-paste.ts';
import type { PanePasteState } from '../protocol/messages.ts';
import type { ClientView } from './client-view.ts';
import type { ClientScreen } from './screen.ts';

export const UNREAD_INPUT_NOTICE = `input dropped: the program has not read the last ${MAX_QUEUED_INPUT_BYTES / 2 ** 20} MB`;

const CUT_NOTICES: Record<CutReason | 'dialog-closed', string> = {
  overflow: UNREAD_INPUT_NOTICE,
  'program-left': 'the paste was cut short: its program stopped reading it',
  'other-input': 'the paste was cut short: other input came to its pane',
  'server-changed': 'the paste was cut short: the server was replaced',
  'dialog-closed': 'the paste was cut short: its dialog closed',
};
const CUT_NOTICE_MS = 10_000;

/** What became of the bytes that a client sent before it reconnected. */
export interface PasteHistory {
  /** None is missing or in doubt. */
  isUnbroken: boolean;
  hasCrashed: boolean;
}

export interface PasteParts extends Pick<Core, 'panes' | 'changes'> {
  readonly attention: Pick<Attention, 'watchOf'>;
}

export interface PasteClient
  extends Pick<ClientView, 'connection' | 'dialog' | 'inputPane' | 'readOnly'>,
    Pick<Viewer, 'showMessage'> {
  readonly screen: Pick<ClientScreen, 'sceneChanged'>;
}

/** The pastes that come from one client's terminal, one after another. */
export class ClientPaste {
  /** The latest paste's, and those of earlier ones that a program has not finished reading. */
  private panes: PanePaste[] = [];
  private dialog: { target: Dialog; decoder: InstanceType<typeof TextDecoder> } | undefined;
  private isOpen = false;
  /** Kept until the paste ends, so that the notice of an open paste does not hide it. */
  private cutNotice: string | undefined;

  /** `changed` is called when `paneStates` has changed other than by a read. */
  constructor(
    private readonly parts: PasteParts,
    private readonly client: PasteClient,
    private readonly changed: () => void,
  ) {}

  paneStates(): PanePasteState[] {
    return this.panes.flatMap((pane) => pane.state() ?? []);
  }

  /** The text must wait for the promise, if there is one. */
  start(): Promise<unknown> | undefined {
    const { client } = this;
    const { dialog } = client;
    const { panes, changes, attention } = this.parts;
    const pane = client.inputPane();
    this.isOpen = true;
    if (!pane && dialog) this.dialog = { target: dialog, decoder: new TextDecoder() };
    if (!pane || client.readOnly) return undefined;
    if (panes.fitted(pane).copyMode) {
      panes.fitted(pane).copyMode = undefined;
      changes.structureChanged();
    }
    const targets = panes.inputTargets(pane);
    for (const live of targets) attention.watchOf(live.pane).userTyped();
    const started = targets.map((live) => PanePaste.create(live, this.paneOptions()));
    this.panes = [...this.panes.filter((each) => each.state()), ...started];
    // It is recorded first, so that no crash can leave a start marker that nobody knows of.
    this.changed();
    for (const each of started) each.start();
    changes.agentChanged();
    const searches = started.flatMap(({ findingProgram }) => findingProgram ?? []);
    return searches.length > 0 ? Promise.all(searches) : undefined;
  }

  write(bytes: Uint8Array): void {
    const { dialog, client } = this;
    for (const pane of this.panes) pane.write(bytes);
    if (!dialog) return;
    if (dialog.target !== client.dialog) this.noteCut('dialog-closed');
    else dialog.target.paste?.(dialog.decoder.decode(bytes, { stream: true }));
  }

  end(): void {
    if (!this.isOpen) return;
    const { client } = this;
    for (const pane of this.panes) pane.end();
    if (this.dialog) client.screen.sceneChanged();
    this.isOpen = false;
    this.dialog = undefined;
    this.showCutNotice();
    this.parts.changes.agentChanged();
  }

  checkPrograms(): void {
    for (const pane of this.panes) pane.checkProgram();
  }

  suspend(): void {
    // All are checked first: a cut records the others too, and they must still count as open.
    this.checkPrograms();
    for (const pane of this.panes) pane.suspend();
    this.isOpen = false;
  }

  /** Each pane's paste goes on if no byte of it is missing, and is otherwise ended there. */
  resume(states: PanePasteState[], { isUnbroken, hasCrashed }: PasteHistory): void {
    const { panes } = this.parts;
    const { connection } = this.client;
    this.isOpen = true;
    for (const state of states) {
      const live = panes.find(state.pane);
      if (!state.isOpen) {
        if (live && live.pane.pastingClientPid === undefined)
          this.panes.push(PanePaste.resume(live, state, this.paneOptions()));
        continue;
      }
      // After a crash the pane's checkpoint may be older than the paste.
      if (live && (live.pane.pastingClientPid === connection.pid || (hasCrashed && !hasHadOtherInput(live)))) {
        const paste = PanePaste.resume(live, state, this.paneOptions());
        this.panes.push(paste);
        if (!isUnbroken) paste.cut('server-changed');
      } else this.noteCut('server-changed');
    }
    // The checkpoint may also be newer than the client's knowledge, or older than the paste's end.
    for (const live of panes.all()) {
      const isResumed = states.some((state) => state.pane === live.pane.id);
      if (live.pane.pastingClientPid === connection.pid && !isResumed) live.pasteEnded();
    }
  }

  noteCut(reason: keyof typeof CUT_NOTICES): void {
    this.cutNotice ??= CUT_NOTICES[reason];
    if (!this.isOpen) this.showCutNotice();
  }

  private showCutNotice(): void {
    if (this.cutNotice) this.client.showMessage(this.cutNotice, { isError: true, durationMs: CUT_NOTICE_MS });
    this.cutNotice = undefined;
  }

  private paneOptions(): PanePasteOptions {
    return {
      clientPid: this.client.connection.pid,
      cut: (reason) => {
        this.noteCut(reason);
        this.changed();
      },
      drained: this.changed,
    };
  }
}
