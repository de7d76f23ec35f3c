/** Follows a client's keys through the key tables, as tmux does. */

import type { Key } from '../../vt/input/key.ts';
import { bindingNames } from '../../vt/input/key-names.ts';
import { ANY_KEY, type Binding } from '../keys/bindings.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import { getOption } from '../options/store.ts';
import type { Client } from './client.ts';

const ROOT = 'root';
const PREFIX = 'prefix';
/** What a client that only watches may still do. */
const WATCHER_COMMANDS: unknown[] = ['detach-client', 'switch-client', 'list-keys', 'refresh-client'];

export class KeyReader {
  table = ROOT;
  /** Runs while a key that repeats can be pressed again. */
  private repeatTimer: NodeJS.Timeout | undefined;

  constructor(private readonly client: Client) {}

  get isPastPrefix(): boolean {
    return this.table !== ROOT;
  }

  enterTable(table: string): void {
    clearTimeout(this.repeatTimer);
    this.repeatTimer = undefined;
    if (table !== this.table) this.client.screen.sceneChanged();
    this.table = table;
  }

  reset(): void {
    this.enterTable(ROOT);
  }

  /** Returns false for a key that belongs to the pane. */
  take(key: Key): boolean {
    const { client, table } = this;
    const names = bindingNames(key);
    const isRepeating = this.repeatTimer !== undefined;
    const isPrefix =
      names.includes(getOption(client.session, 'prefix')) || names.includes(getOption(client.session, 'prefix2'));
    if (isPrefix && (table !== PREFIX || isRepeating)) {
      this.enterTable(PREFIX);
      return true;
    }
    const binding = this.find(table, names);
    if (binding && (binding.repeats || !isRepeating)) {
      this.run(binding, table);
      return true;
    }
    if (table === ROOT) return false;
    this.reset();
    const fallback = this.find(ROOT, names);
    if (fallback) this.run(fallback, ROOT);
    return fallback !== undefined || !isRepeating;
  }

  private find(tableName: string, names: string[]): Binding | undefined {
    const table = this.client.server.state.keyTables.get(tableName);
    return table?.get(names.find((name) => table.has(name)) ?? ANY_KEY);
  }

  private run({ commands, repeats }: Binding, table: string): void {
    const { client } = this;
    const repeatMs = repeats ? getOption(client.session, 'repeat-time') : 0;
    this.enterTable(repeatMs > 0 ? table : ROOT);
    if (repeatMs > 0) this.repeatTimer = setTimeout(() => this.reset(), repeatMs);
    this.runCommands(commands);
  }

  runCommands(commands: ParsedCommand[]): void {
    const { client } = this;
    if (!client.readOnly || commands.every(({ words }) => WATCHER_COMMANDS.includes(words[0]))) client.run(commands);
    else client.showMessage('client is read-only', { isError: true });
  }
}
