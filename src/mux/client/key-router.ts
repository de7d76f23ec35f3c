/** Gives a client's key to its dialog, to a binding or to a pane, and knows whether the user typed it. */
import type { Outcome } from '../../ui/dialogs/dialog.ts';
import { isModifierKey, type Key, Modifier, pressOf } from '../../vt/input/key.ts';
import { asLegacyKey, keyName } from '../../vt/input/key-names.ts';
import type { ClientView } from './client-view.ts';
import type { KeyReader } from './key-reader.ts';
import { type PasteClient, type PasteParts, UNREAD_INPUT_NOTICE } from './paste.ts';
import type { ClientScreen } from './screen.ts';

/** More keys than a keyboard can hold down. A terminal that reports no releases would otherwise fill the set. */
const MAX_WITHHELD_KEYS = 64;

export interface KeyRouterClient extends PasteClient, Pick<ClientView, 'keyCount' | 'isBoardOnly'> {
  readonly screen: Pick<ClientScreen, 'sceneChanged' | 'keyWasPressed'>;
  readonly keys: Pick<KeyReader, 'take' | 'reset' | 'isPrefix' | 'isPastPrefix' | 'commandAfterPrefix'>;
  touch(): void;
  clearMessage(): void;
  clearNotices(): void;
  open(dialog: undefined): void;
  follow(outcome: Outcome): void;
}

export class KeyRouter {
  /** The key in hand came from the terminal, and so did the prefix before it. No command can make this true. */
  isInTypedKey = false;
  /** The latest key came from `send-keys -K`. */
  private followsSentKey = false;
  /** Keys whose press qtm kept for itself. A pane that asked for releases must not get theirs. */
  private readonly withheld = new Set<Key['code']>();

  /** `recordEvent` is called just before a key goes into a pane. */
  constructor(
    private readonly parts: PasteParts,
    private readonly client: KeyRouterClient,
    private readonly recordEvent: () => void,
  ) {}

  routeTyped(key: Key): void {
    const afterEscape = this.keyAfterEscape(key);
    if (afterEscape) {
      this.routeTyped(pressOf('Escape'));
      this.routeTyped(afterEscape);
      return;
    }
    this.isInTypedKey = !(this.followsSentKey && this.client.keys.isPastPrefix);
    if (key.action !== 'release' && !isModifierKey(key)) this.followsSentKey = false;
    try {
      this.route(key);
    } finally {
      this.isInTypedKey = false;
    }
  }

  /** For a key from a command, which a typed key's own binding or hook may have run. */
  routeSent(key: Key): void {
    this.isInTypedKey = false;
    this.followsSentKey = true;
    this.route(key);
  }

  route(key: Key): void {
    const { client, withheld } = this;
    if (key.action === 'release' || isModifierKey(key)) {
      if (!withheld.delete(key.code)) this.sendToPane(key);
      return;
    }
    client.touch();
    client.clearMessage();
    client.clearNotices();
    if (
      client.dialog?.pasteImage &&
      client.keys.isPastPrefix &&
      client.keys.commandAfterPrefix(key) === 'paste-image'
    ) {
      client.keys.reset();
      client.dialog.pasteImage();
      withheld.add(key.code);
      client.screen.sceneChanged();
      return;
    }
    if (client.dialog?.allowsPrefix && client.keys.isPastPrefix && !client.isBoardOnly) client.open(undefined);
    const dialog =
      client.dialog?.allowsPrefix && (client.keys.isPastPrefix || client.keys.isPrefix(key))
        ? undefined
        : client.dialog;
    const outcome = dialog?.key(asLegacyKey(key));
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

  /**
   * Escape and the next key read as that key with Alt when they arrive together, as on a busy machine or a slow link. No
   * dialog has a use for Alt with the prefix or with Escape, so there they are two keys. A pane may have a use for them.
   */
  private keyAfterEscape(key: Key): Key | undefined {
    const { dialog, keys } = this.client;
    if (!dialog || dialog.paneId !== undefined || key.action !== 'press' || !(key.modifiers & Modifier.Alt))
      return undefined;
    const plain = pressOf(key.code, key.modifiers & ~Modifier.Alt);
    const isCommand = plain.code === 'Escape' || (plain.modifiers & Modifier.Ctrl && keys.isPrefix(plain));
    return isCommand && !keys.isPrefix(key) ? plain : undefined;
  }

  private sendToPane(key: Key): void {
    const { client } = this;
    const pane = client.inputPane();
    if (client.readOnly || !pane || (this.parts.panes.fitted(pane).copyMode && !client.dialog)) return;
    if (key.action !== 'release' && !isModifierKey(key)) client.keyCount++;
    for (const live of this.parts.panes.inputTargets(pane)) {
      if (key.action !== 'release' && !isModifierKey(key))
        this.parts.attention.watchOf(live.pane).userTyped(keyName(asLegacyKey(key)));
      if (!live.sendKeys([key], this.recordEvent)) client.showMessage(UNREAD_INPUT_NOTICE, { isError: true });
    }
  }
}
