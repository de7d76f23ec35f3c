import { UserError } from '../../../os/errors.ts';
import { updateEnvironment } from '../../model/environment.ts';
import { latestSession, placeIn, sessionsByName, stepThrough } from '../../model/places.ts';
import { showPlace } from '../../model/selection.ts';
import type { Place } from '../../model/state.ts';
import { attachCaller, CLIENT_FLAGS, checkCanAttach } from '../attaching.ts';
import { type Command, type Context, TARGET_CLIENT, TARGET_SESSION } from '../definition.ts';
import { startDirectory } from '../launching.ts';
import { findPlace, targetClient, targetSession } from '../targets/find.ts';
import { REFRESH_CLIENT_COMMAND } from './refresh-client.ts';

/** These commands take a session, or a window or pane in it. */
function destination(context: Context): Place {
  const text = context.args.value('t');
  return findPlace(context, /[:.%]/.test(text ?? '') ? 'pane' : 'session', text);
}

function attachSession(context: Context): void {
  const { clients, state, args } = context;
  if (state.sessions.size === 0) throw new UserError('no sessions');
  const attached = new Set([...state.sessions.values()].filter((session) => clients.ofSession(session).length > 0));
  const unattended = args.has('t')
    ? undefined
    : latestSession([...state.sessions.values()].filter((each) => !attached.has(each)));
  const place = unattended ? placeIn(unattended) : destination(context);
  checkCanAttach(context);
  if (args.has('c')) place.session.directory = startDirectory(context, place);
  showPlace(place, { keepZoom: true });
  attachCaller(context, place.session, {
    detachOthers: args.has('d') || args.has('x'),
    keepEnvironment: args.has('E'),
    readOnly: args.has('r'),
  });
}

function switchClient(context: Context): void {
  const { state, args, caller } = context;
  const client = targetClient(context, 'c');
  const table = args.value('T');
  if (args.has('r')) client.readOnly = !client.readOnly;
  if (table !== undefined) {
    if (!state.keyTables.has(table)) throw new UserError(`table ${table} doesn't exist`);
    client.keys.enterTable(table);
    return;
  }
  let place: Place;
  if (args.has('n') || args.has('p')) {
    place = placeIn(stepThrough(sessionsByName(state), client.session, args.has('n') ? 1 : -1));
  } else if (args.has('l')) {
    if (!client.lastSession || !state.sessions.has(client.lastSession.id))
      throw new UserError("can't find last session");
    place = placeIn(client.lastSession);
  } else place = destination(context);
  showPlace(place, { keepZoom: args.has('Z') });
  if (!args.has('E')) updateEnvironment(place.session, client.connection.request.environment);
  client.switchTo(place.session);
  caller.current = place;
}

export const CLIENT_COMMANDS: Command[] = [
  {
    name: 'attach-session',
    alias: 'attach',
    summary: 'Attach this terminal to a session.',
    startsServer: true,
    flags: {
      ...CLIENT_FLAGS,
      d: 'Detach its other clients.',
      x: 'The same as `-d`.',
      E: 'Do not take variables such as `SSH_AUTH_SOCK` from this terminal.',
      r: 'Watch only: keys can do nothing but detach and switch.',
      'c working-directory': "Set the session's directory.",
      't target-session': 'The session; by default the latest, preferring one with no client.',
    },
    usesPaths: true,
    needsProcess: true,
    run: attachSession,
  },
  {
    name: 'detach-client',
    alias: 'detach',
    summary: 'Detach a client. Its session keeps running.',
    flags: {
      ...TARGET_CLIENT,
      a: 'Detach all the others instead.',
      P: 'Hang up the process that started it.',
      'E shell-command': 'Run this in its terminal afterwards.',
      's target-session': 'Detach every client of this session.',
    },
    run(context) {
      const { clients, args } = context;
      const session = args.has('s') ? targetSession(context, 's').session : undefined;
      const client = session ? undefined : targetClient(context);
      for (const each of clients) {
        if (session ? each.session === session : (each === client) !== args.has('a'))
          each.detach({ hangsUp: args.has('P'), thenRun: args.value('E') });
      }
    },
  },
  {
    name: 'switch-client',
    alias: 'switchc',
    summary: 'Move a client to another session.',
    flags: {
      E: 'Do not take variables such as `SSH_AUTH_SOCK` from the client.',
      l: 'To the one it was in before.',
      n: 'To the next.',
      p: 'To the previous.',
      r: 'Switch between watching only and typing.',
      Z: 'Keep the zoom.',
      'c target-client': 'The client.',
      't target-session': 'The session, or a window or pane in it.',
      'T key-table': 'Look up the next key in this table instead.',
    },
    run: switchClient,
  },
  REFRESH_CLIENT_COMMAND,
  {
    name: 'lock-client',
    alias: 'lockc',
    summary: 'Lock a client: its terminal runs `lock-command`, and shows nothing else until that ends.',
    flags: TARGET_CLIENT,
    run: (context) => context.locks.lock([targetClient(context)]),
  },
  {
    name: 'lock-session',
    alias: 'locks',
    summary: 'Lock every client of a session.',
    flags: TARGET_SESSION,
    run: (context) => context.locks.lockSessions([targetSession(context).session]),
  },
  {
    name: 'lock-server',
    alias: 'lock',
    summary: 'Lock every client.',
    run: ({ locks, state }) => locks.lockSessions([...state.sessions.values()]),
  },
  {
    name: 'suspend-client',
    alias: 'suspendc',
    summary: 'Suspend a client, as Ctrl+Z does a program.',
    flags: TARGET_CLIENT,
    run: (context) => targetClient(context).suspend(),
  },
];
