/**
 * The process table from `ps` and `lsof`, for systems without /proc. One run of `ps` lists every process, and serves every
 * question until the next. One run of `lsof` serves all the directories that were asked for together.
 */
import { spawnProgram } from '../children.ts';
import { monotonicMs } from '../clock.ts';
import { linuxBootId } from './proc.ts';
import { type ListedProcess, PS_COLUMNS, parseLsof, parsePs } from './ps-output.ts';
import { SharedReading } from './shared-reading.ts';
import {
  environmentFrom,
  type ProcessInfo,
  type ProcessLaunch,
  type ProcessTable,
  processExists,
  type RefreshOptions,
} from './table.ts';

const IS_MAC = process.platform === 'darwin';
/** Helpers are named in full, since the server has the PATH of whoever started it. */
const PS = '/bin/ps';
const LSOF = IS_MAC ? '/usr/sbin/lsof' : '/usr/bin/lsof';
const SYSCTL = '/usr/sbin/sysctl';
const MAX_PROCESS_LISTING_MS = 5000;

/** Resolves to what the program printed, or to undefined if it could not run or was too slow. */
export type HelperRunner = (program: string, args: string[], locale?: NodeJS.ProcessEnv) => Promise<string | undefined>;

/** Both programs exit with 1 if any process that they were asked about has gone. */
export const runHelper: HelperRunner = (program, args, locale) =>
  new Promise<string | undefined>((resolve) => {
    const { LC_ALL, LC_CTYPE, LANG } = process.env;
    // A start time is compared between processes whose locales and zones may differ.
    const env = { LC_CTYPE: LC_ALL || LC_CTYPE || LANG, LC_TIME: 'C', TZ: 'UTC', ...locale };
    const child = spawnProgram(program, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    const chunks: Buffer[] = [];
    const finish = (text: string | undefined): void => {
      clearTimeout(timer);
      resolve(text);
    };
    // A child that hangs in the kernel may never end, so its end is not waited for.
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      finish(undefined);
    }, MAX_PROCESS_LISTING_MS);
    child.on('error', () => finish(undefined));
    child.on('close', (status) => finish(status === 0 || status === 1 ? Buffer.concat(chunks).toString() : undefined));
    child.stdout?.on('data', (chunk: Buffer) => chunks.push(chunk));
  }).catch(() => undefined);

export class PsTable implements ProcessTable {
  readonly isLive = false;
  readAt = Number.NEGATIVE_INFINITY;
  readonly exists = processExists;
  private byPid = new Map<number, ListedProcess>();
  private byParent = new Map<number, ListedProcess[]>();
  private boot: string | undefined;
  private readonly directories = new Map<number, string>();
  private readonly wantedDirectories = new Set<number>();
  private readonly tableReading = new SharedReading(() => this.listProcesses());
  private readonly directoryReading = new SharedReading(() => this.listDirectories());

  constructor(private readonly run: HelperRunner = runHelper) {}

  refresh({ paceMs }: RefreshOptions = {}): Promise<void> {
    return this.tableReading.request(paceMs);
  }

  info(pid: number): ProcessInfo | undefined {
    return this.byPid.get(pid);
  }

  children(pid: number, limit = Number.POSITIVE_INFINITY): ProcessInfo[] {
    return this.byParent.get(pid)?.slice(-limit) ?? [];
  }

  startTime(pid: number): string | undefined {
    return this.byPid.get(pid)?.startTime;
  }

  bootId(): string | undefined {
    return this.boot;
  }

  terminalDevice(pid: number): string | undefined {
    const terminal = this.byPid.get(pid)?.terminal;
    return terminal && `/dev/${terminal}`;
  }

  hasWritten(): undefined {}

  standardInput(): undefined {}

  hasSocket(): undefined {}

  readDirectories(pids: number[]): Promise<void> | undefined {
    for (const pid of pids) this.wantedDirectories.add(pid);
    return pids.length > 0 ? this.directoryReading.request() : undefined;
  }

  workingDirectory(pid: number): string | undefined {
    return this.directories.get(pid);
  }

  /** `ps` prints the variables after the command line, with spaces between them. */
  async readLaunch(pid: number): Promise<ProcessLaunch | undefined> {
    const read = async (flags: string[]): Promise<string | undefined> =>
      (await this.run(PS, [...flags, '-ww', '-o', 'args=', '-p', String(pid)]))?.trim();
    const [commandLine, withVariables = ''] = await Promise.all([read([]), read([IS_MAC ? '-E' : 'e'])]);
    if (!commandLine) return undefined;
    const variables = withVariables.slice(commandLine.length).trim();
    const environment = environmentFrom(variables.split(/ (?=[A-Za-z_]\w*=)/));
    return { words: commandLine.split(' '), lostQuoting: true, environment, isInOtherNamespace: false };
  }

  /** If `ps` fails, nothing is known. An old table would pass for the present one. */
  private async listProcesses(): Promise<void> {
    const startedAt = monotonicMs();
    const columns = PS_COLUMNS.flatMap((column) => ['-o', `${column}=`]);
    const [text, boot] = await Promise.all([this.run(PS, ['-A', '-ww', ...columns]), this.boot ?? this.readBootId()]);
    const all = parsePs(text ?? '').sort((a, b) => a.startedAt - b.startedAt || a.pid - b.pid);
    const before = this.byPid;
    this.readAt = startedAt;
    this.boot = boot;
    this.byPid = new Map(all.map((each) => [each.pid, each]));
    this.byParent = new Map();
    for (const each of all) {
      const siblings = this.byParent.get(each.parent);
      if (siblings) siblings.push(each);
      else this.byParent.set(each.parent, [each]);
    }
    // On macOS, node-pty starts a helper that then becomes the program.
    const ownCommandLine = this.byPid.get(process.pid)?.words.join(' ');
    for (const child of this.children(process.pid))
      child.isStarting = child.name === 'spawn-helper' || child.words.join(' ') === ownCommandLine;
    for (const pid of this.directories.keys())
      if (before.get(pid)?.startTime !== this.startTime(pid) || !this.byPid.has(pid)) this.directories.delete(pid);
  }

  private async readBootId(): Promise<string | undefined> {
    return IS_MAC ? (await this.run(SYSCTL, ['-n', 'kern.bootsessionuuid']))?.trim() : linuxBootId();
  }

  /** If `lsof` hangs on a mount, each directory stays as it was last seen. */
  private async listDirectories(): Promise<void> {
    const pids = [...this.wantedDirectories];
    this.wantedDirectories.clear();
    const args = ['-w', '-n', '-P', '-a', '-d', 'cwd', '-Fpn', '-p', pids.join()];
    const text = await this.run(LSOF, args, { LC_ALL: 'C' });
    if (text === undefined) return;
    for (const pid of pids) this.directories.delete(pid);
    for (const [pid, directory] of parseLsof(text)) this.directories.set(pid, directory);
  }
}
