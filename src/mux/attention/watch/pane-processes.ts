/** One look at the processes of a pane: which job has the keyboard, where the agent is, and who can have written a report. */
import type { AgentDescriptor } from '../../../agents/descriptors/descriptor.ts';
import { agentCalled, agentRunning, isSameProgram, programName } from '../../../agents/descriptors/detection.ts';
import { isInteractiveShell, isShell } from '../../../agents/shells.ts';
import type { Speaker } from '../../../agents/status/speaker.ts';
import { type ProcessInfo, type ProcessTable, treeOf } from '../../../os/process-table/table.ts';

/** Programs that pass their terminal on to processes which are not their descendants. */
const RELAYS = new Set(
  [
    'ssh autossh dbclient mosh mosh-client et telnet rsh tsh sshpass',
    'docker docker-compose podman podman-compose nerdctl ctr crictl kubectl oc lxc incus container devcontainer',
    'distrobox toolbox limactl orb orbctl multipass vagrant machinectl systemd-run run0 flatpak-spawn wsl',
    'session-manager-plugin gcloud az coder devpod fly flyctl',
    'tmux screen zellij qtm dtach abduco shpool socat nc ncat minicom picocom',
  ].flatMap((line) => line.split(' ')),
);

export interface AgentProcess extends ProcessInfo {
  agent: AgentDescriptor;
}

/** What runs below an agent is its tools. A shell script of the agent's name may be only its launcher. */
function hidesItsChildren({ words }: ProcessInfo): boolean {
  return agentRunning(words) !== undefined && !isShell(words);
}

export class PaneProcesses {
  /** The process groups that keys pass through: the pane's foreground job, then that of a terminal inside it, as under `script`. */
  readonly foregrounds: number[] = [];
  private readonly all: ProcessInfo[];
  /** The members of the last of those groups. */
  private job: ProcessInfo[] = [];

  constructor(
    private readonly table: ProcessTable,
    root: number,
  ) {
    this.all = treeOf(table, root, hidesItsChildren).filter(({ state }) => state !== 'zombie');
    const terminals = new Set<string | undefined>([undefined]);
    for (let first: ProcessInfo | undefined = this.all[0]; first?.terminal && first.foreground > 0; ) {
      const group: number = first.foreground;
      terminals.add(first.terminal);
      this.foregrounds.push(group);
      this.job = this.membersOf(group);
      first = this.all.find(
        (each) => !terminals.has(each.terminal) && this.ancestorsOf(each).some((above) => above.group === group),
      );
    }
  }

  /** Whether every command line has been read. */
  get isComplete(): boolean {
    return this.all.every(({ words }) => words.length > 0);
  }

  /** The shell, if it is at its prompt. */
  get promptingShell(): ProcessInfo | undefined {
    const shell = this.job.find(({ words }) => isInteractiveShell(words));
    return shell && !this.job.some(({ words }) => agentRunning(words)) ? shell : undefined;
  }

  /** The known agent in the foreground. */
  get foregroundAgent(): AgentProcess | undefined {
    return this.agents().find(({ group }) => group === this.foregrounds.at(-1));
  }

  agentWithPid(pid: number | undefined): AgentProcess | undefined {
    return this.agents().find((each) => each.pid === pid);
  }

  find({ kind, pid }: Speaker): ProcessInfo | undefined {
    return kind === 'job' ? this.membersOf(pid)[0] : this.all.find((each) => each.pid === pid);
  }

  hasKeyboard(speaker: Speaker): boolean {
    const group = speaker.kind === 'job' ? speaker.pid : (this.find(speaker) ?? this.table.info(speaker.pid))?.group;
    return group !== undefined && this.foregrounds.includes(group);
  }

  /** The process that a report names as its `app`, or else a known agent that nothing else can be speaking for. */
  named(app: string | undefined): ProcessInfo | undefined {
    const running = (processes: ProcessInfo[]): ProcessInfo[] => processes.filter(({ state }) => state === 'running');
    const byName = running([
      ...this.agents().filter(({ agent }) => isSameProgram(agent, agentCalled(app))),
      ...this.all.filter(({ words, terminal }) => terminal && programName(words).replace(/\.(py|sh)$/, '') === app),
    ]);
    const inForeground = byName.find(({ group }) => group === this.foregrounds.at(-1));
    if (inForeground) return inForeground;
    const agent = this.foregroundAgent;
    const isRunByShell = (above: ProcessInfo): boolean => above.group !== agent?.group || isShell(above.words);
    if (agent && this.ancestorsOf(agent).every(isRunByShell)) return agent;
    return byName[0] ?? (this.promptingShell && app === undefined ? running(this.agents())[0] : undefined);
  }

  /** The newest job in the background of the prompting shell that can have written anything. */
  backgroundWriter(): ProcessInfo | undefined {
    const shell = this.promptingShell;
    return this.all.findLast(
      (each) =>
        each.terminal === shell?.terminal &&
        each.state === 'running' &&
        each.group !== shell?.group &&
        this.ancestorsOf(each).includes(shell as ProcessInfo) &&
        this.table.hasWritten(each.pid) !== false,
    );
  }

  /**
   * The one process of a job that can have written its reports, if the others that are not below it never wrote anything.
   * With `isInteractive`, the terminal is in a mode that no shell script asks for, so the job's shells are passed over.
   */
  soleWriter(group: number, { isInteractive }: { isInteractive: boolean }): ProcessInfo | undefined {
    const writers = this.membersOf(group).filter(
      ({ pid, words }) => !(isInteractive && isShell(words)) && this.table.hasWritten(pid) !== false,
    );
    const topmost = writers.filter((each) => !this.ancestorsOf(each).some((above) => writers.includes(above)));
    return topmost.length === 1 && !isShell(topmost[0].words) ? topmost[0] : undefined;
  }

  hasWritten(group: number): boolean {
    return this.membersOf(group).some(({ pid }) => this.table.hasWritten(pid) !== false);
  }

  /**
   * The program behind which the agent is out of sight, if there is one. An unlisted program counts too if it reports in
   * the name of a known agent that is not there, and has a socket through which that one could be reached.
   */
  relay(app: string | undefined): string | undefined {
    const reads = ({ pid }: ProcessInfo): boolean =>
      /^\/dev\/(pts|tty)/.test(this.table.standardInput(pid) ?? '/dev/tty');
    const listed = this.job.find((each) => RELAYS.has(programName(each.words).replace(/:.*/, '')) && reads(each));
    const isAgentMissing = agentCalled(app) !== undefined && !this.foregroundAgent;
    const relay =
      listed ?? (isAgentMissing ? this.job.find(({ pid }) => this.table.hasSocket(pid) !== false) : undefined);
    return relay && programName(relay.words);
  }

  /** Each known agent on a terminal. Of a launcher script and the program that it runs, this is the program. */
  private agents(): AgentProcess[] {
    const found = this.all.flatMap((each) => {
      const agent = each.terminal && agentRunning(each.words);
      return agent ? [{ ...each, agent }] : [];
    });
    const launches = (script: AgentProcess, program: AgentProcess): boolean =>
      isSameProgram(script.agent, program.agent) &&
      script.group === program.group &&
      this.ancestorsOf(program).some(({ pid }) => pid === script.pid) &&
      this.table.standardInput(script.pid) === this.table.standardInput(program.pid) &&
      !isShell(program.words);
    return found.filter((script) => !found.some((program) => launches(script, program)));
  }

  private membersOf(group: number): ProcessInfo[] {
    return this.all.filter((each) => each.group === group);
  }

  private ancestorsOf({ parent }: ProcessInfo): ProcessInfo[] {
    const above = this.all.find(({ pid }) => pid === parent);
    return above ? [above, ...this.ancestorsOf(above)] : [];
  }
}
