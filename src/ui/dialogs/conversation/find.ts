/** Goes from one match to the next, and reads earlier parts of the conversation as it needs them. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { LoadedConversation } from '../../../agents/transcripts/loaded.ts';
import type { Place } from './position.ts';

export type Direction = 'older' | 'newer';

/** Keys are read each time this much text has been searched. */
const SLICE_LENGTH = 256 * 1024;

function offsetsOf(pattern: RegExp, text: string): number[] {
  return Array.from(text.matchAll(pattern), ({ index }) => index);
}

/** The nearest match on one side of `from`. Undefined if there is none, or once `signal` is aborted. */
export async function findFrom(
  loaded: LoadedConversation,
  from: Place,
  { pattern, direction, signal }: { pattern: RegExp; direction: Direction; signal: AbortSignal },
): Promise<Place | undefined> {
  const isOlder = direction === 'older';
  // Messages may be added in front meanwhile, so the next one is found by id: it is at this one, or past it.
  let id = from.messageId;
  let searched = 0;
  while (!signal.aborted) {
    const message = loaded.messages[isOlder ? loaded.indexOf(id + 1) - 1 : loaded.indexOf(id)];
    if (!message) {
      if (!isOlder || !loaded.hasEarlier) return undefined;
      await loaded.loadEarlier();
      continue;
    }
    const isBeyond = (offset: number): boolean =>
      message.id !== from.messageId || (isOlder ? offset < from.offset : offset > from.offset);
    const offset = offsetsOf(pattern, message.text)
      .filter(isBeyond)
      .at(isOlder ? -1 : 0);
    if (offset !== undefined) return { messageId: message.id, offset };
    id = message.id + (isOlder ? -1 : 1);
    searched += message.text.length;
    if (searched < SLICE_LENGTH) continue;
    searched = 0;
    await nextTurn();
  }
  return undefined;
}
