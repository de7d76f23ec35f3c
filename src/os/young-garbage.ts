/**
 * V8 collects garbage only when JavaScript allocates, and gives its young generation back, up to 32 MB, only in a collection
 * that follows 5 s of little allocation. A server that goes idle after a burst of work would keep both for up to a minute.
 * Collecting the young generation alone takes a millisecond or two.
 */
import { runInNewContext } from 'node:vm';

const QUIET_MS = 5100;

let collector: NodeJS.GCFunction | undefined;
let quietTimer: NodeJS.Timeout | undefined;

/** Collects now, and once more when calls have stopped. */
export function collectYoungGarbage(): void {
  collect();
  clearTimeout(quietTimer);
  quietTimer = setTimeout(collect, QUIET_MS).unref();
}

function collect(): void {
  collector ??= exposeCollector();
  collector({ type: 'minor' });
}

/** The flag is put back, since V8 rejects cached bytecode that was made with other flags. */
function exposeCollector(): NodeJS.GCFunction {
  // Loading this module would add 3 ms to every start.
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--expose-gc');
  const exposed: NodeJS.GCFunction = runInNewContext('gc');
  setFlagsFromString('--no-expose-gc');
  return exposed;
}
