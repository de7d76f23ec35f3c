/** Follows a client's keys through the key tables, as tmux does. */
import type { Key } from '../../vt/input/key.ts';
import { bindingNames } from '../../vt/input/key-names.ts';
import { isFromJcuken, withJcukenBase } from '../../vt/input/layouts.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import { type Binding, findBinding, modeTableOf } from '../model/keys/bindings.ts';
import { getOption } from '../model/options/store.ts';
import type { Pane } from '../model/state.ts';
import type { Viewer } from '../model/viewers.ts';
import type { Core } from '../pane/core.ts';
import type { ClientView } from './client-view.ts';
import type { MouseEvent } from './mouse-event.ts';
import type { ClientScreen } from './screen.ts';

const PREFIX = 'prefix';
/** What a client that only watches may still do. */
const READ_ONLY_COMMANDS: unknown[] = ['detach-client', 'switch-client', 'list-keys', 'refresh-client', 'review'];

/** The key or mouse event that ran a binding. */
export interface Trigger {
  key?: Key;
  mouse?: MouseEvent;
}

interface KeyClient
  extends Pick<ClientView, 'session' | 'activePane' | 'isBoardOnly' | 'readOnly'>,
    Pick<Viewer, 'showMessage'> {
  readonly screen: Pick<ClientScreen, 'sceneChanged'>;
  run(commands: ParsedCommand[], trigger: Trigger): void;
  leave(reason: undefined): void;
}

export class KeyReader {
  /** The key after the prefix has not come for a while, so the screen lists the keys. */
  showsKeyGuide = false;
  private lastKey: Key | undefined;
  /** The latest prefix was typed in that layout. */
  private isLayoutJcuken = false;
  private entered: string | undefined;
  /** Runs while a key that repeats can be pressed again. */
  private repeatTimer: NodeJS.Timeout | undefined;
  private guideTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: Pick<Core, 'state' | 'panes'>,
    private readonly client: KeyClient,
  ) {}

  get table(): string {
    return this.entered ?? getOption(this.client.session, 'key-table');
  }

  get isPastPrefix(): boolean {
    return this.entered !== undefined;
  }

  /** The table that waits for a key with no time limit. */
  get pendingTable(): string | undefined {
    return this.repeatTimer ? undefined : this.entered;
  }

  enterTable(table: string | undefined, repeatMs = 0): void {
    const { client } = this;
    clearTimeout(this.repeatTimer);
    clearTimeout(this.guideTimer);
    if (table !== this.entered || this.showsKeyGuide) client.screen.sceneChanged();
    this.entered = table;
    this.showsKeyGuide = false;
    this.repeatTimer = repeatMs > 0 ? setTimeout(() => this.reset(), repeatMs) : undefined;
    const guideDelayMs =
      table === undefined || repeatMs > 0 || client.isBoardOnly ? 0 : getOption(client.session, 'prefix-help-time');
    if (guideDelayMs === 0) return;
    this.guideTimer = setTimeout(() => {
      this.showsKeyGuide = true;
      client.screen.sceneChanged();
    }, guideDelayMs);
  }

  reset(): void {
    this.enterTable(undefined);
  }

  isPrefix(key: Key, names = bindingNames(key)): boolean {
    const { session } = this.client;
    return names.includes(getOption(session, 'prefix')) || names.includes(getOption(session, 'prefix2'));
  }

  /** The name of the first command that the key runs after the prefix. */
  commandAfterPrefix(key: Key): unknown {
    return findBinding(this.parts.state.keyTables, PREFIX, bindingNames(key), { orAny: false })?.commands[0]?.words[0];
  }

  /** Returns false for a key that belongs to the pane. */
  take(key: Key): boolean {
    const { activePane } = this.client;
    // A key that follows the prefix closely is sent before the terminal has been asked for base keys.
    const names = bindingNames(this.isLayoutJcuken && this.entered === PREFIX ? withJcukenBase(key) : key);
    this.lastKey = key;
    if (this.isPrefix(key, names) && (this.entered !== PREFIX || this.repeatTimer)) {
      this.isLayoutJcuken = isFromJcuken(key);
      this.enterTable(PREFIX);
      return true;
    }
    return this.runBindingFor(names, activePane) || this.parts.panes.fitted(activePane).copyMode !== undefined;
  }

  takeMouse(names: string[], event: MouseEvent): boolean {
    return this.runBindingFor(names, event.where === 'Pane' ? event.place.pane : undefined, event);
  }

  runCommands(commands: ParsedCommand[], mouse?: MouseEvent): void {
    const { client } = this;
    if (client.isBoardOnly) {
      if (commands[0]?.words[0] === 'detach-client') client.leave(undefined);
    } else if (client.readOnly && !commands.every(({ words }) => READ_ONLY_COMMANDS.includes(words[0]))) {
      if (!mouse) client.showMessage('client is read-only', { isError: true });
    } else client.run(commands, mouse ? { mouse } : { key: this.lastKey });
  }

  private runBindingFor(names: string[], pane: Pane | undefined, mouse?: MouseEvent): boolean {
    const { entered } = this;
    const { keyTables } = this.parts.state;
    const isRepeating = this.repeatTimer !== undefined;
    const pending = entered === undefined ? undefined : findBinding(keyTables, entered, names, { orAny: !mouse });
    if (pending && (pending.repeats || !isRepeating)) return this.run(pending, entered, mouse);
    if (entered !== undefined) this.reset();
    const inMode =
      pane && this.parts.panes.fitted(pane).copyMode
        ? findBinding(keyTables, modeTableOf(pane), names, { orAny: !mouse })
        : undefined;
    const binding = inMode ?? findBinding(keyTables, this.table, names, { orAny: !mouse });
    return binding ? this.run(binding, undefined, mouse) : entered !== undefined && !isRepeating;
  }

  private run({ commands, repeats }: Binding, table: string | undefined, mouse: MouseEvent | undefined): true {
    const repeatMs = repeats && table !== undefined ? getOption(this.client.session, 'repeat-time') : 0;
    this.enterTable(repeatMs > 0 ? table : undefined, repeatMs);
    this.runCommands(commands, mouse);
    return true;
  }
}
