/** Where a checkout keeps its git data, and the few settings that decide what its files mean. None of them names a program. */
import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { onPath } from '../../os/path-calls.ts';
import { type Git, textOf } from '../git.ts';

const SETTING_KEYS =
  '^(core\\.(excludesfile|attributesfile|autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode)|index\\.sparse)$';

export interface Layout {
  root: string;
  /** Holds this checkout's index. */
  gitFolder: string;
  /** Holds the objects that all of the repository's worktrees share. */
  commonFolder: string;
  /** `sha1` or `sha256`. */
  hash: string;
  /** A repository of dotfiles may make a checkout of the home folder, where all that the user owns is untracked. */
  holdsHome: boolean;
  /** By git's keys, in lower case. */
  settings: Record<string, string>;
}

export async function readLayout(git: Git, root: string): Promise<Layout> {
  const [located, configured, home] = await Promise.all([
    git(root, 'rev-parse', '--show-object-format', '--git-dir', '--git-common-dir'),
    git.run(root, ['config', '-z', '--get-regexp', SETTING_KEYS], { allowedStatuses: [1] }),
    onPath(homedir(), () => realpath(homedir())).catch(() => homedir()),
  ]);
  const [hash, gitFolder, commonFolder] = located.split('\n');
  const settings: Record<string, string> = {};
  for (const entry of textOf(configured).split('\0').slice(0, -1)) {
    const [key, value = 'true'] = entry.split('\n');
    settings[key] = value;
  }
  const holdsHome = `${home}/`.startsWith(root.replace(/\/?$/, '/'));
  return {
    root,
    hash,
    settings,
    holdsHome,
    gitFolder: resolve(root, gitFolder),
    commonFolder: resolve(root, commonFolder),
  };
}

export function objectsOf({ commonFolder }: Layout): string {
  return join(commonFolder, 'objects');
}
