import { UserError } from '../../../os/errors.ts';
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import { readWhole, writeWhole } from '../../../os/whole-files.ts';
import type { Arguments } from '../../language/flags.ts';
import { addBuffer, newestBuffer, renameBuffer, setBuffer } from '../../model/buffers.ts';
import type { Pane, PasteBuffer } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { interruptPaste, pasteInto } from '../../pane/pane-paste.ts';
import { copyToClipboards } from '../copy-mode-actions.ts';
import { type Command, type Context, type PathBase, TARGET_CLIENT, TARGET_PANE } from '../definition.ts';
import {
  callerPath,
  descriptorNamedBy,
  pathFrom,
  readDescriptor,
  rethrowInTmuxOrder,
  writeDescriptor,
} from '../files.ts';
import { optionalClient, targetPane } from '../targets/find.ts';
import { LIST_FLAGS, printList } from './lists.ts';

const BUFFER_FLAG = { 'b buffer-name': 'The buffer; by default the newest.' };
const CLIPBOARD_FLAGS = { ...TARGET_CLIENT, w: "Put it on that client's clipboard too." };

function chosenBuffer({ state, args }: Context, missing = 'no buffer'): PasteBuffer {
  const name = args.value('b');
  const buffer = name === undefined ? newestBuffer(state) : state.buffers.get(name);
  if (!buffer) throw new UserError(name === undefined ? 'no buffers' : `${missing} ${name}`);
  return buffer;
}

export function store(context: Context, data: Uint8Array): void {
  const { state, args } = context;
  const name = args.value('b');
  if (name === '') throw new UserError('empty buffer name');
  if (data.length === 0) return;
  if (name === undefined) addBuffer(state, data);
  else setBuffer(state, name, data);
  const client = args.has('w') ? optionalClient(context, 't') : undefined;
  if (client) copyToClipboards(context, [client], data);
}

function set(context: Context): void {
  const { state, args } = context;
  const newName = args.value('n');
  const text = args.text(0);
  if (newName !== undefined) {
    renameBuffer(state, chosenBuffer(context, 'unknown buffer:'), newName);
    return;
  }
  if (text === undefined) throw new UserError('no data specified');
  const existing = args.has('a') ? state.buffers.get(args.value('b') ?? '')?.data : undefined;
  store(context, Buffer.concat([existing ?? new Uint8Array(), Buffer.from(text)]));
}

async function load(context: Context): Promise<void> {
  const path = callerPath(context, context.args.text(0) as string);
  const fd = descriptorNamedBy(path, 0);
  store(context, await (fd === undefined ? readWhole(path).catch(rethrowInTmuxOrder) : readDescriptor(context, fd)));
}

/** A format may expand to any path. */
function mayLoadDescriptor(args: Arguments, base: PathBase): boolean {
  const written = args.text(0) ?? '';
  return written.includes('#') || descriptorNamedBy(pathFrom(base, written), 0) !== undefined;
}

function show(context: Context): void {
  const { caller } = context;
  const { data } = chosenBuffer(context);
  if (caller.write) caller.write(data);
  else caller.print(Buffer.from(data).toString());
}

function save(context: Context): MaybePromise<void> {
  const path = callerPath(context, context.args.text(0) as string);
  const fd = descriptorNamedBy(path, 1);
  if (fd === 1) return show(context);
  const { data } = chosenBuffer(context);
  if (fd !== undefined) return writeDescriptor(context, fd, data);
  const mode = 0o666 & ~(context.caller.connection?.request.umask ?? 0);
  return writeWhole(path, data, { appends: context.args.has('a'), mode }).catch(rethrowInTmuxOrder);
}

function pasteBuffer(
  { panes }: Pick<Core, 'panes'>,
  pane: Pane,
  { data }: PasteBuffer,
  separator = '\r',
  brackets = true,
): void {
  if (pane.exit) throw new UserError('target pane has exited');
  if (pane.inputOff) return;
  const bytes = Buffer.from(
    Buffer.from(data)
      .toString('latin1')
      .replaceAll('\n', () => Buffer.from(separator).toString('latin1')),
    'latin1',
  );
  const live = panes.fitted(pane);
  const refuse = (): never => {
    throw new UserError(`pane %${pane.id} is not reading its input`);
  };
  if (brackets) {
    const sink = pasteInto(live, refuse);
    sink.write(bytes);
    sink.end();
    return;
  }
  interruptPaste(live);
  live.announceText(bytes, { isBracketed: false });
  if (!live.write(bytes)) refuse();
}

function paste(context: Context): void {
  const { state, args } = context;
  const { pane } = targetPane(context);
  if (!args.has('b') && !newestBuffer(state)) return;
  const buffer = chosenBuffer(context);
  pasteBuffer(context, pane, buffer, args.value('s') ?? (args.has('r') ? '\n' : '\r'), args.has('p'));
  if (args.has('d')) state.buffers.delete(buffer.name);
}

export const BUFFER_COMMANDS: Command[] = [
  {
    name: 'paste-buffer',
    alias: 'pasteb',
    summary: 'Paste a buffer into a pane.',
    flags: {
      ...BUFFER_FLAG,
      ...TARGET_PANE,
      d: 'Delete it afterwards.',
      p: 'As a bracketed paste, if the program has asked for those.',
      r: 'Keep line feeds, rather than sending Enter.',
      's separator': 'What to send for a line feed.',
    },
    run: paste,
  },
  {
    name: 'set-buffer',
    alias: 'setb',
    summary: 'Put text in a buffer.',
    flags: {
      ...CLIPBOARD_FLAGS,
      a: 'Append to it.',
      'b buffer-name': 'The buffer; by default a new one.',
      'n new-buffer-name': 'Rename it instead.',
    },
    operands: '[data]',
    run: set,
  },
  {
    name: 'load-buffer',
    alias: 'loadb',
    summary: 'Read a file, or `-` for standard input, into a buffer.',
    flags: { ...CLIPBOARD_FLAGS, 'b buffer-name': 'The buffer; by default a new one.' },
    operands: 'path',
    needsProcess: mayLoadDescriptor,
    run: load,
  },
  {
    name: 'save-buffer',
    alias: 'saveb',
    summary: 'Write a buffer to a file, or `-`.',
    flags: { ...BUFFER_FLAG, a: 'Append.' },
    operands: 'path',
    needsProcess: (args) => args.text(0) !== '-',
    run: save,
  },
  { name: 'show-buffer', alias: 'showb', summary: 'Print a buffer.', flags: BUFFER_FLAG, onlyPrints: true, run: show },
  {
    name: 'delete-buffer',
    alias: 'deleteb',
    summary: 'Delete a buffer.',
    flags: BUFFER_FLAG,
    run(context) {
      if (!context.args.has('b') && !newestBuffer(context.state)) throw new UserError('no buffer');
      context.state.buffers.delete(chosenBuffer(context, 'unknown buffer:').name);
    },
  },
  {
    name: 'list-buffers',
    alias: 'lsb',
    summary: 'List the buffers, newest first.',
    flags: LIST_FLAGS,
    json: true,
    onlyPrints: true,
    run: (context) =>
      printList(
        context,
        [...context.state.buffers.values()].reverse().map((buffer) => ({ buffer })),
        '#{buffer_name}: #{buffer_size} bytes: "#{buffer_sample}"',
        /^buffer_/,
      ),
  },
];
