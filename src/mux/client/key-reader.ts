/** Follows a client's keys through the key tables, as tmux does. */
import type { Key } from '../../vt/input/key.ts';
import { bindingNames } from '../../vt/input/key-names.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import { type Binding, findBinding, modeTableOf } from '../model/keys/bindings.ts';
import { getOption } from '../model/options/store.ts';
import type { Pane } from '../model/state.ts';
import type { Client } from './client.ts';
import type { MouseEvent } from './mouse.ts';

const PREFIX = 'prefix';
/** What a client that only watches may still do. */
const WATCHER_COMMANDS: unknown[] = ['detach-client', 'switch-client', 'list-keys', 'refresh-client'];

export class KeyReader {
  /** A key is awaited and has not come, so the screen shows which there are. */
  isHesitating = false;
  private lastKey: Key | undefined;
  private entered: string | undefined;
  /** Runs while a key that repeats can be pressed again. */
  private repeatTimer: NodeJS.Timeout | undefined;
  private pauseTimer: NodeJS.Timeout | undefined;

  constructor(private readonly client: Client) {}

  get table(): string {
    return this.entered ?? getOption(this.client.session, 'key-table');
  }

  get isPastPrefix(): boolean {
    return this.entered !== undefined;
  }

  enterTable(table: string | undefined, repeatMs = 0): void {
    const { client } = this;
    clearTimeout(this.repeatTimer);
    clearTimeout(this.pauseTimer);
    if (table !== this.entered || this.isHesitating) client.screen.sceneChanged();
    this.entered = table;
    this.isHesitating = false;
    this.repeatTimer = repeatMs > 0 ? setTimeout(() => this.reset(), repeatMs) : undefined;
    const pauseMs =
      table === undefined || repeatMs > 0 || client.isBoardOnly ? 0 : getOption(client.session, 'prefix-help-time');
    if (pauseMs === 0) return;
    this.pauseTimer = setTimeout(() => {
      this.isHesitating = true;
      client.screen.sceneChanged();
    }, pauseMs);
  }

  reset(): void {
    this.enterTable(undefined);
  }

  isPrefix(key: Key, names = bindingNames(key)): boolean {
    const { session } = this.client;
    return names.includes(getOption(session, 'prefix')) || names.includes(getOption(session, 'prefix2'));
  }

  /** Returns false for a key that belongs to the pane. */
  take(key: Key): boolean {
    const { activePane, server } = this.client;
    const names = bindingNames(key);
    this.lastKey = key;
    if (this.isPrefix(key, names) && (this.entered !== PREFIX || this.repeatTimer)) {
      this.enterTable(PREFIX);
      return true;
    }
    return this.follow(names, activePane) || server.panes.fitted(activePane).copyMode !== undefined;
  }

  takeMouse(names: string[], event: MouseEvent): boolean {
    return this.follow(names, event.where === 'Pane' ? event.place.pane : undefined, event);
  }

  runCommands(commands: ParsedCommand[], mouse?: MouseEvent): void {
    const { client } = this;
    if (client.isBoardOnly) {
      if (commands[0]?.words[0] === 'detach-client') client.leave(undefined);
    } else if (client.readOnly && !commands.every(({ words }) => WATCHER_COMMANDS.includes(words[0]))) {
      if (!mouse) client.showMessage('client is read-only', { isError: true });
    } else
      client.run(commands, {
        ...client.asCaller(),
        key: mouse ? undefined : this.lastKey,
        mouse,
        current: mouse?.place,
      });
  }

  private follow(names: string[], pane: Pane | undefined, mouse?: MouseEvent): boolean {
    const { client, entered } = this;
    const { keyTables } = client.server.state;
    const isRepeating = this.repeatTimer !== undefined;
    const pending = entered === undefined ? undefined : findBinding(keyTables, entered, names, !mouse);
    if (pending && (pending.repeats || !isRepeating)) return this.run(pending, entered, mouse);
    if (entered !== undefined) this.reset();
    const inMode =
      pane && client.server.panes.fitted(pane).copyMode
        ? findBinding(keyTables, modeTableOf(pane), names, !mouse)
        : undefined;
    const binding = inMode ?? findBinding(keyTables, this.table, names, !mouse);
    return binding ? this.run(binding, undefined, mouse) : entered !== undefined && !isRepeating;
  }

  private run({ commands, repeats }: Binding, table: string | undefined, mouse: MouseEvent | undefined): true {
    const repeatMs = repeats && table !== undefined ? getOption(this.client.session, 'repeat-time') : 0;
    this.enterTable(repeatMs > 0 ? table : undefined, repeatMs);
    this.runCommands(commands, mouse);
    return true;
  }
}
