/**
 * Finds out whether a path answers, by having a small `sh` touch it. A call on a dead mount cannot be cancelled, and a
 * thread that is stuck in one keeps its whole process from ending, even after SIGKILL. A stuck `sh` can be left behind.
 *
 * One shell takes the probes in turn, and ends when it has been idle for a while. If it stalls, it is set aside to wait
 * for its path, the probes behind that one get a process each, and later probes go to a new shell.
 */
import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { killGroup, spawnShell } from './children.ts';
import { shellQuoted } from './shell-text.ts';

const STALL_MS = 50;
const IDLE_MS = 60_000;
/** Past this many, the shell that has waited longest is ended, and its paths are probed again when next needed. */
const MAX_STALLED_PROBES = 256;

/** A file is opened as well, since a network mount may answer `stat` from its cache for a minute after it has died. */
const TOUCH = '[ -f "$1" ] && true <"$1"';

interface Probe {
  path: string;
  settle(hasAnswered: boolean): void;
}

interface Shell {
  child: ChildProcess;
  /** By number, oldest first: those that it has not answered. */
  probes: Map<number, Probe>;
}

export class PathProbes {
  private readonly underWay = new Map<string, Promise<boolean>>();
  private readonly setAside = new Set<Shell>();
  private current: Shell | undefined;
  private timer: NodeJS.Timeout | undefined;
  private count = 0;

  /** `touch` is shell text that touches the path in `$1`. */
  constructor(private readonly touch = TOUCH) {}

  /** Resolves to true once the path has answered, whether or not it exists, and to false if the probe was given up. */
  probe(path: string): Promise<boolean> {
    const answer =
      this.underWay.get(path) ??
      new Promise<boolean>((settle) => this.send({ path, settle })).finally(() => this.underWay.delete(path));
    this.underWay.set(path, answer);
    return answer;
  }

  /** Ends the shells that wait for a path. The current one ends by itself when its input closes. */
  stop(): void {
    for (const { child } of this.setAside) killGroup(child);
  }

  private send(probe: Probe): void {
    this.current ??= this.startShell();
    if (!this.current) {
      probe.settle(true);
      return;
    }
    this.ask(this.current, probe, '');
    if (this.current.probes.size === 1) this.restartTimer();
  }

  private ask({ child, probes }: Shell, probe: Probe, ending: '' | '&'): void {
    probes.set(++this.count, probe);
    child.stdin?.write(`probe ${shellQuoted(probe.path.replaceAll('\0', ''))} ${this.count} ${ending}\n`);
  }

  /** Where no shell can run, as when the system is out of processes, every path is taken to answer. */
  private startShell(): Shell | undefined {
    let child: ChildProcess;
    try {
      child = spawnShell(['-s', 'qtm-paths'], { env: {}, detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
    } catch {
      return undefined;
    }
    child.on('error', () => {}).unref();
    if (!child.pid) return undefined;
    const shell: Shell = { child, probes: new Map() };
    for (const stream of [child.stdin, child.stdout]) (stream as Socket).on('error', () => {}).unref();
    child.stdin?.write(`probe() { ${this.touch}; echo "$2"; }\n`);
    let unfinished = '';
    child.stdout?.setEncoding('latin1').on('data', (text: string) => {
      const lines = (unfinished + text).split('\n');
      unfinished = lines.pop() ?? '';
      for (const number of lines.map(Number)) {
        shell.probes.get(number)?.settle(true);
        shell.probes.delete(number);
      }
      if (shell === this.current) this.restartTimer();
    });
    child.stdout?.on('close', () => this.shellEnded(shell));
    return shell;
  }

  /** A current shell that someone has killed says nothing about its paths. One that was set aside had stalled on them. */
  private shellEnded(shell: Shell): void {
    const hadStalled = this.setAside.delete(shell);
    if (shell === this.current) this.current = undefined;
    for (const probe of shell.probes.values()) probe.settle(!hadStalled);
  }

  private restartTimer(): void {
    clearTimeout(this.timer);
    // Timers run before reads, so after a busy spell the answer may be waiting unread.
    const timer: NodeJS.Timeout = setTimeout(
      () => setImmediate(() => timer === this.timer && this.retireCurrent()),
      this.current?.probes.size ? STALL_MS : IDLE_MS,
    ).unref();
    this.timer = timer;
  }

  private retireCurrent(): void {
    const shell = this.current;
    if (!shell) return;
    this.current = undefined;
    const [, ...behind] = shell.probes;
    const forking = behind.length > 0 ? this.startShell() : undefined;
    if (forking) {
      for (const [number, probe] of behind) {
        shell.probes.delete(number);
        this.ask(forking, probe, '&');
      }
    }
    for (const each of forking ? [shell, forking] : [shell]) {
      each.child.stdin?.end();
      this.setAside.add(each);
    }
    for (const oldest of [...this.setAside].slice(0, -MAX_STALLED_PROBES)) {
      killGroup(oldest.child);
      oldest.child.stdout?.destroy();
    }
  }
}
