import { existsSync, statSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { applyRewind, planRewind } from '../../../src/git/snapshots/rewind.ts';
import { compareTurn } from '../../../src/git/snapshots/scopes.ts';
import { beginTurn, endTurn } from '../../../src/git/snapshots/turns.ts';
import { API, DOCS, Project, summary } from './project.ts';

const UNDO = { kind: 'undo' } as const;

describe('a rewind', () => {
  it("goes back to before any turn, flags the user's edits, and keeps a file's permissions", async () => {
    const project = new Project('echo one | tee file mine gone; chmod 600 file');
    const before = project.files();
    await project.turn('echo two >>file; mkdir -p deep/er; echo new >deep/er/new; chmod 600 deep/er/new');
    project.sh('echo user >>mine');
    await project.turn('rm gone');
    const after = project.files();
    expect((await project.rewind({ kind: 'turn', number: 1 })).files).toEqual([
      { path: 'deep/er/new', action: 'remove', hasOtherEdits: false },
      { path: 'file', action: 'restore', hasOtherEdits: false },
      { path: 'gone', action: 'recreate', hasOtherEdits: false },
      { path: 'mine', action: 'restore', hasOtherEdits: true },
    ]);
    expect([project.files(), existsSync(`${project.root}/deep`)]).toEqual([before, false]);
    expect(statSync(`${project.root}/file`).mode & 0o777).toBe(0o600);
    expect((await project.unreviewed()).files).toEqual([]);
    await project.rewind(UNDO);
    expect(project.files()).toBe(after);
    expect(statSync(`${project.root}/deep/er/new`).mode & 0o777).toBe(0o600);
    expect(summary(await project.unreviewed())).toContain('modified file +1 -0');
    await expect(project.rewind(UNDO)).rejects.toThrow('there is no rewind to undo');
  });

  it('never deletes what a reverted .gitignore had protected', async () => {
    const project = new Project('echo .env >.gitignore; echo key >.env');
    await project.turn('echo data/ >.gitignore; mkdir data; echo rows >data/db');
    await project.rewind();
    expect([project.read('.gitignore'), project.read('.env'), project.read('data/db')]).toEqual([
      '.env\n',
      'key\n',
      'rows\n',
    ]);
    await project.rewind(UNDO);
    expect([project.read('.env'), project.read('data/db')]).toEqual(['key\n', 'rows\n']);
  });

  it('names the files that will no longer be ignored, and no others', async () => {
    const project = new Project("echo '*.log' >.gitignore; mkdir app; echo x >app/x; echo own >>.git/info/exclude");
    await project.turn(`printf '*.log\\ndata/\\n:clé\\n' >.gitignore; echo .env >app/.gitignore; mkdir data cache
      echo '*' >cache/.gitignore; touch a.log own :clé app/.env app/b.log data/db cache/c`);
    const { notes } = await project.rewind();
    expect(notes).toEqual(
      [':clé', 'app/.env', 'data/'].map((path) => `No longer ignored, so git may commit it: ${path}`),
    );
    expect((await project.rewind(UNDO)).notes).toEqual([]);
  });

  it('leaves alone every file that it has not saved', async () => {
    const project =
      new Project(`echo '*.db' >.gitignore; echo small | tee grows was-file; mkdir was-folder; echo x >was-folder/x
      head -c 200000 /dev/zero >shrinks`);
    await project.turn(`head -c 200000 /dev/zero | tee big >grows; echo tiny >shrinks; git init -q inner; echo work >inner/f
      rm was-file; mkdir was-file; echo rows >was-file/a.db; rm -r was-folder; cp big was-folder`);
    const after = project.files();
    const { files, skipped, leftOut } = await project.rewind();
    expect(project.files()).toBe(after);
    expect(files).toEqual([]);
    expect(skipped.map(({ path }) => path)).toEqual(['was-file', 'was-folder/x']);
    expect(leftOut.map(({ path }) => path)).toEqual(['big', 'grows', 'inner/', 'shrinks', 'was-folder']);
  });

  it.each([
    ['saved', ':', 'inside\n'],
    ['ignored', 'echo lib >.git/info/exclude', 'outside\n'],
  ])('writes nothing through a link that has replaced a folder (%s)', async (_, more, expected) => {
    const project = new Project('mkdir lib ../outside; echo inside >lib/a; echo outside >../outside/a');
    await project.turn(`rm -r lib; ln -s ../outside lib; ${more}`);
    await project.rewind();
    expect([project.read('lib/a'), project.read('../outside/a')]).toEqual([expected, 'outside\n']);
  });

  it('does nothing if the files change after the plan, and spares one that changes at the last moment', async () => {
    const project = new Project('echo one | tee a b');
    await project.turn('echo two | tee a b c');
    const checkout = await project.open();
    const plan = await planRewind(checkout, API, { kind: 'turn' });
    project.sh('echo three >a');
    await expect(applyRewind(checkout, plan)).rejects.toThrow('the files have changed');
    expect(project.read('b')).toBe('two\n');
    const again = await planRewind(checkout, API, { kind: 'turn' });
    const { failed } = await applyRewind(checkout, again, () => project.sh('echo unsaved | tee a c'));
    expect(failed.map(({ path }) => path).sort()).toEqual(['a', 'c']);
    expect(project.sh('cat a b c; ls -A')).toBe('unsaved\none\nunsaved\n.git\na\nb\nc\n');
  });

  it('can be undone after a crash half way', async () => {
    const project = new Project();
    await project.turn('echo two >file; echo new >new');
    const after = project.files();
    const checkout = await project.open();
    const run = checkout.store.run.bind(checkout.store);
    vi.spyOn(checkout.store, 'run').mockImplementation((args, options) =>
      args.includes('--batch') ? Promise.reject(new Error('crash')) : run(args, options),
    );
    await expect(project.rewind()).rejects.toThrow('crash');
    expect(project.sh('ls; cat file; echo half >.qtm-rewind.tmp')).toBe('file\ntwo\n');
    project.restart();
    await project.rewind(UNDO);
    expect(project.files()).toBe(after);
  });

  it('is undone without harm to later work, and the undo can be undone too', async () => {
    const project = new Project('echo one | tee file other');
    await project.turn('echo two >file');
    await project.rewind();
    project.sh('echo later | tee file other');
    const undo = await project.rewind(UNDO);
    expect(undo.files).toEqual([{ path: 'file', action: 'restore', hasOtherEdits: true }]);
    expect(project.sh('cat file other')).toBe('two\nlater\n');
    await project.rewind({ kind: 'undo', number: undo.number });
    expect(project.read('file')).toBe('later\n');
  });
});

it('a plan names another agent whose turn overlapped', async () => {
  const project = new Project();
  const checkout = await project.snapshots.open(project.root);
  for (const owner of [API, DOCS]) await beginTurn(checkout, owner);
  project.sh('echo two >file');
  for (const owner of [API, DOCS]) await endTurn(checkout, owner);
  expect((await planRewind(checkout, API, { kind: 'turn' })).notes).toEqual([expect.stringMatching(/^docs worked/)]);
});

it.each(['merge -q --no-edit', 'rebase -q', 'merge -q --no-commit'])(
  'what came by git %s is left alone, and the turn says so and that it was rewound',
  async (way) => {
    const project = new Project();
    const commit = (name: string) => `echo ${name} >${name}; git add ${name}; git commit -qm ${name}`;
    project.sh(`git branch work; ${commit('theirs')}; git switch -q work; ${commit('earlier')}`);
    await project.turn(`git ${way} main; echo own >own`);
    const checkout = await project.snapshots.open(project.root);
    const plan = await planRewind(checkout, API, { kind: 'turn' });
    expect([plan.files, plan.skipped]).toMatchObject([[{ path: 'own' }], [{ path: 'theirs' }]]);
    await applyRewind(checkout, plan);
    expect(await compareTurn(checkout, API)).toMatchObject({
      title: 'turn 1, rewound',
      notes: [expect.stringContaining('changed 1 file'), expect.stringContaining('taken these changes back')],
    });
  },
);
