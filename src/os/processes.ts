/** What the system says about running processes. Linux has /proc; elsewhere `ps` and `lsof` are asked. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { errorCode } from './errors.ts';
import { ProcTable } from './process-table/proc.ts';
import { PsTable } from './process-table/ps.ts';
import type { ProcessTable } from './process-table/table.ts';

/** `QTM_PROCESS_TABLE=ps` makes Linux do as other systems do, so that their way can be tested. */
export const PROCESSES: ProcessTable =
  process.platform === 'linux' && process.env.QTM_PROCESS_TABLE !== 'ps' ? new ProcTable() : new PsTable();

export const HAS_PROC = process.platform === 'linux';
/** Helpers are named in full, since the server has the PATH of whoever started it. */
export const PS = '/bin/ps';
const HELPER_TIMEOUT_MS = 1000;

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** A process can end, or belong to another user, at any moment. */
export function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** In a container, nothing may ever collect a process that has ended. */
export function isRunning(pid: number): boolean {
  return isAlive(pid) && PROCESSES.info(pid)?.state !== 'zombie';
}

export function signalIfAlive(pid: number, signal: NodeJS.Signals): void {
  attempt(() => process.kill(pid, signal));
}

export function ask(program: string, args: string[]): string {
  return execFileSync(program, args, {
    encoding: 'utf8',
    timeout: HELPER_TIMEOUT_MS,
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ['ignore', 'pipe', 'ignore'],
    // A start time is compared between processes whose locales and zones may differ.
    env: { ...process.env, LC_TIME: 'C', TZ: 'UTC' },
  });
}

function psFields(pid: number, ...fields: string[]): string {
  return ask(PS, ['-o', fields.map((field) => `${field}=`).join(), '-p', String(pid)]).trim();
}

/** The fields of /proc/PID/stat from the state on. The name before it may hold spaces and brackets. */
export function statFields(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

/** The process group in the foreground of the terminal that controls `pid`. */
export function foregroundGroup(pid: number): number | undefined {
  const group = Number(attempt(() => (HAS_PROC ? statFields(pid)[5] : psFields(pid, 'tpgid'))));
  return group > 0 ? group : undefined;
}

export function workingDirectory(pid: number): string | undefined {
  return attempt(() =>
    HAS_PROC
      ? readlinkSync(`/proc/${pid}/cwd`)
      : /^n(.+)$/m.exec(ask('/usr/sbin/lsof', ['-a', '-d', 'cwd', '-Fn', '-p', String(pid)]))?.[1],
  );
}

/** The device that is the standard input of `pid`. */
export function terminalOf(pid: number): string | undefined {
  const device = attempt(() => (HAS_PROC ? readlinkSync(`/proc/${pid}/fd/0`) : `/dev/${psFields(pid, 'tty')}`));
  return device && /^\/dev\/(pts|tty)/.test(device) ? device : undefined;
}

export function commandNameOf(pid: number): string | undefined {
  return attempt(() =>
    (HAS_PROC ? readFileSync(`/proc/${pid}/comm`, 'utf8') : ask(PS, ['-co', 'comm=', '-p', String(pid)])).trim(),
  );
}

export const MAX_ANCESTORS = 64;
const MAX_THREADS_READ = 32;

/** The process itself, its parent, and so on; nothing for one that does not exist. */
export function ancestorsOf(pid: number): number[] {
  const line: number[] = [];
  for (let at = pid; at > 1 && line.length < MAX_ANCESTORS; ) {
    const child = at;
    at = Number(attempt(() => (HAS_PROC ? statFields(child)[1] : psFields(child, 'ppid'))));
    if (!Number.isNaN(at)) line.push(child);
  }
  return line;
}

/** Undefined for a process that has ended, even if nothing has collected it yet. */
export function startTimeOf(pid: number): string | undefined {
  return attempt(() => {
    if (!HAS_PROC) return /^[^Z]\S*\s+(.+)/.exec(psFields(pid, 'stat', 'lstart'))?.[1];
    const fields = statFields(pid);
    return 'ZX'.includes(fields[0]) ? undefined : fields[19];
  });
}

export function bootId(): string | undefined {
  return attempt(() =>
    (HAS_PROC
      ? readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')
      : ask('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid'])
    ).trim(),
  );
}

/** Linux lists a child under the thread that started it. */
function childListsOf(pid: number): string {
  const ofThread = (id: string | number): string => readFileSync(`/proc/${pid}/task/${id}/children`, 'latin1');
  return ofThread(pid) || readdirSync(`/proc/${pid}/task`).slice(1, MAX_THREADS_READ).map(ofThread).join(' ');
}

export function childrenOf(pid: number): number[] {
  const list = attempt(() => (HAS_PROC ? childListsOf(pid) : ask('/usr/bin/pgrep', ['-P', String(pid)])));
  return list?.match(/\d+/g)?.map(Number) ?? [];
}
