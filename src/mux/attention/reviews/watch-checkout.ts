/** Tells an open review when to look at its checkout again. Nothing runs while no agent works there. */
import type { Core } from '../../pane/core.ts';
import type { TurnSnapshots } from '../snapshots/turn-snapshots.ts';

const LOOK_INTERVAL_MS = 2000;
/** In a large checkout, a look is followed by this many times as long without one. */
const REST_FACTOR = 10;

interface WatchDependencies extends Pick<Core, 'changes' | 'reporter'> {
  snapshots: Pick<TurnSnapshots, 'onTurnSaved' | 'workingIn'>;
}

/** Returns what ends the watch. */
export function watchCheckout(
  { changes, reporter, snapshots }: WatchDependencies,
  rootOf: () => string | undefined,
  look: () => Promise<void>,
): () => void {
  let timer: NodeJS.Timeout | undefined;
  let restMs = LOOK_INTERVAL_MS;
  let isStopped = false;
  const lookNow = async (): Promise<void> => {
    const startedAt = performance.now();
    await look().catch((error) => reporter.log.fault('a review', error));
    restMs = Math.max(LOOK_INTERVAL_MS, REST_FACTOR * (performance.now() - startedAt));
  };
  const lookLater = (): void => {
    const root = rootOf();
    if (timer || isStopped || root === undefined || snapshots.workingIn(root).length === 0) return;
    timer = setTimeout(async () => {
      await lookNow();
      timer = undefined;
      lookLater();
    }, restMs).unref();
  };
  const subscriptions = [
    changes.subscribe({ agentChanged: lookLater }),
    snapshots.onTurnSaved((_pane, root) => {
      if (root === rootOf()) lookNow();
    }),
  ];
  lookLater();
  return () => {
    isStopped = true;
    clearTimeout(timer);
    for (const end of subscriptions) end();
  };
}
