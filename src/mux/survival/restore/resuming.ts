/**
 * Starts agents' sessions again, or a shell in their place. No reason given here holds a session's id.
 * Whatever starts a program or checks a directory here runs under `withPathFacts`.
 */

import { AGENTS } from '../../../agents/descriptors/registry.ts';
import { discover, type FoundAgent, programOf } from '../../../agents/installer/discovery.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { describeError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import { directoryFaultOrSilence } from '../../../os/known-paths.ts';
import { withPathFacts } from '../../../os/path-facts.ts';
import { shellQuoted } from '../../../os/shell-text.ts';
import type { Attention } from '../../attention/attention.ts';
import { crashed } from '../../attention/sessions/bindings.ts';
import { descriptorOf, type Resumption, resumeWords, resumptionOf } from '../../attention/sessions/resume-command.ts';
import { getOption } from '../../model/options/store.ts';
import { type AgentSession, isDormant } from '../../model/pane-agent.ts';
import { placeOf } from '../../model/places.ts';
import type { SessionDraft } from '../../model/sessions.ts';
import { exitStatusOf, type Launch, type Pane, type PaneExit } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { recoverScreen } from '../../pane/recovery.ts';

/** An agent that fails this soon, with nothing typed, could not open its session. */
const FAILED_WITHIN_MS = 60_000;
const LOGIN_TIMEOUT_MS = 5000;
const INTERRUPTED_STATUS = 130;

/** By agent id. Each has the PATH on which it was found, which it may need for its own interpreter. */
export type Programs = Map<string, FoundAgent & { path: string }>;
export interface WithBindings {
  attention: { bindings: Pick<Attention['bindings'], 'secretValuesOf' | 'confirmLater' | 'showCrash'> };
}
/** `isContested` if another pane names the same agent session. */
type Claim = { isContested: boolean };
/** Why an agent is not resumed without the user. */
type Refusal = Pick<AgentSession, 'binding' | 'reason'>;
/** The user may add to PATH in a profile, which the server never read. */
async function loginPath(core: Pick<Core, 'state' | 'jobs'>): Promise<string> {
  const shell = shellQuoted(getOption({ options: core.state.sessionDefaults }, 'default-shell'));
  const job = core.jobs.start(`exec ${shell} -l -i -c env`);
  const timer = setTimeout(() => job.kill('SIGKILL'), LOGIN_TIMEOUT_MS);
  const { output } = await job.done.finally(() => clearTimeout(timer));
  return /^PATH=(.*)/m.exec(output)?.[1] ?? '';
}

export async function findPrograms(
  core: Pick<Core, 'state' | 'jobs'>,
  ids: string[],
  callerPath: string | undefined,
): Promise<Programs> {
  const agents = AGENTS.filter(({ id }) => ids.includes(id));
  let path = callerPath ?? core.state.environment.get('PATH') ?? '';
  const found = await Promise.all(agents.map((agent) => programOf(agent, path)));
  if (found.includes(undefined)) path = `${path}:${await loginPath(core)}`.replace(/^:|:$/g, '');
  return new Map(
    (await discover({ withVersions: true, agents, path })).map((each) => [each.agent.id, { ...each, path }]),
  );
}

/** Why it cannot be resumed at all, if it cannot. */
export function failureOf(bound: AgentSession, programs: Programs, { isContested }: Claim): string | undefined {
  const agent = descriptorOf(bound.agent);
  const fault = directoryFaultOrSilence(bound.directory);
  if (!agent?.resume) return `this qtm cannot resume ${bound.agent}`;
  if (isContested) return 'another pane claims the same session';
  if (!programs.get(agent.id)?.program) return `${agent.commands[0]} is not on PATH`;
  return fault && `${withTilde(bound.directory)}: ${fault}`;
}

function refusalOf(
  core: Pick<Core, 'state'>,
  bound: AgentSession,
  programs: Programs,
  { isContested }: Claim,
): Refusal | undefined {
  const unverified = (reason: string): Refusal => ({ binding: 'unverified', reason });
  if (bound.hasCrashed) return crashed(bound);
  if (!getOption(core.state, 'restore-agents')) return unverified('restore-agents is off');
  const failure = failureOf(bound, programs, { isContested });
  if (failure) return { binding: 'failed', reason: failure };
  const { agent, version } = programs.get(bound.agent) as FoundAgent;
  const { name, support, minimumVersion = '0' } = agent;
  if (support.level !== 'verified') return unverified(`resuming ${name} is known only from its documentation`);
  if (!version) return unverified(`${name} does not say its version`);
  const isOlder = version.localeCompare(minimumVersion, 'en', { numeric: true }) < 0;
  return isOlder ? unverified(`${name} ${version} is older than ${minimumVersion}`) : undefined;
}

function resumeLaunch(
  core: WithBindings,
  pane: Pane,
  bound: AgentSession,
  resumption: Resumption,
  programs: Programs,
): Launch {
  const { program, path = '' } = programs.get(bound.agent) ?? {};
  const { variables, unset } = resumption;
  const environment = { ...core.attention.bindings.secretValuesOf(pane), ...variables, PATH: path };
  return { command: resumeWords(resumption, program), isDirect: true, directory: bound.directory, environment, unset };
}

/** Starts the agent as the pane's program. */
export function resume(
  core: WithBindings,
  live: LivePane,
  session: SessionDraft,
  bound: AgentSession,
  resumption: Resumption,
  programs: Programs,
): void {
  const { pane } = live;
  const { agent, id, launch, directory } = bound;
  live.start(resumeLaunch(core, pane, bound, resumption, programs), session);
  pane.agent.session = {
    agent,
    id,
    launch,
    directory,
    withholdsGrants: resumption.withholdsGrants,
    binding: 'restoring',
  };
  pane.agent.startedAt = monotonicMs();
  core.attention.bindings.confirmLater(pane);
}

function notResumedNote(core: Pick<Core, 'state'>, session: SessionDraft, bound: AgentSession): string {
  const name = descriptorOf(bound.agent)?.name ?? bound.agent;
  const objections = resumptionOf(core.state, session, bound, { withGrants: false })?.objections ?? [];
  const reasons = [bound.reason, ...objections].filter(Boolean).join('; ');
  return `${name} ${bound.hasCrashed ? 'crashed' : `was not resumed: ${reasons}`}. Run qtm agent retry, or qtm agent forget.`;
}

/** On a line of its own, for a pane whose program has yet to draw. */
export function printNote(live: LivePane, note: string): void {
  live.replay(`${live.terminal.cursorX > 0 ? '\r\n' : ''}\x1b[0;2m[qtm] ${note.replace(/\p{Cc}/gu, '?')}\x1b[m\r\n`);
}

/** What a pane is to run. Making the plan changes nothing. */
interface StartPlan {
  launch: Launch;
  start(live: LivePane, prepareScreen?: () => void): void;
}

/** In the pane's directory, or else the session's or the home directory. A note says why, if there is no agent. */
function planShell(
  core: Pick<Core, 'state'>,
  pane: Pane,
  session: SessionDraft,
  bound: AgentSession | undefined,
): StartPlan {
  const wanted = pane.directory ?? pane.launch.directory;
  const candidates = [wanted, session.directory, core.state.environment.get('HOME')];
  const directory = candidates.find((path) => path && !directoryFaultOrSilence(path)) ?? '/';
  const launch: Launch = { command: [], directory, environment: {} };
  const note = bound
    ? notResumedNote(core, session, bound)
    : directory !== wanted && `${withTilde(wanted)}: ${directoryFaultOrSilence(wanted)}`;
  return {
    launch,
    start(live, prepareScreen) {
      // This throws until its paths are known, so the screen is touched only after it. The shell has drawn nothing yet.
      live.start(launch, session);
      prepareScreen?.();
      if (note) printNote(live, note);
      live.pane.agent.session = bound;
    },
  };
}

/** The program of a restored pane: its agent if nothing speaks against that, and otherwise a shell. */
export function planResumeOrShell(
  core: Pick<Core, 'state'> & WithBindings,
  pane: Pane,
  session: SessionDraft,
  bound: AgentSession | undefined,
  programs: Programs,
  { isContested }: Claim,
): StartPlan {
  const refusal = bound && refusalOf(core, bound, programs, { isContested });
  const resumption = bound && !refusal && resumptionOf(core.state, session, bound, { withGrants: false });
  if (!resumption || resumption.objections.length > 0)
    return planShell(core, pane, session, bound && { ...bound, binding: 'unverified', ...refusal });
  return {
    launch: resumeLaunch(core, pane, bound, resumption, programs),
    start: (live) => resume(core, live, session, bound, resumption, programs),
  };
}

/** An exit of unknown status counts, since the agent's session would otherwise be forgotten. */
function isCrash(exit: PaneExit): boolean {
  const status = exitStatusOf(exit);
  return status !== 0 && status !== INTERRUPTED_STATUS;
}

/** What is left of the session of the agent that was the pane's own program. */
function bindingAfter(live: LivePane, exit: PaneExit): AgentSession | undefined {
  const { session: bound, startedAt } = live.pane.agent;
  if (!bound) return undefined;
  const isEarly =
    startedAt !== undefined && monotonicMs() - startedAt < FAILED_WITHIN_MS && live.lastInputAt < startedAt;
  if (isEarly && exit.kind === 'status' && isCrash(exit))
    return { ...bound, binding: 'failed', reason: `it exited with status ${exit.status}`, hasCrashed: undefined };
  if (isDormant(bound)) return bound;
  return isCrash(exit) ? crashed(bound) : undefined;
}

/** The pane's program has ended and no shell follows. Under `remain-on-exit` the pane stays, and can be retried. */
export function endBinding(core: WithBindings, live: LivePane, exit: PaneExit): void {
  live.pane.agent.session = bindingAfter(live, exit);
  core.attention.bindings.showCrash(live.pane);
}

/** The agent that qtm started in the pane has ended. Gives false if the pane still needs a program, and none could start. */
export async function dropToShell(
  core: Pick<Core, 'state' | 'changes' | 'reporter'> & WithBindings,
  live: LivePane,
  exit: PaneExit,
): Promise<boolean> {
  const { state } = core;
  const { pane } = live;
  const startShell = (): boolean => {
    if (live.pty || state.panes.get(pane.id) !== pane) return true;
    const session = placeOf(state, pane)?.session;
    if (!session) return false;
    planShell(core, pane, session, bindingAfter(live, exit)).start(live, () => recoverScreen(live.terminal));
    core.attention.bindings.showCrash(pane);
    core.changes.screenChanged(pane);
    core.changes.structureChanged();
    return true;
  };
  try {
    return await withPathFacts(startShell);
  } catch (error) {
    core.reporter.warn(`pane %${pane.id}: ${describeError(error)}`);
    return false;
  }
}
