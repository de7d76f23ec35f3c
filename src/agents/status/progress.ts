/** Reads OSC 9;4, a progress bar, as an agent state. */
import { isBusy, type Reading } from './state.ts';

/** `body` is `state[;percent]`. Returns `previous` for a report that says nothing new or makes no sense. */
export function applyProgress(previous: Reading | undefined, body: string): Reading | undefined {
  const [code, percent = ''] = body.split(';');
  const progress = /^-?\d+$/.test(percent) ? Math.max(0, Math.min(100, Number(percent))) : undefined;
  switch (code) {
    case '0':
      // Programs also remove the bar as they start and exit, which is no result.
      return isBusy(previous?.state) ? { state: 'done' } : previous;
    case '1':
      return { state: 'working', progress: progress ?? 0 };
    case '2':
      return { state: 'error' };
    case '3':
      return { state: 'working' };
    case '4':
      return { state: 'waiting', progress };
    default:
      return previous;
  }
}
