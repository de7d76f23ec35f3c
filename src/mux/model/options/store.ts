/** Option values at one level (a pane, a window, a session or a global one), inheriting from the level above. */
import { OPTIONS, type OptionName, type OptionType, optionDefinition } from './table.ts';

export type OptionValue = string | number | boolean | string[];

export interface Options {
  values: Map<string, OptionValue>;
  parent?: Options;
}

export function createOptions(parent?: Options): Options {
  return { values: new Map(), parent };
}

/** What was set here or above, without the default. */
export function inheritedValue(options: Options, name: string): OptionValue | undefined {
  return options.values.get(name) ?? (options.parent && inheritedValue(options.parent, name));
}

export function effectiveValue(options: Options, name: string): OptionValue | undefined {
  return inheritedValue(options, name) ?? (optionDefinition(name)?.default as OptionValue | undefined);
}

export function getOption<Name extends OptionName>(owner: { options: Options }, name: Name): OptionType<Name> {
  return (inheritedValue(owner.options, name) ?? OPTIONS[name].default) as OptionType<Name>;
}
