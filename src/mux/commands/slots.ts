/** Where in a session a new or moved window goes. */
import { UserError } from '../../os/errors.ts';
import { freeIndex, linkAt, openGap } from '../model/sessions.ts';
import type { Session } from '../model/state.ts';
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
