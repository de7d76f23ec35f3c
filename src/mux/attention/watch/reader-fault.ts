import type { CurrentStatus } from '../../../agents/status/pane-status.ts';
import type { Speakers } from './speakers.ts';

/** Why keys that are sent now might not reach the agent whose state is shown. */
export type ReaderFault = { kind: 'gone' } | { kind: 'background' } | { kind: 'unseen'; relay: string };

export function readerFaultOf(speakers: Speakers, current: CurrentStatus | undefined): ReaderFault | undefined {
  const { speaker, app, isLeftOver, source } = current ?? {};
  if (isLeftOver || (speaker && speakers.hasEnded(speaker))) return { kind: 'gone' };
  const processes = speakers.processes();
  if (!speaker || !processes.hasKeyboard(speaker)) return { kind: 'background' };
  const shell = processes.promptingShell;
  // A shell on a terminal inside the agent's own process is one of its tools.
  const isTool = speaker.kind === 'process' && source !== 'report' && processes.find(speaker)?.group !== shell?.group;
  if (shell && !isTool) return { kind: 'background' };
  const relay = speaker.hasPromptMarks ? undefined : processes.relay(app);
  return relay === undefined ? undefined : { kind: 'unseen', relay };
}
