/**
 * How ptys pass to another process: each master as a descriptor, and a variable that says which, and whose it is.
 * This needs no file, so the programs outlive any damage to the checkpoints. Every release reads the same form.
 */
import { type ChildProcess, type IOType, spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Pane } from '../model/state.ts';
import type { PtyHandle } from '../pane/pty.ts';

const PREFIX = 'QTM_KEPT_';

export interface KeptPty extends PtyHandle {
  paneId: number;
  secrets: Pane['secrets'];
}

/** `stdio` is for the child's descriptors from 0 up. Each master keeps its number, unless that is among those. */
export function spawnWithPtys(
  [file, ...args]: string[],
  ptys: KeptPty[],
  stdio: IOType[],
  variables: Record<string, string> = {},
): ChildProcess {
  const displaced = ptys.filter(({ fd }) => fd < stdio.length);
  // Kept open during the spawn, so that none of its own pipes gets the same number.
  const spares = new Map(displaced.map(({ fd }) => [fd, openSync('/dev/null', 'r')]));
  const inChild = (fd: number): number => spares.get(fd) ?? fd;
  const masters = new Map(ptys.map(({ fd }) => [inChild(fd), fd]));
  const length = Math.max(stdio.length - 1, ...masters.keys()) + 1;
  const described = ptys.map((pty) => [PREFIX + pty.paneId, JSON.stringify({ ...pty, fd: inChild(pty.fd) })]);
  try {
    return spawn(file, args, {
      detached: true,
      env: { ...process.env, ...Object.fromEntries(described), ...variables },
      stdio: Array.from({ length }, (_, fd) => stdio[fd] ?? masters.get(fd) ?? 'ignore'),
    });
  } finally {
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
