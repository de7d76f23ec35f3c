import { readFileSync } from 'node:fs';

/**
 * Whether a process sleeps in its event loop, which shows without waking it. Undefined where the system does not say.
 * Neither file takes a lock that a stuck process could hold.
 */
export function isResting(pid: number): boolean | undefined {
  try {
    // The kernel function in which it sleeps, or 0 if it runs or the kernel keeps no names.
    const sleepsIn = readFileSync(`/proc/${pid}/wchan`, 'latin1');
    if (sleepsIn.length > 1) return /ep_poll|epoll/.test(sleepsIn);
  } catch {}
  try {
    return /\) S [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch {
    return undefined;
  }
}
