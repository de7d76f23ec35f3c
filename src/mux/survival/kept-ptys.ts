/**
 * How ptys pass to another process: each master at its own descriptor number, and a variable that says whose it is.
 * This needs no file, so the programs outlive any damage to the checkpoints. It never changes shape.
 */
import { type ChildProcess, type IOType, spawn } from 'node:child_process';
import type { Pane } from '../model/state.ts';
import type { PtyHandle } from '../pane/pty.ts';

const PREFIX = 'QTM_KEPT_';

export interface KeptPty extends PtyHandle {
  paneId: number;
  secrets: Pane['secrets'];
}

/** `first` is for the descriptors from 0 up. */
export function spawnWithPtys(
  [file, ...args]: string[],
  ptys: KeptPty[],
  first: IOType[],
  variables: Record<string, string> = {},
): ChildProcess {
  const masters = new Set(ptys.map(({ fd }) => fd));
  const length = Math.max(first.length - 1, ...masters) + 1;
  const described = ptys.map((pty) => [PREFIX + pty.paneId, JSON.stringify(pty)]);
  return spawn(file, args, {
    detached: true,
    env: { ...process.env, ...Object.fromEntries(described), ...variables },
    stdio: Array.from({ length }, (_, fd) => first[fd] ?? (masters.has(fd) ? fd : 'ignore')),
  });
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
