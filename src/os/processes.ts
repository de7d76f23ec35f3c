/** This system's process table, and the common questions to it. `process-table/table.ts` says how fresh the answers are. */
import { ProcTable } from './process-table/proc.ts';
import { PsTable } from './process-table/ps.ts';
import { lineOfDescent, type ProcessTable } from './process-table/table.ts';

/** `QTM_PROCESS_TABLE=ps` makes Linux do as other systems do, so that their way can be tested. */
export const PROCESSES: ProcessTable =
  process.platform === 'linux' && process.env.QTM_PROCESS_TABLE !== 'ps' ? new ProcTable() : new PsTable();

export function isAlive(pid: number): boolean {
  return PROCESSES.exists(pid);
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

/** The path of its terminal. */
export function terminalOf(pid: number): string | undefined {
  return PROCESSES.terminalDevice(pid);
}

export function commandNameOf(pid: number): string | undefined {
  return PROCESSES.info(pid)?.name;
}

/** The process itself, its parent, and so on; nothing for one that does not exist. */
export function ancestorsOf(pid: number): number[] {
  return lineOfDescent(PROCESSES, pid).map((each) => each.pid);
}

export function childrenOf(pid: number): number[] {
  return PROCESSES.children(pid).map((each) => each.pid);
}

/** Undefined for a process that has ended, even if nothing has collected it yet. */
export function startTimeOf(pid: number): string | undefined {
  return isRunning(pid) ? PROCESSES.startTime(pid) : undefined;
}

export function bootId(): string | undefined {
  return PROCESSES.bootId();
}
