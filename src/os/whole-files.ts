/** Reading and writing all of a file that the user named, which may be a pipe or a device. Every error names the path. */
import { readFile, writeFile } from 'node:fs/promises';
import { spawnShell } from './children.ts';
import { UserError } from './errors.ts';
import { errorAbout, MAX_TRANSFER_MS, onPath, SilentPathError } from './path-calls.ts';
import { statOf } from './path-lookups.ts';

const MAX_PIPED_BYTES = 256 * 1024 * 1024;

/**
 * Ends the child's process group once this process has closed its end of descriptor 3, as it does however it dies.
 * A reader that outlived its server would wait for ever, and take what is later written to the pipe for someone else.
 */
const END_WITH_PARENT = '{ read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 &';

/** A pipe or a device may wait for ever for its other end, so a child opens it. `script` has the path in `$0`. */
function copyInChild(path: string, script: string, input?: Uint8Array): Promise<Buffer> {
  const child = spawnShell(['-c', `${END_WITH_PARENT} ${script}`, path], {
    env: {},
    detached: true,
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const endGroup = (): void => void child.stdio?.[3]?.destroy();
  child.on('exit', endGroup);
  let timer: NodeJS.Timeout;
  return new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let complaint = '';
    timer = setTimeout(() => reject(new SilentPathError(path, MAX_TRANSFER_MS)), MAX_TRANSFER_MS);
    child.stdin?.on('error', () => {}).end(input);
    child.stdout?.on('data', (chunk: Buffer) => {
      timer.refresh();
      size += chunk.length;
      if (size > MAX_PIPED_BYTES) reject(new UserError(`it gave more than ${MAX_PIPED_BYTES} bytes`));
      else chunks.push(chunk);
    });
    child.stderr?.on('data', (text) => {
      complaint += text;
    });
    child.on('error', reject).on('close', (status) => {
      if (status === 0) resolve(Buffer.concat(chunks));
      else reject(new UserError(complaint.trim().split(': ').at(-1) || 'Broken pipe'));
    });
  }).finally(() => {
    clearTimeout(timer);
    endGroup();
  });
}

async function isSpecial(path: string): Promise<boolean> {
  const stats = await statOf(path);
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

export async function readWhole(path: string): Promise<Buffer> {
  try {
    if (await isSpecial(path)) return await copyInChild(path, 'exec cat <"$0"');
    return await onPath(path, () => readFile(path), { isTransfer: true });
  } catch (error) {
    throw errorAbout(path, error);
  }
}

export async function writeWhole(
  path: string,
  data: Uint8Array,
  { appends, mode }: { appends: boolean; mode?: number },
): Promise<void> {
  try {
    if (await isSpecial(path)) await copyInChild(path, 'exec cat >>"$0"', data);
    else await onPath(path, () => writeFile(path, data, { flag: appends ? 'a' : 'w', mode }), { isTransfer: true });
  } catch (error) {
    throw errorAbout(path, error);
  }
}
