/**
 * The standby: a shell that holds a copy of every pty and reads a pipe from the server. A newline dismisses it. At end
 * of file it starts servers, until one has a standby of its own and kills this one, or no program is left.
 */

import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { monotonicMs } from '../../os/clock.ts';
import { describeError } from '../../os/errors.ts';
import { serverScript } from '../../os/folders.ts';
import type { Core } from '../pane/core.ts';
import { SERVER_SCRIPT_FLAG, type ServerArguments } from '../protocol/startup.ts';
import { type KeptPty, spawnWithPtys, takeVariable } from './kept-ptys.ts';
import { writeRecord } from './record.ts';

const SCRIPT_VARIABLE = 'QTM_STANDBY_SCRIPT';
const PID_VARIABLE = 'QTM_STANDBY_PID';
const RETRY_MS = 1000;

/** Node and qtm are found afresh each time, since an upgrade may have moved either. */
const SCRIPT = `
read -r line && exit
node=$1 script=$2 arguments=$3 pause=0
shift 3
unset ${SCRIPT_VARIABLE}
export ${PID_VARIABLE}=$$
while :; do
  program=$node; [ -x "$program" ] || program=node
  found=$script; [ -f "$found" ] || found=$(qtm ${SERVER_SCRIPT_FLAG})
  [ -f "$found" ] && "$program" "$found" "$arguments" && exit
  alive=; for pid; do kill -0 "$pid" && alive=1; done
  [ "$alive" ] || exit
  sleep $pause; pause=1
done`;

/** The standby that started this process, if one did. */
export function takeStarter(): number | undefined {
  return Number(takeVariable(PID_VARIABLE)) || undefined;
}

export class Standby {
  private child: ChildProcess | undefined;
  /** The programs whose ptys `child` holds. */
  private keptPids: string | undefined;
  private retryTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly core: Pick<Core, 'socketPath' | 'reporter'>,
    private readonly configFiles: string[],
    private readonly retry: () => void,
  ) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** If the ptys have changed, starts a new standby and only then dismisses the old. Returns whether all are kept. */
  keep(ptys: KeptPty[]): boolean {
    const { core } = this;
    const wanted = ptys.map(({ pid, pipeFds = [] }) => [pid, ...pipeFds].join(':')).join();
    if (wanted === this.keptPids) return true;
    try {
      const child = this.start(ptys);
      writeRecord(core.socketPath, { server: process.pid, standby: child.pid });
      this.dismiss();
      this.child = child;
      this.keptPids = wanted;
      core.reporter.faults.clear('standby');
      return true;
    } catch (error) {
      core.reporter.faults.raise(
        'standby',
        `cannot start a standby, so a crash would end new panes: ${describeError(error)}`,
      );
      this.retryLater();
      return false;
    }
  }

  dismiss(): void {
    this.child?.stdin?.end('\n');
    this.child = this.keptPids = undefined;
  }

  private start(ptys: KeptPty[]): ChildProcess {
    const { socketPath } = this.core;
    const { configFiles } = this;
    const next: ServerArguments = { socketPath, configFiles, after: 'crash' };
    const words = [process.execPath, serverScript(), JSON.stringify(next), ...ptys.map(({ pid }) => String(pid))];
    // The script is in a variable so that `ps` shows a short line.
    const command = ['/bin/sh', '-c', `eval "$${SCRIPT_VARIABLE}"`, 'qtm: standby', ...words];
    const child = spawnWithPtys(command, ptys, ['pipe', 'ignore', 'ignore'], { [SCRIPT_VARIABLE]: SCRIPT });
    child.on('error', () => {}).unref();
    if (!child.pid) throw new Error('no process or descriptor is free');
    (child.stdin as Socket).on('error', () => {}).unref();
    const startedAt = monotonicMs();
    return child.on('exit', () => {
      if (child !== this.child) return;
      this.child = this.keptPids = undefined;
      // A standby that failed at once would otherwise be started again without a pause.
      if (child.signalCode || monotonicMs() - startedAt > RETRY_MS) this.retry();
      else this.retryLater();
    });
  }

  private retryLater(): void {
    clearTimeout(this.retryTimer);
    this.retryTimer = setTimeout(this.retry, RETRY_MS).unref();
  }
}
