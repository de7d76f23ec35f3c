/** Ties panes to their agents' sessions, and starts those sessions again. No reason given here holds a session's id. */

import type { AgentDescriptor } from '../../agents/descriptors/descriptor.ts';
import { bypassesPermissions, flagWords, launchFlagsIn } from '../../agents/descriptors/launch-flags.ts';
import { AGENTS } from '../../agents/descriptors/registry.ts';
import { monotonicMs } from '../../os/clock.ts';
import { describeError } from '../errors.ts';
import { withTilde } from '../folders.ts';
import { discover, type FoundAgent, programOf } from '../integrations/discovery.ts';
import { placeOf } from '../model/places.ts';
import type { SessionDraft } from '../model/sessions.ts';
import type { AgentSession, Launch, Pane, PaneExit } from '../model/state.ts';
import { getOption } from '../options/store.ts';
import type { PaneHost } from '../pane/host.ts';
import { directoryFault } from '../pane/program.ts';
import { recoverScreen } from '../pane/recovery.ts';
import { startJob } from '../server/jobs.ts';
import type { Server } from '../server/server.ts';
import { shellQuoted } from '../shell-text.ts';

/** Some agents say nothing until their first prompt, so one that is still there after this has resumed. */
const RESUMED_AFTER_MS = 10_000;
/** A failing exit this soon, with nothing typed, means that it could not open the session. */
const FAILED_WITHIN_MS = 60_000;
const LOGIN_TIMEOUT_MS = 5000;

/** Each with the PATH on which it was found, which it may need for its own interpreter. */
export type Programs = Map<string, FoundAgent & { path: string }>;
type Refusal = Required<Pick<AgentSession, 'binding' | 'reason'>>;

export function descriptorOf(id: string): AgentDescriptor | undefined {
  return AGENTS.find((agent) => agent.id === id);
}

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

/** The agent in `host` has named its session. */
export function bind(server: Server, host: PaneHost, said: Pick<AgentSession, 'agent' | 'id' | 'pid' | 'time'>): void {
  const { pane } = host;
  const known = pane.agentSession;
  const isSameRun =
    known?.agent === said.agent && known.id === said.id && ['active', 'restoring'].includes(known.binding);
  const agent = descriptorOf(said.agent);
  const words = isSameRun ? [] : host.watch.agentProcess()?.words;
  const learnt = { flags: agent ? launchFlagsIn(agent, words ?? []) : [], directory: host.currentPath() };
  pane.agentSession = { ...(isSameRun ? known : learnt), ...said, binding: 'active' };
  server.attention.bindingChanged();
}

/** Its agent has gone. One that crashed keeps its session, and so does one that already waits to be retried. */
export function unbind(server: Server, pane: Pane, how: 'quit' | 'crashed' = 'quit'): void {
  if (pane.agentSession?.binding !== 'active') return;
  server.survival.saver.noteLoss(pane);
  pane.agentSession = how === 'quit' ? undefined : { ...pane.agentSession, binding: 'failed', reason: 'it crashed' };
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

export function bypassFlagsOf({ agent: id, flags }: AgentSession): string[] {
  const agent = descriptorOf(id);
  return flagWords(flags.filter((flag) => agent && bypassesPermissions(agent, flag)));
}

export function resumeCommand(bound: AgentSession, programs: Programs, withBypass: boolean): string[] {
  const { agent, program } = programs.get(bound.agent) as FoundAgent;
  const flags = bound.flags.filter((flag) => withBypass || !bypassesPermissions(agent, flag));
  return [
    program as string,
    ...(agent.resume ?? []).map((word) => (word === '{id}' ? bound.id : word)),
    ...flagWords(flags),
  ];
}

export function resume(
  server: Server,
  host: PaneHost,
  session: SessionDraft,
  bound: AgentSession,
  programs: Programs,
  withBypass: boolean,
): void {
  const { pane } = host;
  const environment = { PATH: programs.get(bound.agent)?.path ?? '' };
  host.start({ command: resumeCommand(bound, programs, withBypass), directory: bound.directory, environment }, session);
  const withholdsFlags = !withBypass && bypassFlagsOf(bound).length > 0;
  const { agent, id, flags, directory } = bound;
  const restoring: AgentSession = { agent, id, flags, directory, withholdsFlags, binding: 'restoring' };
  Object.assign(pane, { agentSession: restoring, agentStartedAt: monotonicMs() });
  confirmLater(server, pane);
}

export function confirmLater(server: Server, pane: Pane): void {
  const bound = pane.agentSession;
  if (bound?.binding !== 'restoring') return;
  setTimeout(() => {
    if (pane.agentSession === bound) bound.binding = 'active';
    server.attention.bindingChanged();
  }, RESUMED_AFTER_MS).unref();
}

/** In the pane's own directory, or else the nearest that there is. It says why, if the pane was to have an agent. */
function startShell(server: Server, host: PaneHost, session: SessionDraft, bound: AgentSession | undefined): void {
  const wanted = host.pane.directory ?? host.pane.launch.directory;
  const directory =
    [wanted, session.directory, server.state.environment.get('HOME')].find((path) => path && !directoryFault(path)) ??
    '/';
  const launch: Launch = { command: [], directory, environment: {} };
  const note = bound
    ? `${descriptorOf(bound.agent)?.name ?? bound.agent} was not resumed: ${bound.reason}. Run qtm agent retry, or qtm agent forget.`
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
  if (bound && !refusal) resume(server, host, session, bound, programs, false);
  else startShell(server, host, session, bound && { ...bound, ...refusal });
}

/** The agent that qtm started in the pane has ended. Returns false if no shell could take its place. */
export function dropToShell(server: Server, host: PaneHost, exit: PaneExit): boolean {
  const { pane } = host;
  const { agentSession: bound, agentStartedAt = 0 } = pane;
  const session = placeOf(server.state, pane)?.session;
  if (!session) return false;
  const isEarly = monotonicMs() - agentStartedAt < FAILED_WITHIN_MS && host.lastInputAt < agentStartedAt;
  const failure = isEarly && exit.kind === 'status' && exit.status !== 0 && `it exited with status ${exit.status}`;
  try {
    recoverScreen(host.terminal);
    startShell(server, host, session, bound && failure ? { ...bound, binding: 'failed', reason: failure } : undefined);
  } catch (error) {
    server.warn(`pane %${pane.id}: ${describeError(error)}`);
    return false;
  }
  server.paneDrew(pane);
  server.settle();
  return true;
}
