import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { mergeStateOf } from '../../../src/git/landing/merged.ts';
import { DAY_MS, MAX_KEPT_DAYS } from '../../../src/git/landing/pins.ts';
import { checkLanded } from '../../../src/git/landing/remove.ts';
import { putRecord } from '../../../src/git/ports.ts';
import { recordOf } from '../../../src/git/worktree-records.ts';
import { Shop } from '../../support/landing.ts';

let shop: Shop;
beforeEach(() => {
  shop = new Shop();
});
afterEach(() => shop.dispose());

const WORK = `echo c >c; git add c; git commit -qm second; echo staged >>a; git add a; echo unstaged >>a; echo new >new
  echo secret >.env; mkdir build; ln -s ../../shop build/link; git config branch.fix.description mine`;
const ADD_SUBMODULE = `git init -q lib; git -C lib commit -q --allow-empty -m lib
  cd fix; git submodule -q add ../lib lib; git commit -qm lib`;
const hasSecondFileSystem =
  (statSync('/dev/shm', { throwIfNoEntry: false }) ?? statSync(tmpdir())).dev !== statSync(tmpdir()).dev;

describe('a discarded worktree', () => {
  it('comes back whole after git gc, with its submodule, its base and its port', async () => {
    shop.sh('.', `${ADD_SUBMODULE}; ${WORK}; cd lib; echo x >x; git add x; git commit -qm unpushed; echo y >>x`);
    const path = shop.path('fix');
    const record = await putRecord({ path, repository: shop.directory, branch: 'fix', base: 'main', createdAt: 1 });
    const before = shop.state('shop', 'fix', 'fix/lib');
    await shop.discard();
    expect([shop.has('fix'), await recordOf(path)]).toEqual([false, undefined]);
    expect(shop.sh('shop', 'git branch; git config branch.fix.description || true; git status -s')).toBe('* main');
    shop.collectGarbage();
    expect(await shop.restore()).toMatchObject({ path, branch: 'fix', notes: [] });
    expect([shop.state('shop', 'fix', 'fix/lib'), await recordOf(path)]).toEqual([before, record]);
    expect(shop.sh('fix', 'git fsck --no-dangling; git show :a | tail -n 1; git config branch.fix.description')).toBe(
      'staged\nmine',
    );
    expect(shop.sh('shop', 'git for-each-ref refs/qtm; ls .git/qtm/removed')).toBe('');
  });

  it('comes back in the middle of its rebase, with the conflict', async () => {
    shop.sh('shop', 'echo main >b; git commit -qam main');
    shop.sh('fix', 'echo fix >b; git commit -qam one; touch c; git add c; git commit -qm two; ! git rebase -q main');
    await shop.discard();
    shop.collectGarbage();
    await shop.restore();
    const script =
      'git show :3:b; git add b; GIT_EDITOR=true git rebase --continue >/dev/null; git log --format=%s fix';
    expect(shop.sh('fix', script)).toBe('fix\ntwo\none\nmain\nfirst');
  });

  it('overwrites no namesake: it waits for its path, and leaves a new branch alone', async () => {
    shop.sh('.', `${ADD_SUBMODULE}; ${WORK}`);
    const files = shop.files('fix');
    await shop.discard();
    shop.sh('shop', 'git worktree add -q -b fix ../fix');
    await expect(shop.restore()).rejects.toThrow('is there again');
    shop.sh('shop', 'git worktree move ../fix ../newer');
    const newer = shop.state('newer') as { files: unknown }[];
    expect(await shop.restore()).toMatchObject({
      branch: null,
      notes: [expect.stringContaining('fix now has other commits')],
    });
    expect([shop.files('fix'), shop.files('newer')]).toEqual([files, newer[0].files]);
    expect(shop.sh('fix', 'git status -s; git -C lib log --format=%s; git -C ../newer status -sb')).toBe(
      'MM a\n?? new\nlib\n## fix',
    );
  });

  it('whose folder was deleted by hand comes back with what git had of it', async () => {
    shop.sh('fix', `${WORK}; rm -rf "$PWD"`);
    await shop.discard();
    shop.collectGarbage();
    await shop.restore();
    expect(shop.sh('fix', 'git status -sb; cat c')).toBe('## fix\nM  a\nc');
  });

  it.skipIf(!hasSecondFileSystem)('on another file system waits beside its place (needs /dev/shm)', async () => {
    const far = mkdtempSync('/dev/shm/qtm-');
    onTestFinished(() => rmSync(far, { recursive: true, force: true }));
    shop.sh('shop', `git worktree add -q -b far ${far}/w; echo secret >${far}/w/.env`);
    await shop.discard('far');
    expect(shop.sh(far, 'ls -A')).toMatch(/^\.qtm-removed-[\w-]+$/);
    await shop.restore('far');
    expect(shop.sh(far, 'ls -A; cat w/.env')).toBe('w\nsecret');
  });
});

it('a record of version 1 is read whole', async () => {
  const text = readFileSync(new URL('../../fixtures/formats/2/removal.json', import.meta.url), 'utf8');
  shop.write('shop/.git/qtm/removed/20270104-153012-9f3c/removal.json', text);
  expect(await shop.landing.restorable(shop.commonFolder)).toMatchObject([JSON.parse(text)]);
});

describe('nothing takes away', () => {
  it.each([
    ['the main checkout, by its branch', 'git switch -qc topic', 'topic', 'is in the main worktree'],
    ['the main checkout, by its path', 'true', '.', 'is in the main worktree'],
    [
      "the default branch's worktree",
      'git switch -qc topic; git worktree add -q ../w main',
      'main',
      'is a default branch',
    ],
    [
      "the worktree of the remote's default branch",
      'git update-ref refs/remotes/origin/fix @; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/fix',
      'fix',
      'is a default branch',
    ],
    ['a worktree that holds another', 'git worktree add -q ../fix/build/inner', 'fix', 'inside it'],
    ['a link to the main checkout', 'rm -rf ../fix; ln -s shop ../fix', 'fix', 'no longer linked'],
    ['another repository in its place', 'rm -rf ../fix; git init -q ../fix', 'fix', 'no longer linked'],
    ['a locked worktree', 'git worktree lock ../fix', 'fix', 'is locked'],
  ])('%s', async (_, script, name, message) => {
    shop.sh('shop', script);
    const before = shop.state('shop');
    await expect(shop.discard(name)).rejects.toThrow(message);
    expect(shop.state('shop')).toEqual(before);
  });

  it('anything in use, or not its own, when time is up', async () => {
    shop.sh(
      'shop',
      'git worktree add -q ../old; git worktree add -q ../recent; echo work >../fix/new; touch .git/mark',
    );
    shop.sh('old', 'ln -s ../shop link; mkdir -p build/kept; touch build/kept/x; chmod a-w build/kept');
    const strangers = ['.git/qtm/removed/notes/x', '.git/qtm/removed/20200101-000000-0000/files/x'];
    for (const path of strangers) shop.write(`shop/${path}`, '');
    const old = await shop.discard('old');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + (MAX_KEPT_DAYS - 1) * DAY_MS });
    const recent = await shop.discard('recent');
    await shop.newLanding().start();
    expect(await shop.landing.restorable(shop.commonFolder)).toHaveLength(2);
    const before = shop.state('shop', 'fix');
    vi.setSystemTime(Date.now() + DAY_MS + 1000);
    await shop.newLanding().start();
    expect(shop.state('shop', 'fix')).toEqual(before);
    expect(shop.sh('shop', 'git for-each-ref --format="%(refname:lstrip=3)" refs/qtm')).toBe(recent.id);
    expect([`.git/qtm/removed/${old.id}`, ...strangers].map((path) => shop.has(`shop/${path}`))).toEqual([
      false,
      true,
      true,
    ]);
  });
});

describe('a branch', () => {
  const TWO_COMMITS = 'sed -i.x s/^10$/ten/ a; rm a.x; git commit -qam one; echo c >c; git add c; git commit -qm two';
  const EDIT_NEARBY = 'sed -i.x s/^8$/eight/ a; rm a.x; git commit -qam nearby';
  const EDIT_AFTER = 'echo later >c; git commit -qam later';

  it.each([
    ['empty', 'that is new', 'true', EDIT_NEARBY],
    ['empty', 'that has only followed its base', `(cd ../shop; ${EDIT_NEARBY}); git merge -q main`, 'true'],
    ['empty', 'whose commits were dropped', `${TWO_COMMITS}; git reset -q --hard main`, 'true'],
    ['unmerged', 'with commits', TWO_COMMITS, EDIT_NEARBY],
    ['unmerged', 'of which half was taken', TWO_COMMITS, 'git cherry-pick fix^'],
    [
      'unmerged',
      'that went on after its squash',
      TWO_COMMITS,
      `git merge -q --squash fix; git commit -qm s; cd ../fix; ${EDIT_AFTER}`,
    ],
    ['merged', 'after a fast-forward', TWO_COMMITS, 'git merge -q fix'],
    [
      'merged',
      'after a rebase',
      TWO_COMMITS,
      `touch m; git add m; git commit -qm m; git cherry-pick ..fix; ${EDIT_AFTER}`,
    ],
    [
      'merged',
      'after a squash between other edits',
      TWO_COMMITS,
      `${EDIT_NEARBY}; git merge -q --squash fix; git commit -qm s; ${EDIT_AFTER}`,
    ],
  ])('is %s: one %s', async (state, _, inWorktree, inMain) => {
    shop.sh('fix', inWorktree);
    shop.sh('shop', inMain);
    const listing = (): string => shop.sh('shop', 'find .git -type f -exec cksum {} + | sort');
    const before = listing();
    const head = shop.sh('fix', 'git rev-parse @');
    expect(await mergeStateOf(shop.git, shop.directory, { branch: 'fix', head, base: 'main' })).toBe(state);
    expect(listing()).toBe(before);
    const removal = expect(checkLanded(shop.git, await shop.target()));
    await (state === 'unmerged' ? removal.rejects.toThrow('not merged into main') : removal.resolves.toBeUndefined());
  });

  it('has not landed while its submodule has commits that nobody else has', async () => {
    shop.sh('.', `${ADD_SUBMODULE}; git -C ../shop merge -q fix`);
    await checkLanded(shop.git, await shop.target());
    shop.sh('fix', 'git -C lib commit -q --allow-empty -m own; git commit -qam bump; git -C ../shop merge -q fix');
    await expect(checkLanded(shop.git, await shop.target())).rejects.toThrow('submodule lib that were never pushed');
  });
});
