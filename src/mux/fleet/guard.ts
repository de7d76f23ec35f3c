/** What `qtm agent ...` lets an agent do. It prevents accidents: the tmux commands are open to it, as docs/security.md says. */
import { agentRunning } from '../../agents/descriptors/detection.ts';
import { bypassesPermissions, flagWords, launchFlagsIn } from '../../agents/descriptors/launch-flags.ts';
import { hasLiveAgent } from '../../agents/pane-status.ts';
import type { Context } from '../commands/definition.ts';
import { callingPane } from '../commands/targets/current.ts';
import type { Pane } from '../model/state.ts';
import { ancestorsOf } from '../pane/processes.ts';
import { failure } from './exit-statuses.ts';

const MAX_PANES_PER_AGENT = 8;

/** The pane is known by descent, and otherwise by its variables. */
export function callingAgent({ server, state, caller }: Context): Pane | undefined {
  const ancestors = caller.connection && !caller.client ? ancestorsOf(caller.connection.pid) : [];
  const pane =
    [...state.panes.values()].find(({ pid, exit }) => !exit && ancestors.includes(pid)) ??
    (caller.client ? undefined : callingPane(server, caller));
  return pane && hasLiveAgent(pane.status) ? pane : undefined;
}

export class Guard {
  /** The caller, if it is an agent. */
  readonly agent: Pane | undefined;

  constructor(private readonly context: Context) {
    this.agent = callingAgent(context);
  }

  /** Refuses an agent that has no grant. `what` follows "an agent cannot". */
  forbid(what: string, granted = this.agent): void {
    const { agent } = this;
    if (agent && !agent.isGranted)
      throw failure(
        'notAllowed',
        `pane %${agent.id} holds an agent, and an agent cannot ${what} until the user runs qtm agent grant -t %${granted?.id}`,
      );
  }

  checkControl(pane: Pane): void {
    if (this.agent && pane.openedBy !== this.agent.id) this.forbid(`control %${pane.id}, which it did not open,`);
    if (pane.isTakenOver) this.forbid(`control %${pane.id}, which is now the user's,`, pane);
  }

  checkRoom(): void {
    const opened = [...this.context.state.panes.values()].filter(
      ({ openedBy }) => openedBy !== undefined && openedBy === this.agent?.id,
    );
    if (opened.length >= MAX_PANES_PER_AGENT)
      this.forbid(`have more than ${MAX_PANES_PER_AGENT} panes open (agent close frees one)`);
  }

  /** The words may be shell text, so an agent is looked for at each of them. */
  checkCommand(words: string[]): void {
    if (!this.agent) return;
    const split = words.length === 1 ? words[0].split(/[\s;&|()'"]+/) : words;
    for (const at of split.keys()) {
      const agent = agentRunning(split.slice(at, at + 2));
      const flags = agent
        ? launchFlagsIn(agent, split.slice(at + 1)).filter((flag) => bypassesPermissions(agent, flag))
        : [];
      if (flags.length > 0) this.forbid(`start another with ${flagWords(flags).join(' ')}`);
    }
  }
}
