/** Opens the panes of `agent start`. */
import { join } from 'node:path';
import type { AgentDescriptor } from '../../../agents/descriptors/descriptor.ts';
import { settingsFolder } from '../../../agents/installer/discovery.ts';
import { setupMarkOf } from '../../../git/worktree-records.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { pathExists } from '../../../os/path-lookups.ts';
import { removeStateFile } from '../../../os/state-files.ts';
import { sharedCheckoutNote } from '../../attention/worktrees/shared-checkouts.ts';
import { isSettingUp } from '../../model/setup.ts';
import type { Launch, Pane } from '../../model/state.ts';
import { checkRunnable } from '../../pane/program.ts';
import type { Context } from '../definition.ts';
import type { Guard } from '../guard.ts';
import { launchFrom } from '../launching.ts';
import { checkName, mention, openWindow } from '../opening.ts';
import { currentPlace } from '../targets/current.ts';
import { withPaths } from '../with-paths.ts';
import { type StartRequest, startRequest } from './request.ts';
import { setupWrapper, workingReport } from './setup.ts';
import { planWorktrees, type Workplace } from './workplaces.ts';

/** Each of several attempts has the number of its branch. */
function nameFor({ name, branch: stem = '', isAttempts }: StartRequest, branch = ''): string | undefined {
  return name !== undefined && isAttempts ? name + branch.slice(stem.length) : name;
}

/** Without these, the commands of an agent in a worktree could get the `QTM_PORT` of another. */
async function flagsForOwnVariables(agent: AgentDescriptor, given: string[]): Promise<string[]> {
  const { daemon } = agent;
  if (!daemon || given.some((word) => [daemon.optOut, daemon.conflictsWith].includes(word.split('=')[0]))) return [];
  const hasDaemon = await pathExists(join(settingsFolder(agent), daemon.folder)).catch(() => false);
  return hasDaemon ? [daemon.optOut] : [];
}

function openPane(
  context: Context,
  guard: Guard,
  agent: AgentDescriptor,
  { launch, place, name }: { launch: Launch; place: Workplace; name: string | undefined },
): Pane {
  const { state, attention } = context;
  const { directory, branch, setup } = place;
  checkName(state, name);
  guard.checkRoom();
  const busy = [...state.panes.values()].find((pane) => isSettingUp(pane) && pane.launch.directory === directory);
  const wrapper = setup && setupWrapper(directory, agent.id, setup, busy?.id);
  const { pane } = openWindow(context, { ...launch, directory, wrapper }, name ?? branch);
  pane.agent.name = name;
  pane.agent.openedBy = guard.agent?.id;
  pane.agent.startedAt = monotonicMs();
  // The wrapper says the same in a moment, and nothing may take the pane for a ready one until then.
  if (wrapper) attention.watchOf(pane).signal({ type: 'program-status', report: workingReport(agent.id) });
  return pane;
}

/** `opened` is called for each pane in the step that opens it, so that what it does is saved with the pane. */
export async function launchAgents(context: Context, guard: Guard, opened: (pane: Pane) => void): Promise<void> {
  const { state, changes, caller, lifecycle } = context;
  const request = startRequest(context);
  const { agents, flags, branch } = request;
  const commands = agents.map((agent) => [agent.commands[0], ...flags]);
  const checkNames = (branches: (string | undefined)[]): void => {
    for (const each of branches) checkName(state, nameFor(request, each));
  };
  if (!request.isAttempts) checkNames([branch]);
  guard.checkRoom(agents.length);
  for (const command of commands) guard.checkCommand(command);
  const asked = await withPaths(context, () => {
    const launch = launchFrom(context, currentPlace(context, caller));
    const path = launch.environment.PATH ?? state.environment.get('PATH');
    for (const [file] of commands) checkRunnable(file, launch.directory, path);
    return launch;
  });
  const makeWorktrees =
    branch === undefined ? undefined : await planWorktrees(context, asked.directory, { ...request, branch });

  const openAll = async (): Promise<void> => {
    const places: Workplace[] = (await makeWorktrees?.(checkNames)) ?? [{ directory: asked.directory }];
    for (const [index, place] of places.entries()) {
      const note = await sharedCheckoutNote(context, place.directory);
      const added = branch === undefined ? [] : await flagsForOwnVariables(agents[index], flags);
      const launch = { ...asked, command: commands[index].toSpliced(1, 0, ...added), isDirect: true };
      const pane = await withPaths(context, () => {
        const pane = openPane(context, guard, agents[index], { launch, place, name: nameFor(request, place.branch) });
        opened(pane);
        changes.structureChanged();
        return pane;
      });
      if (place.setup && !pane.launch.wrapper) await removeStateFile(setupMarkOf(place.directory));
      if (note) mention(context, note);
    }
  };
  await lifecycle.uninterrupted(openAll());
  await changes.committed();
}
