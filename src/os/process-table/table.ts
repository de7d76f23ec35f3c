/**
 * What the system says about running processes, behind one interface. Linux has /proc (`proc.ts`), and elsewhere `ps` and
 * `lsof` are asked (`ps.ts`).
 *
 * No call waits for the system. A question is answered at once from what has been read, so a caller that needs the present
 * awaits `refresh` or `readDirectories` first. Those never fail, end within a few seconds, and return no promise when there
 * is nothing to wait for. Any process can end at any moment, and each answer is undefined where the system does not say.
 */
import { errorCode } from '../errors.ts';
import type { MaybePromise } from '../maybe-promise.ts';

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** Its controlling terminal, if it has one. */
  terminal: string | undefined;
  /** The process group in the foreground of that terminal. */
  foreground: number;
  state: 'running' | 'stopped' | 'zombie';
  /** Only good for telling which of two processes is the older. */
  startedAt: number;
  /** Changes whenever it collects a child that has ended. */
  childUsage: number | undefined;
  /** The system's short name for its program. */
  name: string;
  /** Its command line. Empty until that has been read. */
  words: string[];
  /** The first of those words, even if it has a space in it. */
  program: string | undefined;
  /** This process has just forked it, and it has yet to become the program that it is meant to be. */
  isStarting: boolean;
}

/** How a process was started. */
export interface ProcessLaunch {
  /** Empty words are kept. */
  words: string[];
  /** `ps` joins words with spaces, so a word with a space in it has become two. */
  lostQuoting: boolean;
  environment: Record<string, string> | undefined;
  /** It has other users or another network than this process, as under `unshare`. Only Linux can tell. */
  isInOtherNamespace: boolean;
}

export interface RefreshOptions {
  /** Asks the questions whose answers must include command lines. It may be called several times, or never. */
  ask?(): unknown;
  /** The reading may be put off until this long after the last one began. One taken sooner for someone else serves too. */
  paceMs?: number;
}

export interface ProcessTable {
  /** Apart from command lines, its answers are always of the present. */
  readonly isLive: boolean;
  /** When the latest finished reading began, on the monotonic clock. Infinity if it is live. */
  readonly readAt: number;
  /** Resolves when the answers are from after this call. */
  refresh(options?: RefreshOptions): MaybePromise<void>;
  /** Always of the present, but takes a zombie for alive. A negative number is a process group, as for `kill`. */
  exists(pid: number): boolean;
  info(pid: number): ProcessInfo | undefined;
  /** The newest `limit` of them. */
  children(pid: number, limit?: number): ProcessInfo[];
  /** With `bootId`, this tells a process from any other that has had its id. */
  startTime(pid: number): string | undefined;
  bootId(): string | undefined;
  /** The path of its terminal. */
  terminalDevice(pid: number): string | undefined;
  /** Whether it, or a child that it has collected, ever wrote to anything. */
  hasWritten(pid: number): boolean | undefined;
  /** The path of its standard input, or a name for that pipe or socket. */
  standardInput(pid: number): string | undefined;
  hasSocket(pid: number): boolean | undefined;
  /** Resolves when `workingDirectory` is from after this call, for these processes. */
  readDirectories(pids: number[]): MaybePromise<void>;
  workingDirectory(pid: number): string | undefined;
  readLaunch(pid: number): Promise<ProcessLaunch | undefined>;
}

/** An agent is at or near the top of its job, and a build beneath it may have thousands of processes. */
const MAX_PROCESSES_READ = 48;
const MAX_ANCESTORS = 64;

/** `root` and its descendants, topmost first, without those below a process for which `isLeaf` holds. */
export function treeOf(table: ProcessTable, root: number, isLeaf: (process: ProcessInfo) => boolean): ProcessInfo[] {
  const top = table.info(root);
  const found = top ? [top] : [];
  for (const each of found) {
    if (found.length < MAX_PROCESSES_READ && !isLeaf(each))
      found.push(...table.children(each.pid, MAX_PROCESSES_READ - found.length));
  }
  return found;
}

/** The process itself, its parent, and so on, as far as `top` or the system's first process, which is left out. */
export function lineOfDescent(table: ProcessTable, pid: number, top?: number): ProcessInfo[] {
  const line: ProcessInfo[] = [];
  for (let each = table.info(pid); each && line.length < MAX_ANCESTORS; each = table.info(each.parent)) {
    line.push(each);
    if (each.pid === top || each.parent <= 1) break;
  }
  return line;
}

export function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

export function stateOf(code: string): ProcessInfo['state'] {
  if (code === 'Z' || code === 'X') return 'zombie';
  return code === 'T' ? 'stopped' : 'running';
}

/** Each entry is `NAME=value`. */
export function environmentFrom(entries: string[]): Record<string, string> | undefined {
  const pairs = entries.flatMap((entry) => {
    const at = entry.indexOf('=');
    return at > 0 ? [[entry.slice(0, at), entry.slice(at + 1)]] : [];
  });
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}
