import { expect, it } from 'vitest';
import { ownGit as git } from '../../src/git/own-git.ts';
import { approve, findScript, isApproved, scriptLabel, wordsToRun } from '../../src/git/project-scripts.ts';
import { questionAbout } from '../../src/mux/commands/approving.ts';
import { shellWords } from '../../src/os/shell-text.ts';
import { throwawayHome } from '../support/project.ts';

const SCRIPT =
  '#!/bin/sh\ncd "$(dirname "$0")"; . ./lib; cd ..; echo "approved $word $(pwd -P) $(git status --short)"\n';

function project() {
  const home = throwawayHome();
  home.sh(`repo app; cd app; mkdir .qtm; printf %s '${SCRIPT}' >.qtm/check; chmod +x .qtm/check; echo word=lib >.qtm/lib
    git add .; git commit -qm check; git worktree add -q -b fix ../fix`);
  return home;
}

it("runs the approved copy of the base's script in a worktree, whatever either file has become", async () => {
  const { sh, at } = project();
  sh("cd fix; echo 'echo edited' >.qtm/check; git commit -qam edit");
  const script = await findScript(git, at('fix'), 'check', 'main');
  const run = `cd fix; ${shellWords(wordsToRun(script))}`;
  expect([scriptLabel(script), await isApproved(script)]).toEqual(['~/app/.qtm/check', false]);
  expect(() => sh(run)).toThrow();
  await approve(script);
  sh("echo 'echo changed' >>app/.qtm/check");
  expect(sh(run)).toBe(`approved lib ${at('fix')}`);
  expect(sh('ls -A fix').split('\n').sort()).toEqual(['.git', '.qtm', 'file']);
  expect(await isApproved(await findScript(git, at('fix'), 'check', 'main'))).toBe(false);
});

it('an approval holds for one repository and one purpose', async () => {
  const { sh, at } = project();
  await approve(await findScript(git, at('app'), 'check'));
  sh('git clone -q app copy; cp app/.qtm/check app/.qtm/setup');
  const found = [
    findScript(git, at('fix'), 'check'),
    findScript(git, at('copy'), 'check'),
    findScript(git, at('app'), 'setup'),
  ];
  expect(await Promise.all(found.map(async (script) => isApproved(await script)))).toEqual([true, false, false]);
});

it('finds a script that a sparse or bare repository has only in a commit, and none that is not executable', async () => {
  const { sh, at } = project();
  sh('git clone -q --bare app bare.git; git clone -q --sparse app sparse; chmod -x app/.qtm/check');
  for (const folder of ['bare.git', 'sparse'])
    expect((await findScript(git, at(folder), 'check')).content.toString()).toBe(SCRIPT);
  expect(await findScript(git, at('app'), 'check')).toBeUndefined();
});

it('shows every character of a script, and refuses one that cannot be read', async () => {
  const { sh, at } = project();
  sh("printf 'rm x\\r\\033[2K\\342\\200\\256echo ok\\n' >app/.qtm/check");
  const { lines } = questionAbout(await findScript(git, at('app'), 'check'));
  expect(lines.at(-1)).toBe('1 │ rm x<U+000d><U+001b>[2K<U+202e>echo ok');
  sh("printf 'a\\000' >app/.qtm/check");
  await expect(findScript(git, at('app'), 'check')).rejects.toThrow('must be text');
});
