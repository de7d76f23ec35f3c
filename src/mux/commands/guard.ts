/** What `qtm agent ...` lets an agent do. It prevents accidents: the tmux commands are open to it, as docs/security.md says. */
import { refusedInCommand, refusedInLaunch, refusedInText } from '../../agents/resume/launch/limits.ts';
import { hasLiveAgent } from '../../agents/status/pane-status.ts';
import { ancestorsOf } from '../../os/processes.ts';
import type { Resumption } from '../attention/sessions/resume-command.ts';
import { controlObstacle } from '../model/control.ts';
import type { Pane } from '../model/state.ts';
import { failure } from '../protocol/exit-statuses.ts';
import type { Context } from './definition.ts';
import { variablesFlag } from './launching.ts';
import { callingPane } from './targets/current.ts';

const MAX_PANES_PER_AGENT = 8;

/** What agents have typed in a pane since its last Enter, so that a command sent in pieces is checked whole. */
const unfinishedLines = new WeakMap<Pane, string>();

const KEY_TEXT: Record<string, string> = {
  Space: ' ',
  Tab: ' ',
  Enter: '\n',
  KPEnter: '\n',
  'C-m': '\n',
  'C-j': '\n',
  'C-c': '\n',
};

/** The pane is known by descent, and otherwise by its variables. */
export function callingAgent(context: Context): Pane | undefined {
  const { state, caller } = context;
  const ancestors = caller.connection && !caller.client ? ancestorsOf(caller.connection.pid) : [];
  const pane =
    [...state.panes.values()].find(({ pid, exit }) => !exit && ancestors.includes(pid)) ??
    (caller.client ? undefined : callingPane(context, caller));
  return pane && hasLiveAgent(pane.agent.status) ? pane : undefined;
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
    if (agent && !agent.agent.isGranted)
      throw failure(
        'notAllowed',
        `pane %${agent.id} holds an agent, and an agent cannot ${what} until the user runs qtm agent grant -t %${granted?.id}`,
      );
  }

  checkControl(pane: Pane): void {
    const obstacle = this.agent && controlObstacle(pane, this.agent.id);
    if (obstacle === 'not-its-own') this.forbid(`control %${pane.id}, which it did not open,`);
    if (obstacle === 'taken-over') this.forbid(`control %${pane.id}, which is now the user's,`, pane);
  }

  checkRoom(newPanes = 1): void {
    const opened = [...this.context.state.panes.values()].filter(
      ({ agent: { openedBy } }) => openedBy !== undefined && openedBy === this.agent?.id,
    );
    if (opened.length + newPanes > MAX_PANES_PER_AGENT)
      this.forbid(`have more than ${MAX_PANES_PER_AGENT} panes open (agent close frees one)`);
  }

  /** For a new pane's command, with the variables that `-e` gives it. */
  checkCommand(words: string[]): void {
    if (this.agent) this.forbidStart(refusedInCommand(words, Object.keys(variablesFlag(this.context))));
  }

  /** Text that is typed into a pane may reach a shell. A newline in it stands for Enter. */
  checkTyping(pane: Pane, text: string): void {
    if (!this.agent) return;
    const typed = (unfinishedLines.get(pane) ?? '') + text;
    // Ctrl+C and Enter come to the same here, and what they end has been checked already.
    if (text !== '\n') this.forbidStart(refusedInText(typed, []));
    unfinishedLines.set(pane, typed.slice(typed.lastIndexOf('\n') + 1));
  }

  checkKeys(pane: Pane, names: string[]): void {
    this.checkTyping(pane, names.map((name) => KEY_TEXT[name] ?? ([...name].length === 1 ? name : '')).join(''));
  }

  checkResumption({ agent, flags, variables, objections }: Resumption): void {
    this.forbidStart(refusedInLaunch(agent, flags, Object.keys(variables)));
    if (objections.length > 0) this.forbid(`resume another whose command the user has not seen (${objections[0]})`);
  }

  private forbidStart(refused: string | undefined): void {
    if (refused) this.forbid(`start another with ${refused}`);
  }
}
