/**
 * Starting a child from the server. `spawn` returns only once the child has changed directory and loaded its program,
 * so the child is always /bin/sh, in the root directory. Whatever is slow after that holds up the child alone.
 */
import { type ChildProcess, type IOType, spawn } from 'node:child_process';
import { closeSync, openSync, readdirSync, readlinkSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';

export interface ChildOptions {
  env?: NodeJS.ProcessEnv;
  /** In a process group of its own. */
  detached?: boolean;
  stdio: IOType[];
  /** The descriptors of the server's pty masters, where the caller knows them. */
  masters?: number[];
}

/** Only Linux needs them found: on macOS, libuv closes in the child every descriptor that is not in `stdio`. */
function openMasters(): number[] {
  if (process.platform !== 'linux') return [];
  const isMaster = (fd: string): boolean => {
    try {
      return readlinkSync(`/proc/self/fd/${fd}`).endsWith('/ptmx');
    } catch {
      // It was the listing's own descriptor.
      return false;
    }
  };
  return readdirSync('/proc/self/fd').filter(isMaster).map(Number);
}

/** A child would inherit every pty master, and could then keep a closed pane's terminal alive. Each is covered up. */
export function spawnShell(args: string[], { masters = openMasters(), ...options }: ChildOptions): ChildProcess {
  const covered = new Set(masters);
  const nothing = openSync('/dev/null', 'r');
  const length = Math.max(options.stdio.length - 1, ...covered) + 1;
  const stdio = Array.from({ length }, (_, fd) => options.stdio[fd] ?? (covered.has(fd) ? nothing : 'ignore'));
  try {
    return spawn('/bin/sh', args, { ...options, cwd: '/', stdio });
  } finally {
    closeSync(nothing);
  }
}

/** What a shell exits with when it finds no such program. */
export const NOT_FOUND_STATUS = 127;

/** `file` is looked for on the child's PATH. The child becomes that program, or exits with `NOT_FOUND_STATUS`. */
export function spawnProgram(file: string, args: string[], options: ChildOptions): ChildProcess {
  return spawnShell(['-c', 'exec "$0" "$@"', file, ...args], options);
}

/** Lets the server, and whatever else the user is doing, go first. It does nothing to a child that has ended. */
export function lowerPriority({ pid }: ChildProcess): void {
  try {
    if (pid) setPriority(pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  } catch {}
}

/** Ends a detached child and all that it has started, unless they have ended already. */
export function killGroup({ pid }: ChildProcess, signal: NodeJS.Signals = 'SIGKILL'): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {}
}
