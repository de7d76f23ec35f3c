/** The set-up command and the check command: the user's option if that is set, and otherwise the repository's script. */
import type { Git } from '../../../git/git.ts';
import {
  findScript,
  isApproved,
  type ProjectScript,
  type ScriptName,
  scriptLabel,
  wordsToRun,
} from '../../../git/project-scripts.ts';
import { UserError } from '../../../os/errors.ts';
import { shellWords } from '../../../os/shell-text.ts';
import { getOption } from '../../model/options/store.ts';
import type { State } from '../../model/state.ts';

export interface ProjectCommand {
  /** What to call it in a plan or a message: the option's text, or `.qtm/check`. */
  label: string;
  /** To be run at the top of a worktree. */
  words: string[];
  /** Absent for the user's own command, which needs no approval. */
  script?: ProjectScript;
}

/** `directory` and `ref` are as for `findScript`. */
export async function projectCommand(
  { state, git }: { state: State; git: Git },
  name: ScriptName,
  directory: string,
  ref: string | undefined,
): Promise<ProjectCommand | undefined> {
  const text = getOption(state, `worktree-${name}-command`).trim();
  if (text) return { label: text, words: ['/bin/sh', '-c', text] };
  const script = await findScript(git, directory, name, ref);
  return script && { label: `.qtm/${name}`, words: wordsToRun(script), script };
}

/** The command's script, if the user has yet to approve it. */
export async function unapprovedScript(command: ProjectCommand | undefined): Promise<ProjectScript | undefined> {
  return command?.script && !(await isApproved(command.script)) ? command.script : undefined;
}

export function notApproved(script: ProjectScript): UserError {
  const { directory, ref } = script;
  const words = ['qtm', 'worktree', 'approve', '-c', directory, ...(ref === undefined ? [] : ['--base', ref])];
  return new UserError(
    `${scriptLabel(script)} is new or has changed, and runs only once the user has approved it with: ${shellWords(words)}`,
  );
}
