/**
 * How ptys pass to another process: each master as a descriptor, and a variable that says which, and whose it is.
 * This needs no file, so the programs outlive any damage to the checkpoints. Every release reads the same form.
 */
import { type ChildProcess, type IOType, spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Pane } from '../model/state.ts';
import { unblockMasters } from '../pane/non-blocking.ts';
import type { PtyHandle } from '../pane/pty.ts';

const PREFIX = 'QTM_KEPT_';
const SHELL = '/bin/sh';

export interface KeptPty extends PtyHandle {
  paneId: number;
  secrets: Pane['secrets'];
  /** The sockets of its `pipe-pane` command. */
  pipeFds?: number[];
}

/** `stdio` is for the child's descriptors from 0 up. Each kept descriptor keeps its number, unless that is among those. */
export function spawnWithPtys(
  command: string[],
  ptys: KeptPty[],
  stdio: IOType[],
  variables: Record<string, string> = {},
): ChildProcess {
  const fds = ptys.flatMap(({ fd, pipeFds = [] }) => [fd, ...pipeFds]);
  // Kept open during the spawn, so that none of its own pipes gets the same number.
  const spares = new Map(fds.filter((fd) => fd < stdio.length).map((fd) => [fd, openSync('/dev/null', 'r')]));
  const inChild = (fd: number): number => spares.get(fd) ?? fd;
  const passed = new Map(fds.map((fd) => [inChild(fd), fd]));
  const length = Math.max(stdio.length - 1, ...passed.keys()) + 1;
  const described = ptys.map((pty) => [
    PREFIX + pty.paneId,
    JSON.stringify({ ...pty, fd: inChild(pty.fd), pipeFds: pty.pipeFds?.map(inChild) }),
  ]);
  // `spawn` waits until its program is loaded, and Node may be on a mount that does not answer.
  const args = command[0] === SHELL ? command.slice(1) : ['-c', 'exec "$0" "$@"', ...command];
  try {
    return spawn(SHELL, args, {
      detached: true,
      env: { ...process.env, ...Object.fromEntries(described), ...variables },
      stdio: Array.from({ length }, (_, fd) => stdio[fd] ?? passed.get(fd) ?? 'ignore'),
    });
  } finally {
    // `spawn` returns once the child runs its program, so nothing is read or written while they block.
    unblockMasters();
    for (const fd of spares.values()) closeSync(fd);
  }
}

/** Takes them out of the environment, which panes and jobs would inherit. */
export function takeKeptPtys(): KeptPty[] {
  const ptys = Object.keys(process.env)
    .filter((name) => name.startsWith(PREFIX))
    .map((name): KeptPty => JSON.parse(takeVariable(name) as string));
  return ptys.sort((a, b) => a.paneId - b.paneId);
}

export function takeVariable(name: string): string | undefined {
  const value = process.env[name];
  delete process.env[name];
  return value;
}
