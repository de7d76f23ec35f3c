/** Looks at how the agent in a pane was started. */
import { basename, resolve } from 'node:path';
import type { AgentDescriptor } from '../../../agents/descriptors/descriptor.ts';
import { agentRunning } from '../../../agents/descriptors/detection.ts';
import { isHarmlessWrapper, ownArguments, UNREADABLE } from '../../../agents/resume/launch/command-line.ts';
import { type Observation, recordLaunch, type Variables } from '../../../agents/resume/launch/record.ts';
import { isShell } from '../../../agents/shells.ts';
import { pathExists } from '../../../os/path-lookups.ts';
import { lineOfDescent, type ProcessLaunch } from '../../../os/process-table/table.ts';
import { PROCESSES } from '../../../os/processes.ts';
import type { Pane } from '../../model/state.ts';

export interface Sighting {
  pane: Pane;
  /** Of the agent's process, if that can be seen. */
  pid: number | undefined;
  /** Where the agent is now. */
  directory: string;
  inherited: Variables;
  reportedWords: string[] | undefined;
  /** How that process was started, if it has been read. */
  process?: ProcessLaunch;
  /** Whether a path exists, as far as that is known. */
  exists?(path: string): boolean;
}

/** A sandbox, or another user's account, is no part of the command that resumes an agent. */
function wrapperDoubts(pid: number, { pane, process }: Sighting): string[] {
  const line = lineOfDescent(PROCESSES, pid, pane.pid);
  for (const { words } of line.at(-1)?.pid === pane.pid ? line.slice(1) : []) {
    // npm puts its whole command in its first word.
    const program = words[0]?.replace(/^npm .*/, 'npm');
    if (program && !isShell(words) && !isHarmlessWrapper(program) && !agentRunning(words))
      return [`it ran under ${basename(program.split(' ')[0])}, which is left out`];
  }
  return process?.isInOtherNamespace ? ['it ran in a namespace of its own, which is left out'] : [];
}

/** An agent may move to another directory, as to a worktree, after it has read its relative paths. */
function pathResolver(startedIn: string | undefined, { directory, exists }: Sighting): Observation['resolvePath'] {
  if (!startedIn || startedIn === directory) return undefined;
  return (path) => (path && exists?.(resolve(startedIn, path)) ? resolve(startedIn, path) : path);
}

export function observeLaunch(agent: AgentDescriptor, sighting: Sighting): Observation {
  const { pane, pid, inherited, reportedWords, process } = sighting;
  const { launch } = pane;
  // qtm knows exactly what it ran, and a launcher script will add its own flags and variables again.
  if (pane.agent.startedAt !== undefined && agent.commands.includes(basename(launch.command[0] ?? ''))) {
    const environment = { ...inherited, ...launch.environment };
    for (const name of launch.unset ?? []) delete environment[name];
    const resolvePath = pathResolver(launch.directory, sighting);
    return { words: launch.command.slice(1), environment, inherited, resolvePath };
  }
  if (pid === undefined) {
    const isReported = agent.launch?.reportsFlags && reportedWords;
    return { words: [], reportedWords, inherited, doubts: isReported ? [] : [UNREADABLE] };
  }
  const { words, doubts } = ownArguments(agent, process?.words ?? [], { hasReport: reportedWords !== undefined });
  return {
    words,
    lostQuoting: process?.lostQuoting,
    reportedWords,
    environment: process?.environment,
    inherited,
    resolvePath: pathResolver(process?.environment?.PWD, sighting),
    doubts: [...doubts, ...wrapperDoubts(pid, sighting)],
  };
}

/** Adds what takes time to read: the process's directory, its launch, and the paths that its flags name. */
export async function completeSighting(agent: AgentDescriptor | undefined, first: Sighting): Promise<Sighting> {
  const { pid } = first;
  const sighting = { ...first };
  if (pid !== undefined) {
    [sighting.process] = await Promise.all([PROCESSES.readLaunch(pid), PROCESSES.readDirectories([pid])]);
    sighting.directory = PROCESSES.workingDirectory(pid) ?? first.directory;
  }
  const named = new Set<string>();
  const noteNamed = (path: string): boolean => named.add(path).has(path);
  if (agent) recordLaunch(agent, observeLaunch(agent, { ...sighting, exists: noteNamed }));
  const paths = [...named];
  const found = await Promise.all(paths.map((path) => pathExists(path).catch(() => false)));
  return { ...sighting, exists: (path) => found[paths.indexOf(path)] === true };
}
