/** Whether the system has what one more pane needs. The pty binding says only that it failed. */
import { closeSync, constants, openSync } from 'node:fs';
import { describeError, errorCode } from '../../os/errors.ts';

/** The standby, checkpoints and clients need descriptors too, and the panes that exist depend on those. */
const RESERVED_DESCRIPTORS = 24;

function errorOnOpening(path: string, count: number): unknown {
  const opened: number[] = [];
  try {
    while (opened.length < count) opened.push(openSync(path, constants.O_RDWR | constants.O_NOCTTY));
    return undefined;
  } catch (error) {
    return error;
  } finally {
    for (const fd of opened) closeSync(fd);
  }
}

export function descriptorShortage(wanted = 1): string | undefined {
  const code = errorCode(errorOnOpening('/dev/null', RESERVED_DESCRIPTORS + wanted));
  if (code === 'ENFILE') return 'the system has too many open files';
  return code === 'EMFILE' ? 'the server has too many open files; ulimit -Hn was its limit when it started' : undefined;
}

export function whyForkFailed(error: unknown): string {
  const refusal = errorOnOpening('/dev/ptmx', 1);
  if (!refusal) return `no process can be started (${describeError(error)})`;
  const setting = process.platform === 'darwin' ? 'kern.tty.ptmx_max' : 'kernel.pty.max';
  const isFull = ['ENOSPC', 'ENXIO', 'EAGAIN'].includes(errorCode(refusal) ?? '');
  return isFull ? `every pty is in use; sysctl ${setting} is the limit` : `/dev/ptmx: ${describeError(refusal)}`;
}
