import { spawn } from 'node:child_process';
import { MAX_JOB_OUTPUT_BYTES, withMastersHidden } from '../mux/pane/jobs.ts';
import { inheritedEnvironment } from '../mux/pane/program.ts';
import type { Server } from '../mux/server/server.ts';
import { describeError, UserError } from '../os/errors.ts';

/** `git diff` rewrites the index whatever GIT_OPTIONAL_LOCKS says, and a file monitor would start a daemon. */
const SETTINGS = ['diff.autoRefreshIndex=false', 'core.fsmonitor=false'].flatMap((setting) => ['-c', setting]);

/** Resolves to what git printed, without the last newline. It takes no lock that an agent's own git could meet. */
export function git(server: Server, directory: string, ...args: string[]): Promise<string> {
  const {
    GIT_DIR: _,
    GIT_WORK_TREE: __,
    GIT_INDEX_FILE: ___,
    ...inherited
  } = inheritedEnvironment(server.state, undefined);
  const env = { ...inherited, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
  const child = withMastersHidden(server, (slots) =>
    spawn('git', ['-C', directory, ...SETTINGS, ...args], {
      env,
      stdio: ['ignore', 'pipe', 'pipe', ...slots],
    }),
  );
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text) => {
      if (printed[name].length < MAX_JOB_OUTPUT_BYTES) printed[name] += text;
    });
  }
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new UserError(`cannot run git: ${describeError(error)}`)));
    child.on('close', (status) => {
      if (printed.stdout.length >= MAX_JOB_OUTPUT_BYTES) reject(new UserError('git printed too much'));
      else if (status === 0) resolve(printed.stdout.replace(/\n$/, ''));
      else
        reject(new UserError(`git: ${/^(?:fatal|error): (.*)/m.exec(printed.stderr)?.[1] ?? printed.stderr.trim()}`));
    });
  });
}

export function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}
