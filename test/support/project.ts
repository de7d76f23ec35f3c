/** Real git repositories in a throwaway home, for the code that makes worktrees. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

const IDENTITY = { NAME: 't', EMAIL: 't@example.com' };
const GIT_VARIABLES = Object.fromEntries([
  ['GIT_CONFIG_NOSYSTEM', '1'],
  ...['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(IDENTITY).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  ),
]);

/** `repo NAME` makes a repository with one commit, and `commit FILE` adds a file to the current one. */
const FUNCTIONS = `commit() { echo "$1" >"$1"; git add -- "$1"; git commit -qm "$1"; }
repo() { git init -q -b main "$@"; (cd "$1"; commit file); }
submodule() { git -c protocol.file.allow=always submodule -q "$@"; }`;

/** Runs a script in `home`, and gives what it printed. */
export function shellIn(home: string): (script: string) => string {
  return (script) =>
    execFileSync('/bin/sh', ['-ec', `${FUNCTIONS}\n${script}`], {
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home, ...GIT_VARIABLES },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
}

/** This process, and so `ownGit`, has that home until the test ends. */
export function throwawayHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'qtm-')));
  const variables = { ...GIT_VARIABLES, HOME: home, XDG_STATE_HOME: join(home, 'state'), XDG_CONFIG_HOME: home };
  for (const [name, value] of Object.entries<string>(variables)) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true });
  });
  return { home, sh: shellIn(home), at: (path: string) => join(home, path) };
}
