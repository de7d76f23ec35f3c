import type { ChildProcess } from 'node:child_process';
import { describeError, UserError } from '../os/errors.ts';

/** `git diff` rewrites the index whatever GIT_OPTIONAL_LOCKS says, and a file monitor would start a daemon. */
const SETTINGS = ['diff.autoRefreshIndex=false', 'core.fsmonitor=false'].flatMap((setting) => ['-c', setting]);

const MAX_GIT_OUTPUT_LENGTH = 16 * 1024 * 1024;

/** Runs git in a directory, and resolves to what it printed, without the last newline. */
export type Git = (directory: string, ...args: string[]) => Promise<string>;

interface GitLauncher {
  environment(): Record<string, string>;
  /** Starts git, with pipes for its output and its errors. */
  spawn(args: string[], environment: Record<string, string>): ChildProcess;
}

/** This git takes no lock that an agent's own git could meet. */
export function gitFrom(launcher: GitLauncher): Git {
  return (directory, ...args) => {
    const environment: Record<string, string> = {
      ...launcher.environment(),
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      LC_ALL: 'C',
    };
    for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE']) delete environment[name];
    return outputOf(launcher.spawn(['-C', directory, ...SETTINGS, ...args], environment));
  };
}

function outputOf(child: ChildProcess): Promise<string> {
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text) => {
      if (printed[name].length < MAX_GIT_OUTPUT_LENGTH) printed[name] += text;
    });
  }
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new UserError(`cannot run git: ${describeError(error)}`)));
    child.on('close', (status) => {
      if (printed.stdout.length >= MAX_GIT_OUTPUT_LENGTH) reject(new UserError('git printed too much'));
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
