import type { ChildProcess } from 'node:child_process';
import { NOT_FOUND_STATUS } from '../os/children.ts';
import { describeError, UserError } from '../os/errors.ts';
import { statOf } from '../os/path-lookups.ts';

/** `git diff` rewrites the index whatever GIT_OPTIONAL_LOCKS says, and a file monitor would start a daemon. */
const SETTINGS = ['diff.autoRefreshIndex=false', 'core.fsmonitor=false'].flatMap((setting) => ['-c', setting]);

const MAX_GIT_OUTPUT_LENGTH = 16 * 1024 * 1024;
/** git reads more than the directory that it is given, and any of that may be on a dead mount. */
const MAX_GIT_MS = 60_000;
/** Making or removing a worktree writes every file, and may fetch some. */
const MAX_CHECKOUT_MS = 30 * 60_000;

/** Runs git in a directory, and resolves to what it printed, without the last newline. */
export type Git = (directory: string, ...args: string[]) => Promise<string>;

interface GitLauncher {
  environment(): Record<string, string>;
  /** Starts git, with pipes for its output and its errors. */
  spawn(args: string[], environment: Record<string, string>): ChildProcess;
}

/** This git takes no lock that an agent's own git could meet. */
export function gitFrom(launcher: GitLauncher): Git {
  return async (directory, ...args) => {
    // This fails soon if the directory does not answer, where git would wait.
    await statOf(directory);
    const environment: Record<string, string> = {
      ...launcher.environment(),
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      LC_ALL: 'C',
    };
    for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE']) delete environment[name];
    const child = launcher.spawn(['-C', directory, ...SETTINGS, ...args], environment);
    return outputOf(child, directory, args[0] === 'worktree' && args[1] !== 'list' ? MAX_CHECKOUT_MS : MAX_GIT_MS);
  };
}

function outputOf(child: ChildProcess, directory: string, limitMs: number): Promise<string> {
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text) => {
      if (printed[name].length < MAX_GIT_OUTPUT_LENGTH) printed[name] += text;
    });
  }
  let timer: NodeJS.Timeout;
  return new Promise<string>((resolve, reject) => {
    timer = setTimeout(() => {
      child.kill();
      reject(new UserError(`git did not finish within ${limitMs / 1000} seconds in ${directory}`));
    }, limitMs);
    child.on('error', (error) => reject(new UserError(`cannot run git: ${describeError(error)}`)));
    child.on('close', (status) => {
      if (printed.stdout.length >= MAX_GIT_OUTPUT_LENGTH) reject(new UserError('git printed too much'));
      else if (status === 0) resolve(printed.stdout.replace(/\n$/, ''));
      else if (status === NOT_FOUND_STATUS) reject(new UserError('cannot run git: it is not on PATH'));
      else
        reject(new UserError(`git: ${/^(?:fatal|error): (.*)/m.exec(printed.stderr)?.[1] ?? printed.stderr.trim()}`));
    });
  }).finally(() => clearTimeout(timer));
}

export function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}
