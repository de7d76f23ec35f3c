/** Ties each pane to the session of its agent, with what it takes to resume that. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { UNREADABLE } from '../../../agents/resume/launch/command-line.ts';
import { recordLaunch, type Variables } from '../../../agents/resume/launch/record.ts';
import { PLACEHOLDER } from '../../../agents/resume/launch/secrets.ts';
import { parseResumeReport } from '../../../agents/resume/report.ts';
import { andThen, type MaybePromise } from '../../../os/maybe-promise.ts';
import { ancestorsOf } from '../../../os/processes.ts';
import { type AgentSession, isDormant } from '../../model/pane-agent.ts';
import { placeOf } from '../../model/places.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { inheritedEnvironment } from '../../pane/program.ts';
import type { AgentWatch } from '../watch/agent-watch.ts';
import { completeSighting, observeLaunch, type Sighting } from './observation.ts';
import { descriptorOf } from './resume-command.ts';

/** Some agents say nothing until their first prompt, so one that is still there after this has resumed. */
const RESUMED_AFTER_MS = 10_000;

type Dependencies = Pick<Core, 'state' | 'panes' | 'changes'> & {
  watchOf(pane: Pane): Pick<AgentWatch, 'agentProcess' | 'isFromNestedAgent' | 'signal' | 'steps' | 'readings'>;
  /** The agent itself has named its session in the pane's output, or has taken that back. */
  sessionReported(pane: Pane, id: string | undefined): void;
};

/** What an agent says of its own session. */
export type Naming = Pick<AgentSession, 'agent' | 'id' | 'pid' | 'time'> & { reportedWords?: string[] };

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
    if (!report) return;
    const watch = this.core.watchOf(pane);
    const { pid, time, session } = report;
    const said = session && { ...session, pid, time };
    const known = (): AgentSession | undefined => (pane.agent.session?.pid === pid ? pane.agent.session : undefined);
    // The process that gave the session has been checked, and may have ended by the time that its last report is read.
    const isOwn = (): boolean => (known() || ancestorsOf(pid).includes(pane.pid)) && !watch.isFromNestedAgent(pid);
    let wasOwn = false;
    watch.steps.add({
      prepare: () =>
        andThen(said && watch.readings.now(pid), () => {
          wasOwn = isOwn();
          return said && wasOwn ? this.sight(pane, said) : undefined;
        }),
      run: (sighting) => {
        if (!(wasOwn || isOwn()) || time < (known()?.time ?? 0)) return;
        if (said || known()) this.core.sessionReported(pane, said?.id);
        if (said) this.bind(pane, said, sighting);
        else if (known()) this.unbind(pane, 'quit');
      },
    });
  }

  /** Reads what `bind` will need to know of the agent's process, unless that is known already. */
  sight(pane: Pane, said: Naming): MaybePromise<Sighting | undefined> {
    const sighting = this.glimpse(pane, said);
    return this.knownRun(pane, said, sighting.pid) ? undefined : completeSighting(descriptorOf(said.agent), sighting);
  }

  /** The pane's agent has named its session. */
  bind(pane: Pane, said: Naming, sighting: Sighting = this.glimpse(pane, said)): void {
    const { agent, id, pid, time } = said;
    const known = this.liveSession(pane, agent);
    const learnt = this.knownRun(pane, said, sighting.pid) ?? this.observe(said, sighting);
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
    const { watchOf, changes } = this.core;
    const bound = pane.agent.session;
    this.confirmLater(pane);
    if (!bound?.launch.doubts?.includes(UNREADABLE) || bound.binding !== 'active') return;
    const { steps, readings } = watchOf(pane);
    steps.add({
      prepare: async () => {
        // The pane is in no session until the takeover has ended.
        await nextTurn();
        await readings.now();
        if (!this.core.panes.find(pane.id)) return undefined;
        return completeSighting(descriptorOf(bound.agent), this.glimpse(pane, bound));
      },
      run: (sighting) => {
        if (!sighting || pane.agent.session !== bound) return;
        pane.agent.session = { ...bound, ...this.observe(bound, sighting) };
        changes.agentChanged();
      },
    });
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

  private liveSession({ agent: { session } }: Pane, agent: string): AgentSession | undefined {
    return session?.agent === agent && !isDormant(session) ? session : undefined;
  }

  /** The pane's session, if how its agent was started need not be observed again. */
  private knownRun(pane: Pane, said: Naming, agentPid: number | undefined): AgentSession | undefined {
    const known = this.liveSession(pane, said.agent);
    const isSameRun =
      known?.id === said.id && known.observedPid !== undefined && (agentPid ?? known.observedPid) === known.observedPid;
    // What was withheld shows in no process, so it has to be remembered.
    return known?.withholdsGrants || (isSameRun && !said.reportedWords) ? known : undefined;
  }

  /** As much of a sighting as takes no time. */
  private glimpse(pane: Pane, { reportedWords }: Naming): Sighting {
    const { state, panes, watchOf } = this.core;
    const inherited = inheritedEnvironment(state, placeOf(state, pane)?.session);
    const directory = panes.find(pane.id)?.currentPath() ?? pane.launch.directory;
    return { pane, pid: watchOf(pane).agentProcess()?.pid, directory, inherited, reportedWords };
  }

  private observe(said: Naming, sighting: Sighting): Pick<AgentSession, 'launch' | 'directory' | 'observedPid'> {
    const { pane, pid, directory } = sighting;
    const agent = descriptorOf(said.agent);
    if (!agent) return { launch: { flags: [], doubts: [UNREADABLE] }, directory };
    const seen = observeLaunch(agent, sighting);
    const launch = recordLaunch(agent, seen);
    const secrets = Object.entries(seen.environment ?? {}).filter(
      ([name, value]) => launch.secrets?.includes(name) && value !== PLACEHOLDER,
    );
    this.secretValues.set(pane, Object.fromEntries(secrets));
    return { launch, directory, observedPid: pid };
  }
}
