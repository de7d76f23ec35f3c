/** Waits until an agent that qtm has just started takes keys. */
import { agentRunning } from '../../../agents/descriptors/detection.ts';
import { monotonicMs } from '../../../os/clock.ts';
import type { PaneHost } from '../../pane/host.ts';
import { textOf } from '../../pane/screen-text.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import type { Patience } from './waiter.ts';

/** An agent says that it is idle a moment before it takes keys, so its drawing must pause too. One that animates never does. */
const QUIET_MS = 300;
const MAX_SETTLING_MS = 3000;
const LAST_WORDS_LINES = 10;

/** `onDialog` is called once, if the agent asks something before it starts. */
export async function untilReady<Progress>(
  host: PaneHost,
  patience: Patience<Progress>,
  { hasPrompt, onDialog }: { hasPrompt: boolean; onDialog?(): void },
): Promise<void> {
  const { id, launch } = host.pane;
  const reports = agentRunning(launch.command)?.builtIn?.includes('status') === true;
  let hasTold = false;
  const isReady = (): boolean => {
    const { status, agentStartedAt } = patience.pane(id);
    const state = status.current?.isLeftOver ? undefined : status.current?.state;
    if (!agentStartedAt)
      throw failure('noAgent', `the agent in %${id} ended as it started:\n${textOf(host, LAST_WORDS_LINES)}`);
    if (state === 'waiting' && !hasTold) onDialog?.();
    hasTold ||= state === 'waiting';
    patience.awaited = `the agent in %${id} is ${state ?? 'silent'}${hasPrompt ? ', so nothing was typed' : ''}`;
    if (state === 'unknown') return !reports && host.terminal.inputModes.bracketedPaste;
    return state !== undefined && state !== 'waiting';
  };
  let readySince: number | undefined;
  await patience.until(() => {
    const time = monotonicMs();
    readySince = isReady() ? (readySince ?? time) : undefined;
    if (readySince === undefined) return undefined;
    return time - host.lastOutputAt >= QUIET_MS || time - readySince >= MAX_SETTLING_MS || undefined;
  }, QUIET_MS / 3);
}
