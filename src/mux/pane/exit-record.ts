/**
 * Keeps a program's exit status for whichever server is running when it ends. Only a parent learns that status, so the
 * program gets one that outlives servers: a shell that waits for it and writes the status to a file.
 */
import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { attempt } from '../../os/processes.ts';
import type { Pane, PaneExit } from '../model/state.ts';
import { type Program, wordsBehindShell } from './executable.ts';
import type { LiveFiles } from './live-files.ts';

/**
 * `$1` is the file. It sets no variable, since the program may have one of any name. It outlasts the signals that the
 * program's whole group may get, but for a hang-up, which the system passes on to the program when this shell ends.
 * Its own errors go to the file: only such a line tells a signal from an exit with 128 plus that signal's number. bash
 * prints none in its POSIX mode.
 */
const PARENT_SCRIPT = [
  'command set +o posix 2>/dev/null',
  'exec 3>&2 2>>"$1"',
  'trap "echo interrupt >&2" INT',
  'trap : QUIT TERM USR1 USR2',
  `/bin/sh -c 'echo "pid $$" >&2; shift; exec "$@" 2>&3 3>&-' qtm "$@"`,
  'set -- "$1" $?',
  'echo "status $2" >>"$1"',
  'exit "$2"',
].join('; ');

const SIGNAL_BASE = 128;
/** The waits for the program's process id double from 1 ms up to this. On a full disk it never comes. */
const LAST_PID_WAIT_MS = 1024;

export class ExitRecord {
  private readonly name: string;
  private isRemoved = false;

  /** Each start of a pane has a record of its own. */
  constructor(
    private readonly files: LiveFiles,
    { hook }: Pane['secrets'],
  ) {
    this.name = `exit-${crc32(hook).toString(16)}`;
  }

  /** The program under its parent. Undefined if the file cannot be made. */
  wrap(program: Program): Program | undefined {
    const fd = attempt(() => this.files.create(this.name));
    if (fd === undefined) return undefined;
    closeSync(fd);
    return {
      ...program,
      file: '/bin/sh',
      args: ['-c', PARENT_SCRIPT, 'qtm', this.files.pathOf(this.name), ...wordsBehindShell(program)],
    };
  }

  /** Undefined until the program has started. */
  programPid(): number | undefined {
    return Number(/^pid (\d+)\n/m.exec(this.text())?.[1]) || undefined;
  }

  /** Resolves to the program's process id, a few milliseconds after the start. */
  async started(): Promise<number | undefined> {
    for (let delayMs = 1; delayMs <= LAST_PID_WAIT_MS; delayMs *= 2) {
      await sleep(delayMs);
      const pid = this.programPid();
      if (pid || this.isRemoved) return pid;
    }
    return undefined;
  }

  /** Undefined until the program has ended, and if its parent was killed. */
  exit(): PaneExit | undefined {
    const text = this.text();
    const status = Number(/^status (\d+)\n/m.exec(text)?.[1]);
    if (Number.isNaN(status)) return undefined;
    const signal = status - SIGNAL_BASE;
    // A shell says nothing of a child that SIGINT has ended.
    const sign = signal === constants.signals.SIGINT ? /^interrupt$/m : /^(?!pid |status |interrupt$)./m;
    return signal > 0 && sign.test(text) ? { kind: 'signal', signal } : { kind: 'status', status };
  }

  remove(): void {
    this.isRemoved = true;
    this.files.remove(this.name);
  }

  private text(): string {
    return this.files.read(this.name)?.toString() ?? '';
  }
}
