/** Ties each pane to the session of its agent, with what it takes to resume that. */
import { UNREADABLE } from '../../../agents/resume/launch/command-line.ts';
import { recordLaunch, type Variables } from '../../../agents/resume/launch/record.ts';
import { PLACEHOLDER } from '../../../agents/resume/launch/secrets.ts';
import { parseResumeReport } from '../../../agents/resume/report.ts';
import { ancestorsOf, workingDirectory } from '../../../os/processes.ts';
import { type AgentSession, isDormant } from '../../model/pane-agent.ts';
import { placeOf } from '../../model/places.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { inheritedEnvironment } from '../../pane/program.ts';
import type { AgentWatch } from '../watch/agent-watch.ts';
import { observeLaunch } from './observation.ts';
import { descriptorOf } from './resume-command.ts';

/** Some agents say nothing until their first prompt, so one that is still there after this has resumed. */
const RESUMED_AFTER_MS = 10_000;

type Dependencies = Pick<Core, 'state' | 'panes' | 'changes' | 'reporter'> & {
  watchOf(pane: Pane): Pick<AgentWatch, 'agentProcess' | 'isFromNestedAgent' | 'signal'>;
};

/** What an agent says of its own session. */
type Naming = Pick<AgentSession, 'agent' | 'id' | 'pid' | 'time'> & { reportedWords?: string[] };

export function crashed(bound: AgentSession): AgentSession {
  return { ...bound, binding: 'failed', reason: 'it crashed', hasCrashed: true, withholdsGrants: undefined };
}

export class Bindings {
  /** The values of an agent's own secret variables, for a retry after it crashes. They are kept in memory only. */
  private readonly secretValues = new WeakMap<Pane, Variables>();

  constructor(private readonly core: Dependencies) {}

  secretValuesOf(pane: Pane): Variables | undefined {
    return this.secretValues.get(pane);
  }

  /** `body` is that of OSC 7577. */
  hearResumeReport(pane: Pane, body: string): void {
    const report = parseResumeReport(body, pane.secrets.resume, Date.now() / 1000);
    if (!report || !ancestorsOf(report.pid).includes(pane.pid)) return;
    const known = pane.agent.session?.pid === report.pid ? pane.agent.session : undefined;
    if (report.time < (known?.time ?? 0) || this.core.watchOf(pane).isFromNestedAgent(report.pid)) return;
    if (report.session) this.bind(pane, { ...report.session, pid: report.pid, time: report.time });
    else if (known) this.unbind(pane, 'quit');
  }

  /** The pane's agent has named its session. */
  bind(pane: Pane, said: Naming): void {
    const { agent, id, pid, time } = said;
    const { session } = pane.agent;
    const known = session?.agent === agent && !isDormant(session) ? session : undefined;
    const agentPid = this.core.watchOf(pane).agentProcess()?.pid;
    const isSameRun =
      known?.id === id && known.observedPid !== undefined && (agentPid ?? known.observedPid) === known.observedPid;
    // What was withheld shows in no process, so it has to be remembered.
    const isKnown = known?.withholdsGrants || (isSameRun && !said.reportedWords);
    const learnt = known && isKnown ? known : this.observe(pane, said, agentPid);
    pane.agent.session = { ...learnt, agent, id, pid: pid ?? known?.pid, time: time ?? known?.time, binding: 'active' };
    this.core.changes.agentChanged();
  }

  /** The pane's agent has gone. One that crashed keeps its session, and so does one that already waits to be retried. */
  unbind(pane: Pane, how: 'quit' | 'crashed'): void {
    const bound = pane.agent.session;
    if (bound?.binding !== 'active') return;
    this.core.changes.agentLeaving(pane, how);
    pane.agent.session = how === 'crashed' ? crashed(bound) : undefined;
    this.showCrash(pane);
    this.core.changes.agentChanged();
  }

  /** An agent that goes while it is idle, with no exit status, has left no error of its own. */
  showCrash(pane: Pane): void {
    const { session, status } = pane.agent;
    if (session?.hasCrashed && status.current?.state !== 'error')
      this.core.watchOf(pane).signal({ type: 'crashed', app: descriptorOf(session.agent)?.commands[0] });
  }

  /** This server has taken over the pane. An earlier release recorded only some flags, so the agent is looked at again. */
  adopt(pane: Pane): void {
    const { reporter, watchOf, changes } = this.core;
    this.confirmLater(pane);
    if (!pane.agent.session?.launch.doubts?.includes(UNREADABLE)) return;
    // The pane is in no session until the takeover has ended.
    setImmediate(() =>
      reporter.guard(`pane %${pane.id}`, () => {
        const bound = pane.agent.session;
        if (bound?.binding !== 'active') return;
        pane.agent.session = { ...bound, ...this.observe(pane, bound, watchOf(pane).agentProcess()?.pid) };
        changes.agentChanged();
      }),
    );
  }

  /** A session that is being restored counts as active once its agent has lasted. */
  confirmLater(pane: Pane): void {
    const bound = pane.agent.session;
    if (bound?.binding !== 'restoring') return;
    setTimeout(() => {
      if (pane.agent.session === bound) bound.binding = 'active';
      this.core.changes.agentChanged();
    }, RESUMED_AFTER_MS).unref();
  }

  private observe(
    pane: Pane,
    said: Naming,
    pid: number | undefined,
  ): Pick<AgentSession, 'launch' | 'directory' | 'observedPid'> {
    const { state, panes } = this.core;
    const agent = descriptorOf(said.agent);
    const directory = (pid !== undefined && workingDirectory(pid)) || panes.fitted(pane).currentPath();
    if (!agent) return { launch: { flags: [], doubts: [UNREADABLE] }, directory };
    const inherited = inheritedEnvironment(state, placeOf(state, pane)?.session);
    const seen = observeLaunch(agent, { pane, pid, directory, inherited, reportedWords: said.reportedWords });
    const launch = recordLaunch(agent, seen);
    const secrets = Object.entries(seen.environment ?? {}).filter(
      ([name, value]) => launch.secrets?.includes(name) && value !== PLACEHOLDER,
    );
    this.secretValues.set(pane, Object.fromEntries(secrets));
    return { launch, directory, observedPid: pid };
  }
}
