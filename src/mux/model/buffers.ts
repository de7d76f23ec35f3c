/** Paste buffers, oldest first. Those that qtm named are dropped past `buffer-limit`; those that the user named stay. */

import { now } from './clock.ts';
import { getOption } from './options/store.ts';
import type { PasteBuffer, State } from './state.ts';

export function setBuffer(state: State, name: string, data: Uint8Array, { isAutomatic = false } = {}): void {
  state.buffers.delete(name);
  state.buffers.set(name, { name, data, createdAt: now(), isAutomatic });
}

/** Returns its name. */
export function addBuffer(state: State, data: Uint8Array, prefix = 'buffer'): string {
  const automatic = [...state.buffers.values()].filter(({ isAutomatic }) => isAutomatic);
  for (const { name } of automatic.slice(0, Math.max(0, automatic.length + 1 - getOption(state, 'buffer-limit'))))
    state.buffers.delete(name);
  while (state.buffers.has(prefix + state.nextId.buffer)) state.nextId.buffer++;
  const name = prefix + state.nextId.buffer++;
  setBuffer(state, name, data, { isAutomatic: true });
  return name;
}

export function newestBuffer(state: State): PasteBuffer | undefined {
  return [...state.buffers.values()].findLast(({ isAutomatic }) => isAutomatic);
}

export function appendToNewestBuffer(state: State, data: Uint8Array): void {
  const newest = newestBuffer(state);
  if (newest) setBuffer(state, newest.name, Buffer.concat([newest.data, data]), { isAutomatic: true });
  else addBuffer(state, data);
}

/** The buffer keeps its place in the order. */
export function renameBuffer(state: State, buffer: PasteBuffer, name: string): void {
  const kept = [...state.buffers.values()].filter((each) => each === buffer || each.name !== name);
  buffer.name = name;
  buffer.isAutomatic = false;
  state.buffers = new Map(kept.map((each) => [each.name, each]));
}
