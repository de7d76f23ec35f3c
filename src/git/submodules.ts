/** git leaves the submodules of a new worktree empty. This fills those that another checkout has, from that checkout. */
import { join } from 'node:path';
import { pathExists } from '../os/path-lookups.ts';
import { type Git, MAX_CHECKOUT_MS, textOf } from './git.ts';

async function submodulesOf(git: Git, root: string): Promise<{ name: string; path: string }[]> {
  const words = ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  const listed = textOf(await git.run(root, words, { allowedStatuses: [1] }));
  return [...listed.matchAll(/submodule\.([^\n]*)\.path\n([^\0]*)\0/g)].map(([, name, path]) => ({ name, path }));
}

/** It needs no network, unless `source` lacks a commit. `onSubmodule` hears the path of each before it is filled. */
export async function fillSubmodules(
  git: Git,
  source: string,
  target: string,
  onSubmodule: (path: string) => void,
): Promise<void> {
  for (const { name, path } of await submodulesOf(git, target)) {
    const [original, copy] = [join(source, path), join(target, path)];
    // A sparse checkout has no folder for one that it leaves out.
    if (!(await pathExists(join(original, '.git'))) || !(await pathExists(copy))) continue;
    if ((await pathExists(join(copy, '.git'))) && (await git(copy, 'ls-files')) !== '') continue;
    onSubmodule(path);
    const update = ['submodule', 'update', '--init', '--checkout', '--force'];
    const settings = { 'protocol.file.allow': 'always', [`submodule.${name}.url`]: original };
    const local = { settings, limitMs: MAX_CHECKOUT_MS, allowedStatuses: 'any' as const };
    const { status } = await git.run(target, [...update, '--no-fetch', '--', path], local);
    const origin = await git(original, 'remote', 'get-url', 'origin').catch(() => undefined);
    if (origin && (await pathExists(join(copy, '.git')))) await git(copy, 'remote', 'set-url', 'origin', '--', origin);
    if (status !== 0) await git.run(target, [...update, '--', path], { limitMs: MAX_CHECKOUT_MS });
    await fillSubmodules(git, original, copy, (inner) => onSubmodule(join(path, inner)));
  }
}
