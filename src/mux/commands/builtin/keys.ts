import { UserError } from '../../../os/errors.ts';
import { textWidth } from '../../../vt/unicode/width.ts';
import { helpDialog } from '../../client/dialogs/help.ts';
import { printCommands, quoteWord } from '../../language/printer.ts';
import { allBindings, type BoundKey, bindKey, canonicalKey } from '../../model/keys/bindings.ts';
import { moveToSpareKey } from '../../model/keys/defaults.ts';
import { getOption } from '../../model/options/store.ts';
import { splitCommands } from '../argv.ts';
import type { Command, Context } from '../definition.ts';
import { canonicalCommands } from '../lookup.ts';
import { commandsIn, withoutAliases } from '../runner.ts';

function tableName({ args }: Context): string {
  return args.value('T') ?? (args.has('n') ? 'root' : 'prefix');
}

function bind(context: Context): void {
  const { state, args, caller } = context;
  const key = canonicalKey(args.text(0) as string);
  const words = args.positional.slice(1);
  const table = tableName(context);
  const note = args.value('N');
  if (words.length === 0) {
    const existing = state.keyTables.get(table)?.get(key);
    if (existing)
      bindKey(state.keyTables, table, key, {
        ...existing,
        note: note ?? existing.note,
        repeats: existing.repeats || args.has('r'),
      });
    return;
  }
  const displaced = state.keyTables.get(table)?.get(key);
  const parsed = words.length === 1 ? commandsIn(context, caller, words[0]) : splitCommands(context.commands, words);
  bindKey(state.keyTables, table, key, {
    commands: canonicalCommands(context.commands, withoutAliases(context, caller, parsed)),
    repeats: args.has('r'),
    note,
  });
  if (displaced && table === 'prefix') moveToSpareKey(state.keyTables, displaced);
}

function unbind(context: Context): void {
  const { state, args } = context;
  const table = tableName(context);
  const written = args.text(0);
  try {
    if (args.has('a') && written !== undefined) throw new UserError('key given with -a');
    if (!args.has('a') && written === undefined) throw new UserError('missing key');
    const key = written === undefined ? undefined : canonicalKey(written);
    if (!state.keyTables.has(table)) throw new UserError(`table ${table} doesn't exist`);
    if (key === undefined) state.keyTables.get(table)?.clear();
    else state.keyTables.get(table)?.delete(key);
  } catch (error) {
    if (!args.has('q')) throw error;
  }
}

function padded(text: string, column: string[]): string {
  return text + ' '.repeat(Math.max(...column.map(textWidth)) - textWidth(text));
}

function bindingLines(bindings: BoundKey[]): string[] {
  const anyRepeats = bindings.some(({ repeats }) => repeats);
  const [tables, keys] = [bindings.map(({ table }) => table), bindings.map(({ key }) => quoteWord(key))];
  return bindings.map(({ table, repeats, commands }, position) => {
    const repeat = anyRepeats ? (repeats ? '-r ' : '   ') : '';
    return `bind-key ${repeat}-T ${padded(table, tables)} ${padded(keys[position], keys)} ${printCommands(commands, '\\;')}`;
  });
}

function noteLines({ state, args }: Context, bindings: BoundKey[]): string[] {
  const noted = bindings.filter(
    ({ table, note }) => (args.has('T') || table === 'root' || table === 'prefix') && (note || args.has('a')),
  );
  const prefix =
    args.value('P') ?? (args.has('T') ? '' : `${getOption({ options: state.sessionDefaults }, 'prefix')} `);
  const keys = noted.map(({ key }) => key);
  return noted
    .sort((a, b) => Number(b.table === 'root') - Number(a.table === 'root'))
    .map(({ table, key, note, commands }) => {
      const lead = table === 'root' && !args.has('T') ? ' '.repeat(textWidth(prefix)) : prefix;
      return `${lead}${padded(key, keys)} ${note || printCommands(commands, '\\;')}`;
    });
}

function listKeys(context: Context): void {
  const { state, args, caller } = context;
  const [table, written] = [args.value('T'), args.text(0)];
  if (args.has('N') && caller.client && !caller.client.control && table === undefined && written === undefined) {
    const { client } = caller;
    client.open(
      helpDialog({
        keyTables: state.keyTables,
        groups: client.parts.commandGroups,
        prefix: getOption(client.session, 'prefix'),
        run: (commands) => client.keys.runCommands(commands),
      }),
    );
    return;
  }
  if (table !== undefined && !state.keyTables.has(table)) throw new UserError(`table ${table} doesn't exist`);
  const key = written === undefined ? undefined : canonicalKey(written);
  const bindings = allBindings(state.keyTables).filter(
    (each) => (table ?? each.table) === each.table && (key ?? each.key) === each.key,
  );
  if (key !== undefined && bindings.length === 0) throw new UserError(`unknown key: ${written}`);
  if (context.json) {
    const plain = bindings.map(({ commands, note, ...rest }) => ({
      ...rest,
      note: note ?? null,
      command: printCommands(commands),
    }));
    caller.print(JSON.stringify(plain));
    return;
  }
  const lines = args.has('N') ? noteLines(context, bindings) : bindingLines(bindings);
  if (args.has('1') && caller.client) caller.client.showMessage(lines[0] ?? `${written} has no note`);
  else for (const line of args.has('1') ? lines.slice(0, 1) : lines) caller.print(line);
}

const TABLE_FLAGS = {
  n: 'Without the prefix; the same as `-T root`.',
  'T key-table': 'The table; by default `prefix`.',
};

export const KEY_COMMANDS: Command[] = [
  {
    name: 'bind-key',
    alias: 'bind',
    summary: 'Bind a key to commands.',
    flags: {
      ...TABLE_FLAGS,
      r: 'It can be pressed again without the prefix.',
      'N note': 'What the help says about it.',
    },
    operands: 'key [command [argument ...]]',
    run: bind,
  },
  {
    name: 'unbind-key',
    alias: 'unbind',
    summary: 'Remove a binding.',
    flags: { ...TABLE_FLAGS, a: 'Every key of the table.', q: 'Say nothing about errors.' },
    operands: '[key]',
    run: unbind,
  },
  {
    name: 'list-keys',
    alias: 'lsk',
    summary: 'List the bindings.',
    flags: {
      1: 'Only the first.',
      a: 'With `-N`, keys without a note too.',
      N: 'Their notes. From a key, this opens the help.',
      'P prefix-string': 'With `-N`, what stands for the prefix.',
      'T key-table': 'Only this table.',
    },
    operands: '[key]',
    startsServer: true,
    json: true,
    onlyPrints: true,
    run: listKeys,
  },
];
