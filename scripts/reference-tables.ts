/** The tables that qtm runs on, as the reference pages and the man page list them. */
import { DEFAULT_KEYS } from '../src/mux/model/keys/defaults.ts';
import type { OptionDefinition } from '../src/mux/model/options/definition.ts';
import type { OptionValue } from '../src/mux/model/options/store.ts';
import { OPTIONS } from '../src/mux/model/options/table.ts';
import { printOptionValue } from '../src/mux/model/options/values.ts';

export const INTRODUCTIONS = {
  options:
    "`set -g NAME VALUE` sets an option for all. Without `-g`, it is set for the target's session or window, and with `-p` for its pane.",
  formats:
    'Write one as `#{name}`. Flags are 1 or 0, and times are seconds since the epoch. Options and environment variables can be named too, and an unknown name gives nothing.',
  keys: '`C-` is Ctrl, `M-` Alt and `S-` Shift. Keys of the `prefix` table follow `C-b`; one that repeats can be pressed again without it.',
};

function valuesOf(option: OptionDefinition): string {
  if (option.type === 'choice') return option.choices.map((choice) => `\`${choice}\``).join(', ');
  if (option.type === 'number') return option.max >= 2 ** 31 - 1 ? 'number' : `${option.min} to ${option.max}`;
  return option.type === 'flag' ? '`on`, `off`' : option.type;
}

export const OPTION_GROUPS = ['server', 'session', 'window', 'pane'].map((scope) => ({
  title: `Of a ${scope}`,
  options: Object.entries<OptionDefinition>(OPTIONS)
    .filter(([, option]) => option.scope === scope)
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, option]) => ({
      name,
      values: valuesOf(option),
      // That one is far too long for a table, and its description says what it holds.
      initial: name === 'status-format' ? '' : printOptionValue(option.default as OptionValue),
      meaning: option.description,
    })),
}));

export const KEY_TABLES = Object.entries(DEFAULT_KEYS)
  .filter(([, keys]) => keys.length > 0)
  .map(([name, keys]) => ({
    name,
    keys: keys.map(([key, note, commands, repeats]) => ({
      key,
      meaning: note + (repeats ? ' (repeats)' : ''),
      commands,
    })),
  }));
