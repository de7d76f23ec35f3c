import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { countChanges } from '../../../src/git/diff/count.ts';
import { looking } from '../../../src/git/git.ts';
import { conflictsBetween, presentVersion } from '../../../src/git/snapshots/conflicts.ts';
import { Project, summary } from './project.ts';

const NAMED_PROGRAMS = `printf '#!/bin/sh\\necho "$0 $*" >>%s/ran\\nexit 1\\n' ~ >~/spy; chmod +x ~/spy
  for key in filter.a=b.clean filter.a=b.smudge filter.a=b.process diff.spy.textconv diff.spy.command merge.spy.driver \\
    core.fsmonitor; do git config $key ~/spy; git config --global $key ~/spy; done
  git config filter.a=b.required true
  for hook in post-index-change reference-transaction pre-auto-gc; do cp ~/spy .git/hooks/$hook; done
  echo '* filter=a=b diff=spy merge=spy' >.git/info/attributes`;

describe('looking', () => {
  it.each([
    ['plain', ':'],
    ['packed, with a split index', 'git gc -q; git config core.splitIndex true; git update-index --split-index'],
    ['sparse', 'git sparse-checkout set --sparse-index in'],
  ])('touches nothing in the repository, and runs no program that it names (%s)', async (_, prepare) => {
    const project = new Project('mkdir -p in out/deep; seq 9 | tee in/a in/b out/deep/c; echo same >in/old');
    project.sh(`git checkout -qb work; git checkout -q main; echo main >in/a; echo end >>in/b; git commit -qam main
      git checkout -q work; ${prepare}; ${NAMED_PROGRAMS}`);
    const stamps = project.repositoryStamps();

    await project.turn('echo work >in/a; seq 0 9 >in/b; echo same >in/copy; : >in/empty');
    const changed = ['modified in/a +1 -9', 'modified in/b +1 -0', 'added in/copy +1 -0', 'added in/empty +0 -0'];
    for (const comparison of [await project.lastTurn(), await project.unreviewed(), await project.branch()]) {
      expect(summary(comparison)).toEqual(changed);
      expect(await comparison.hunks(comparison.files[0])).toHaveLength(1);
    }
    expect(await countChanges(project.git, project.root)).toEqual({ files: 4, insertions: 3, deletions: 9 });
    const checkout = await project.open();
    const version = await presentVersion(project.git, checkout);
    const commit = project.sh('git rev-parse main').trim();
    expect(await conflictsBetween(project.git, checkout, version, { commit })).toEqual(['in/a']);
    await project.rewind();

    expect(project.repositoryStamps()).toEqual(stamps);
    expect(await looking(project.git)(project.root, 'diff', '--no-ext-diff', 'main')).toContain('-main');
    expect(existsSync(join(project.home, 'ran'))).toBe(false);
    project.sh('git status || :');
    expect(existsSync(join(project.home, 'ran'))).toBe(true);
  });
});

describe('the branch scope and the counts', () => {
  it('show only real changes in a worktree whose files git converts or filters', async () => {
    const project = new Project(String.raw`printf 'a\r\nb\r\n' >stays-crlf; git add .; git commit -qm crlf
      git config core.autocrlf true; git config filter.hide.clean 'sed s/^/hidden:/'; git config filter.hide.smudge 'sed s/^hidden://'
      echo '*.big filter=hide -text' >.gitattributes; seq 5 | tee a b touched one.big two.big`);
    const root = join(project.home, 'fix');
    project.sh(String.raw`git worktree add -qb fix ../fix; cd ../fix; touch -t 200101010000 touched
      printf '6\r\n' | tee -a a stays-crlf; printf 'x\r\ny\r\n' >new; echo 1 >two.big`);
    const comparison = await project.branch(root);
    expect(summary(comparison)).toEqual([
      'modified a +1 -0',
      'added new +2 -0',
      'modified stays-crlf +1 -0',
      'modified two.big +1 -5',
    ]);
    expect(comparison).toMatchObject({ title: 'since main', notes: [expect.stringMatching(/their filter: two.big$/)] });
    expect(await countChanges(project.git, root)).toEqual({ files: 4, insertions: 5, deletions: 5 });
  });

  it('show every file before the first commit', async () => {
    const project = new Project();
    project.sh('rm -rf .git; git init -q');
    expect(summary(await project.branch())).toEqual(['added file +1 -0']);
  });

  it("show a submodule's new commit, and say that its files are in no snapshot", async () => {
    const project = new Project(`git init -q ../lib; git -C ../lib commit -q --allow-empty -m one
      git -c protocol.file.allow=always submodule -q add ../lib sub`);
    await project.turn('cd sub; echo x >x; git add x; git commit -qm two');
    expect(await project.lastTurn()).toMatchObject({ files: [], leftOut: [{ path: 'sub/', reason: 'repository' }] });
    const comparison = await project.branch();
    expect(summary(comparison)).toEqual(['modified sub +1 -1']);
    expect((await comparison.hunks(comparison.files[0]))[0].lines[1].text).toMatch(/^Subproject commit \w+$/);
  });
});

it('two worktrees conflict only where a merge would', async () => {
  const project = new Project(
    "git config core.autocrlf true; seq 20 | tee apart clash log; echo 'log merge=union' >.gitattributes",
  );
  project.sh(String.raw`git worktree add -qb one ../one; git worktree add -qb two ../two
    cd ../one; printf 'one\r\n' | tee -a apart clash log; git commit -qam one; echo one >both
    cd ../two; printf 'two\r\n' | tee -a clash log both; (printf '0\r\n'; cat apart) >top; mv top apart`);
  const [one, two] = await Promise.all(['one', 'two'].map((name) => project.open(join(project.home, name))));
  const [ours, theirs] = await Promise.all([one, two].map((checkout) => presentVersion(project.git, checkout)));
  expect(await conflictsBetween(project.git, one, ours, theirs)).toEqual(['both', 'clash']);
});
