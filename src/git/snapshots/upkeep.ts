/** Keeps snapshots within their limits: drops old records, and then deletes from the disk what only those held. */
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { spawnProgram } from '../../os/children.ts';
import { MAX_TRANSFER_MS, onPath } from '../../os/path-calls.ts';
import { pathExists } from '../../os/path-lookups.ts';
import { sideOf } from '../diff/changes.ts';
import type { Checkout, Limits } from './checkout.ts';
import { forgetSnapshots, type History, snapshotsIn, type TurnRecord } from './history.ts';
import type { ObjectStore } from './object-store.ts';

export const MAX_SNAPSHOT_AGE_MS = 30 * 24 * 3600_000;
/** Deleting rewrites a whole store, so this share of a limit is freed at once. */
const FREED_SHARE = 0.1;
/** The same for the total size, where it is not known how much each record takes. */
const SACRIFICED_SHARE = 0.25;

export function diskUsage(folder: string): Promise<number> {
  const child = spawnProgram('du', ['-sk', folder], {
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const timer = setTimeout(() => child.kill(), MAX_TRANSFER_MS);
  let printed = '';
  child.stdout?.on('data', (text) => {
    printed += text;
  });
  return new Promise<number>((resolve, reject) => {
    child.on('error', reject).on('close', () => resolve((Number.parseInt(printed, 10) || 0) * 1024));
  }).finally(() => clearTimeout(timer));
}

function endedTurns({ turns }: History): TurnRecord[] {
  return turns.filter(({ end }) => end);
}

function holdsSnapshots({ latest, turns, agents }: History): boolean {
  return latest !== undefined || turns.length > 0 || agents.some(({ pending }) => pending.length > 0);
}

/** Nothing in the checkout is young enough to keep. */
export function hasExpired({ usedAt }: History, now: number): boolean {
  return now - usedAt > MAX_SNAPSHOT_AGE_MS;
}

export function isOverdue(history: History, limits: Limits, now: number): boolean {
  const { turns, rewinds, usedAt } = history;
  const oldest = Math.min(usedAt, turns[0]?.beganAt ?? now, rewinds[0]?.at ?? now);
  return Math.max(endedTurns(history).length, rewinds.length) > limits.turns || now - oldest > MAX_SNAPSHOT_AGE_MS;
}

export function dropOverdue(history: History, limits: Limits, now: number): void {
  const newest = <Item>(items: Item[]): Item[] =>
    items.length > limits.turns ? items.slice(-Math.ceil(limits.turns * (1 - FREED_SHARE))) : items;
  const isRecent = (time: number): boolean => now - time <= MAX_SNAPSHOT_AGE_MS;
  const kept = new Set(newest(endedTurns(history)));
  // An agent that is at work keeps its turn, however many the others have had.
  history.turns = history.turns.filter((turn) => isRecent(turn.beganAt) && (kept.has(turn) || !turn.end));
  history.rewinds = newest(history.rewinds).filter(({ at }) => isRecent(at));
  history.agents = history.agents.filter(
    ({ id, pending }) =>
      history.turns.some(({ agent }) => agent === id) || pending.some(({ changedAt }) => isRecent(changedAt)),
  );
}

export interface Sacrifice {
  checkout: Checkout;
  drop(): void;
}

/**
 * What to give up next for the total size: the oldest of the ended turns and of the checkouts that have not been used since.
 * A rewind holds the only copy of what it overwrote, so those go last, one at a time.
 */
export function nextSacrifices(checkouts: Checkout[]): Sacrifice[] {
  const candidates = checkouts.flatMap((checkout) => {
    const { history } = checkout;
    const turns = endedTurns(history).map((turn) => ({
      checkout,
      at: turn.beganAt,
      drop: () => {
        history.turns = history.turns.filter((each) => each !== turn);
      },
    }));
    const whole = { checkout, at: history.usedAt, drop: () => forgetSnapshots(history) };
    return holdsSnapshots(history) ? [...turns, whole] : [];
  });
  if (candidates.length > 0)
    return candidates.sort((a, b) => a.at - b.at).slice(0, Math.ceil(candidates.length * SACRIFICED_SHARE));
  const [oldest] = checkouts
    .filter(({ history }) => history.rewinds.length > 0)
    .sort((a, b) => a.history.rewinds[0].at - b.history.rewinds[0].at);
  return oldest ? [{ checkout: oldest, drop: () => oldest.history.rewinds.shift() }] : [];
}

function objectsHeldBy(history: History): string[] {
  const { latest, rewinds, agents, marks } = history;
  const pending = agents.flatMap((agent) => agent.pending);
  const paths = new Set(pending.map(({ path }) => path));
  const sides = [
    ...pending.flatMap((file) => [file.old, file.new]),
    ...marks.filter(({ path }) => paths.has(path)).map(({ version }) => sideOf(version)),
  ];
  return [
    ...(latest ? [latest.commit] : []),
    ...snapshotsIn(history).map(({ tree }) => tree),
    ...rewinds.flatMap(({ before, after }) => [before, after]),
    ...sides.flatMap((side) => side?.id ?? []),
  ];
}

/**
 * Leaves the store with one pack, of the objects that its checkouts' histories hold. The caller must have the store alone.
 * The histories reach the disk first and the old objects go last, so a crash at any point loses nothing that is recorded.
 */
export async function compact(store: ObjectStore, checkouts: Checkout[], mayDelete: () => boolean): Promise<void> {
  const { folder, objects } = store;
  const held = checkouts.flatMap(({ history }) => objectsHeldBy(history)).concat([...store.pinned]);
  const remove = async (path: string): Promise<void> => {
    if (mayDelete()) await onPath(path, () => rm(path, { recursive: true, force: true }), { isTransfer: true });
  };
  if (held.length === 0 || !(await pathExists(objects))) return remove(folder);
  for (const checkout of checkouts) {
    await checkout.save({ isDurable: true });
    await checkout.removeUnused();
  }
  const present = [...(await store.sizes(held)).keys()];
  const pack = await store.pack(present, ['--revs', '--missing=allow-any']);
  const list = (path: string): Promise<string[]> => onPath(path, () => readdir(path));
  for (const name of await list(objects)) if (name !== 'pack') await remove(join(objects, name));
  for (const name of await list(join(objects, 'pack')))
    if (!name.startsWith(`${pack}.`)) await remove(join(objects, 'pack', name));
}
