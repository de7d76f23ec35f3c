import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { conflictsBetween, presentVersion } from '../../src/git/snapshots/conflicts.ts';
import { compareBranch } from '../../src/git/snapshots/scopes.ts';
import { ConflictSearch, standingOf } from '../../src/git/survey.ts';
import { worktreesOf } from '../../src/git/worktrees.ts';
import { Project } from './snapshots/project.ts';

function surveyed(script: string) {
  const project = new Project('seq 20 >file');
  const { git } = project;
  const open = (root: string) => project.snapshots.open(root);
  let trials = 0;
  const search = new ConflictSearch({
    latest: async (root) => presentVersion(git, await open(root)),
    conflicts: async (ours, theirs) => {
      trials++;
      return conflictsBetween(git, await open(ours.root), ours, theirs);
    },
    changedPaths: async (root) => (await compareBranch(git, await open(root))).files.map(({ path }) => path),
  });
  const sh = (text: string) =>
    project.sh(`add() { git worktree add -qb "$1" "../$1"; }
edit() { sed "$2s/.*/$1/" "../$1/file" >../new; mv ../new "../$1/file"; }\n${text}`);
  sh(script);
  const conflicts = async () => {
    const linked = (await worktreesOf(git, join(project.home, 'app'))).slice(1);
    const found = await search.among(await Promise.all(linked.map((each) => standingOf(git, each))));
    return found.map(({ checkout, other, files }) => `${checkout.branch} ${other?.branch ?? 'base'} ${files}`);
  };
  return { sh, conflicts, trials: () => trials };
}

it('edits of one file conflict only where they meet, and an unchanged pair is not tried again', async () => {
  const { sh, conflicts, trials } = surveyed('add a; add b; add idle; edit a 1; edit b 20');
  expect(await conflicts()).toEqual([]);
  const count = trials();
  expect([await conflicts(), trials()]).toEqual([[], count]);
  sh('edit b 1; echo a >../a/new; echo b >../b/new');
  expect(await conflicts()).toEqual(['a b file,new']);
});

it('a search does not read again the files that a standing has read', async () => {
  const project = new Project('seq 20 >file');
  const { git } = project;
  project.sh('git worktree add -qb a ../a; echo a >../a/file');
  const latest = vi.fn(async (root: string) => presentVersion(git, await project.snapshots.open(root)));
  const trials = { latest, conflicts: async () => ['file'], changedPaths: async () => [] };
  const [, linked] = await worktreesOf(git, project.root);
  const found = await new ConflictSearch(trials).among([await standingOf(git, linked, trials)]);
  expect([found.length, latest.mock.calls.length]).toEqual([1, 1]);
});

it('a worktree is not blamed for what it took from a later base', async () => {
  const { conflicts } = surveyed('add a; edit a 1; edit app 1; git commit -qam later; add b; echo b >../b/other');
  expect(await conflicts()).toEqual(['a base file']);
});

it('a branch that was squashed in does not conflict with later edits of its lines', async () => {
  const { conflicts } = surveyed(`add a; edit a 1; git -C ../a commit -qam a
git merge -q --squash a; git commit -qm squashed; edit app 1; git commit -qam later`);
  expect(await conflicts()).toEqual([]);
});
