/** For `qtm doctor`: which panes hold a Codex that does not name its session, and why. */
import { agentRunning } from '../../agents/descriptors/detection.ts';
import type { AgentFacts } from '../../mux/attention/agent-facts.ts';
import { hasPreload, isMultiplexerTerm } from '../../mux/pane/compat/codex.ts';
import { type ProcessInfo, treeOf } from '../../os/process-table/table.ts';
import { PROCESSES } from '../../os/processes.ts';
import { askServer } from '../ask-server.ts';

/** Only what its processes show. Codex names no session before its first prompt, and that is no fault. */
async function causeIn(panePid: number): Promise<string | undefined> {
  const tree = (): ProcessInfo[] => treeOf(PROCESSES, panePid, () => false);
  await PROCESSES.refresh({ ask: tree });
  const processes = tree().filter(({ words }) => agentRunning(words)?.id === 'codex');
  const launches = await Promise.all(processes.map(({ pid }) => PROCESSES.readLaunch(pid)));
  const environments = launches.map((launch) => launch?.environment ?? {});
  if (environments.some(({ TMUX, TMUX_PANE }) => TMUX || TMUX_PANE))
    return 'it was started with TMUX set; start it with qtm agent start codex, or after env -u TMUX -u TMUX_PANE';
  if (environments.some(({ TERM }) => isMultiplexerTerm(TERM)))
    return 'its TERM names tmux or screen; start it with qtm agent start codex, or with TERM=xterm-256color';
  // On a newer Node the launcher is replaced by Codex, and so is not there to be seen.
  const launcher = processes.findIndex(({ words }) => /(^|\/)node$/.test(words[0]));
  if (launcher >= 0 && processes.length > launcher + 1 && !hasPreload(environments[launcher].NODE_OPTIONS ?? ''))
    return "npm's launcher runs on a Node older than 22.15; use a newer one, or start it with qtm agent start codex";
  return undefined;
}

export async function silentCodexFaults(socketPath: string): Promise<string[]> {
  const agents: AgentFacts[] = JSON.parse((await askServer(socketPath, ['agent', 'list', '--json'])) ?? '[]');
  const faults: string[] = [];
  for (const { host, agent, binding, pane, state } of agents) {
    if (host !== null || agent !== 'codex' || binding === 'active') continue;
    const pid = Number(await askServer(socketPath, ['display-message', '-p', '-t', pane, '#{pane_pid}']));
    const cause = (await causeIn(pid)) ?? (state === 'done' && 'qtm cannot tell why');
    if (cause) faults.push(`Codex in ${pane} names no session, which approvals and resuming need: ${cause}`);
  }
  return faults;
}
