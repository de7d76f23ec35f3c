import { UserError } from '../../../os/errors.ts';
import type { Environment } from '../../model/state.ts';
import { type Command, type Context, TARGET_SESSION } from '../definition.ts';
import { expand } from '../formats.ts';
import { optionalTarget } from '../targets/find.ts';

function chosenEnvironment(context: Context): Environment {
  const { state, args } = context;
  if (args.has('g')) return state.environment;
  const place = optionalTarget(context, 'session');
  if (!place) throw new UserError(args.has('t') ? `no such session: ${args.value('t')}` : 'no current session');
  return place.session.environment;
}

function setEnvironment(context: Context): void {
  const { state, args } = context;
  const [name, value] = [args.text(0) as string, args.text(1)];
  if (name === '') throw new UserError('empty variable name');
  if (name.includes('=')) throw new UserError('variable name contains =');
  const environment = chosenEnvironment(context);
  const removal = ['u', 'r'].find((flag) => args.has(flag));
  if (removal && value !== undefined) throw new UserError(`can't specify a value with -${removal}`);
  if (removal === 'u') environment.delete(name);
  else if (removal) environment.set(name, null);
  else if (value === undefined) throw new UserError('no value specified');
  else environment.set(name, args.has('F') ? expand(context, value, optionalTarget(context, 'session')) : value);
  if (args.has('h')) state.hiddenVariables.add(name);
  else state.hiddenVariables.delete(name);
}

function variableLine([name, value]: [string, string | null], { forShell }: { forShell: boolean }): string {
  if (value === null) return forShell ? `unset ${name};` : `-${name}`;
  return forShell ? `${name}="${value.replace(/["$`\\]/g, '\\$&')}"; export ${name};` : `${name}=${value}`;
}

function showEnvironment(context: Context): void {
  const { state, args, caller } = context;
  const environment = chosenEnvironment(context);
  const wanted = args.text(0);
  if (wanted !== undefined && !environment.has(wanted)) throw new UserError(`unknown variable: ${wanted}`);
  const shown = [...environment]
    .filter(([name]) => (wanted ?? name) === name && state.hiddenVariables.has(name) === args.has('h'))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  if (context.json) caller.print(JSON.stringify(Object.fromEntries(shown)));
  else for (const entry of shown) caller.print(variableLine(entry, { forShell: args.has('s') }));
}

const flags = {
  ...TARGET_SESSION,
  g: 'The global environment.',
  h: 'Hidden variables, which formats can read and programs do not get.',
};

export const ENVIRONMENT_COMMANDS: Command[] = [
  {
    name: 'set-environment',
    alias: 'setenv',
    summary: 'Set a variable for new panes.',
    flags: { ...flags, F: 'Expand formats in the value.', r: 'Keep it from new panes.', u: 'Unset it.' },
    operands: 'name [value]',
    run: setEnvironment,
  },
  {
    name: 'show-environment',
    alias: 'showenv',
    summary: 'Print those variables.',
    flags: { ...flags, s: 'As shell commands.' },
    operands: '[name]',
    json: true,
    onlyPrints: true,
    run: showEnvironment,
  },
];
