import { UserError } from '../../errors.ts';
import { quoteWord } from '../../language/printer.ts';
import type { Place } from '../../model/state.ts';
import { effectiveValue, type Options, type OptionValue } from '../../options/store.ts';
import { OPTIONS, type OptionScope, optionDefinition } from '../../options/table.ts';
import { isUserOption, parseOptionValue, printOptionValue, resolveOptionName } from '../../options/values.ts';
import { isExecutable } from '../../pane/program.ts';
import type { Command, Context } from '../definition.ts';
import { expand } from '../formats.ts';
import { optionalTarget } from '../targets/find.ts';

interface Level {
  options: Options;
  scope: OptionScope;
  place?: Place;
}

/** A built-in option knows its own scope. For a user's option, or for none, the flags decide. */
function chooseLevel(context: Context, name: string | undefined, forWindow: boolean): Level {
  const { state, args } = context;
  const byFlags = args.has('s') ? 'server' : args.has('p') ? 'pane' : forWindow || args.has('w') ? 'window' : 'session';
  const own = name === undefined ? undefined : optionDefinition(name)?.scope;
  const scope = own === 'pane' && !args.has('p') ? 'window' : (own ?? byFlags);
  const place = optionalTarget(context, forWindow ? 'window' : 'pane');
  if (scope === 'server') return { scope, place, options: state.options };
  if (args.has('g') && scope !== 'pane') {
    return { scope, place, options: scope === 'session' ? state.sessionDefaults : state.windowDefaults };
  }
  if (!place) throw new UserError(args.has('t') ? `no such ${scope}: ${args.value('t')}` : `no current ${scope}`);
  return { scope, place, options: place[scope].options };
}

/** With `-q`, an unknown option or target is no error. */
function unlessQuiet<Found>({ args }: Context, find: () => Found): Found | undefined {
  try {
    return find();
  } catch (error) {
    if (error instanceof UserError && args.has('q')) return undefined;
    throw error;
  }
}

function findOption(context: Context, forWindow: boolean): (Level & { name: string }) | undefined {
  return unlessQuiet(context, () => {
    const name = resolveOptionName(expand(context, context.args.text(0) as string));
    return { ...chooseLevel(context, name, forWindow), name };
  });
}

function setOption(context: Context, forWindow: boolean): void {
  const { args } = context;
  const found = findOption(context, forWindow);
  if (!found) return;
  const { name, options, place, scope } = found;
  if (args.has('u') || args.has('U')) {
    options.values.delete(name);
    if (args.has('U') && scope === 'window')
      for (const pane of place?.window.panes ?? []) pane.options.values.delete(name);
    return;
  }
  const definition = optionDefinition(name);
  if (args.has('o') && (options.values.has(name) || (definition && !options.parent))) {
    if (args.has('q')) return;
    throw new UserError(`already set: ${name}`);
  }
  const written = args.text(1);
  const text = written !== undefined && args.has('F') ? expand(context, written, place) : written;
  const appends = args.has('a') && text !== undefined && (definition?.type ?? 'string') === 'string';
  const whole = appends ? `${ownValue(options, name) ?? ''}${text}` : text;
  if (name === 'default-shell' && whole !== undefined && !(whole.startsWith('/') && isExecutable(whole))) {
    throw new UserError(`not a suitable shell: ${whole}`);
  }
  const rules = definition ?? { type: 'string', default: '', scope, description: '' };
  options.values.set(name, parseOptionValue(rules, whole, effectiveValue(options, name) ?? ''));
}

/** The global levels hold the defaults. */
function ownValue(options: Options, name: string): OptionValue | undefined {
  return options.parent ? options.values.get(name) : effectiveValue(options, name);
}

function namesAt({ options, scope }: Level): string[] {
  const builtIn = Object.entries(OPTIONS).filter(
    ([, each]) => each.scope === scope || (each.scope === 'pane' && scope === 'window'),
  );
  return [...[...options.values.keys()].filter(isUserOption).sort(), ...builtIn.map(([name]) => name)];
}

function showOptions(context: Context, forWindow: boolean): void {
  const { args, caller } = context;
  const named = args.positional.length > 0 ? findOption(context, forWindow) : undefined;
  const level =
    args.positional.length > 0 ? named : unlessQuiet(context, () => chooseLevel(context, undefined, forWindow));
  if (!level) return;
  const shown = (named ? [named.name] : namesAt(level)).flatMap((name) => {
    const own = ownValue(level.options, name);
    const value = own ?? (args.has('A') ? effectiveValue(level.options, name) : undefined);
    return value === undefined ? [] : [{ name, value, inherited: own === undefined }];
  });
  if (named && shown.length === 0 && isUserOption(named.name) && !args.has('q'))
    throw new UserError(`invalid option: ${named.name}`);
  if (context.json) {
    caller.print(JSON.stringify(Object.fromEntries(shown.map(({ name, value }) => [name, value]))));
    return;
  }
  for (const { name, value, inherited } of shown) {
    const text = printOptionValue(value);
    caller.print(args.has('v') ? text : `${name}${inherited ? '*' : ''} ${quoteWord(text)}`);
  }
}

const WINDOW_LEVEL_FLAGS = {
  g: 'The global value.',
  q: 'Say nothing about an unknown option.',
  't target': 'The session, window or pane.',
};
const LEVEL_FLAGS = {
  ...WINDOW_LEVEL_FLAGS,
  p: "The pane's value.",
  s: "The server's value.",
  w: "The window's value.",
};
const SET_FLAGS = {
  a: 'Append to it.',
  F: 'Expand formats in the value.',
  o: 'Only if it is not set.',
  u: 'Unset it.',
};
const SHOW_FLAGS = { A: 'Inherited values too, marked with `*`.', v: 'Only the value.' };

export const OPTION_COMMANDS: Command[] = [
  {
    name: 'set-option',
    alias: 'set',
    summary: 'Set an option. Names that start with `@` are your own.',
    flags: { ...LEVEL_FLAGS, ...SET_FLAGS, U: "Unset it in the window's panes too." },
    operands: 'option [value]',
    run: (context) => setOption(context, false),
  },
  {
    name: 'set-window-option',
    alias: 'setw',
    summary: 'The same as `set-option -w`.',
    flags: { ...WINDOW_LEVEL_FLAGS, ...SET_FLAGS },
    operands: 'option [value]',
    run: (context) => setOption(context, true),
  },
  {
    name: 'show-options',
    alias: 'show',
    summary: 'Print options.',
    flags: { ...LEVEL_FLAGS, ...SHOW_FLAGS },
    operands: '[option]',
    json: true,
    run: (context) => showOptions(context, false),
  },
  {
    name: 'show-window-options',
    alias: 'showw',
    summary: 'The same as `show-options -w`.',
    flags: { ...WINDOW_LEVEL_FLAGS, ...SHOW_FLAGS },
    operands: '[option]',
    json: true,
    run: (context) => showOptions(context, true),
  },
];
