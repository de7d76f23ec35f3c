import { UserError } from '../../../os/errors.ts';
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import { sizeForNewWindow } from '../../client/window-sizes.ts';
import { placeIn, stepThrough } from '../../model/places.ts';
import { removeWindow, selectLink } from '../../model/sessions.ts';
import type { Session, WindowLink } from '../../model/state.ts';
import { addWindow, renameWindow } from '../../model/windows.ts';
import { closeIn } from '../closing.ts';
import { type Command, type Context, TARGET_SESSION, TARGET_WINDOW } from '../definition.ts';
import { expand, expandFlag, PRINT_FLAGS, reportCreation } from '../formats.ts';
import { LAUNCH_FLAGS, launchFrom, SHELL_COMMAND, startPane } from '../launching.ts';
import { claimSlot, fillSlot, SLOT_FLAGS } from '../slots.ts';
import { targetSession, targetSlot, targetWindow } from '../targets/find.ts';

function select({ caller }: Context, session: Session, link: WindowLink): void {
  selectLink(session, link);
  caller.current = placeIn(session);
}

function newWindow(context: Context): MaybePromise<void> {
  const { state, args } = context;
  const slot = targetSlot(context);
  const { session } = slot;
  const name = expandFlag(context, 'n', placeIn(session));
  const namesakes =
    args.has('S') && slot.index === undefined ? session.links.filter(({ window }) => window.name === name) : [];
  if (namesakes.length > 1) throw new UserError(`multiple windows named ${name}`);
  if (namesakes.length === 1) {
    if (!args.has('d')) select(context, session, namesakes[0]);
    return;
  }
  const takeIndex = claimSlot(context, slot, (index) => `create window failed: index ${index} in use`);
  const size = sizeForNewWindow(context, session);
  const pane = startPane(context, session, launchFrom(context, placeIn(session)), size);
  const link = fillSlot(context, session, addWindow(state, pane, size, name), takeIndex());
  if (!args.has('d')) select(context, session, link);
  return reportCreation(context, placeIn(session, link));
}

function step(context: Context, session: Session, steps: 1 | -1): void {
  const inTurn = session.links
    .slice(1)
    .map((_, count) => stepThrough(session.links, session.current, steps * (count + 1)));
  const link = inTurn.find(({ alerts }) => alerts || !context.args.has('a'));
  if (!link) throw new UserError(`no ${steps > 0 ? 'next' : 'previous'} window`);
  select(context, session, link);
}

function selectLast(context: Context, session: Session): void {
  if (session.recent.length === 0) throw new UserError('no last window');
  select(context, session, session.recent[0]);
}

export const WINDOW_COMMANDS: Command[] = [
  {
    name: 'new-window',
    alias: 'neww',
    summary: 'Create a window.',
    flags: {
      ...LAUNCH_FLAGS,
      ...PRINT_FLAGS,
      ...SLOT_FLAGS,
      S: 'Select the window with that name instead, if there is one.',
      'n window-name': 'Name it.',
      't target-window': 'The session, or the index in it.',
    },
    operands: SHELL_COMMAND,
    usesPaths: true,
    run: newWindow,
  },
  {
    name: 'select-window',
    alias: 'selectw',
    summary: 'Make a window the current one.',
    flags: {
      ...TARGET_WINDOW,
      l: 'The one that was current before.',
      n: 'The next.',
      p: 'The previous.',
      T: 'As `-l` if the window is current already.',
    },
    run(context) {
      const { args } = context;
      const { session, link } = targetWindow(context);
      if (args.has('n') || args.has('p')) step(context, session, args.has('n') ? 1 : -1);
      else if (args.has('l') || (args.has('T') && link === session.current)) selectLast(context, session);
      else select(context, session, link);
    },
  },
  {
    name: 'next-window',
    alias: 'next',
    hookName: 'select-window',
    summary: 'Go to the next window.',
    flags: { ...TARGET_SESSION, a: 'That has an alert.' },
    run: (context) => step(context, targetSession(context).session, 1),
  },
  {
    name: 'previous-window',
    alias: 'prev',
    hookName: 'select-window',
    summary: 'Go to the previous window.',
    flags: { ...TARGET_SESSION, a: 'That has an alert.' },
    run: (context) => step(context, targetSession(context).session, -1),
  },
  {
    name: 'last-window',
    alias: 'last',
    hookName: 'select-window',
    summary: 'Go to the window that was current before.',
    flags: TARGET_SESSION,
    run: (context) => selectLast(context, targetSession(context).session),
  },
  {
    name: 'rename-window',
    alias: 'renamew',
    summary: 'Rename a window.',
    flags: TARGET_WINDOW,
    operands: 'new-name',
    run(context) {
      const place = targetWindow(context);
      renameWindow(place.window, expand(context, context.args.text(0) as string, place));
    },
  },
  {
    name: 'kill-window',
    alias: 'killw',
    summary: 'End a window and its panes.',
    flags: { ...TARGET_WINDOW, a: "End the session's other windows instead." },
    run(context) {
      const { session, window } = targetWindow(context);
      const others = session.links.map((link) => link.window).filter((other) => other !== window);
      const doomed = context.args.has('a') ? others : [window];
      closeIn(context, doomed, () => {
        for (const each of doomed) removeWindow(context.state, each);
      });
    },
  },
];
