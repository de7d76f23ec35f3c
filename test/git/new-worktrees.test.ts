import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { baseOf } from '../../src/git/bases.ts';
import { needsSetup, numberedBranches, startingPoint, worktreeFor } from '../../src/git/new-worktrees.ts';
import { ownGit as git } from '../../src/git/own-git.ts';
import { putRecord } from '../../src/git/ports.ts';
import { findRepository } from '../../src/git/repository.ts';
import { fillSubmodules } from '../../src/git/submodules.ts';
import { listRecords, recordOf, takeOutRecord } from '../../src/git/worktree-records.ts';
import { worktreesOf } from '../../src/git/worktrees.ts';
import { throwawayHome } from '../support/project.ts';

const hasReftable = /--ref-format/.test(spawnSync('git', ['init', '-h'], { encoding: 'utf8' }).stdout);

async function make(directory: string, branch: string, base?: string, parentFolder = ''): Promise<string> {
  return worktreeFor(git, directory, { branch, from: await startingPoint(git, directory, base), parentFolder });
}

describe('layouts', () => {
  it.each([
    ['plain', 'repo app', 'app', 'app.worktrees/fix', 'app', 'app'],
    ['a path with a newline', 'repo "a\nb"', 'a\nb', 'a\nb.worktrees/fix', undefined, 'a\nb'],
    [
      'bare, in a hidden folder',
      'repo far; git clone -q --bare far app/.bare; cd app; echo "gitdir: ./.bare" >.git; git worktree add -q main main',
      'app/main',
      'app/fix',
      'app',
      undefined,
    ],
    ['bare, as .git', 'repo far; git clone -q --bare far app/.git', 'app', 'app.worktrees/fix', 'app', undefined],
    ['bare, by itself', 'repo far; git clone -q --bare far app.git', 'app.git', 'app.worktrees/fix', 'app', undefined],
    [
      'a submodule',
      'repo lib; repo app; cd app; submodule add ../lib',
      'app/lib',
      'app-lib.worktrees/fix',
      'lib',
      'app/lib',
    ],
    ['a separate git folder', 'repo app --separate-git-dir app.git', 'app', 'app.worktrees/fix', 'app', 'app'],
  ])('%s: the folder is in view, and the work goes back to main', async (_, script, from, folder, name, mainFolder) => {
    const { sh, at } = throwawayHome();
    sh(script);
    const root = await make(at(from), 'fix');
    expect(root).toBe(at(folder));
    const start = sh(`cd '${root}'; git rev-parse HEAD; commit work`);
    expect(await baseOf(git, root)).toEqual({ branch: 'main', tip: start, mergeBase: start });
    const [main] = await worktreesOf(git, root);
    expect(main.isBare ? undefined : main.path).toBe(mainFolder && at(mainFolder));
    if (name) expect(await findRepository(root)).toMatchObject({ name, root, branch: 'fix', branchKind: 'other' });
    expect(await make(root, 'fix')).toBe(root);
  });

  it.skipIf(!hasReftable)('a reftable gives its branch, also after a switch (needs git 2.45)', async () => {
    const { sh, at } = throwawayHome();
    sh('repo app --ref-format=reftable');
    const root = await make(at('app'), 'fix');
    expect(await findRepository(at('app'))).toMatchObject({ branch: 'main', branchKind: 'default' });
    expect(await findRepository(root)).toMatchObject({ name: 'app', branch: 'fix', mainRoot: at('app') });
    const head = sh(`cd ${root}; git switch -q --detach; git rev-parse --short=7 HEAD`);
    expect(await findRepository(root)).toMatchObject({ branch: head, branchKind: 'detached' });
  });

  it('a sparse checkout gives a sparse worktree', async () => {
    const { sh, at } = throwawayHome();
    sh('repo app; cd app; mkdir a b; commit a/1; commit b/2; git sparse-checkout set a');
    expect(sh(`ls ${await make(at('app'), 'fix')}`)).toBe('a\nfile');
  });

  it("submodules are filled from the main checkout's, with no need of their remotes", async () => {
    const { sh, at } = throwawayHome();
    sh(`repo deep; repo lib; repo unused; repo app; (cd lib; submodule add ../deep; git commit -qm deep)
      cd app; submodule add ../lib; submodule add ../unused; submodule update --init --recursive; git commit -qm both
      submodule deinit unused; rm -rf ../lib ../deep`);
    const root = await make(at('app'), 'fix');
    const filled: string[] = [];
    for (const _ of ['first', 'again']) await fillSubmodules(git, at('app'), root, (path) => filled.push(path));
    expect(filled).toEqual(['lib', 'lib/deep']);
    expect(sh(`cd ${root}; cat lib/deep/file; git status --short; git -C lib remote get-url origin`)).toBe(
      `file\n${at('lib')}`,
    );
    expect(sh('git -C app config submodule.lib.url')).toBe(at('lib'));
  });

  it('a folder that was removed by hand is made again, with its commits and port, and no other is forgotten', async () => {
    const { sh, at } = throwawayHome();
    sh('repo app');
    const [root, other] = [await make(at('app'), 'fix'), await make(at('app'), 'other')];
    const record = await recordOf(root);
    sh(`cd ${root}; commit work; cd ..; rm -r fix other ../state/qtm/worktrees/*.setup`);
    expect(await needsSetup(await worktreesOf(git, at('app')), 'fix')).toBe(true);
    expect(await make(at('app'), 'fix')).toBe(root);
    expect([existsSync(`${root}/work`), await recordOf(root)]).toEqual([true, record]);
    expect((await worktreesOf(git, root)).filter(({ isMissing }) => isMissing)).toMatchObject([{ path: other }]);
    sh(`git -C app worktree lock ${other}; rm ${root}/.git`);
    await expect(make(at('app'), 'other')).rejects.toThrow('is locked');
    await expect(make(at('app'), 'fix')).rejects.toThrow('has files, but no .git');
    expect(existsSync(`${root}/work`)).toBe(true);
  });

  it('a parent folder behind a link is recorded as git spells it', async () => {
    const { sh, at } = throwawayHome();
    sh('repo app; mkdir real; ln -s real link');
    expect(await make(at('app'), 'fix', undefined, at('link/trees'))).toBe(at('real/trees/app/fix'));
  });
});

describe('the base', () => {
  const CLONE = `repo far; cd far; git switch -qc release; commit released; git switch -q main; git tag v1; commit second
    cd ..; git clone -q far app; cd app; git branch dev v1`;

  it.each([
    [undefined, 'main', 'main'],
    ['dev', 'dev', 'dev'],
    ['origin/release', 'release', 'origin/release'],
    ['release', 'release', 'origin/release'],
    ['v1', 'main', 'v1'],
  ])('with --base %s the work goes back to %s', async (ref, branch, start) => {
    const { sh, at } = throwawayHome();
    sh(CLONE);
    const root = await make(at('app'), 'fix', ref);
    const commit = sh(`git -C app rev-parse ${start}`);
    expect(sh(`cd ${root}; git rev-parse HEAD; git config branch.fix.merge || :`)).toBe(commit);
    sh('git -C app switch -qc elsewhere');
    expect(await baseOf(git, root)).toMatchObject({ branch, mergeBase: commit });
  });

  it("leaves out commits that came from the base's upstream, and falls back when the base is deleted", async () => {
    const { sh, at } = throwawayHome();
    sh(CLONE);
    const root = await make(at('app'), 'fix', 'dev');
    sh(
      `git -C app branch -qD dev; (cd far; commit third); cd ${root}; git fetch -q; git rebase -q origin/main; commit work`,
    );
    const [tip, mergeBase] = sh('git -C app rev-parse main origin/main').split('\n');
    expect(await baseOf(git, root)).toEqual({ branch: 'main', tip, mergeBase });
  });

  it('a name that is no commit is refused, and a failure leaves no record', async () => {
    const { sh, at } = throwawayHome();
    sh('repo app; git -C app branch fix');
    for (const ref of ['nope', '--all', ''])
      await expect(make(at('app'), 'a', ref)).rejects.toThrow('no branch, tag or commit is named');
    await expect(make(at('app'), 'fix/below')).rejects.toThrow('git: ');
    expect(await listRecords()).toEqual([]);
  });
});

it('attempts are numbered on from every branch that there is', async () => {
  const { sh, at } = throwawayHome();
  sh('repo app; cd app; git branch fix-2; git branch fix-it-9; git update-ref refs/remotes/origin/fix-3 HEAD');
  expect(await numberedBranches(git, at('app'), 'fix', 2)).toEqual(['fix-4', 'fix-5']);
  expect(await numberedBranches(git, at('app'), 'new', 1)).toEqual(['new-1']);
});

it('ports are 10 apart, pass over one that is listened on, and are kept unless another has taken them', async () => {
  throwawayHome();
  const draft = (path: string) => ({ path, repository: '/r', branch: 'b', base: 'main', createdAt: 0 });
  const records = await Promise.all(Array.from({ length: 60 }, (_, index) => putRecord(draft(`/w${index}`))));
  expect(new Set(records.map(({ port }) => Math.floor(port / 10))).size).toBe(60);
  const first = await takeOutRecord('/w0');
  expect(await putRecord(first)).toEqual(first);
  await takeOutRecord('/w0');
  const server = createServer();
  onTestFinished(() => void server.close());
  await new Promise((resolve) => server.on('error', resolve).listen(first.port, '127.0.0.1', () => resolve(0)));
  expect((await putRecord(draft('/w0'))).port).not.toBe(first.port);
  await putRecord({ ...draft('/other'), port: first.port });
  expect((await putRecord(first)).port).not.toBe(first.port);
});
