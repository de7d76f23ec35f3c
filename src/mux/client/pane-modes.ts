/**
 * In tmux a chooser or the clock is a mode of a pane, and in qtm it is a dialog of a client. This joins the two. With no
 * terminal to show it, the dialog waits in its pane until one looks there.
 */
import type { Dialog, DialogHost } from '../../ui/dialogs/dialog.ts';
import type { Key } from '../../vt/input/key.ts';
import type { Pane } from '../model/state.ts';
import type { Client } from './client.ts';

export interface PaneMode {
  /** As `pane_mode` gives it. */
  name: 'tree-mode' | 'buffer-mode' | 'client-mode' | 'clock-mode';
  /** A command line opened it, and not a key. */
  isScripted: boolean;
  /** `client` is whom the choice is for. */
  dialogFor(client: Client, host: DialogHost): Dialog;
}

interface ShownMode {
  mode: PaneMode;
  client: Client;
  /** Its own dialog, and the questions that that has asked. The mode lasts while the client shows one of them. */
  dialogs: WeakSet<Dialog>;
}

/** Holds a dialog that no terminal shows, while `send-keys` works it. */
class UnseenHost implements DialogHost {
  readonly readOnly = false;
  dialog: Dialog | undefined;

  constructor(private readonly client: Client) {}

  open(dialog: Dialog | undefined): void {
    this.dialog = dialog;
  }

  showMessage(text: string): void {
    this.client.showMessage(text);
  }

  press(key: Key): void {
    const outcome = this.dialog?.key(key);
    if (!outcome || outcome === 'pass') return;
    this.dialog = undefined;
    if (outcome !== 'close') outcome();
  }
}

export class PaneModes {
  private readonly waiting = new WeakMap<Pane, { mode: PaneMode; host?: UnseenHost }>();
  private readonly shown = new WeakMap<Pane, ShownMode>();

  nameOf(pane: Pane): PaneMode['name'] | undefined {
    return (this.waiting.get(pane) ?? this.stillShown(pane))?.mode.name;
  }

  /** `terminal` is the client that shows it, if there is one. */
  enter(pane: Pane, mode: PaneMode, terminal: Client | undefined): void {
    if (!terminal) {
      this.waiting.set(pane, { mode });
      return;
    }
    this.waiting.delete(pane);
    const dialogs = new WeakSet<Dialog>();
    const host: DialogHost = {
      readOnly: terminal.readOnly,
      get dialog() {
        return terminal.dialog;
      },
      open(dialog) {
        if (dialog) dialogs.add(dialog);
        terminal.open(dialog);
      },
      showMessage: (text, options) => terminal.showMessage(text, options),
    };
    this.shown.set(pane, { mode, client: terminal, dialogs });
    host.open(mode.dialogFor(terminal, host));
  }

  leave(pane: Pane): void {
    this.waiting.delete(pane);
    this.stillShown(pane)?.client.open(undefined);
  }

  /** Opens what waits in the pane that this client is looking at. */
  showWaiting(client: Client): void {
    if (client.control || client.dialog || client.readOnly || client.isBoardOnly) return;
    const waiting = this.waiting.get(client.activePane);
    if (waiting) this.enter(client.activePane, waiting.mode, client);
  }

  /**
   * Whether the pane's mode takes the keys of `send-keys`. A dialog that someone opened with a key takes only what their own
   * bindings send, so that a script which is typing into the pane makes no choice for them. `asker` is the client whose
   * command it is.
   */
  takesKeys(pane: Pane, asker: Client | undefined): boolean {
    const shown = this.stillShown(pane);
    return shown ? shown.mode.isScripted || shown.client === asker : this.waiting.has(pane);
  }

  /** `sender` is whom a dialog that no terminal shows acts for. */
  press(pane: Pane, key: Key, sender: Client | undefined): void {
    const viewer = this.stillShown(pane)?.client;
    if (viewer) {
      viewer.dialog?.refresh?.();
      viewer.follow(viewer.dialog?.key(key));
      return;
    }
    const waiting = this.waiting.get(pane);
    // As in tmux, a mode with no client to act for drops the key.
    if (!waiting || !sender) return;
    if (!waiting.host) {
      waiting.host = new UnseenHost(sender);
      waiting.host.open(waiting.mode.dialogFor(sender, waiting.host));
    }
    waiting.host.dialog?.refresh?.();
    waiting.host.press(key);
    if (!waiting.host.dialog && this.waiting.get(pane) === waiting) this.waiting.delete(pane);
  }

  private stillShown(pane: Pane): ShownMode | undefined {
    const shown = this.shown.get(pane);
    return shown?.client.dialog && shown.dialogs.has(shown.client.dialog) ? shown : undefined;
  }
}
