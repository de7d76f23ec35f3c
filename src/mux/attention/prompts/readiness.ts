/** Waits until an agent that qtm has just started takes keys. */
import { agentRunning } from '../../../agents/descriptors/detection.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { isSettingUp } from '../../model/setup.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { textOf } from '../../pane/screen-text.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import { isInputBoxDue } from './input-box.ts';
import type { Waiter } from './waiter.ts';

/** An agent says that it is idle a moment before it takes keys, so its drawing must pause too. One that animates never does. */
const QUIET_MS = 300;
const MAX_SETTLING_MS = 3000;
const LAST_WORDS_LINES = 10;

/** `onDialog` is called once, if the agent asks something before it starts. */
export async function untilReady<Progress>(
  live: LivePane,
  waiter: Waiter<Progress>,
  { hasPrompt, onDialog }: { hasPrompt: boolean; onDialog?(): void },
): Promise<void> {
  const { id, launch } = live.pane;
  const reports = agentRunning(launch.command)?.builtIn?.includes('status') === true;
  let hasTold = false;
  const isReady = (): boolean => {
    const { status, startedAt } = waiter.pane(id).agent;
    const state = status.current?.isLeftOver ? undefined : status.current?.state;
    if (!startedAt)
      throw failure('noAgent', `the agent in %${id} ended as it started:\n${textOf(live, LAST_WORDS_LINES)}`);
    if (state === 'waiting' && !hasTold) onDialog?.();
    hasTold ||= state === 'waiting';
    waiter.awaited = `the agent in %${id} is ${state ?? 'silent'}${hasPrompt ? ', so nothing was typed' : ''}`;
    if (state === 'unknown') return !reports && live.terminal.inputModes.bracketedPaste;
    return state !== undefined && state !== 'waiting' && !isInputBoxDue(live);
  };
  waiter.awaited = `the set-up in %${id} has not finished${hasPrompt ? ', so nothing was typed' : ''}`;
  await waiter.until(() => !isSettingUp(waiter.pane(id)) || undefined);
  let readySince: number | undefined;
  await waiter.until(() => {
    const time = monotonicMs();
    readySince = isReady() ? (readySince ?? time) : undefined;
    if (readySince === undefined) return undefined;
    return time - live.lastOutputAt >= QUIET_MS || time - readySince >= MAX_SETTLING_MS || undefined;
  }, QUIET_MS / 3);
}
