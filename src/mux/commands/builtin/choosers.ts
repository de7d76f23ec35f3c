import { withTilde } from '../../../os/folders.ts';
import { matchesQuery } from '../../../ui/dialogs/dialog.ts';
import { PickerDialog, type PickerItem } from '../../../ui/dialogs/picker/picker.ts';
import { captureLines } from '../../../vt/capture.ts';
import { markOf } from '../../client/agent-rows.ts';
import type { Client } from '../../client/client.ts';
import { previewOf } from '../../client/dialogs/preview.ts';
import type { Subject } from '../../client/formats/subject.ts';
import { sampleOf } from '../../client/formats/variables/buffers.ts';
import type { PaneMode } from '../../client/pane-modes.ts';
import { parseArgv } from '../../language/argv-parser.ts';
import { Arguments } from '../../language/flags.ts';
import { isTruthy } from '../../language/formats/expand.ts';
import { firstMatching } from '../../language/formats/patterns.ts';
import { PatternLimitError } from '../../language/formats/regex.ts';
import { fillTemplate } from '../../language/template.ts';
import { panePlaces, placeIn, sessionsByName, windowPlaces } from '../../model/places.ts';
import type { Pane, PasteBuffer, Place, Session } from '../../model/state.ts';
import { type Command, type Context, TARGET_PANE } from '../definition.ts';
import { expand, expandFlag } from '../formats.ts';
import { inBackground, runNested } from '../runner.ts';
import { chooserTerminal } from '../targets/find.ts';
import { enterMode } from './dialogs.ts';

/** Runs the command's template, or else `words`, with the choice in place of `%%`. */
function choosing(context: Context, client: Client, words: string[], choice: string): () => void {
  const template = context.args.positional.at(0) ?? parseArgv(words);
  return () =>
    inBackground({ ...context, caller: client.asCaller() }, (inner) =>
      runNested(inner, inner.caller, fillTemplate(template, [choice])),
    );
}

function isKept(context: Context, subject: Subject): boolean {
  const filter = expandFlag(context, 'f', subject);
  return filter === undefined || isTruthy(filter);
}

function sortedSessions({ state, args }: Context): Session[] {
  const order = args.value('O') ?? 'index';
  const sessions = order === 'name' ? sessionsByName(state) : [...state.sessions.values()];
  if (order === 'time') sessions.sort((a, b) => b.activityAt - a.activityAt);
  return args.has('r') ? sessions.reverse() : sessions;
}

function treeItems(context: Context, client: Client, keeps: (place: Place) => boolean): PickerItem[] {
  const { clients, args } = context;
  const here = placeIn(client.session);
  const item = (
    place: Place,
    kind: Subject['kind'],
    target: string,
    label: string,
    note: string,
    panes: Pane[],
  ): PickerItem => ({
    key: target,
    label: expand(context, label, place),
    note: expandFlag(context, 'F', { ...place, kind }) ?? note,
    marks: panes.flatMap((pane) => markOf(pane) ?? []),
    preview: () => previewOf(context, place.pane),
    choose: choosing(context, client, ['switch-client', '-Zt', '%%'], target),
    remove: {
      question: `Close ${kind ?? 'pane'} ${expand(context, label, place)}?`,
      run: () => client.keys.runCommands([{ words: [`kill-${kind ?? 'pane'}`, '-t', target], line: 1 }]),
    },
  });
  const pathOf = ({ pane }: Place): string => withTilde(context.panes.fitted(pane).whereabouts().directory);
  const windowItem = (place: Place): PickerItem[] => {
    const target = `=${place.session.name}:${place.link.index}.`;
    const panes = panePlaces(place).filter(keeps);
    const children = panes.map((each) =>
      item(each, undefined, `${target}%${each.pane.id}`, '#P: #{pane_current_command}', pathOf(each), [each.pane]),
    );
    const isCurrent = args.has('w') ? place.link === here.link : undefined;
    const own = item(place, 'window', target, '#I: #W#{window_raw_flags}', pathOf(place), place.window.panes);
    return panes.length === 0
      ? []
      : [{ ...own, isCurrent, isFolded: args.has('w'), children: place.window.panes.length > 1 ? children : [] }];
  };
  return sortedSessions(context).flatMap((session) => {
    const children = windowPlaces(session).flatMap(windowItem);
    const count = session.links.length;
    const note = `${count} window${count === 1 ? '' : 's'}${clients.ofSession(session).length > 0 ? ', attached' : ''}`;
    const own = item(
      placeIn(session),
      'session',
      `=${session.name}:`,
      '#S',
      note,
      session.links.flatMap(({ window }) => window.panes),
    );
    return children.length === 0
      ? []
      : [{ ...own, children, isFolded: args.has('s'), isCurrent: !args.has('w') && session === here.session }];
  });
}

/** An item stays if it matches, with all that it holds, or if something that it holds does. */
function filtered(items: PickerItem[], query: string, path = ''): PickerItem[] {
  return items.flatMap((item) => {
    const text = `${path} ${item.label} ${item.note}`;
    if (matchesQuery(query, text)) return [{ ...item, isCurrent: query === '' ? item.isCurrent : true }];
    const children = filtered(item.children ?? [], query, `${path} ${item.label}`);
    return children.length > 0 ? [{ ...item, children, isFolded: false, isCurrent: false }] : [];
  });
}

interface Chooser {
  mode: PaneMode['name'];
  title: string;
  /** `keeps` is the test of `-f`. */
  items(client: Client, keeps: (subject: Subject) => boolean): PickerItem[];
}

function openChooser(context: Context, { mode, title, items }: Chooser): void {
  let isFilterIgnored = false;
  // As in tmux, a `-f` that would leave nothing is ignored.
  const itemsOf = (client: Client): PickerItem[] => {
    const kept = items(client, (subject) => isKept(context, subject));
    isFilterIgnored = kept.length === 0 && context.args.has('f');
    return isFilterIgnored ? items(client, () => true) : kept;
  };
  const options = {
    title,
    placeholder: 'type to filter',
    isLive: true,
    isModal: true,
    hasPreview: !context.args.has('N'),
    removesUnasked: mode !== 'tree-mode',
    status: () => (isFilterIgnored ? 'no matches for -f, so all are shown' : undefined),
  };
  // A pattern that is too slow fails the command. The list is made again for each frame, where it can only be left empty.
  const terminal = chooserTerminal(context);
  if (terminal) itemsOf(terminal);
  const matching = (client: Client, query: string): PickerItem[] => {
    try {
      return filtered(itemsOf(client), query);
    } catch (error) {
      if (error instanceof PatternLimitError) return [];
      throw error;
    }
  };
  enterMode(
    context,
    mode,
    (client, host) => new PickerDialog(host, { ...options, items: (query) => matching(client, query) }),
  );
}

type Orders<Item> = Record<string, (a: Item, b: Item) => number>;

/** By `-O` and `-r`. The first of `orders` is the default, which is also what tmux makes of a name that it does not know. */
function inAskedOrder<Item>({ args }: Context, items: Item[], orders: Orders<Item>): Item[] {
  const all = Object.entries(orders);
  const [, compare] = all.find(([name]) => name === args.value('O')) ?? all[0];
  items.sort(compare);
  return args.has('r') ? items.reverse() : items;
}

const byName = (a: { name: string }, b: { name: string }): number => (a.name < b.name ? -1 : 1);

const BUFFER_ORDERS: Orders<PasteBuffer> = {
  time: (a, b) => b.createdAt - a.createdAt,
  name: byName,
  size: (a, b) => b.data.length - a.data.length,
};

const CLIENT_ORDERS: Orders<Client> = {
  name: byName,
  size: (a, b) => a.size.cols - b.size.cols || a.size.rows - b.size.rows,
  creation: (a, b) => b.createdAt - a.createdAt,
  activity: (a, b) => b.activityAt - a.activityAt,
};

/** A format from `-F` is written to follow the name and a colon, as it does in tmux. */
function wording(context: Context, name: string, subject: Subject, note: string): Pick<PickerItem, 'label' | 'note'> {
  const text = expandFlag(context, 'F', subject);
  return text === undefined ? { label: name, note } : { label: `${name}: ${text}`, note: '' };
}

function chooseBuffer(context: Context): void {
  const { state } = context;
  if (state.buffers.size === 0 && !chooserTerminal(context)) return;
  const items: Chooser['items'] = (client, keeps) =>
    inAskedOrder(context, [...state.buffers.values()], BUFFER_ORDERS)
      .filter((buffer) => keeps({ buffer }))
      .map((buffer) => ({
        key: buffer.name,
        ...wording(context, buffer.name, { buffer }, sampleOf(buffer.data)),
        preview: () => ({ lines: new TextDecoder().decode(buffer.data.subarray(0, 16_384)).split('\n') }),
        choose: choosing(context, client, ['paste-buffer', '-p', '-b', '%%'], buffer.name),
        remove: {
          question: `Delete ${buffer.name}?`,
          run: () => client.keys.runCommands([{ words: ['delete-buffer', '-b', buffer.name], line: 1 }]),
        },
      }));
  openChooser(context, { mode: 'buffer-mode', title: 'Buffers', items });
}

function chooseClient(context: Context): void {
  if (context.clients.size === 0) return;
  const items: Chooser['items'] = (client, keeps) =>
    inAskedOrder(context, [...context.clients], CLIENT_ORDERS)
      .map((each) => ({ ...placeIn(each.session), client: each }))
      .filter(keeps)
      .map((subject) => {
        const { name, size, session } = subject.client;
        return {
          key: name,
          ...wording(context, name, subject, `session ${session.name}, ${size.cols}x${size.rows}`),
          preview: () => previewOf(context, subject.pane),
          choose: choosing(context, client, ['detach-client', '-t', '%%'], name),
          remove: {
            question: `Detach ${name}?`,
            run: () => client.keys.runCommands([{ words: ['detach-client', '-t', name], line: 1 }]),
          },
        };
      });
  openChooser(context, { mode: 'client-mode', title: 'Detach', items });
}

function findWindow(context: Context): void {
  const { panes, args } = context;
  const wanted = args.text(0) as string;
  const fields = ['C', 'N', 'T'].filter((flag) => args.has(flag));
  const flags = `${args.has('r') ? 'r' : ''}${args.has('i') ? 'i' : ''}`;
  const keeps = ({ window, pane }: Place): boolean => {
    const { terminal } = panes.fitted(pane);
    const texts = {
      N: [window.name],
      T: [terminal.title],
      C: captureLines(terminal, { start: 0, end: terminal.rows - 1 }),
    };
    const searched = Object.entries(texts).flatMap(([field, lines]) =>
      fields.length === 0 || fields.includes(field) ? lines : [],
    );
    return firstMatching(args.has('r') ? wanted : `*${wanted}*`, searched, flags) >= 0;
  };
  const tree = {
    ...context,
    args: new Arguments(
      args.uses.filter(({ flag }) => flag === 't'),
      [],
    ),
  };
  openChooser(tree, {
    mode: 'tree-mode',
    title: `Windows with ${wanted}`,
    items: (client) => treeItems(tree, client, keeps),
  });
}

const CHOOSER_FLAGS = {
  ...TARGET_PANE,
  N: 'No preview.',
  r: 'In reverse order.',
  Z: 'Fill the screen, as it always does.',
  'f filter': 'Only those for which this format is true.',
  'F format': 'What to say about each.',
};

export const CHOOSER_COMMANDS: Command[] = [
  {
    name: 'choose-tree',
    summary: 'Choose a session, window or pane. A template is run in place of going there.',
    flags: {
      ...CHOOSER_FLAGS,
      G: 'Show every session of a group, as it always does.',
      s: 'Start with the sessions folded.',
      w: 'Start with the windows folded.',
      'O sort-order': 'Order sessions by `index`, `name` or `time`.',
    },
    operands: '[template]',
    run: (context) =>
      openChooser(context, {
        mode: 'tree-mode',
        title: 'Sessions',
        items: (client, keeps) => treeItems(context, client, keeps),
      }),
  },
  {
    name: 'find-window',
    alias: 'findw',
    summary: 'Choose among the windows whose name, title or screen holds some text.',
    flags: {
      ...TARGET_PANE,
      C: 'Look at the screen.',
      i: 'Ignore case.',
      N: 'Look at the name.',
      r: 'It is a regular expression.',
      T: 'Look at the title.',
      Z: CHOOSER_FLAGS.Z,
    },
    operands: 'match-string',
    run: findWindow,
  },
  {
    name: 'choose-buffer',
    summary: 'Choose a buffer to paste.',
    flags: { ...CHOOSER_FLAGS, 'O sort-order': 'Order them by `time`, `name` or `size`.' },
    operands: '[template]',
    run: chooseBuffer,
  },
  {
    name: 'choose-client',
    summary: 'Choose a client to detach.',
    flags: { ...CHOOSER_FLAGS, 'O sort-order': 'Order them by `name`, `size`, `creation` or `activity`.' },
    operands: '[template]',
    run: chooseClient,
  },
];
