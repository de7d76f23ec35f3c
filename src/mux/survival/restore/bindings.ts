/** Ties panes to their agents' sessions, and starts those sessions again. No reason given here holds a session's id. */

import { AGENTS } from '../../../agents/descriptors/registry.ts';
import { discover, type FoundAgent, programOf } from '../../../agents/installer/discovery.ts';
import { UNREADABLE } from '../../../agents/resume/launch/command-line.ts';
import { recordLaunch, type Variables } from '../../../agents/resume/launch/record.ts';
import { PLACEHOLDER } from '../../../agents/resume/launch/secrets.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { describeError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import { directoryFault } from '../../../os/paths.ts';
import { workingDirectory } from '../../../os/processes.ts';
import { shellQuoted } from '../../../os/shell-text.ts';
import { getOption } from '../../model/options/store.ts';
import { placeOf } from '../../model/places.ts';
import type { SessionDraft } from '../../model/sessions.ts';
import {
  type AgentSession,
  exitStatusOf,
  isDormant,
  type Launch,
  type Pane,
  type PaneExit,
} from '../../model/state.ts';
import type { PaneHost } from '../../pane/host.ts';
import { startJob } from '../../pane/jobs.ts';
import { inheritedEnvironment } from '../../pane/program.ts';
import { recoverScreen } from '../../pane/recovery.ts';
import type { Server } from '../../server/server.ts';
import { observeLaunch } from './observation.ts';
import { descriptorOf, type Resumption, resumeWords, resumptionOf } from './resume-command.ts';

/** Some agents say nothing until their first prompt, so one that is still there after this has resumed. */
const RESUMED_AFTER_MS = 10_000;
/** A failing exit this soon, with nothing typed, means that it could not open the session. */
const FAILED_WITHIN_MS = 60_000;
const LOGIN_TIMEOUT_MS = 5000;
/** An agent that ends this soon after a key, with a status that is not known, was told to. */
const TYPED_MS = 5000;
const INTERRUPTED_STATUS = 130;

/** Each with the PATH on which it was found, which it may need for its own interpreter. */
export type Programs = Map<string, FoundAgent & { path: string }>;
type Refusal = Pick<AgentSession, 'binding' | 'reason'>;
type Naming = Pick<AgentSession, 'agent' | 'id' | 'pid' | 'time'> & { reportedWords?: string[] };

/** The values of an agent's own secret variables, for a retry after it crashes. They are kept in memory only. */
const secretValues = new WeakMap<Pane, Variables>();

/** The user may add to PATH in a profile, which the server never read. */
async function loginPath(server: Server): Promise<string> {
  const shell = shellQuoted(getOption({ options: server.state.sessionDefaults }, 'default-shell'));
  const job = startJob(server, `exec ${shell} -l -i -c env`);
  const timer = setTimeout(() => job.kill('SIGKILL'), LOGIN_TIMEOUT_MS);
  const { output } = await job.done.finally(() => clearTimeout(timer));
  return /^PATH=(.*)/m.exec(output)?.[1] ?? '';
}

export async function findPrograms(server: Server, ids: string[], callerPath: string | undefined): Promise<Programs> {
  const agents = AGENTS.filter(({ id }) => ids.includes(id));
  let path = callerPath ?? server.state.environment.get('PATH') ?? '';
  if (agents.some((agent) => !programOf(agent, path)))
    path = `${path}:${await loginPath(server)}`.replace(/^:|:$/g, '');
  return new Map((await discover(true, agents, path)).map((each) => [each.agent.id, { ...each, path }]));
}

function observe(
  server: Server,
  host: PaneHost,
  said: Naming,
  pid: number | undefined,
): Pick<AgentSession, 'launch' | 'directory' | 'observedPid'> {
  const { pane } = host;
  const agent = descriptorOf(said.agent);
  const directory = (pid !== undefined && workingDirectory(pid)) || host.currentPath();
  if (!agent) return { launch: { flags: [], doubts: [UNREADABLE] }, directory };
  const inherited = inheritedEnvironment(server.state, placeOf(server.state, pane)?.session);
  const seen = observeLaunch(agent, { pane, pid, directory, inherited, reportedWords: said.reportedWords });
  const launch = recordLaunch(agent, seen);
  const secrets = Object.entries(seen.environment ?? {}).filter(
    ([name, value]) => launch.secrets?.includes(name) && value !== PLACEHOLDER,
  );
  secretValues.set(pane, Object.fromEntries(secrets));
  return { launch, directory, observedPid: pid };
}

/** The agent in `host` has named its session. */
export function bind(server: Server, host: PaneHost, said: Naming): void {
  const { pane } = host;
  const { agent, id, pid, time } = said;
  const known = pane.agentSession?.agent === agent && !isDormant(pane.agentSession) ? pane.agentSession : undefined;
  const agentPid = host.watch.agentProcess()?.pid;
  const isSameRun =
    known?.id === id && known.observedPid !== undefined && (agentPid ?? known.observedPid) === known.observedPid;
  // What was withheld shows in no process, so it has to be remembered.
  const isKnown = known?.withholdsGrants || (isSameRun && !said.reportedWords);
  const learnt = known && isKnown ? known : observe(server, host, said, agentPid);
  pane.agentSession = { ...learnt, agent, id, pid: pid ?? known?.pid, time: time ?? known?.time, binding: 'active' };
  server.attention.bindingChanged();
}

function crashed(bound: AgentSession): AgentSession {
  return { ...bound, binding: 'failed', reason: 'it crashed', hasCrashed: true, withholdsGrants: undefined };
}

/** An agent that goes while it is idle, with no exit status, has left no error of its own. */
export function showCrash(host: PaneHost): void {
  const { agentSession: bound, status } = host.pane;
  if (bound?.hasCrashed && status.current?.state !== 'error')
    host.watch.signal({ type: 'crashed', app: descriptorOf(bound.agent)?.commands[0] });
}

/** Its agent has gone. One that crashed keeps its session, and so does one that already waits to be retried. */
export function unbind(server: Server, pane: Pane, how: 'quit' | 'crashed' = 'quit'): void {
  const bound = pane.agentSession;
  if (bound?.binding !== 'active') return;
  if (how === 'crashed') {
    server.survival.saver.noteCrash(pane);
    pane.agentSession = crashed(bound);
    showCrash(server.host(pane));
  } else {
    server.survival.saver.noteLoss(pane);
    pane.agentSession = undefined;
  }
  server.attention.bindingChanged();
}

/** Why it cannot be resumed at all, if it cannot. */
export function failureOf(bound: AgentSession, programs: Programs, isContested: boolean): string | undefined {
  const agent = descriptorOf(bound.agent);
  const fault = directoryFault(bound.directory);
  if (!agent?.resume) return `this qtm cannot resume ${bound.agent}`;
  if (isContested) return 'another pane claims the same session';
  if (!programs.get(agent.id)?.program) return `${agent.commands[0]} is not on PATH`;
  return fault && `${withTilde(bound.directory)}: ${fault}`;
}

function refusalOf(server: Server, bound: AgentSession, programs: Programs, isContested: boolean): Refusal | undefined {
  const unverified = (reason: string): Refusal => ({ binding: 'unverified', reason });
  if (bound.hasCrashed) return crashed(bound);
  if (!getOption(server.state, 'restore-agents')) return unverified('restore-agents is off');
  const failure = failureOf(bound, programs, isContested);
  if (failure) return { binding: 'failed', reason: failure };
  const { agent, version } = programs.get(bound.agent) as FoundAgent;
  const { name, support, minimumVersion = '0' } = agent;
  if (support.level !== 'verified') return unverified(`resuming ${name} is known only from its documentation`);
  if (!version) return unverified(`${name} does not say its version`);
  const isOlder = version.localeCompare(minimumVersion, 'en', { numeric: true }) < 0;
  return isOlder ? unverified(`${name} ${version} is older than ${minimumVersion}`) : undefined;
}

export function resume(
  server: Server,
  host: PaneHost,
  session: SessionDraft,
  bound: AgentSession,
  resumption: Resumption,
  programs: Programs,
): void {
  const { pane } = host;
  const { agent, id, launch, directory } = bound;
  const { program, path = '' } = programs.get(agent) ?? {};
  const { variables, unset, withholdsGrants } = resumption;
  const environment = { ...secretValues.get(pane), ...variables, PATH: path };
  host.start({ command: resumeWords(resumption, program), isDirect: true, directory, environment, unset }, session);
  pane.agentSession = { agent, id, launch, directory, withholdsGrants, binding: 'restoring' };
  pane.agentStartedAt = monotonicMs();
  confirmLater(server, pane);
}

/** This server has taken over the pane. An earlier release recorded only some flags, so the agent is looked at again. */
export function adoptBinding(server: Server, host: PaneHost): void {
  const { pane } = host;
  confirmLater(server, pane);
  if (!pane.agentSession?.launch.doubts?.includes(UNREADABLE)) return;
  // The pane has no session until the takeover has ended.
  setImmediate(() =>
    server.guard(`pane %${pane.id}`, () => {
      const bound = pane.agentSession;
      if (bound?.binding !== 'active') return;
      pane.agentSession = { ...bound, ...observe(server, host, bound, host.watch.agentProcess()?.pid) };
      server.attention.bindingChanged();
    }),
  );
}

function confirmLater(server: Server, pane: Pane): void {
  const bound = pane.agentSession;
  if (bound?.binding !== 'restoring') return;
  setTimeout(() => {
    if (pane.agentSession === bound) bound.binding = 'active';
    server.attention.bindingChanged();
  }, RESUMED_AFTER_MS).unref();
}

function dormantNote(server: Server, session: SessionDraft, bound: AgentSession): string {
  const name = descriptorOf(bound.agent)?.name ?? bound.agent;
  const objections = resumptionOf(server.state, session, bound, { withGrants: false })?.objections ?? [];
  const reasons = [bound.reason, ...objections].filter(Boolean).join('; ');
  return `${name} ${bound.hasCrashed ? 'crashed' : `was not resumed: ${reasons}`}. Run qtm agent retry, or qtm agent forget.`;
}

/** In the pane's own directory, or else the nearest that there is. It says why, if the pane was to have an agent. */
function startShell(server: Server, host: PaneHost, session: SessionDraft, bound: AgentSession | undefined): void {
  const wanted = host.pane.directory ?? host.pane.launch.directory;
  const directory =
    [wanted, session.directory, server.state.environment.get('HOME')].find((path) => path && !directoryFault(path)) ??
    '/';
  const launch: Launch = { command: [], directory, environment: {} };
  const note = bound
    ? dormantNote(server, session, bound)
    : directory !== wanted && `${withTilde(wanted)}: ${directoryFault(wanted)}`;
  if (note)
    host.replay(`${host.terminal.cursorX > 0 ? '\r\n' : ''}\x1b[0;2m[qtm] ${note.replace(/\p{Cc}/gu, '?')}\x1b[m\r\n`);
  host.start(launch, session);
  host.pane.agentSession = bound;
}

export function resumeOrShell(
  server: Server,
  host: PaneHost,
  session: SessionDraft,
  bound: AgentSession | undefined,
  programs: Programs,
  isContested: boolean,
): void {
  const refusal = bound && refusalOf(server, bound, programs, isContested);
  const resumption = bound && !refusal && resumptionOf(server.state, session, bound, { withGrants: false });
  if (resumption && resumption.objections.length === 0) resume(server, host, session, bound, resumption, programs);
  else startShell(server, host, session, bound && { ...bound, binding: 'unverified', ...refusal });
}

function isCrash(host: PaneHost, exit: PaneExit): boolean {
  const status = exitStatusOf(exit);
  if (status === undefined) return monotonicMs() - host.lastInputAt >= TYPED_MS;
  return status !== 0 && status !== INTERRUPTED_STATUS;
}

/** What is left of the session of the agent that was the pane's own program. */
function bindingAfter(host: PaneHost, exit: PaneExit): AgentSession | undefined {
  const { agentSession: bound, agentStartedAt } = host.pane;
  if (!bound) return undefined;
  const isEarly =
    agentStartedAt !== undefined &&
    monotonicMs() - agentStartedAt < FAILED_WITHIN_MS &&
    host.lastInputAt < agentStartedAt;
  if (isEarly && exit.kind === 'status' && isCrash(host, exit))
    return { ...bound, binding: 'failed', reason: `it exited with status ${exit.status}`, hasCrashed: undefined };
  if (isDormant(bound)) return bound;
  return isCrash(host, exit) ? crashed(bound) : undefined;
}

/** The pane's program has ended and no shell follows. Under `remain-on-exit` the pane stays, and can be retried. */
export function endBinding(host: PaneHost, exit: PaneExit): void {
  host.pane.agentSession = bindingAfter(host, exit);
  showCrash(host);
}

/** The agent that qtm started in the pane has ended. Returns false if no shell could take its place. */
export function dropToShell(server: Server, host: PaneHost, exit: PaneExit): boolean {
  const { pane } = host;
  const session = placeOf(server.state, pane)?.session;
  if (!session) return false;
  try {
    recoverScreen(host.terminal);
    startShell(server, host, session, bindingAfter(host, exit));
  } catch (error) {
    server.warn(`pane %${pane.id}: ${describeError(error)}`);
    return false;
  }
  showCrash(host);
  server.paneDrew(pane);
  server.settle();
  return true;
}
