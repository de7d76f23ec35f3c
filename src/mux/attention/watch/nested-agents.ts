/** An agent may run another as a tool. That one inherits the pane's variables and calls the same hooks, but does not speak for the pane. */
import { agentCalled, agentRunning, isSameProgram } from '../../../agents/descriptors/detection.ts';
import { isShell } from '../../../agents/shells.ts';
import type { Statement } from '../../../agents/status/pane-status.ts';
import { lineOfDescent, type ProcessInfo, type ProcessTable } from '../../../os/process-table/table.ts';

/** With one of these, an agent runs one prompt and draws nothing. */
const HEADLESS_WORDS = ['-p', '--print', '--prompt', 'exec', 'run'];

/** npm's launchers, and agents that start themselves again, pass on their job, their input and their arguments. */
function isLauncherOf(table: ProcessTable, outer: ProcessInfo, inner: ProcessInfo, line: ProcessInfo[]): boolean {
  const input = table.standardInput(inner.pid);
  // Where inputs cannot be seen, a shell between the two tells a tool from a launcher.
  const between = line.slice(line.indexOf(inner) + 1, line.indexOf(outer));
  const isToolShell = ({ words }: ProcessInfo): boolean => isShell(words) && !agentRunning(words);
  if (input === undefined && !isShell(outer.words) && between.some(isToolShell)) return false;
  return (
    isSameProgram(agentRunning(outer.words), agentRunning(inner.words)) &&
    outer.group === inner.group &&
    table.standardInput(outer.pid) === input &&
    HEADLESS_WORDS.every((word) => !inner.words.includes(word) || outer.words.includes(word))
  );
}

/** Whether `pid` is, or was started by, a known agent other than the pane's own. `own` is what the pane's agent last said. */
export function isOfNestedAgent(table: ProcessTable, pid: number, root: number, own: Statement | undefined): boolean {
  const line = lineOfDescent(table, pid, root);
  const [caller, ...outerAgents] = line.filter(({ words }) => agentRunning(words));
  if (!caller) return false;
  // It has left the pane's tree, as a tool's background job does. An agent that is older than the pane is not from it.
  if (line.at(-1)?.pid !== root) return caller.startedAt >= (table.info(root)?.startedAt ?? 0);
  if (!caller.terminal || !outerAgents.every((outer) => isLauncherOf(table, outer, caller, line))) return true;
  // The pane's own agent may be one that qtm knows only by its reports.
  const { speaker, app } = own ?? {};
  if (!speaker || own?.source !== 'osc7501' || isSameProgram(agentCalled(app), agentRunning(caller.words)))
    return false;
  return line
    .slice(line.indexOf(caller) + 1)
    .some(
      (above) =>
        (speaker.kind === 'job' ? above.group : above.pid) === speaker.pid &&
        !agentRunning(above.words) &&
        (app !== undefined || !isShell(above.words)),
    );
}
