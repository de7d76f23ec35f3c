/**
 * The process table from /proc. What the kernel answers from its own records is read at once: `stat`, `io`, lists of
 * children, and the text of links, which never reaches the file system that they point to. `cmdline` and `environ` can
 * wait on the process's memory, so they are only ever read in the background.
 */

import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { MaybePromise } from '../maybe-promise.ts';
import { onPath } from '../path-calls.ts';
import { CommandLines } from './command-lines.ts';
import { DELETED_MARK } from './deleted-mark.ts';
import {
  environmentFrom,
  type ProcessInfo,
  type ProcessLaunch,
  type ProcessTable,
  processExists,
  type RefreshOptions,
  stateOf,
} from './table.ts';

const MAX_THREADS_READ = 32;
/** While command lines are read, more processes may start. A busy build never stops starting them. */
const REFRESH_ROUNDS = 4;

/** Positions in /proc/PID/stat, counted from the state. */
const STAT = { state: 0, parent: 1, group: 2, terminal: 4, foreground: 5, flags: 6, childFaults: 8, startTime: 19 };
const STAT_ARGUMENT_ADDRESSES = [45, 46];
/** The kernel's PF_FORKNOEXEC. */
const HAS_ONLY_FORKED = 0x40;

/** A process can end, or belong to another user, at any moment. */
function orUndefined<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function linkText(path: string): string | undefined {
  return orUndefined(() => readlinkSync(path));
}

/** The name may hold spaces and brackets. */
function statOf(pid: number): { name: string; fields: string[] } | undefined {
  const stat = orUndefined(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (!stat) return undefined;
  const nameEnd = stat.lastIndexOf(')');
  return { name: stat.slice(stat.indexOf('(') + 1, nameEnd), fields: stat.slice(nameEnd + 2).split(' ') };
}

/** Linux lists a child under the thread that started it. */
function childListsOf(pid: number): string {
  const ofThread = (id: string | number): string => readFileSync(`/proc/${pid}/task/${id}/children`, 'latin1');
  return ofThread(pid) || readdirSync(`/proc/${pid}/task`).slice(1, MAX_THREADS_READ).map(ofThread).join(' ');
}

async function readFromMemory(pid: number, file: 'cmdline' | 'environ'): Promise<string[] | undefined> {
  const path = `/proc/${pid}/${file}`;
  const text = await onPath(path, () => readFile(path, 'utf8')).catch(() => undefined);
  return text ? text.replace(/\0$/, '').split('\0') : undefined;
}

/** A program that has shortened its command line leaves empty words behind it. */
async function readCommandLine(pid: number): Promise<string[] | undefined> {
  const words = await readFromMemory(pid, 'cmdline');
  return words?.slice(0, words.findLastIndex((word) => word !== '') + 1);
}

export function linuxBootId(): string | undefined {
  return orUndefined(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim());
}

export class ProcTable implements ProcessTable {
  readonly isLive = true;
  readonly readAt = Number.POSITIVE_INFINITY;
  readonly exists = processExists;
  readonly bootId = linuxBootId;
  private readonly commandLines = new CommandLines(readCommandLine);
  /** Set while `refresh` runs its questions: the command lines that they lacked. */
  private lacking: Promise<void>[] | undefined;

  refresh({ ask }: RefreshOptions = {}, roundsLeft = REFRESH_ROUNDS): MaybePromise<void> {
    if (!ask) return;
    const lacking: Promise<void>[] = [];
    this.lacking = lacking;
    try {
      ask();
    } finally {
      this.lacking = undefined;
    }
    if (lacking.length > 0 && roundsLeft > 0)
      return Promise.all(lacking).then(() => this.refresh({ ask }, roundsLeft - 1));
  }

  info(pid: number): ProcessInfo | undefined {
    const stat = statOf(pid);
    if (!stat) return undefined;
    const { name, fields } = stat;
    const parent = Number(fields[STAT.parent]);
    const hasOnlyForked = (Number(fields[STAT.flags]) & HAS_ONLY_FORKED) !== 0;
    const addresses = STAT_ARGUMENT_ADDRESSES.map((at) => fields[at]);
    const image = `${fields[STAT.startTime]} ${hasOnlyForked} ${addresses} ${name}`;
    const reading = this.lacking && this.commandLines.update(pid, image, name);
    if (reading) this.lacking?.push(reading);
    const words = this.commandLines.known(pid, image) ?? [];
    return {
      pid,
      parent,
      group: Number(fields[STAT.group]),
      terminal: fields[STAT.terminal] === '0' ? undefined : fields[STAT.terminal],
      foreground: Number(fields[STAT.foreground]),
      state: stateOf(fields[STAT.state]),
      startedAt: Number(fields[STAT.startTime]),
      // Even the shortest child has some page faults.
      childUsage: Number(fields[STAT.childFaults]),
      name,
      words,
      program: words[0],
      isStarting: hasOnlyForked && parent === process.pid,
    };
  }

  children(pid: number, limit = Number.POSITIVE_INFINITY): ProcessInfo[] {
    const ids = orUndefined(() => childListsOf(pid))?.match(/\d+/g) ?? [];
    return ids.slice(-limit).flatMap((child) => this.info(Number(child)) ?? []);
  }

  startTime(pid: number): string | undefined {
    return statOf(pid)?.fields[STAT.startTime];
  }

  terminalDevice(pid: number): string | undefined {
    const device = this.standardInput(pid);
    return device && /^\/dev\/(pts|tty)/.test(device) ? device : undefined;
  }

  hasWritten(pid: number): boolean | undefined {
    return orUndefined(() => !/^wchar: 0$/m.test(readFileSync(`/proc/${pid}/io`, 'latin1')));
  }

  standardInput(pid: number): string | undefined {
    return linkText(`/proc/${pid}/fd/0`);
  }

  hasSocket(pid: number): boolean | undefined {
    return orUndefined(() =>
      readdirSync(`/proc/${pid}/fd`).some((fd) => linkText(`/proc/${pid}/fd/${fd}`)?.startsWith('socket:')),
    );
  }

  readDirectories(): void {}

  workingDirectory(pid: number): string | undefined {
    return linkText(`/proc/${pid}/cwd`)?.replace(DELETED_MARK, '');
  }

  async readLaunch(pid: number): Promise<ProcessLaunch | undefined> {
    const isInOtherNamespace = ['user', 'net'].some((kind) => {
      const namespace = linkText(`/proc/${pid}/ns/${kind}`);
      return namespace !== undefined && namespace !== linkText(`/proc/self/ns/${kind}`);
    });
    const [words, entries] = await Promise.all([readFromMemory(pid, 'cmdline'), readFromMemory(pid, 'environ')]);
    return words && { words, lostQuoting: false, environment: environmentFrom(entries ?? []), isInOtherNamespace };
  }
}
