/**
 * Which processes keep a socket's panes alive. While either lives, nobody starts another server there. It is written in
 * two folders, since either may be full, read-only or deleted.
 */
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeIfPossible, replaceFile } from '../../os/files.ts';
import { stateFolder } from '../../os/folders.ts';
import { bootId, startTimeOf } from '../../os/processes.ts';
import { checkpointFolder } from '../protocol/socket-path.ts';

const FILE = 'server.json';

interface Keepers {
  server?: number;
  standby?: number;
}

function foldersOf(socketPath: string): string[] {
  return [checkpointFolder(socketPath), stateFolder(socketPath)];
}

/** A folder that cannot be written is reported by whatever else is kept in it. */
export function writeRecord(socketPath: string, { server, standby }: Keepers): void {
  const identify = (pid: number | undefined): unknown => pid && { pid, start: startTimeOf(pid) };
  const text = JSON.stringify({ version: 1, boot: bootId(), server: identify(server), standby: identify(standby) });
  for (const folder of foldersOf(socketPath)) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      replaceFile(join(folder, FILE), text, { isDurable: false });
    } catch {}
  }
}

export function removeRecord(socketPath: string): void {
  for (const folder of foldersOf(socketPath)) removeIfPossible(join(folder, FILE));
}

/** The recorded processes that are alive. A process id may have been given out again, so its start time and the boot must match too. */
export function livingKeepers(socketPath: string): Keepers | undefined {
  for (const folder of foldersOf(socketPath)) {
    try {
      const record = JSON.parse(readFileSync(join(folder, FILE), 'utf8'));
      const [server, standby] = [record.server, record.standby].map((keeper) =>
        keeper?.start && record.boot === bootId() && startTimeOf(keeper.pid) === keeper.start ? keeper.pid : undefined,
      );
      if (server || standby) return { server, standby };
    } catch {}
  }
  return undefined;
}
