/** Looks at how the agent in a pane was started. */
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { AgentDescriptor } from '../../../agents/descriptors/descriptor.ts';
import { agentRunning } from '../../../agents/descriptors/detection.ts';
import { isHarmlessWrapper, ownArguments, UNREADABLE } from '../../../agents/resume/launch/command-line.ts';
import type { Observation, Variables } from '../../../agents/resume/launch/record.ts';
import { isShell } from '../../../agents/shells.ts';
import { environmentOf, isInOtherNamespace, launchWordsOf } from '../../../os/process-launch.ts';
import { ancestorsOf } from '../../../os/processes.ts';
import type { Pane } from '../../model/state.ts';

interface Sighting {
  pane: Pane;
  /** Of the agent's process, if that can be seen. */
  pid: number | undefined;
  /** Where the agent is now. */
  directory: string;
  inherited: Variables;
  reportedWords: string[] | undefined;
}

/** A sandbox, or another user's account, is no part of the command that resumes an agent. */
function wrapperDoubts(pid: number, pane: Pane): string[] {
  const ancestors = ancestorsOf(pid);
  for (const ancestor of ancestors.slice(1, ancestors.indexOf(pane.pid) + 1)) {
    const words = launchWordsOf(ancestor)?.words ?? [];
    // npm puts its whole command in its first word.
    const program = words[0]?.replace(/^npm .*/, 'npm');
    if (program && !isShell(words) && !isHarmlessWrapper(program) && !agentRunning(words))
      return [`it ran under ${basename(program.split(' ')[0])}, which is left out`];
  }
  return isInOtherNamespace(pid) ? ['it ran in a namespace of its own, which is left out'] : [];
}

/** An agent may move to another directory, as to a worktree, after it has read its relative paths. */
function pathResolver(startedIn: string | undefined, directory: string): Observation['resolvePath'] {
  if (!startedIn || startedIn === directory) return undefined;
  return (path) => (path && existsSync(resolve(startedIn, path)) ? resolve(startedIn, path) : path);
}

export function observeLaunch(
  agent: AgentDescriptor,
  { pane, pid, directory, inherited, reportedWords }: Sighting,
): Observation {
  const { launch } = pane;
  // qtm knows exactly what it ran, and a launcher script will add its own flags and variables again.
  if (pane.agent.startedAt !== undefined && agent.commands.includes(basename(launch.command[0] ?? ''))) {
    const environment = { ...inherited, ...launch.environment };
    for (const name of launch.unset ?? []) delete environment[name];
    const resolvePath = pathResolver(launch.directory, directory);
    return { words: launch.command.slice(1), environment, inherited, resolvePath };
  }
  if (pid === undefined) {
    const isReported = agent.launch?.reportsFlags && reportedWords;
    return { words: [], reportedWords, inherited, doubts: isReported ? [] : [UNREADABLE] };
  }
  const commandLine = launchWordsOf(pid);
  const environment = environmentOf(pid);
  const { words, doubts } = ownArguments(agent, commandLine?.words ?? [], { hasReport: reportedWords !== undefined });
  return {
    words,
    lostQuoting: commandLine?.lostQuoting,
    reportedWords,
    environment,
    inherited,
    resolvePath: pathResolver(environment?.PWD, directory),
    doubts: [...doubts, ...wrapperDoubts(pid, pane)],
  };
}
