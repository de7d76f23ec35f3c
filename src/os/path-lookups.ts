/** Common questions about a path that a user or a program chose. Each rejects if the path does not answer. */
import type { Stats } from 'node:fs';
import { access, constants, open, stat } from 'node:fs/promises';
import { describeError } from './errors.ts';
import { onPath } from './path-calls.ts';

/** Undefined if there is nothing there, or nothing that may be seen. */
export function statOf(path: string): Promise<Stats | undefined> {
  return onPath(path, () => stat(path).catch(() => undefined));
}

export async function pathExists(path: string): Promise<boolean> {
  return (await statOf(path)) !== undefined;
}

export function canRun(path: string): Promise<boolean> {
  return onPath(path, async () => {
    try {
      await access(path, constants.X_OK);
      return (await stat(path)).isFile();
    } catch {
      return false;
    }
  });
}

/** The first of the paths that can be run. All are asked at once, and one that is silent matters only if it comes before. */
export async function firstRunnable(paths: string[]): Promise<string | undefined> {
  const answers = paths.map(canRun);
  for (const answer of answers) answer.catch(() => {});
  for (const [index, answer] of answers.entries()) if (await answer) return paths[index];
  return undefined;
}

/** Why a program could not be started in `path`, if it could not. */
export function whyNotDirectory(path: string): Promise<string | undefined> {
  return onPath(path, async () => {
    try {
      if (!(await stat(path)).isDirectory()) return 'Not a directory';
      await access(path, constants.X_OK);
      return undefined;
    } catch (error) {
      return describeError(error);
    }
  });
}

/** Up to `maxBytes` from one end of a file. Undefined if it is no regular file that can be read. */
export function readEnd(path: string, end: 'head' | 'tail', maxBytes: number): Promise<Buffer | undefined> {
  const read = async (): Promise<Buffer | undefined> => {
    const stats = await stat(path);
    if (!stats.isFile()) return undefined;
    // It may have become a named pipe since, and opening one would wait for a writer.
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
    try {
      const bytes = Buffer.alloc(Math.min(stats.size, maxBytes));
      const { bytesRead } = await file.read(bytes, 0, bytes.length, end === 'head' ? 0 : stats.size - bytes.length);
      return bytes.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  };
  return onPath(path, () => read().catch(() => undefined));
}
