import { UserError } from '../../../os/errors.ts';
import { knownRunnable } from '../../../os/known-paths.ts';
import { andThen, inOrder, type MaybePromise } from '../../../os/maybe-promise.ts';
import { printCommands, quoteWord } from '../../language/printer.ts';
import type { OptionDefinition, OptionScope } from '../../model/options/definition.ts';
import { effectiveValue, inheritedValue, type Options, type OptionValue } from '../../model/options/store.ts';
import { ALL_OPTIONS, optionDefinition } from '../../model/options/table.ts';
import {
  changedArray,
  isUserOption,
  parseOptionValue,
  printOptionValue,
  resolveOption,
} from '../../model/options/values.ts';
import type { Place } from '../../model/state.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { expand } from '../formats.ts';
import { eventVariables } from '../hooks/event-variables.ts';
import { canonicalCommands } from '../lookup.ts';
import { commandsIn, runNested } from '../runner.ts';
import { optionalTarget, targetPane } from '../targets/find.ts';

interface Level {
  options: Options;
  scope: OptionScope;
  place?: Place;
}

type FoundOption = Level & { name: string; index?: number };

/** What `-a` puts between the old value and the new, for the types that can be appended to. */
const APPEND_SEPARATORS: Record<string, string | undefined> = { style: ',', string: '' };

/** Which of the commands that share this code was called. */
type Variant = 'option' | 'window-option' | 'hook';

/** A built-in option knows its own scope. For a user's option, or for none, the flags decide. */
function chooseLevel(context: Context, name: string | undefined, variant: Variant): Level {
  const { state, args } = context;
  const forWindow = variant === 'window-option';
  const byFlags = args.choose(['s', 'server'], ['p', 'pane'], ['w', 'window']) ?? (forWindow ? 'window' : 'session');
  const own = name === undefined ? undefined : optionDefinition(name)?.scope;
  const scope = own === 'pane' && !args.has('p') ? 'window' : (own ?? byFlags);
  const place = optionalTarget(context, forWindow ? 'window' : 'pane');
  if (scope === 'server') return { scope, place, options: state.options };
  if (args.has('g') && scope !== 'pane')
    return { scope, place, options: scope === 'session' ? state.sessionDefaults : state.windowDefaults };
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

function findOption(context: Context, variant: Variant): FoundOption | undefined {
  return unlessQuiet(context, () => {
    const { name, index } = resolveOption(expand(context, context.args.text(0) as string));
    return { ...chooseLevel(context, name, variant), name, index };
  });
}

/** The global levels hold the defaults. */
function ownValue(options: Options, name: string): OptionValue | undefined {
  return options.parent ? options.values.get(name) : effectiveValue(options, name);
}

function givenText(
  context: Context,
  definition: OptionDefinition | undefined,
  place: Place | undefined,
): string | undefined {
  const { commands, args, caller } = context;
  const written = args.text(1);
  if (written === undefined) return undefined;
  if (definition?.isHook)
    return printCommands(canonicalCommands(commands, commandsIn(context, caller, args.positional[1])));
  return args.has('F') ? expand(context, written, place) : written;
}

function newValue(context: Context, { name, index, options, place, scope }: FoundOption): OptionValue {
  const { args } = context;
  const definition = optionDefinition(name) ?? { type: 'string', default: '', scope, description: '' };
  const current = ownValue(options, name);
  const text = args.has('u') ? undefined : givenText(context, definition, place);
  if (definition.type === 'array') {
    if (text === undefined && !args.has('u')) throw new UserError('empty value');
    return changedArray(definition, Array.isArray(current) ? current : [], index, text, { appends: args.has('a') });
  }
  const separator = APPEND_SEPARATORS[definition.type];
  const whole =
    args.has('a') && current && text !== undefined && separator !== undefined ? `${current}${separator}${text}` : text;
  if (name === 'default-shell' && whole !== undefined && !(whole.startsWith('/') && knownRunnable([whole]))) {
    throw new UserError(`not a suitable shell: ${whole}`);
  }
  return parseOptionValue(definition, definition.isInert ? (whole ?? '') : whole, effectiveValue(options, name) ?? '');
}

function setOption(context: Context, variant: Variant): void {
  const { hooks, alerts, state, args } = context;
  const found = findOption(context, variant);
  if (!found) return;
  const { name, index, options, place, scope } = found;
  const own = ownValue(options, name);
  if (variant === 'hook' || optionDefinition(name)?.isHook) hooks.isInUse = true;
  if ((args.has('u') && index === undefined) || args.has('U')) {
    options.values.delete(name);
    if (args.has('U') && scope === 'window')
      for (const pane of place?.window.panes ?? []) pane.options.values.delete(name);
  } else if (args.has('o') && (index === undefined || !Array.isArray(own) ? own : own[index]) !== undefined) {
    if (!args.has('q')) throw new UserError(`already set: ${args.text(0)}`);
  } else options.values.set(name, newValue(context, found));
  if (name === 'monitor-silence') for (const window of state.windows.values()) alerts.awaitSilence(window);
}

/** `set-hook -R`. A hook may be named `@anything`, and another hook may run it. */
function runHookNow(context: Context): MaybePromise<unknown> {
  const { state, args, caller } = context;
  const { name } = resolveOption(expand(context, args.text(0) as string));
  const place = args.has('t') ? targetPane(context) : optionalTarget(context, 'pane');
  const levels = [place?.session.options ?? state.sessionDefaults, place?.pane.options ?? state.windowDefaults];
  const commands = levels.map((options) => inheritedValue(options, name)).find((value) => value !== undefined);
  const hook = eventVariables({ name, session: place?.session, pane: place?.pane, client: caller.client });
  return inOrder([commands ?? []].flat(), (text) =>
    andThen(runNested(context, { ...caller, current: place, hook }, String(text)), () => true),
  );
}

function namesAt(
  { options, scope }: Level,
  { withOptions, withHooks }: { withOptions: boolean; withHooks: boolean },
): string[] {
  const builtIn = Object.entries(ALL_OPTIONS)
    .filter(([, each]) => each.scope === scope || (each.scope === 'pane' && scope === 'window'))
    .filter(([, { isHook }]) => (isHook ? withHooks : withOptions));
  const own = withOptions ? [...options.values.keys()].filter(isUserOption) : [];
  return [...own, ...builtIn.map(([name]) => name)].sort();
}

function linesFor(
  name: string,
  value: OptionValue,
  index: number | undefined,
  mark: string,
  { valuesOnly }: { valuesOnly: boolean },
): string[] {
  const line = (label: string, text: string): string =>
    valuesOnly ? text : `${label}${mark} ${optionDefinition(name)?.isHook ? text : quoteWord(text)}`;
  if (!Array.isArray(value)) return [line(name, printOptionValue(value))];
  if (index !== undefined) return [line(`${name}[${index}]`, value[index] ?? '')];
  const lines = value.flatMap((item, at) => line(`${name}[${at}]`, item));
  return lines.length > 0 || valuesOnly ? lines : [name];
}

function showOptions(context: Context, variant: Variant): void {
  const { args, caller } = context;
  const named = args.positional.length > 0 ? findOption(context, variant) : undefined;
  const level =
    args.positional.length > 0 ? named : unlessQuiet(context, () => chooseLevel(context, undefined, variant));
  if (!level) return;
  const names = named
    ? [named.name]
    : namesAt(level, { withOptions: variant !== 'hook', withHooks: variant === 'hook' || args.has('H') });
  const shown = names.flatMap((name) => {
    const own = ownValue(level.options, name);
    const value = own ?? (args.has('A') ? effectiveValue(level.options, name) : undefined);
    const isUnwritten = !named && variant !== 'hook' && !args.has('H') && Array.isArray(value) && value.length === 0;
    return value === undefined || isUnwritten ? [] : [{ name, value, mark: own === undefined ? '*' : '' }];
  });
  if (named && shown.length === 0 && isUserOption(named.name) && !args.has('q'))
    throw new UserError(`invalid option: ${named.name}`);
  if (context.json) caller.print(JSON.stringify(Object.fromEntries(shown.map(({ name, value }) => [name, value]))));
  else
    for (const line of shown.flatMap(({ name, value, mark }) =>
      linesFor(name, value, named?.index, mark, { valuesOnly: args.has('v') }),
    ))
      caller.print(line);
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
const HOOK_FLAGS = { ...TARGET_PANE, g: 'The global hook.', p: "The pane's hook.", w: "The window's hook." };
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
    usesPaths: true,
    run: (context) => setOption(context, 'option'),
  },
  {
    name: 'set-window-option',
    alias: 'setw',
    summary: 'The same as `set-option -w`.',
    flags: { ...WINDOW_LEVEL_FLAGS, ...SET_FLAGS },
    operands: 'option [value]',
    usesPaths: true,
    run: (context) => setOption(context, 'window-option'),
  },
  {
    name: 'show-options',
    alias: 'show',
    summary: 'Print options.',
    flags: { ...LEVEL_FLAGS, ...SHOW_FLAGS, H: 'Hooks too.' },
    operands: '[option]',
    json: true,
    onlyPrints: true,
    run: (context) => showOptions(context, 'option'),
  },
  {
    name: 'show-window-options',
    alias: 'showw',
    summary: 'The same as `show-options -w`.',
    flags: { ...WINDOW_LEVEL_FLAGS, ...SHOW_FLAGS },
    operands: '[option]',
    json: true,
    onlyPrints: true,
    run: (context) => showOptions(context, 'window-option'),
  },
  {
    name: 'set-hook',
    summary: 'Run a command whenever something happens.',
    flags: { ...HOOK_FLAGS, a: 'Add to its commands.', R: 'Run it now instead.', u: 'Unset it.' },
    operands: 'hook [command]',
    usesPaths: true,
    needsProcess: (args) => args.has('R'),
    run: (context) => (context.args.has('R') ? runHookNow(context) : setOption(context, 'hook')),
  },
  {
    name: 'show-hooks',
    summary: 'Print hooks.',
    flags: HOOK_FLAGS,
    operands: '[hook]',
    json: true,
    onlyPrints: true,
    run: (context) => showOptions(context, 'hook'),
  },
];
