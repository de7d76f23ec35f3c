import { UserError } from '../../../os/errors.ts';
import { andThen, type MaybePromise } from '../../../os/maybe-promise.ts';
import { takeMakerEnvironment } from '../../model/environment.ts';
import { joinGroup } from '../../model/groups.ts';
import { statusRows } from '../../model/options/status-rows.ts';
import { placeIn, sessionNamed, sessionsWith } from '../../model/places.ts';
import { addSession, cleanSessionName, draftSession, removeSession } from '../../model/sessions.ts';
import { addWindow, clampSize, defaultSize, MAX_WINDOW_SIZE, type Size } from '../../model/windows.ts';
import { attachCaller, CLIENT_FLAGS, checkCanAttach } from '../attaching.ts';
import { closeIn, FORCE_FLAG, spareBusyAgents } from '../closing.ts';
import { type Command, type Context, TARGET_SESSION } from '../definition.ts';
import { expand, expandFlag, PRINT_FLAGS, reportCreation } from '../formats.ts';
import { LAUNCH_FLAGS, launchFrom, SHELL_COMMAND, startPane, variablesFlag } from '../launching.ts';
import { integerFlag } from '../numbers.ts';
import { targetSession } from '../targets/find.ts';

/** `-` stands for the caller's terminal. */
function askedSize(context: Context, fallback: Size): Size {
  const { args, caller } = context;
  const terminal = caller.client?.size ?? caller.connection?.request.terminal;
  const side = (flag: string, what: string, own: number | undefined): number | undefined =>
    args.value(flag) === '-' ? own : integerFlag(context, flag, what, 1, MAX_WINDOW_SIZE);
  return {
    width: side('x', 'width', terminal?.cols) ?? fallback.width,
    height: side('y', 'height', terminal?.rows) ?? fallback.height,
  };
}

function newSession(context: Context): MaybePromise<void> {
  const { state, args, caller } = context;
  const written = expandFlag(context, 's');
  const name = written === undefined ? undefined : cleanSessionName(written);
  const existing = name === undefined ? undefined : sessionNamed(state, name);
  if (args.has('A') && (existing || (name === undefined && state.sessions.size > 0))) {
    attachCaller(context, existing ?? targetSession(context).session, { detachOthers: args.has('D') || args.has('X') });
    return;
  }
  if (existing) throw new UserError(`duplicate session: ${name}`);
  const attaches = !args.has('d') && (caller.client ?? caller.connection) !== undefined;
  if (attaches) checkCanAttach(context);

  const launch = launchFrom(context, caller.client && placeIn(caller.client.session));
  const sibling = args.has('t') ? targetSession(context).session : undefined;
  if (sibling && (args.has('n') || args.positional.length > 0))
    throw new UserError('command or window name given with target');
  const draft = draftSession(
    state,
    name ?? (sibling && `${sibling.group ?? sibling.name}-${state.nextId.session}`),
    launch.directory,
  );
  if (caller.connection && !args.has('E'))
    takeMakerEnvironment(draft, state.environment, caller.connection.request.environment);
  for (const [variable, value] of Object.entries(variablesFlag(context))) draft.environment.set(variable, value);
  const asked = askedSize(context, defaultSize(draft));
  if (args.has('x') || args.has('y')) draft.options.values.set('default-size', `${asked.width}x${asked.height}`);
  const terminal = attaches ? (caller.client?.size ?? caller.connection?.request.terminal) : undefined;
  const size = clampSize(
    terminal ? { width: terminal.cols, height: terminal.rows - statusRows(draft, terminal.rows) } : asked,
  );

  const windowName = expandFlag(context, 'n');
  const window =
    sibling?.links[0].window ?? addWindow(state, startPane(context, draft, launch, size), size, windowName);
  const session = addSession(state, draft, window);
  if (sibling) {
    joinGroup(session, sibling);
    // tmux makes a first window and throws it away, and the ids that follow should be the same here.
    state.nextId.window++;
    state.nextId.pane++;
  }
  // A config has no terminal to attach, and its later commands still mean this session.
  if (!args.has('d') && !attaches) caller.current = placeIn(session);
  return andThen(reportCreation(context, placeIn(session), '#{session_name}:'), () => {
    if (attaches && state.sessions.has(session.id)) attachCaller(context, session, { keepEnvironment: true });
  });
}

export const SESSION_COMMANDS: Command[] = [
  {
    name: 'new-session',
    alias: 'new',
    summary: 'Create a session and attach to it.',
    startsServer: true,
    flags: {
      ...LAUNCH_FLAGS,
      ...PRINT_FLAGS,
      ...CLIENT_FLAGS,
      X: 'The same as `-D`.',
      't target-session': 'Share the windows of this session, as a group.',
      A: 'Attach instead, if the session exists.',
      d: 'Do not attach.',
      D: 'With `-A`, detach its other clients.',
      E: 'Do not take variables such as `SSH_AUTH_SOCK` from the caller.',
      'n window-name': 'Name the first window.',
      's session-name': 'Name the session.',
      'x width': 'Columns while no client is attached.',
      'y height': 'Rows while no client is attached.',
    },
    operands: SHELL_COMMAND,
    usesPaths: true,
    needsProcess: true,
    run: newSession,
  },
  {
    name: 'has-session',
    alias: 'has',
    summary: 'Exit with 0 if the session exists, and 1 if not.',
    flags: TARGET_SESSION,
    onlyPrints: true,
    run: (context) => targetSession(context),
  },
  {
    name: 'rename-session',
    alias: 'rename',
    summary: 'Rename a session.',
    flags: TARGET_SESSION,
    operands: 'new-name',
    run(context) {
      const place = targetSession(context);
      const name = cleanSessionName(expand(context, context.args.text(0) as string, place));
      if (name !== place.session.name && sessionNamed(context.state, name))
        throw new UserError(`duplicate session: ${name}`);
      place.session.name = name;
    },
  },
  {
    name: 'kill-session',
    summary: 'End a session, and the windows that only it holds.',
    flags: { ...TARGET_SESSION, ...FORCE_FLAG, a: 'End all the others instead.', C: 'Clear its alerts instead.' },
    run(context) {
      const { state, args } = context;
      const { session } = targetSession(context);
      if (args.has('C')) {
        for (const link of session.links) link.alerts = undefined;
        return;
      }
      const doomed = args.has('a') ? [...state.sessions.values()].filter((other) => other !== session) : [session];
      const windows = doomed
        .flatMap(({ links }) => links.map((link) => link.window))
        .filter((window) => sessionsWith(state, window).every((each) => doomed.includes(each)));
      spareBusyAgents(context, windows);
      context.survival.saver.endedOnPurpose(doomed);
      closeIn(context, windows, () => {
        for (const each of doomed) {
          removeSession(state, each);
          context.hooks.leadWith({ name: 'session-closed', session: each });
        }
      });
    },
  },
];
