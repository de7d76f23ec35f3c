import { statSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { hasUnreviewed, isReviewed, setReviewed } from '../../../src/git/snapshots/review-marks.ts';
import { beginTurn, endTurn, prepareTurn } from '../../../src/git/snapshots/turns.ts';
import { diskUsage, MAX_SNAPSHOT_AGE_MS } from '../../../src/git/snapshots/upkeep.ts';
import { API, DOCS, Project, summary } from './project.ts';

describe("a turn's diff", () => {
  it("has the agent's changes, untracked files included, and not the user's between turns", async () => {
    const project = new Project('echo one >file; echo mine >mine; seq 30 >old; echo x >gone');
    await project.turn('echo earlier >>file');
    project.sh('echo edited >>mine; echo note >notes');
    await project.turn('echo two >>file; printf new >new; mv old renamed; rm gone; git add -A; git commit -qm work');
    project.sh('echo later >>mine');
    const comparison = await project.lastTurn();
    expect(summary(comparison)).toEqual([
      'modified file +1 -0',
      'deleted gone +0 -1',
      'added new +1 -0',
      'renamed renamed +0 -0',
    ]);
    const [file, , added, renamed] = comparison.files;
    expect([comparison.title, renamed.oldPath, file.new.size]).toEqual(['turn 2', 'old', 16]);
    expect((await comparison.hunks(file, 1))[0].lines).toEqual([
      { kind: 'context', text: 'earlier', oldNumber: 2, newNumber: 2 },
      { kind: 'added', text: 'two', newNumber: 3 },
    ]);
    expect((await comparison.hunks(added))[0].lines).toEqual([
      { kind: 'added', text: 'new', newNumber: 1, lacksNewline: true },
    ]);
    expect(await comparison.text(file, 'old')).toBe('one\nearlier\n');
  });

  it.each(['sha1', 'sha256'])('is a patch of the exact bytes, which a rewind takes back (%s)', async (hash) => {
    const project = new Project(
      String.raw`git config core.autocrlf input; echo '* text=auto ident' >.gitattributes
        printf 'a\r\n$Id: x $\r\n' >crlf; printf '\0\1' >binary; echo x >run; ln -s run link; echo f >swap`,
      `--object-format=${hash}`,
    );
    project.sh('cp -a . ../copy; rm -rf ../copy/.git');
    const before = project.files();
    await project.turn(String.raw`printf 'b\r\n' >>crlf; printf '\2' >>binary; chmod +x run; ln -sf crlf link
      rm swap; mkdir swap; echo f >swap/inner; : >empty; printf '\351t\351\n' >latin
      for name in '-rf' ':(top)*' 'git~1' "$(printf 'two\nlines\t"')" 'é 日本'; do echo odd >"./$name"; done
      echo raw >"$(printf 'caf\351')" || :`);
    const after = project.files();
    const patch = await (await project.lastTurn()).patch({ withBinary: true });
    project.sh(`cd ../copy; git init -q --object-format=${hash}; echo '* -text -ident' >.git/info/attributes`);
    project.sh('cd ../copy; git -c core.protectNTFS=false apply', patch);
    expect(project.files('../copy')).toBe(after);
    await project.rewind();
    expect(project.files()).toBe(before);
    await project.rewind({ kind: 'undo' });
    expect(project.files()).toBe(after);
  });

  it('follows every source of ignore rules, and has an ignored file that git tracks', async () => {
    const project = new Project(`echo 'built/' >.gitignore; echo local >>.git/info/exclude
      echo personal >~/ignore; git config --global core.excludesFile '~/ignore'
      mkdir built; echo one >built/kept; git add -f built/kept`);
    await project.turn('for name in built/out local personal; do echo SECRET >$name; done; echo two >>built/kept');
    expect(summary(await project.lastTurn())).toEqual(['modified built/kept +1 -0']);
    expect(project.stores('SECRET')).toBe(false);
  });

  it('does not take a file that became ignored, or stopped being so, for a deleted or a new one', async () => {
    const project = new Project('echo .env >.gitignore; echo key >.env');
    project.sh('echo log >out.log');
    await project.turn('echo out.log >.gitignore; echo SECRET >>out.log');
    const comparison = await project.lastTurn();
    expect(summary(comparison)).toEqual(['modified .gitignore +1 -1']);
    expect(comparison.leftOut).toEqual([
      { path: '.env', reason: 'ignored' },
      { path: 'out.log', reason: 'ignored' },
    ]);
    expect(project.stores('SECRET')).toBe(false);
  });

  it('names large files, nested repositories and pipes as left out', async () => {
    const project = new Project('echo small >grows; echo x >pipe');
    await project.turn('head -c 200000 /dev/zero | tee -a grows >big; git init -q inner; rm pipe; mkfifo pipe');
    const { files, leftOut } = await project.lastTurn();
    expect(files).toEqual([]);
    expect(leftOut).toEqual([
      { path: 'big', reason: 'too-large' },
      { path: 'grows', reason: 'too-large' },
      { path: 'inner/', reason: 'repository' },
      { path: 'pipe', reason: 'unreadable' },
    ]);
  });

  it('has the edits that came before its first snapshot could be taken', async () => {
    const project = new Project('echo one >file; echo one >mine; mkdir lib; echo x >lib/gone');
    const checkout = await project.open();
    await prepareTurn(checkout);
    project.sh('echo user >>mine');
    const at = statSync(`${project.root}/mine`).ctimeMs;
    await expect.poll(() => Date.now()).toBeGreaterThan(at + 20);
    project.sh('echo quick >>file; echo new >new; rm lib/gone');
    await beginTurn(checkout, API, { at });
    await endTurn(checkout, API);
    expect(summary(await project.lastTurn())).toEqual([
      'modified file +1 -0',
      'deleted lib/gone +0 -1',
      'added new +1 -0',
    ]);
  });

  it("leaves such an edit out, and says so, if it beat the checkout's very first snapshot", async () => {
    const project = new Project();
    const checkout = await project.open();
    await beginTurn(checkout, API, { at: Date.now() - 60_000 });
    await endTurn(checkout, API);
    expect(await project.lastTurn()).toMatchObject({ files: [], leftOut: [{ path: 'file', reason: 'late' }] });
    await project.rewind();
    expect(project.read('file')).toBe('one\n');
  });

  it('names the agents whose turns overlap it', async () => {
    const project = new Project();
    const checkout = await project.open();
    await beginTurn(checkout, DOCS);
    await project.turn('echo two >>file');
    expect(await project.lastTurn(DOCS)).toMatchObject({ title: 'turn 1 so far', overlaps: ['api'] });
    await endTurn(checkout, DOCS);
    expect((await project.lastTurn()).notes).toEqual([expect.stringContaining('docs worked in this checkout')]);
    await project.turn('echo three >>file');
    expect((await project.lastTurn()).overlaps).toEqual([]);
  });

  it("outlives a restart, a new pane for the same session, a damaged index and the user's gc", async () => {
    const project = new Project('seq 300 | while read n; do echo "version $n" >file$n; done');
    await project.turn('echo other >file1', { ...API, session: 'claude 1' });
    project.sh(`git commit -qa --amend -m again; git reflog expire --expire=now --all; git gc -q --prune=now
      echo damaged | tee ${project.folder}/*/checkouts/*/index-*`);
    project.restart();
    const resumed = { pane: '%9', session: 'claude 1', name: 'api' };
    const comparison = await project.lastTurn(resumed);
    expect(await comparison.text(comparison.files[0], 'old')).toBe('version 1\n');
    await project.turn('echo more >>file2', resumed);
    expect((await project.lastTurn(resumed)).title).toBe('turn 2');
    expect(summary(await project.unreviewed(resumed))).toEqual(['modified file1 +1 -1', 'modified file2 +1 -0']);
  });
});

describe('what is new', () => {
  it('starts from the version that was marked, until the file changes again', async () => {
    const project = new Project('echo one | tee a b mine');
    const checkout = await project.open();
    await project.turn('echo two | tee -a a b');
    const [a, b] = (await project.unreviewed()).files;
    await setReviewed(checkout, [a], true);
    expect(summary(await project.unreviewed())).toEqual(['modified b +1 -0']);
    project.sh('echo user | tee -a a mine');
    await project.turn('echo three | tee -a a b');
    project.restart();
    const comparison = await project.unreviewed();
    expect(summary(comparison)).toEqual(['modified a +1 -0', 'modified b +2 -0']);

    const reopened = await project.open();
    const { history } = reopened;
    expect(isReviewed(history, comparison.files[0])).toBe(false);
    // A mark from a view that is out of date covers only what that view showed.
    await setReviewed(reopened, [b], true);
    expect(summary(await project.unreviewed())).toEqual(['modified a +1 -0', 'modified b +1 -0']);
    await setReviewed(reopened, comparison.files, true);
    expect(hasUnreviewed(history, history.agents[0])).toBe(false);
    await setReviewed(reopened, [a], false);
    expect(hasUnreviewed(history, history.agents[0])).toBe(true);
  });

  it('is covered by a mark in the branch scope, whatever git does to line endings', async () => {
    const project = new Project(String.raw`git config core.autocrlf true; printf 'one\r\n' >file`);
    await project.turn(String.raw`printf 'two\r\n' >>file`);
    const checkout = await project.open();
    await setReviewed(checkout, (await project.branch()).files, true);
    expect(isReviewed(checkout.history, (await project.lastTurn()).files[0])).toBe(true);
    expect((await project.unreviewed()).files).toEqual([]);
  });
});

describe('the limits', () => {
  it('delete from the disk the turns past their number, and in the end by age', async () => {
    const project = new Project();
    project.limits.turns = 2;
    for (const number of [1, 2, 3, 4]) {
      project.sh(`echo BEFORE-${number} >mine`);
      await project.turn(`echo ${number} >file`);
    }
    await project.snapshots.tidy();
    expect([2, 3].map((number) => project.stores(`BEFORE-${number}`))).toEqual([false, true]);
    await expect(project.rewind({ kind: 'turn', number: 2 })).rejects.toThrow('turns 3 to 4 are');
    project.restart();
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + MAX_SNAPSHOT_AGE_MS + 1000);
    await project.snapshots.tidy().finally(() => clock.mockRestore());
    expect(project.sh(`ls ${project.folder}`)).toBe('');
  });

  it('spare what an open comparison still reads', async () => {
    const project = new Project(String.raw`git config core.autocrlf true; mkdir lib; printf 'one\r\n' >lib/kept`);
    project.limits.turns = 1;
    await project.turn('echo draft >new');
    const comparisons = [await project.lastTurn(), await project.branch()];
    await project.turn('rm new');
    await project.turn(':');
    await project.snapshots.tidy();
    expect(project.sh(`ls ${project.folder}/*/objects`)).toBe('pack\n');
    for (const { files, text } of comparisons) expect(await text(files[0], 'new')).toBe('draft\n');
  });

  it('hold the total size, and give up old turns before a rewind', async () => {
    const project = new Project();
    project.limits.totalBytes = 500_000;
    await project.turn('echo precious >file');
    await project.rewind();
    for (let count = 0; count < 7; count++) await project.turn('head -c 90000 /dev/urandom >noise');
    await project.snapshots.tidy();
    expect(await diskUsage(project.folder)).toSatisfy((bytes: number) => bytes > 90_000 && bytes <= 500_000);
    await project.rewind({ kind: 'undo' });
    expect(project.read('file')).toBe('precious\n');
  });

  it('refuse a checkout that is too large, or is the home folder', async () => {
    const project = new Project('head -c 90000 /dev/urandom | tee a >b');
    project.limits.totalBytes = 100_000;
    await expect(project.turn(':')).rejects.toThrow('more to save than snapshot-size-limit allows');
    project.sh('git init -q ~');
    await expect(prepareTurn(await project.open(project.home))).rejects.toThrow('holds the whole home folder');
  });
});

it('snapshots are private, and begin again after their folder is deleted', async () => {
  const project = new Project('echo x >.gitignore; echo x >x');
  await project.turn('echo two >file');
  expect(statSync(project.folder).mode & 0o777).toBe(0o700);
  project.sh(`rm -rf ${project.folder}`);
  await project.turn('echo three >>file');
  expect(summary(await project.unreviewed())).toEqual(['modified file +1 -0']);
});
