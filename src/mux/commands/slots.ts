/** Where in a session a new or moved window goes. */
import { UserError } from '../../os/errors.ts';
import { freeIndex, linkAt, linkWindow, openGap, unlinkWindow } from '../model/sessions.ts';
import type { Place, Session, State, Window, WindowLink } from '../model/state.ts';
import { closeIn } from './closing.ts';
import type { Context } from './definition.ts';

export const INSERT_FLAGS = {
  a: 'Put it after the target, moving later windows up.',
  b: 'Put it before the target.',
  d: 'Do not make it current.',
};

export const SLOT_FLAGS = { ...INSERT_FLAGS, k: 'Replace a window that has that index.' };

/** Checks the slot now. Other windows move only when the returned function is called for the index. */
export function claimSlot(
  { args }: Context,
  { session, index }: { session: Session; index?: number },
  inUse: (index: number) => string = (taken) => `index in use: ${taken}`,
): () => number {
  const occupant = index === undefined ? session.current : linkAt(session, index);
  if (occupant && (args.has('a') || args.has('b'))) {
    return () => {
      const gap = occupant.index + (args.has('b') ? 0 : 1);
      openGap(session, gap);
      return gap;
    };
  }
  if (index !== undefined && occupant && !args.has('k')) throw new UserError(inUse(index));
  return () => index ?? freeIndex(session);
}

/** Where a window was before it was linked or moved. */
type Origin = Pick<Place, 'session'> & { index: number };

/** Frees the index that `window` took. It goes back to where it came from, or else to a free index of the same session. */
function vacate(state: State, session: Session, window: Window, index: number, origin: Origin | undefined): void {
  const link = state.sessions.has(session.id) ? linkAt(session, index) : undefined;
  if (link?.window !== window) return;
  const home = origin && state.sessions.has(origin.session.id) ? origin : { session, index };
  const isThere = home.session.links.some((each) => each !== link && each.window === window);
  if (!isThere) linkWindow(state, home.session, window, freeIndex(home.session, home.index));
  unlinkWindow(state, session, link);
}

/** Links the window at the index. A window that `-k` puts out of that place is closed, in a way that can be undone. */
export function fillSlot(
  context: Context,
  session: Session,
  window: Window,
  index: number,
  origin?: Origin,
): WindowLink {
  const { state } = context;
  const link = linkAt(session, index);
  if (!link) return linkWindow(state, session, window, index);
  closeIn(
    context,
    [link.window],
    () => linkWindow(state, session, window, index),
    () => vacate(state, session, window, index, origin),
  );
  return link;
}
