/** Sends each thing that a client's terminal says to whoever it is for: a dialog, a binding, or a pane. */

import { InputDecoder } from '../../vt/input/decoder.ts';
import type { InputEvent } from '../../vt/input/events.ts';
import { isModifierKey, type Key } from '../../vt/input/key.ts';
import { keyName } from '../../vt/input/key-names.ts';
import { getOption } from '../options/store.ts';
import type { Client } from './client.ts';
import { MouseRouter } from './mouse.ts';
import { type PasteSink, startPaste, UNREAD_INPUT_NOTICE } from './paste.ts';

/** More keys than a keyboard can hold down. A terminal that reports no releases would otherwise fill the set. */
const MAX_WITHHELD_KEYS = 64;

/** Some terminals claim the kitty protocol and still send a bare ESC, so the claim counts once a key has come in it. */
const KITTY_KEY = /\x1b\[\d[\d;:]*u/;
const UNPROVEN_KITTY_ESCAPE_MS = 250;

export class ClientInput {
  private readonly decoder = new InputDecoder((event) => this.client.server.guard('input', () => this.route(event)));
  readonly mouse: MouseRouter;
  /** Keys whose press qtm kept for itself. A pane that asked for releases must not get theirs. */
  private readonly withheld = new Set<Key['code']>();
  private paste: PasteSink | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly client: Client) {
    this.mouse = new MouseRouter(client);
  }

  receive(bytes: Buffer): void {
    const { decoder, client } = this;
    clearTimeout(this.timer);
    const { kittyKeyboard } = client.outer.capabilities;
    decoder.kittyConfirmed ||= kittyKeyboard && bytes.includes(0x1b) && KITTY_KEY.test(bytes.toString('latin1'));
    decoder.escapeTimeoutMs = Math.max(
      getOption(client.server.state, 'escape-time'),
      kittyKeyboard ? UNPROVEN_KITTY_ESCAPE_MS : 0,
    );
    decoder.write(bytes);
    const wait = decoder.pendingTimeoutMs();
    this.timer = wait === undefined ? undefined : setTimeout(() => this.expireUnlessMoreCame(), wait);
  }

  stop(): void {
    this.mouse.stop();
    clearTimeout(this.timer);
    this.paste?.end();
  }

  /** Timers run before reads, so after a busy spell the rest of a sequence may be waiting unread. */
  private expireUnlessMoreCame(): void {
    const { timer } = this;
    setImmediate(() => this.timer === timer && this.decoder.expire());
  }

  private route(event: InputEvent): void {
    const { client } = this;
    if (event.type === 'reply') client.outer.learn(event.reply);
    if (!client.server.clients.has(client)) return;
    switch (event.type) {
      case 'key':
        this.routeKey(event.key);
        return;
      case 'mouse':
        this.mouse.route(event.mouse);
        return;
      case 'focus':
        client.focused = event.focused;
        if (event.focused) client.touch();
        client.server.settle();
        return;
      case 'paste-start':
        client.touch();
        client.keys.reset();
        this.paste = startPaste(client);
        return;
      case 'paste':
        this.paste?.write(event.bytes);
        return;
      case 'paste-end':
        this.paste?.end();
        this.paste = undefined;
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
    if (client.readOnly || !pane || (client.server.host(pane).copyMode && !client.dialog)) return;
    for (const host of client.server.inputTargets(pane)) {
      if (key.action !== 'release' && !isModifierKey(key)) host.watch.userTyped(keyName(key));
      if (!host.sendKeys([key])) client.showMessage(UNREAD_INPUT_NOTICE, { isError: true });
    }
  }
}
