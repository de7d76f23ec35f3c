/** Which pty masters another process has open. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { attempt } from '../os/processes.ts';

const LSOF_TIMEOUT_MS = 5000;

function mastersFromProc(pid: number): string[] {
  return readdirSync(`/proc/${pid}/fd`)
    .filter((fd) => attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`))?.endsWith('/ptmx'))
    .map((fd) => /^tty-index:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'latin1'))?.[1] ?? '');
}

/** For `lsof -F frn`: each file is a line `f` with its descriptor, perhaps `r` with its device, and `n` with its name. */
export function mastersInLsofOutput(output: string): string[] {
  return output
    .split(/^f/m)
    .filter((file) => /^n\/dev\/ptmx$/m.test(file))
    .map((file) => /^r(.+)/m.exec(file)?.[1] ?? '');
}

/** A name for each master, the same in every process, or '' where the system gives none. Throws if it cannot be told. */
export function mastersOf(pid: number): string[] {
  if (process.platform === 'linux') return mastersFromProc(pid);
  // `-b` keeps it from calls that a dead mount would hold up.
  const args = ['-b', '-w', '-n', '-P', '-F', 'frn', '-p', String(pid)];
  return mastersInLsofOutput(execFileSync('/usr/sbin/lsof', args, { encoding: 'utf8', timeout: LSOF_TIMEOUT_MS }));
}

/** How many of `wanted` are not in `held`. */
export function countMissing(wanted: string[], held: string[]): number {
  const left = [...held];
  return wanted.filter((master) => !left.includes(master) || !left.splice(left.indexOf(master), 1)).length;
}
