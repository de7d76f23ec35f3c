/**
 * A repository's own commands, `.qtm/setup` and `.qtm/check`, and the user's approval of them.
 *
 * A script is read from the base, never from the worktree that it runs in, where an agent may have changed it. To approve
 * it is to keep a copy in the state folder, named after the repository and the content. Only that copy is ever run.
 */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../os/errors.ts';
import { userStateFolder, withTilde } from '../os/folders.ts';
import { canRun, pathExists, readEnd } from '../os/path-lookups.ts';
import { writeStateFile } from '../os/state-files.ts';
import type { Git } from './git.ts';
import { topOf, worktreesOf } from './worktrees.ts';

export const SCRIPT_NAMES = ['setup', 'check'] as const;
export type ScriptName = (typeof SCRIPT_NAMES)[number];

/** The user has to be able to read all of it. */
const MAX_SCRIPT_BYTES = 64 * 1024;

export interface ProjectScript {
  name: ScriptName;
  /** The path of the first of `worktreesOf`. */
  repository: string;
  /** The checkout that it was read from, or with `ref` a directory of the repository. */
  directory: string;
  /** The commit that it was read from, as it was named, if no checkout has that. */
  ref?: string;
  content: Buffer;
}

/**
 * Runs the copy in `$1` under the name `$2`. Scripts find the project and their neighbours from their own path, so it runs
 * from a folder beside `.qtm`, which git ignores and which has links to all else in there.
 */
const RUN_COPY = `folder=$(mktemp -d "$PWD/.qtm-run.XXXXXX") || exit
trap 'rm -rf "$folder"' EXIT
trap 'exit 130' HUP INT TERM
echo '*' >"$folder/.gitignore"
for each in .qtm/*; do [ "$each" = ".qtm/$2" ] || [ ! -e "$each" ] || ln -s "../$each" "$folder/"; done
cp "$1" "$folder/$2" && "$folder/$2"`;

async function contentInCommit(git: Git, directory: string, ref: string, path: string): Promise<Buffer | undefined> {
  const entry = await git(directory, 'ls-tree', '--full-tree', '--end-of-options', ref, path).catch(() => '');
  const blob = /^100755 blob (\w+)/.exec(entry)?.[1];
  return blob === undefined ? undefined : (await git.run(directory, ['cat-file', 'blob', blob])).stdout;
}

async function contentInCheckout(git: Git, root: string, path: string): Promise<Buffer | undefined> {
  const file = join(root, path);
  if (await canRun(file)) return readEnd(file, 'head', MAX_SCRIPT_BYTES + 1);
  if (await pathExists(file)) return undefined;
  const isOutsideSparseCheckout = (await git(root, 'ls-files', '-t', '--', path)).startsWith('S ');
  return isOutsideSparseCheckout ? contentInCommit(git, root, 'HEAD', path) : undefined;
}

/** As the user would name it. */
export function scriptLabel({ name, directory, ref }: ProjectScript): string {
  return ref === undefined ? withTilde(join(directory, '.qtm', name)) : `${ref}:.qtm/${name}`;
}

function checked(script: ProjectScript): ProjectScript {
  const { content } = script;
  if (content.length > MAX_SCRIPT_BYTES || content.includes(0))
    throw new UserError(`${scriptLabel(script)} must be text of at most ${MAX_SCRIPT_BYTES} bytes, to be approved`);
  return script;
}

/**
 * The executable script of `ref`: the file in the checkout of that branch, or else the one in its commit. Without `ref`
 * it is the file in the checkout at `directory`. Failing those it is the main worktree's, where it need not be committed.
 */
export async function findScript(
  git: Git,
  directory: string,
  name: ScriptName,
  ref?: string,
): Promise<ProjectScript | undefined> {
  const path = `.qtm/${name}`;
  const worktrees = await worktreesOf(git, directory);
  const [main] = worktrees;
  const checkout =
    ref === undefined
      ? await topOf(git, directory)
      : worktrees.find(({ branch, isMissing, isBare }) => branch === ref && !isMissing && !isBare)?.path;
  const common = { name, repository: main.path };
  if (checkout === undefined) {
    const content = await contentInCommit(git, directory, ref ?? 'HEAD', path);
    if (content) return checked({ ...common, directory: main.path, ref: ref ?? 'HEAD', content });
  }
  for (const root of new Set([checkout, main.isBare ? undefined : main.path])) {
    const content = root && (await contentInCheckout(git, root, path));
    if (content) return checked({ ...common, directory: root, content });
  }
  return undefined;
}

function approvedCopyOf({ repository, name, content }: ProjectScript): string {
  const digest = createHash('sha256').update(`${repository}\0`).update(content).digest('hex');
  return join(userStateFolder(), 'approved', `${name}-${digest}`);
}

export async function isApproved(script: ProjectScript): Promise<boolean> {
  return (await readEnd(approvedCopyOf(script), 'head', MAX_SCRIPT_BYTES + 1))?.equals(script.content) === true;
}

/** For a script that the user has just read. */
export function approve(script: ProjectScript): Promise<void> {
  return writeStateFile(approvedCopyOf(script), script.content, { mode: 0o700 });
}

/** The command that runs the approved copy, from the top of a worktree. It fails if there is no such copy. */
export function wordsToRun(script: ProjectScript): string[] {
  return ['/bin/sh', '-c', RUN_COPY, 'qtm', approvedCopyOf(script), script.name];
}
