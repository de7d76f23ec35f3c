import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { checkIdentity } from '../../../src/git/landing/merge.ts';
import { MergeProblem } from '../../../src/git/landing/merge-plan.ts';
import { Shop } from '../../support/landing.ts';

let shop: Shop;
beforeEach(() => {
  shop = new Shop();
});
afterEach(() => shop.dispose());

/** A commit, a file whose staged version differs from the one on disk, a deletion, and untracked and ignored files. */
const MIXED_WORK = `echo c >c; git add c; git commit -qm second; echo staged >>a; git add a; echo unstaged >>a; rm b
  echo new >new; echo soon >intended; git add -N intended; echo secret >.env`;
const MOVE_BASE = 'echo m >m; git add m; git commit -qm moved';
const checking = (script: string, isOk: boolean) => ({
  check: { label: 'test', run: async () => ({ isOk, output: shop.sh('fix', script) }) },
});

describe('a merge', () => {
  it('commits all uncommitted work as the user, checks that commit, and leaves other work in the main checkout alone', async () => {
    shop.sh('fix', MIXED_WORK);
    shop.sh('shop', 'echo mine >mine; echo staged >also; git add also; echo own >.env');
    const { notes } = await shop.merge(checking('git diff --quiet HEAD', true));
    expect(shop.sh('shop', 'git log --format="%an %s"')).toBe('Tess Work\nTess second\nTess first');
    expect(shop.files('shop')).toEqual({ ...shop.files('fix'), mine: 'mine\n', also: 'staged\n', '.env': 'own\n' });
    expect([shop.sh('shop', 'git status -s'), shop.sh('fix', 'git status -s')]).toEqual(['A  also\n?? mine', '']);
    // The version that was only staged is in no commit.
    const [stash] = /refs\/qtm\/\S+/.exec(notes.join()) ?? [];
    expect(shop.sh('shop', `git show ${stash}^2:a | tail -n 1`)).toBe('staged');
  });

  it.each([
    [false, 'Merge', 2, 'pre-commit fix,commit-msg fix,pre-merge-commit shop,commit-msg shop,post-merge shop'],
    [true, 'Work', 1, 'pre-commit fix,commit-msg fix,post-merge shop,pre-commit shop,commit-msg shop'],
  ])(
    'into a base that has moved runs the hooks (squash: %s), and never pushes',
    async (squashes, subject, parents, hooks) => {
      shop.sh('shop', `git clone -q --bare . ../origin; git remote add origin ../origin; ${MOVE_BASE}; echo mine >>b`);
      shop.write('fix/new', 'new\n');
      for (const name of ['pre-commit', 'commit-msg', 'pre-merge-commit', 'post-merge'])
        shop.hook(name, `echo ${name} $(basename "$PWD") >>~/hooks`);
      const pushed = shop.sh('origin', 'git for-each-ref');
      await shop.merge({ squashes });
      expect(shop.read('hooks').trim().split('\n').join()).toBe(hooks);
      expect(shop.sh('shop', 'git log -1 --format=%s; git rev-parse HEAD^@ | wc -l').split(/\s+/)).toEqual([
        subject,
        `${parents}`,
      ]);
      expect(shop.sh('shop', 'cat new m; git status -s; git for-each-ref refs/qtm')).toBe('new\nm\n M b');
      expect(shop.sh('origin', 'git for-each-ref')).toBe(pushed);
      await expect(shop.plan()).rejects.toThrow('nothing to merge');
    },
  );

  it('reaches a base that is checked out in another worktree, or nowhere', async () => {
    shop.sh(
      '.',
      'git clone -q --bare shop bare.git; cd bare.git; git worktree add -q ../one fix; git worktree add -q ../base main',
    );
    shop.directory = shop.path('bare.git');
    shop.write('one/new', 'new\n');
    await shop.merge();
    expect(shop.read('base/new')).toBe('new\n');
    shop.sh('base', `${MOVE_BASE}; git worktree remove .`);
    shop.write('one/later', '');
    shop.hook('pre-merge-commit', 'git branch --show-current >~/hooked');
    await shop.merge();
    expect(
      shop.sh('bare.git', 'git ls-tree --name-only main | xargs; git worktree list | wc -l').split(/\n */),
    ).toEqual(['.gitignore a b later m new', '2']);
    expect(shop.read('hooked')).toBe('main\n');
  });

  it('keeps the files that a sparse checkout leaves out, and takes any name', async () => {
    shop.sh('shop', 'mkdir in out; touch in/x out/y; git add .; git commit -qm folders; git -C ../fix merge -q main');
    shop.sh('fix', `git sparse-checkout set in; echo 1 >'in/:(odd) *é'; rm b`);
    const before = shop.state('fix');
    await expect(shop.merge(checking('true', false))).rejects.toThrow('all is as it was');
    expect(shop.state('fix')).toEqual(before);
    await shop.merge({ squashes: true });
    expect(Object.keys(shop.files('shop')).sort()).toEqual(['.gitignore', 'a', 'in/:(odd) *é', 'in/x', 'out/y']);
  });

  it('waits for another in the same repository', async () => {
    shop.sh('shop', 'git worktree add -q -b other ../other; echo 1 >../fix/one; echo 2 >../other/two');
    await Promise.all([shop.merge(), shop.merge({ name: 'other' })]);
    expect(shop.sh('shop', 'cat one two; git status -s')).toBe('1\n2');
  });

  it('does not fold upstream commits that a stale base lacks into a squash', async () => {
    shop.sh('.', `git clone -q shop origin; cd origin; ${MOVE_BASE}`);
    shop.sh('fix', 'git remote add origin ../origin; git fetch -q origin; git merge -q origin/main; echo new >new');
    await expect(shop.plan({ squashes: true })).rejects.toThrow('builds on 1 commit that main lacks');
    expect(await shop.plan()).toMatchObject({ foreignCount: 1, subjects: [] });
  });

  it('asks for an identity before anything runs', async () => {
    shop.write('fix/new', '');
    shop.write('.gitconfig', '[user]\nuseConfigOnly = true\n');
    await expect(checkIdentity(shop.landing.tools, await shop.plan(), shop.environment)).rejects.toThrow(
      'set user.name',
    );
  });
});

describe('everything stays as it was', () => {
  async function refusal(options: Parameters<Shop['merge']>[0] = {}): Promise<Error> {
    const before = shop.state('shop', 'fix');
    const error = await shop.merge(options).catch((failure) => failure);
    expect(error).toBeInstanceOf(Error);
    expect(shop.state('shop', 'fix')).toEqual(before);
    return error;
  }

  it('after a conflict', async () => {
    shop.sh('fix', MIXED_WORK);
    shop.sh('shop', 'echo other >>a; git commit -qam other');
    const error = await refusal();
    expect([error instanceof MergeProblem, error.message]).toEqual([true, 'fix conflicts with main in a']);
  });

  it('after a failed check', async () => {
    shop.sh('fix', MIXED_WORK);
    expect(await refusal(checking('echo 2 tests fail', false))).toMatchObject({
      message: 'the check failed; nothing was merged, and all is as it was',
      output: '2 tests fail',
    });
    expect(shop.sh('shop', 'git for-each-ref refs/qtm')).toBe('');
  });

  it.each([
    ['pre-commit', 'fix', false],
    ['pre-merge-commit', 'shop', false],
    ['commit-msg', 'shop', false],
    ['pre-commit', 'shop', true],
  ])('after %s in %s has rewritten a file and refused, and its version is kept', async (hook, folder, squashes) => {
    shop.sh('fix', MIXED_WORK);
    shop.sh('shop', `${MOVE_BASE}; echo mine >>m; echo mine >mine`);
    shop.hook(hook, `case $PWD in */${folder}) echo formatted >new; echo untidy; exit 1; esac`);
    const error = await refusal({ squashes });
    expect(error).toMatchObject({ output: expect.stringContaining('untidy') });
    expect(shop.sh('shop', `git show ${/refs\/qtm\/\S+/.exec(error.message)}:new`)).toBe('formatted');
  });

  it('after a hook has emptied .gitignore and refused, with the files that it had protected', async () => {
    shop.sh('fix', MIXED_WORK);
    shop.hook('pre-commit', ': >.gitignore; git add --all; exit 1');
    expect((await refusal()).message).toContain('git refused the commit');
  });

  it('when it is stopped in a hook', async () => {
    shop.sh('fix', MIXED_WORK);
    shop.sh('shop', MOVE_BASE);
    shop.hook('pre-merge-commit', 'echo started; exec sleep 600');
    const stop = new AbortController();
    const error = await refusal({ signal: stop.signal, onOutput: () => stop.abort(new Error('stopped')) });
    expect(error.message).toBe('stopped; nothing was merged, and all is as it was');
  });

  it.each([
    ['an edit', 'echo theirs >b', 'echo mine >b', 'overwrite work in .*: b$'],
    ['an untracked file', 'echo theirs >new', 'echo mine >new', 'overwrite work in .*: new$'],
    ['an ignored file', 'echo theirs >.env; git add -f .env', 'echo mine >.env', 'overwrite work in .*: .env$'],
    ['an ignored file where a folder comes', 'mkdir .env; touch .env/x; git add -f .env', 'echo mine >.env', ': .env$'],
    ['an ignored folder where a file comes', 'touch build', 'mkdir build; echo mine >build/out', ': build/out$'],
    ['staged work', 'touch new', 'echo mine >b; git add b', 'has staged changes.*: b$'],
    [
      'a merge of its own',
      'touch new',
      'git merge -q --no-commit --no-ff $(git commit-tree -p @ -m x @^{tree})',
      'middle of a merge',
    ],
  ])('when the main checkout has %s', async (_, inWorktree, inMain, message) => {
    shop.sh('fix', inWorktree);
    shop.sh('shop', `${MOVE_BASE}; ${inMain}`);
    expect((await refusal()).message).toMatch(new RegExp(message));
  });

  it.each([
    [
      'a rebase',
      'touch c; git add c; git commit -qm c; ! git rebase -q -x false main',
      'fix is in the middle of a rebase',
    ],
    ['a repository inside it', 'git init -q inner; touch inner/x', 'has a repository inside it'],
    ['no work', 'true', 'nothing to merge'],
  ])('when the worktree has %s', async (_, script, message) => {
    shop.sh('fix', script);
    expect((await refusal()).message).toContain(message);
  });

  it.each([
    ['the base moves', `cd ../shop; ${MOVE_BASE}`, 'main has changed meanwhile'],
    ['a file appears in the way', 'echo mine >../shop/.env', 'would overwrite work'],
  ])('in the worktree when %s during the check', async (_, script, message) => {
    shop.sh('fix', 'echo theirs >.env; git add -f .env');
    await expect(shop.merge(checking(script, true))).rejects.toThrow(message);
    expect(shop.sh('fix', 'git status -s; git log --format=%s')).toBe('A  .env\nfirst');
    expect(shop.files('shop')['.env']).not.toBe('theirs\n');
  });

  it('but for a commit that the agent made during the check, which is kept', async () => {
    shop.write('fix/new', '');
    await expect(shop.merge(checking('git commit -q --allow-empty -m agent', true))).rejects.toThrow('could not put');
    expect([shop.sh('fix', 'git log --format=%s'), shop.has('shop/new')]).toEqual(['agent\nWork\nfirst', false]);
  });

  it('after a crash during the check, once the next server has started', async () => {
    shop.sh('fix', MIXED_WORK);
    const before = shop.state('shop', 'fix');
    await new Promise((crash, fail) =>
      shop.merge({ check: { label: 'test', run: () => new Promise(() => crash(0)) } }).catch(fail),
    );
    expect(shop.state('shop', 'fix')).not.toEqual(before);
    await shop.newLanding().start();
    expect(shop.state('shop', 'fix')).toEqual(before);
    expect(shop.warnings).toEqual([
      'the merge of fix into main was interrupted; nothing was merged, and all is as it was',
    ]);
  });
});
