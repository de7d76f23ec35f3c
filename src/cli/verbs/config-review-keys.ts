/** The keys that a config will leave the user with. It binds them by the server's own rules, in tables of its own. */
import type { ParsedCommand } from '../../mux/language/syntax.ts';
import { bindKey, type KeyTables } from '../../mux/model/keys/bindings.ts';
import { bindDefaultKeys, DEFAULT_KEYS, moveToSpareKey, ownCommandOn } from '../../mux/model/keys/defaults.ts';
import { optionDefinition } from '../../mux/model/options/table.ts';
import { alignedColumns } from '../../ui/columns.ts';

export class KeyForecast {
  private readonly tables: KeyTables = new Map();
  private readonly prefixes = new Map<string, string>();

  constructor() {
    bindDefaultKeys(this.tables);
  }

  /** `option` is `prefix` or `prefix2`. With no key, it goes back to its default. */
  setPrefix(option: string, key: string | undefined): void {
    if (key === undefined) this.prefixes.delete(option);
    else this.prefixes.set(option, key);
  }

  bind(table: string, key: string, commands: ParsedCommand[]): void {
    const displaced = this.tables.get(table)?.get(key);
    bindKey(this.tables, table, key, { commands, repeats: false });
    if (displaced && table === 'prefix') moveToSpareKey(this.tables, displaced);
  }

  /** With no key, it unbinds them all. */
  unbind(table: string, key: string | undefined): void {
    if (key === undefined) this.tables.get(table)?.clear();
    else this.tables.get(table)?.delete(key);
  }

  /** The prefix, and a row for each of qtm's own commands. */
  describe(): string {
    const prefixes = ['prefix', 'prefix2']
      .map((option) => this.prefixes.get(option) ?? String(optionDefinition(option)?.default))
      .filter((key) => key.toLowerCase() !== 'none');
    const rows = DEFAULT_KEYS.prefix
      .filter(([key]) => ownCommandOn(key))
      .map(([usualKey, note, command]) => {
        const keys = this.keysOf('prefix', command);
        const [rootKey] = this.keysOf('root', command);
        if (keys.length === 0 || prefixes.length === 0)
          return rootKey ? [`  ${rootKey}`, note] : ['  no key', `${note} (bind ${command})`];
        if (keys.includes(usualKey)) return [`  ${prefixes[0]} ${usualKey}`, note];
        return [`  ${prefixes[0]} ${keys[0]}`, `${note} (moved from ${usualKey})`];
      });
    const lead = prefixes.length > 0 ? `Your prefix will be ${prefixes.join(' or ')}` : 'You will have no prefix';
    return `${lead}. These will be the keys of qtm's own commands:\n${alignedColumns(rows)}`;
  }

  private keysOf(table: string, command: string): string[] {
    return [...(this.tables.get(table) ?? [])]
      .filter(([, { commands }]) => commands[0]?.words[0] === command)
      .map(([key]) => key);
  }
}
