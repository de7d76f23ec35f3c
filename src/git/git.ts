/** Runs git. Nothing here takes a lock that an agent's own git could meet, unless the command itself writes. */
import type { ChildProcess } from 'node:child_process';
import { lowerPriority, NOT_FOUND_STATUS } from '../os/children.ts';
import { describeError, UserError } from '../os/errors.ts';
import { statOf } from '../os/path-lookups.ts';

/** `git diff` rewrites the index whatever GIT_OPTIONAL_LOCKS says, and a file monitor would start a daemon. */
const SETTINGS = ['diff.autoRefreshIndex=false', 'core.fsmonitor=false'].flatMap((setting) => ['-c', setting]);
/** These would point git at another repository than the one in its directory. */
export const LOCATING_VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_OBJECT_DIRECTORY',
];

const MAX_GIT_OUTPUT_BYTES = 128 * 1024 * 1024;
/** git reads more than the directory that it is given, and any of that may be on a dead mount. */
const MAX_GIT_MS = 60_000;
/** Making or removing a worktree writes every file, and may fetch some. */
export const MAX_CHECKOUT_MS = 30 * 60_000;

export interface GitOptions {
  variables?: Record<string, string>;
  /** Given as by `git -c`. */
  settings?: Record<string, string>;
  input?: string | Uint8Array;
  /** Exit statuses besides 0 that are an answer and not a failure. */
  allowedStatuses?: number[] | 'any';
  limitMs?: number;
  /** Inherit no `GIT_` variable, and read neither the user's config nor the system's. */
  isIsolated?: boolean;
  /** Run at a lower priority. git looks at files on up to 20 threads, which would keep the server from its keys. */
  isBackground?: boolean;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

export interface Git {
  /** Runs git in a directory, and resolves to what it printed, without the last newline. */
  (directory: string, ...args: string[]): Promise<string>;
  run(directory: string, args: string[], options?: GitOptions): Promise<GitResult>;
}

interface GitLauncher {
  environment(): Record<string, string>;
  /** Starts git, with pipes for its input, its output and its errors. */
  spawn(args: string[], environment: Record<string, string>): ChildProcess;
}

/** What git printed, without the last newline. */
export function textOf({ stdout }: GitResult): string {
  return stdout.toString().replace(/\n$/, '');
}

function gitThat(run: Git['run']): Git {
  return Object.assign((directory: string, ...args: string[]) => run(directory, args).then(textOf), { run });
}

function environmentFor(inherited: Record<string, string>, options: GitOptions): Record<string, string> {
  const { variables, settings = {}, isIsolated } = options;
  const isDropped = (name: string): boolean =>
    isIsolated ? name.startsWith('GIT_') : LOCATING_VARIABLES.includes(name);
  const environment: Record<string, string> = {
    ...Object.fromEntries(Object.entries(inherited).filter(([name]) => !isDropped(name))),
    ...(isIsolated && { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' }),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
    ...variables,
  };
  // Unlike `-c`, these take a key that has `=` in it, as the name of a filter may.
  let count = Number(environment.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of Object.entries(settings)) {
    environment[`GIT_CONFIG_KEY_${count}`] = key;
    environment[`GIT_CONFIG_VALUE_${count}`] = value;
    environment.GIT_CONFIG_COUNT = String(++count);
  }
  return environment;
}

export function gitFrom(launcher: GitLauncher): Git {
  return gitThat(async (directory, args, options = {}) => {
    // This fails soon if the directory does not answer, where git would wait.
    await statOf(directory);
    const child = launcher.spawn(
      ['-C', directory, ...SETTINGS, ...args],
      environmentFor(launcher.environment(), options),
    );
    if (options.isBackground) lowerPriority(child);
    child.stdin?.on('error', () => {}).end(options.input);
    const writesCheckout = args[0] === 'worktree' && args[1] !== 'list';
    const result = await resultOf(child, directory, options.limitMs ?? (writesCheckout ? MAX_CHECKOUT_MS : MAX_GIT_MS));
    const { status, stderr } = result;
    const { allowedStatuses = [] } = options;
    if (status === NOT_FOUND_STATUS) throw new UserError('cannot run git: it is not on PATH');
    if (status === 0 || allowedStatuses === 'any' || allowedStatuses.includes(status)) return result;
    throw new UserError(`git: ${/^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? stderr.trim()}`);
  });
}

function resultOf(child: ChildProcess, directory: string, limitMs: number): Promise<GitResult> {
  let timer: NodeJS.Timeout;
  return new Promise<GitResult>((resolve, reject) => {
    const giveUp = (message: string): void => {
      child.kill();
      reject(new UserError(message));
    };
    const printed: Record<'stdout' | 'stderr', Buffer[]> = { stdout: [], stderr: [] };
    let size = 0;
    for (const name of ['stdout', 'stderr'] as const) {
      child[name]?.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_GIT_OUTPUT_BYTES) giveUp('git printed too much');
        else printed[name].push(chunk);
      });
    }
    timer = setTimeout(() => giveUp(`git did not finish within ${limitMs / 1000} seconds in ${directory}`), limitMs);
    child.on('error', (error) => reject(new UserError(`cannot run git: ${describeError(error)}`)));
    child.on('close', (status, signal) => {
      if (status === null) reject(new UserError(`git was ended by ${signal}`));
      else resolve({ status, stdout: Buffer.concat(printed.stdout), stderr: Buffer.concat(printed.stderr).toString() });
    });
  }).finally(() => clearTimeout(timer));
}

const PROGRAM_KEYS = '^(filter\\..*\\.(clean|smudge|process|required)|merge\\..*\\.driver|diff\\..*\\.textconv)$';

function harmlessValueOf(key: string): string {
  if (key.endsWith('.textconv')) return 'cat';
  if (key.endsWith('.driver')) return 'git merge-file --quiet %A %O %B';
  return key.endsWith('.required') ? 'false' : '';
}

/**
 * A git for reading, which runs no hook, filter, merge driver or text converter, and fetches nothing. With its filter off, a
 * file that was only touched can look changed. `status` and `diff` also need `--ignore-submodules=dirty`, since a submodule
 * names filters of its own, and `diff` needs `--no-ext-diff`.
 */
export function looking(git: Git): Git {
  return gitThat(async (directory, args, options = {}) => {
    const named = await git.run(directory, ['config', '-z', '--name-only', '--get-regexp', PROGRAM_KEYS], {
      allowedStatuses: [1],
    });
    const keys = textOf(named).split('\0').slice(0, -1);
    return git.run(directory, args, {
      ...options,
      variables: { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', ...options.variables },
      settings: {
        'core.hooksPath': '/dev/null',
        'log.showSignature': 'false',
        ...Object.fromEntries(keys.map((key) => [key, harmlessValueOf(key)])),
        ...options.settings,
      },
    });
  });
}

export function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}
