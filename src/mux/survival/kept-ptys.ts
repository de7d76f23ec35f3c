/**
 * How ptys pass to another process: each master as a descriptor, and a variable that says which, and whose it is.
 * This needs no file, so the programs outlive any damage to the checkpoints. It never changes shape.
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

/** `first` is for the descriptors from 0 up. A master whose number is among those is given another. */
export function spawnWithPtys(
  [file, ...args]: string[],
  ptys: KeptPty[],
  first: IOType[],
  variables: Record<string, string> = {},
): ChildProcess {
  // Held open during the spawn, so that none of its own pipes gets the same number.
  const spares: number[] = [];
  const spare = (): number => spares[spares.push(openSync('/dev/null', 'r')) - 1];
  try {
    const passed = ptys.map((pty) => (pty.fd < first.length ? { ...pty, fd: spare() } : pty));
    const masters = new Map(passed.map(({ fd }, at) => [fd, ptys[at].fd]));
    const length = Math.max(first.length - 1, ...masters.keys()) + 1;
    const described = passed.map((pty) => [PREFIX + pty.paneId, JSON.stringify(pty)]);
    return spawn(file, args, {
      detached: true,
      env: { ...process.env, ...Object.fromEntries(described), ...variables },
      stdio: Array.from({ length }, (_, fd) => first[fd] ?? masters.get(fd) ?? 'ignore'),
    });
  } finally {
    for (const fd of spares) closeSync(fd);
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
