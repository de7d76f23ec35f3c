/** Brings back the sessions of earlier servers. A pane gets its agent or a shell, and never a saved command. */

import { describeError, UserError } from '../../../os/errors.ts';
import { rehearse, withPathFacts } from '../../../os/path-facts.ts';
import { getOption } from '../../model/options/store.ts';
import type { AgentSession } from '../../model/pane-agent.ts';
import { draftSession } from '../../model/sessions.ts';
import type { Pane, Session, Window } from '../../model/state.ts';
import { defaultSize, draftPane } from '../../model/windows.ts';
import type { Core } from '../../pane/core.ts';
import { programFor } from '../../pane/program.ts';
import { rebuildSession } from './rebuild.ts';
import { findPrograms, type Programs, planResumeOrShell, printNote, type WithBindings } from './resuming.ts';
import { restoreAgent } from './saved-agent.ts';
import type { SavedPane, SavedSession } from './saved-format.ts';
import type { SavedScreens } from './saved-screens.ts';
import type { SessionSaver } from './session-saver.ts';

function bindingOf({ agent: saved }: SavedPane): AgentSession | undefined {
  if (!saved) return undefined;
  const { id: agent, session: id, directory, flags, variables, secrets, doubts, crashed: hasCrashed } = saved;
  return { agent, id, directory, launch: { flags, variables, secrets, doubts }, hasCrashed, binding: 'restoring' };
}

/** Each pane once, although its window may be in several sessions. */
function panesIn(sessions: SavedSession[]): SavedPane[] {
  const entries = sessions.flatMap(({ run, windows }) =>
    windows.flatMap(({ panes }) => panes.map((pane) => [`${run} ${pane.id}`, pane] as const)),
  );
  return [...new Map(entries).values()];
}

function isContested(bound: AgentSession | undefined, claims: AgentSession[]): boolean {
  return claims.filter(({ agent, id }) => agent === bound?.agent && id === bound.id).length > 1;
}

/** Steps that ask for every fact about paths that restoring the session needs, and change nothing. */
function rehearsalOf(
  core: Pick<Core, 'state' | 'socketPath'> & WithBindings,
  screens: Pick<SavedScreens, 'read'>,
  saved: SavedSession,
  programs: Programs,
  claims: AgentSession[],
): (() => unknown)[] {
  const { state, socketPath } = core;
  const session = draftSession(state, saved.name, saved.directory);
  return panesIn([saved]).flatMap((each) => {
    const pane = draftPane(state, { command: [], directory: each.directory, environment: {} }, defaultSize(session), 0);
    const bound = bindingOf(each);
    const findProgram = (): unknown => {
      const { launch } = planResumeOrShell(core, pane, session, bound, programs, {
        isContested: isContested(bound, claims),
      });
      return programFor(state, session, { ...pane, launch }, socketPath);
    };
    return [() => screens.read(saved, each.id), findProgram];
  });
}

/** `built` has the windows made so far. `claims` has the agent session of every pane, running or about to be restored. */
function restoreOne(
  core: Pick<Core, 'state' | 'panes'> & WithBindings,
  screens: Pick<SavedScreens, 'read'>,
  saved: SavedSession,
  built: Map<string, Window>,
  programs: Programs,
  claims: AgentSession[],
): Session | undefined {
  const { state } = core;
  const started: Pane[] = [];
  const builtBefore = new Set(built.keys());
  try {
    return rebuildSession(state, saved, built, (each, size, session) => {
      const launch = { command: [], directory: each.directory, environment: {} };
      const pane = draftPane(state, launch, size, getOption(session, 'history-limit'));
      const bound = bindingOf(each);
      const plan = planResumeOrShell(core, pane, session, bound, programs, { isContested: isContested(bound, claims) });
      core.panes.start(pane, session, (live) => {
        live.replay(screens.read(saved, each.id) ?? '');
        if (each.queue?.length) printNote(live, 'The prompts that were queued here are paused. See qtm agent queue.');
        plan.start(live);
      });
      restoreAgent(state, pane, { ...each, name: each.name ?? each.agent?.name });
      started.push(pane);
      return pane;
    });
  } catch (error) {
    for (const { id } of started) state.panes.delete(id);
    for (const [key, { id }] of built) {
      if (builtBefore.has(key)) continue;
      built.delete(key);
      state.windows.delete(id);
    }
    throw new UserError(`cannot restore ${saved.name}, which stays saved: ${describeError(error)}`);
  }
}

/** `names` picks some of them. A session stays saved until it has been restored whole. */
export async function restoreSessions(
  core: Pick<Core, 'state' | 'socketPath' | 'panes' | 'jobs'> & WithBindings,
  saver: SessionSaver,
  callerPath: string | undefined,
  names: string[] = [],
): Promise<Session[]> {
  const { state } = core;
  await saver.loaded;
  if (saver.unreadable) throw new UserError(saver.unreadable);
  const chosen = (): SavedSession[] =>
    saver.unrestored.filter(({ name }) => names.length === 0 || names.includes(name));
  const unknown = names.find((name) => !chosen().some((saved) => saved.name === name));
  if (unknown !== undefined) throw new UserError(`no saved session: ${unknown}`);
  const agents = getOption(state, 'restore-agents') ? panesIn(chosen()).flatMap(({ agent }) => agent?.id ?? []) : [];
  const programs = await findPrograms(core, agents, callerPath);

  // Another command may have restored some meanwhile, so they are chosen again.
  return withPathFacts(() => restoreAll(core, saver, chosen(), programs));
}

function restoreAll(
  core: Pick<Core, 'state' | 'socketPath' | 'panes'> & WithBindings,
  saver: SessionSaver,
  sessions: SavedSession[],
  programs: Programs,
): Session[] {
  const running = [...core.state.panes.values()].flatMap(({ agent }) => agent.session ?? []);
  const claims = [...running, ...panesIn(sessions).flatMap((pane) => bindingOf(pane) ?? [])];
  rehearse(sessions.flatMap((saved) => rehearsalOf(core, saver.screens, saved, programs, claims)));
  const built = new Map<string, Window>();
  return sessions.flatMap((saved) => {
    const session = restoreOne(core, saver.screens, saved, built, programs, claims);
    saver.markRestored(saved);
    for (const pane of session?.links.flatMap(({ window }) => window.panes) ?? [])
      core.attention.bindings.showCrash(pane);
    return session ?? [];
  });
}
