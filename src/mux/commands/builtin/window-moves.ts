import { UserError } from '../../../os/errors.ts';
import { getOption } from '../../model/options/store.ts';
import { renumberWindows, selectLink, unlinkWindow } from '../../model/sessions.ts';
import { closeIn } from '../closing.ts';
import { type Command, type Context, TARGET_WINDOW } from '../definition.ts';
import { claimSlot, fillSlot, SLOT_FLAGS } from '../slots.ts';
import { sourcePlace, targetSession, targetSlot, targetWindow } from '../targets/find.ts';

const flags = { ...SLOT_FLAGS, 's src-window': 'The window.', 't dst-window': 'The session, or the index in it.' };

function relink(context: Context, { keepSource }: { keepSource: boolean }): void {
  const { state, args } = context;
  const source = targetWindow(context, 's');
  const slot = targetSlot(context);
  const inserts = args.has('a') || args.has('b');
  if (!inserts && slot.session === source.session && slot.index === source.link.index) {
    throw new UserError(`same index: ${slot.index}`);
  }
  const origin = { session: source.session, index: source.link.index };
  const link = fillSlot(context, slot.session, source.window, claimSlot(context, slot)(), origin);
  if (!args.has('d')) selectLink(slot.session, link);
  if (keepSource) return;
  unlinkWindow(state, source.session, source.link);
  if (!args.has('s') && getOption(source.session, 'renumber-windows')) renumberWindows(source.session);
}

export const WINDOW_MOVE_COMMANDS: Command[] = [
  {
    name: 'move-window',
    alias: 'movew',
    summary: 'Move a window to another index or session.',
    flags: { ...flags, r: "Close the gaps in the session's indexes instead." },
    run: (context) =>
      context.args.has('r') ? renumberWindows(targetSession(context).session) : relink(context, { keepSource: false }),
  },
  {
    name: 'link-window',
    alias: 'linkw',
    summary: 'Show a window in a second place as well.',
    flags,
    run: (context) => relink(context, { keepSource: true }),
  },
  {
    name: 'unlink-window',
    alias: 'unlinkw',
    summary: 'Take a window out of one of the sessions that hold it.',
    flags: { ...TARGET_WINDOW, k: 'End it if this is its only place.' },
    run(context) {
      const { state, args } = context;
      const { session, link, window } = targetWindow(context);
      const places = [...state.sessions.values()]
        .flatMap(({ links }) => links)
        .filter((each) => each.window === window);
      if (places.length === 1 && !args.has('k')) throw new UserError('window only linked to one session');
      closeIn(context, [window], () => unlinkWindow(state, session, link));
    },
  },
  {
    name: 'swap-window',
    alias: 'swapw',
    summary: 'Exchange two windows.',
    flags: {
      d: 'Follow the first window to its new place.',
      's src-window': 'One window.',
      't dst-window': 'The other.',
    },
    run(context) {
      const source = sourcePlace(context, 'window');
      const target = targetWindow(context);
      if (source.window === target.window) return;
      source.link.window = target.window;
      target.link.window = source.window;
      if (!context.args.has('d')) return;
      selectLink(target.session, target.link);
      if (source.session !== target.session) selectLink(source.session, source.link);
    },
  },
];
