/** The facts about processes from which qtm tells whose word a report is. Any process can end at any moment. */
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { ask, attempt, childrenOf, HAS_PROC, isAlive, PS, statFields } from './processes.ts';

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
  /** Changes whenever it collects a child that has ended. Undefined where the system does not say. */
  childUsage: number | undefined;
  words: string[];
}

/** Each answer is undefined where the system does not say. */
export interface ProcessTable {
  /** A quick look, which takes a zombie for alive. A negative number is a process group, as for `kill`. */
  exists(pid: number): boolean;
  info(pid: number): ProcessInfo | undefined;
  /** `root` and its descendants, topmost first, without those below a process for which `isLeaf` holds. */
  tree(root: number, isLeaf: (process: ProcessInfo) => boolean): ProcessInfo[];
  /** Whether it, or a child that it has collected, ever wrote to anything. */
  hasWritten(pid: number): boolean | undefined;
  /** The path of its standard input, or a name for that pipe or socket. */
  standardInput(pid: number): string | undefined;
  hasSocket(pid: number): boolean | undefined;
}

/** An agent is at or near the top of its job, and a build beneath it may have thousands of processes. */
const MAX_PROCESSES_READ = 48;

function stateOf(code: string): ProcessInfo['state'] {
  if (code === 'Z' || code === 'X') return 'zombie';
  return code === 'T' ? 'stopped' : 'running';
}

function walk(
  root: ProcessInfo | undefined,
  isLeaf: (process: ProcessInfo) => boolean,
  childrenOf: (pid: number, room: number) => ProcessInfo[],
): ProcessInfo[] {
  const found = root ? [root] : [];
  for (const each of found) {
    if (found.length < MAX_PROCESSES_READ && !isLeaf(each))
      found.push(...childrenOf(each.pid, MAX_PROCESSES_READ - found.length));
  }
  return found;
}

function infoFromProc(pid: number): ProcessInfo | undefined {
  return attempt(() => {
    const fields = statFields(pid);
    return {
      pid,
      parent: Number(fields[1]),
      group: Number(fields[2]),
      terminal: fields[4] === '0' ? undefined : fields[4],
      foreground: Number(fields[5]),
      state: stateOf(fields[0]),
      startedAt: Number(fields[19]),
      // The page faults of its collected children, of which even the shortest has some.
      childUsage: Number(fields[8]),
      words: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replace(/\0+$/, '').split('\0'),
    };
  });
}

const PROC_TABLE: ProcessTable = {
  exists: isAlive,
  info: infoFromProc,
  tree: (root, isLeaf) =>
    walk(infoFromProc(root), isLeaf, (pid, room) =>
      childrenOf(pid)
        .slice(-room)
        .flatMap((child) => infoFromProc(child) ?? []),
    ),
  hasWritten: (pid) => attempt(() => !/^wchar: 0$/m.test(readFileSync(`/proc/${pid}/io`, 'latin1'))),
  standardInput: (pid) => attempt(() => readlinkSync(`/proc/${pid}/fd/0`)),
  hasSocket: (pid) =>
    attempt(() =>
      readdirSync(`/proc/${pid}/fd`).some((fd) =>
        attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`))?.startsWith('socket:'),
      ),
    ),
};

const PS_COLUMNS = 'pid=,ppid=,pgid=,tty=,tpgid=,stat=,lstart=,args=';
/** As in `Tue Dec 29 06:01:16 2026`. */
const START_TIME_WORDS = 5;

/** `ps` loses the quoting of a command line, so a word with a space in it becomes two. */
function listFromPs(selection: string[]): ProcessInfo[] {
  const lines = attempt(() => ask(PS, ['-ww', '-o', PS_COLUMNS, ...selection]))?.match(/\S.*/g) ?? [];
  return lines.map((line) => {
    const [pid, parent, group, terminal, foreground, state, ...rest] = line.trim().split(/\s+/);
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      terminal: terminal.startsWith('?') ? undefined : terminal,
      foreground: Number(foreground),
      state: stateOf(state[0]),
      startedAt: Date.parse(rest.slice(0, START_TIME_WORDS).join(' ')),
      childUsage: undefined,
      words: rest.slice(START_TIME_WORDS),
    };
  });
}

export const PS_TABLE: ProcessTable = {
  exists: isAlive,
  info: (pid) => listFromPs(['-p', String(pid)])[0],
  tree(root, isLeaf) {
    const all = listFromPs(['-A']);
    const top = all.find(({ pid }) => pid === root);
    return walk(top, isLeaf, (pid, room) => all.filter(({ parent }) => parent === pid).slice(-room));
  },
  hasWritten: () => undefined,
  standardInput: () => undefined,
  hasSocket: () => undefined,
};

export const PROCESS_TABLE: ProcessTable = HAS_PROC ? PROC_TABLE : PS_TABLE;
