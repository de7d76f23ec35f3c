/** git as the user would run it: with their hooks, identity and language, no setting of qtm's, and no time limit. */
import { describeError, UserError } from '../../os/errors.ts';
import { signalIfAlive } from '../../os/processes.ts';
import { LOCATING_VARIABLES } from '../git.ts';
import type { LandingTools } from './tools.ts';

/** How much of the end of a hook's or a check's output is kept, and handed to an agent. */
export const MAX_KEPT_OUTPUT_LENGTH = 8192;
/** A hook may leave something running that keeps the pipes open. */
const LAST_OUTPUT_MS = 100;

export interface UserGitOptions {
  environment: Record<string, string>;
  input?: string;
  /** Ends git and its hooks. git gives up its locks as it goes. */
  signal?: AbortSignal;
  /** Gets the end of the output so far. */
  onOutput?(output: string): void;
  /** git starts only once this has resolved. */
  onStart?(pid: number): Promise<void>;
}

export interface Outcome {
  isOk: boolean;
  /** Its end, with the errors. */
  output: string;
}

/** Waits for a line, which never comes if the server has gone. The rest of the input is git's. */
const GATED_GIT = 'read -r line && exec git "$@"';

export function runUserGit(
  { spawn }: Pick<LandingTools, 'spawn'>,
  directory: string,
  args: string[],
  { environment, input = '', signal, onOutput, onStart }: UserGitOptions,
): Promise<Outcome> {
  signal?.throwIfAborted();
  const inherited = Object.entries(environment).filter(([name]) => !LOCATING_VARIABLES.includes(name));
  const child = spawn('/bin/sh', ['-c', GATED_GIT, 'git', '-C', directory, ...args], {
    env: { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0' },
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe'],
  });
  const { pid } = child;
  const end = (): void => {
    if (pid) signalIfAlive(-pid, 'SIGTERM');
  };
  signal?.addEventListener('abort', end);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-MAX_KEPT_OUTPUT_LENGTH);
      onOutput?.(output);
    });
  }
  child.stdin?.on('error', () => {});
  return new Promise<Outcome>((resolve, reject) => {
    const finish = (status: number | null): void => resolve({ isOk: status === 0, output });
    child.on('error', (error) => reject(new UserError(`cannot run git: ${describeError(error)}`)));
    child.on('close', finish).on('exit', (status) => setTimeout(finish, LAST_OUTPUT_MS, status));
    if (!pid) return;
    Promise.resolve(onStart?.(pid)).then(
      () => child.stdin?.end(`\n${input}`),
      (error) => {
        end();
        reject(error);
      },
    );
  }).finally(() => signal?.removeEventListener('abort', end));
}
