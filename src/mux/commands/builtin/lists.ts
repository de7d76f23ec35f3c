import { typedVariables } from '../../client/formats/scope.ts';
import type { Subject } from '../../client/formats/subject.ts';
import { isTruthy } from '../../language/formats/expand.ts';
import { panePlaces, placeIn, sessionsByName, windowPlaces } from '../../model/places.ts';
import { type Command, type Context, TARGET_SESSION } from '../definition.ts';
import { expand } from '../formats.ts';
import { findCommand } from '../lookup.ts';
import { targetSession, targetWindow } from '../targets/find.ts';
import { usageOf } from '../usage.ts';

export const LIST_FLAGS = {
  'f filter': 'Only those for which this format is true.',
  'F format': 'The format of each line.',
};

/** In JSON, each item has the variables whose names match `fields`. */
export function printList(context: Context, subjects: Subject[], defaultFormat: string, fields: RegExp): void {
  const { args, caller } = context;
  const filter = args.value('f');
  const kept = subjects
    .map((subject, line) => ({ ...subject, extra: { line, ...subject.extra } }))
    .filter((subject) => filter === undefined || isTruthy(expand(context, filter, subject)));
  if (context.json) caller.print(JSON.stringify(kept.map((subject) => typedVariables(context, subject, fields))));
  else for (const subject of kept) caller.print(expand(context, args.value('F') ?? defaultFormat, subject));
}

const SESSION_LINE =
  '#{session_name}: #{session_windows} windows (created #{t:session_created})#{?session_grouped, (group #{session_group}),}#{?session_attached, (attached),}';
const WINDOW_LINE = '#{window_name}#{window_raw_flags} (#{window_panes} panes) [#{window_width}x#{window_height}] ';
const PANE_LINE =
  '#{pane_index}: [#{pane_width}x#{pane_height}] [history #{history_size}/#{history_limit}, #{history_bytes} bytes] ' +
  '#{pane_id}#{?pane_active, (active),}#{?pane_dead, (dead),}';
const CLIENT_LINE =
  '#{client_name}: #{session_name} [#{client_width}x#{client_height} #{client_termname}] (#{client_flags})';

export const LIST_COMMANDS: Command[] = [
  {
    name: 'list-sessions',
    alias: 'ls',
    summary: 'List the sessions.',
    flags: LIST_FLAGS,
    json: true,
    onlyPrints: true,
    run: (context) =>
      printList(
        context,
        sessionsByName(context.state).map((session) => ({ ...placeIn(session), kind: 'session' })),
        SESSION_LINE,
        /^session_/,
      ),
  },
  {
    name: 'list-windows',
    alias: 'lsw',
    summary: "List a session's windows.",
    flags: { ...LIST_FLAGS, ...TARGET_SESSION, a: 'Of every session.' },
    json: true,
    onlyPrints: true,
    run(context) {
      const everywhere = context.args.has('a');
      const sessions = everywhere ? sessionsByName(context.state) : [targetSession(context).session];
      const format = everywhere
        ? `#{session_name}:#{window_index}: ${WINDOW_LINE}`
        : `#{window_index}: ${WINDOW_LINE}[layout #{window_layout}] #{window_id}#{?window_active, (active),}`;
      const subjects = sessions.flatMap(windowPlaces).map((place): Subject => ({ ...place, kind: 'window' }));
      printList(context, subjects, format, /^window_|^session_(id|name)$/);
    },
  },
  {
    name: 'list-panes',
    alias: 'lsp',
    summary: "List a window's panes.",
    flags: {
      ...LIST_FLAGS,
      a: 'Of every session.',
      s: 'Of the whole session.',
      't target-window': 'The window or session.',
    },
    json: true,
    onlyPrints: true,
    run(context) {
      const { args, state } = context;
      const [windows, prefix] = args.has('a')
        ? [sessionsByName(state).flatMap(windowPlaces), '#{session_name}:#{window_index}.']
        : args.has('s')
          ? [windowPlaces(targetWindow(context).session), '#{window_index}.']
          : [[targetWindow(context)], ''];
      printList(
        context,
        windows.flatMap(panePlaces),
        prefix + PANE_LINE,
        /^(pane|history)_|^(session|window)_(id|name|index)$/,
      );
    },
  },
  {
    name: 'list-clients',
    alias: 'lsc',
    summary: 'List the attached clients.',
    flags: { ...LIST_FLAGS, 't target-session': 'Only those of this session.' },
    json: true,
    onlyPrints: true,
    run(context) {
      const { args } = context;
      const clients = args.has('t') ? context.clients.ofSession(targetSession(context).session) : [...context.clients];
      printList(
        context,
        clients.map((client) => ({ ...placeIn(client.session), client })),
        CLIENT_LINE,
        /^client_/,
      );
    },
  },
  {
    name: 'list-commands',
    alias: 'lscm',
    summary: 'List the commands with their usage.',
    flags: { 'F format': LIST_FLAGS['F format'] },
    operands: '[command]',
    startsServer: true,
    json: true,
    onlyPrints: true,
    run(context) {
      const { commands } = context;
      const name = context.args.text(0);
      const subjects = (name === undefined ? commands : [findCommand(commands, name.split(' '))]).map((command) => ({
        extra: {
          command_list_name: command.name,
          command_list_alias: command.alias ?? '',
          command_list_usage: usageOf(command),
        },
      }));
      const format = '#{command_list_name}#{?command_list_alias, (#{command_list_alias}),} #{command_list_usage}';
      printList(context, subjects, format, /^command_list_/);
    },
  },
];
