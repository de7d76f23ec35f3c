import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { copyIncluded } from '../../src/cli/included-files.ts';
import { ownGit as git } from '../../src/git/own-git.ts';
import { throwawayHome } from '../support/project.ts';

function project(ignored: string, included: string | Buffer, script: string) {
  const { sh, at } = throwawayHome();
  sh(`repo app; cd app; printf '${ignored}' >.gitignore; git add .; git commit -qm ignore
    git worktree add -q -b fix ../trees/fix; ${script}`);
  writeFileSync(at('app/.worktreeinclude'), included);
  return { sh, at, copy: () => copyIncluded(git, at('app'), at('trees/fix')) };
}

it('copies what both matches and is ignored, with its mode and time, and never overwrites', async () => {
  const { sh, copy } = project(
    '.env*\\nkeys/\\n*.log\\n',
    '# secrets\n.env*\n!.env.prod\nkeys/\nnotes\nfile\n',
    `mkdir -m 700 keys; mkdir web; for f in .env .env.prod .env.own web/.env keys/id a.log notes file; do echo main >$f; done
    chmod 600 .env; chmod 755 keys/id; touch -t 202001010000 .env; mkfifo keys/pipe; echo own >../trees/fix/.env.own`,
  );
  expect(await copy()).toEqual({ paths: ['.env', 'keys/id', 'web/.env'], notIgnored: [] });
  expect(
    sh('cd trees/fix; cat .env .env.own file; ls -ld .env keys keys/id | cut -c1-10; find .env ! -newer file'),
  ).toBe('main\nown\nfile\n-rw-------\ndrwx------\n-rwxr-xr-x\n.env');
  expect((await copy()).paths).toEqual([]);
});

it('keeps links as links that still lead to their files, and writes through none', async () => {
  const { sh, copy } = project(
    '.env*\\nbin\\nout\\n',
    '.env*\nbin\nout\n',
    `mkdir bin out ../elsewhere; echo secret >../secret; ln -s ../secret .env; ln -s ../file bin/tool; ln -s none .env.gone
    echo x >out/x; ln -s ../../elsewhere ../trees/fix/out; echo x >.env.2; ln -s ../../elsewhere/y ../trees/fix/.env.2`,
  );
  expect((await copy()).paths).toEqual(['.env', '.env.gone', 'bin/tool']);
  expect(sh('cd trees/fix; cat .env; readlink bin/tool .env.gone; ls ../../elsewhere')).toBe('secret\n../file\nnone');
});

it('copies odd names and a repository inside, but no other worktree', async () => {
  const { sh, copy } = project(
    'deps/\\n:*\\n',
    'deps/\n:*\n',
    `mkdir deps; repo deps/lib; git worktree add -q -b other deps/tree; echo 1 >':(glob)x'; echo 2 >'deps/a
b é'; echo 3 >"deps/$(printf '\\377')" || :`,
  );
  await copy();
  expect(sh('rm -r app/deps/tree; diff -r app/deps trees/fix/deps; cat trees/fix/:*')).toBe('1');
});

it('leaves out a file that the worktree would commit, and says so', async () => {
  const { copy } = project('', '.env\n', 'echo .env >.gitignore; echo secret >.env');
  expect(await copy()).toEqual({ paths: [], notIgnored: ['.env'] });
});

it('reads the list as Windows editors save it, or names the cause', async () => {
  const { at, copy } = project('.env*\\n', '\ufeff.env \r\n\r\n.env.local', 'touch .env .env.local');
  expect((await copy()).paths).toEqual(['.env', '.env.local']);
  for (const unreadable of [Buffer.from('\ufeff.env\r\n', 'utf16le'), '.env\r.env.local\r']) {
    writeFileSync(at('app/.worktreeinclude'), unreadable);
    await expect(copy()).rejects.toThrow('.worktreeinclude; save it as UTF-8, with LF or CRLF');
  }
});
