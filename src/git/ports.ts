/** Each recorded worktree has a block of ports to itself, so that several can run their servers at once. */
import { createServer } from 'node:net';
import { crc32 } from 'node:zlib';
import { UserError } from '../os/errors.ts';
import { pathExists } from '../os/path-lookups.ts';
import { listRecords, saveRecord, takeOutRecord, type WorktreeRecord } from './worktree-records.ts';

/** The blocks end below 32768, where Linux starts to hand out ports of its own. */
const FIRST_PORT = 20_000;
const PORTS_PER_WORKTREE = 10;
const MAX_RECORDED_WORKTREES = 1000;

type RecordDraft = Omit<WorktreeRecord, 'port'> & { port?: number };

function isListenedOn(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().on('error', (error: NodeJS.ErrnoException) => resolve(error.code === 'EADDRINUSE'));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(false)));
  });
}

/** The search starts from the path's hash, so a worktree that is made again is likely to get the same port. */
async function freePort(root: string, others: WorktreeRecord[]): Promise<number> {
  const taken = new Set(others.map(({ port }) => port));
  for (let step = 0; step < MAX_RECORDED_WORKTREES; step++) {
    const port = FIRST_PORT + ((crc32(root) + step) % MAX_RECORDED_WORKTREES) * PORTS_PER_WORKTREE;
    if (!taken.has(port) && !(await isListenedOn(port))) return port;
  }
  for (const { path, port } of others) {
    if (await pathExists(path).catch(() => true)) continue;
    await takeOutRecord(path);
    return port;
  }
  throw new UserError(`qtm has ports for ${MAX_RECORDED_WORKTREES} worktrees, and all are in use; remove one first`);
}

async function saveWithPort(draft: RecordDraft): Promise<WorktreeRecord> {
  const others = (await listRecords()).filter(({ path }) => path !== draft.path);
  const kept = others.some(({ port }) => port === draft.port) ? undefined : draft.port;
  const record = { ...draft, port: kept ?? (await freePort(draft.path, others)) };
  await saveRecord(record);
  return record;
}

let lastSave: Promise<unknown> = Promise.resolve();

/** Records a worktree. It keeps the port that it had, unless another has taken that, and otherwise gets a free one. */
export function putRecord(draft: RecordDraft): Promise<WorktreeRecord> {
  const saved = lastSave.then(() => saveWithPort(draft));
  lastSave = saved.catch(() => {});
  return saved;
}
