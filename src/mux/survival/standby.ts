/**
 * The standby: a shell that holds a copy of every pty and reads a pipe from the server. A newline dismisses it. At end
 * of file it starts servers, until one has a standby of its own and kills this one, or no program is left.
 */

import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { monotonicMs } from '../../os/clock.ts';
import { describeError } from '../../os/errors.ts';
import { shellQuoted } from '../../os/shell-text.ts';
import type { Core } from '../pane/core.ts';
import { socketFolder } from '../protocol/socket-path.ts';
import { ownInstallation, SERVER_SCRIPT_FLAG, type ServerArguments, TITLE_FLAG } from '../protocol/startup.ts';
import { rewriteInputRecords } from './input-record.ts';
import { type KeptPty, spawnWithPtys, takeVariable } from './kept-ptys.ts';
import { writeRecord } from './record.ts';
import { spareInstallationFile, writeSpareInstallation } from './spare-installation.ts';

const SCRIPT_VARIABLE = 'QTM_STANDBY_SCRIPT';
const PID_VARIABLE = 'QTM_STANDBY_PID';
const RETRY_MS = 1000;

/**
 * Its arguments are the programs' process ids. Node and qtm are found afresh each time, since an upgrade may have moved
 * either: first where they were, then where the latest `qtm` has said, and then on PATH.
 */
function standbyScript(next: ServerArguments): string {
  const [node, script] = ownInstallation().map(shellQuoted);
  const [folder, spare] = [socketFolder(process.env), spareInstallationFile(next.socketPath)].map(shellQuoted);
  return `
read -r line && exit
unset ${SCRIPT_VARIABLE}
export ${PID_VARIABLE}=$$
pause=0
is_whole() { [ -x "$program" ] && [ -f "$found" ]; }
take_own() { program=${node} found=${script}; }
take_spare() { [ -O ${folder} ] && [ ! -h ${folder} ] && [ -f ${spare} ] && { read -r program; read -r found; } < ${spare}; }
while :; do
  take_own
  is_whole || { take_spare && is_whole; } || take_own
  [ -x "$program" ] || program=node
  [ -f "$found" ] || found=$(qtm ${SERVER_SCRIPT_FLAG})
  [ -f "$found" ] && "$program" ${shellQuoted(TITLE_FLAG)} "$found" ${shellQuoted(JSON.stringify(next))} && exit
  alive=; for pid; do kill -0 "$pid" && alive=1; done
  [ "$alive" ] || exit
  sleep $pause; pause=1
done`;
}

/** The standby that started this process, if one did. */
export function takeStarter(): number | undefined {
  return Number(takeVariable(PID_VARIABLE)) || undefined;
}

export class Standby {
  private child: ChildProcess | undefined;
  /** The programs whose ptys `child` holds. */
  private keptPids: string | undefined;
  private retryTimer: NodeJS.Timeout | undefined;
  private spare: string[] | undefined;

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

  /** The user has run this Node and qtm, so they may be there when this server's own are not. */
  async noteInstallation(installation: string[]): Promise<void> {
    const isSame = (other: string[] | undefined): boolean => other?.join('\n') === installation.join('\n');
    if (isSame(this.spare) || isSame(ownInstallation())) return;
    this.spare = installation;
    if (!(await writeSpareInstallation(this.core.socketPath, installation))) this.spare = undefined;
  }

  /** Writes again the small files that say how to carry on, since they may have been deleted. */
  writeRecords(): void {
    const { socketPath } = this.core;
    writeRecord(socketPath, { server: process.pid, standby: this.pid });
    rewriteInputRecords();
    if (this.spare) writeSpareInstallation(socketPath, this.spare);
  }

  dismiss(): void {
    this.child?.stdin?.end('\n');
    this.child = this.keptPids = undefined;
  }

  private start(ptys: KeptPty[]): ChildProcess {
    const { socketPath } = this.core;
    const { configFiles } = this;
    const next: ServerArguments = { socketPath, configFiles, after: 'crash' };
    // The script is in a variable, so that the command line is short and has no path that `pkill -f` could match.
    const command = ['/bin/sh', '-c', `eval "$${SCRIPT_VARIABLE}"`, 'qtm: standby', ...ptys.map(({ pid }) => `${pid}`)];
    const child = spawnWithPtys(command, ptys, ['pipe', 'ignore', 'ignore'], {
      [SCRIPT_VARIABLE]: standbyScript(next),
    });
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
