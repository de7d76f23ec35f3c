/** A named pipe with no writer stands in for a dead mount: opening it waits, on every system. */
import { execFileSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { PathCalls } from '../../src/os/path-calls.ts';
import { pathFact, rehearse, withPathFacts } from '../../src/os/path-facts.ts';
import { PathProbes } from '../../src/os/path-probes.ts';

const LIMIT_MS = 1000;

function wake(pipe: string): void {
  try {
    closeSync(openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK));
  } catch {}
}

function withPipes(count: number, touch?: string) {
  const folder = mkdtempSync(join(tmpdir(), 'qtm-'));
  const pipes = Array.from({ length: count }, (_, index) => join(folder, `pipe-${index}`));
  execFileSync('mkfifo', pipes);
  const probes = new PathProbes(touch);
  onTestFinished(() => {
    probes.stop();
    pipes.forEach(wake);
    rmSync(folder, { recursive: true });
  });
  return { folder, pipes, calls: new PathCalls(probes, LIMIT_MS) };
}

describe('a call on a path', () => {
  it('takes no thread while the path is silent, holds up no other path, and works once it answers', async () => {
    const { folder, pipes, calls } = withPipes(30, '[ -p "$1" ] && true <"$1"');
    const work = vi.fn(async () => 'done');
    const failures = pipes.map((pipe) => calls.run(pipe, work).catch(({ message }) => message));
    expect(await calls.run(folder, async () => 'healthy')).toBe('healthy');
    expect(await Promise.all(failures)).toEqual(pipes.map((pipe) => `${pipe} did not answer within 1 seconds`));

    const below = calls.run(join(pipes[0], 'below'), work).catch(({ path }) => path);
    expect(await Promise.race([below, new Promise(setImmediate)])).toBe(pipes[0]);
    wake(pipes[0]);
    await expect.poll(() => calls.run(join(pipes[0], 'below'), async () => 'back')).toBe('back');
    expect(work).not.toHaveBeenCalled();
  });

  it('leaves threads for others when it hangs after its probe', async () => {
    const { folder, pipes, calls } = withPipes(8);
    const outcomes = pipes.map((pipe) => calls.run(pipe, () => readFile(pipe)).catch(({ code }) => code));
    expect(await Promise.all(outcomes)).toEqual(pipes.map(() => 'ETIMEDOUT'));
    expect((await stat(folder)).isDirectory()).toBe(true);
    pipes.forEach(wake);
    await expect.poll(() => calls.threadsHeld).toBe(0);
  });

  it('never has its path read as shell text', async () => {
    const { folder, calls } = withPipes(1);
    const trap = join(folder, 'trap');
    for (const name of [`'; : >${trap}; '`, `$(: >${trap})`, `\n: >${trap}\n`, "it's", '\0', '\\'])
      expect(await calls.run(join(folder, name), async () => name)).toBe(name);
    await expect(stat(trap)).rejects.toThrow('ENOENT');
  });
});

describe('withPathFacts', () => {
  it('stays in the current tick when nothing is asked', () => {
    expect(withPathFacts(() => 1)).toBe(1);
  });

  it('looks each fact up once, and discards a run that lacked one even if it caught the error', async () => {
    const lookUp = vi.fn(async () => 2);
    const work = () => {
      try {
        return pathFact('a', lookUp) + pathFact('a', lookUp) + pathFact('b', lookUp);
      } catch {
        return 'too early';
      }
    };
    expect(await withPathFacts(work)).toBe(6);
    expect(lookUp).toHaveBeenCalledTimes(2);
  });

  it("throws a look-up's error where the fact is used, and not in a rehearsal", async () => {
    const ask = () => pathFact('a', () => Promise.reject(new Error('gone')));
    const change = vi.fn();
    const work = () => {
      rehearse([ask]);
      change();
      ask();
    };
    await expect(withPathFacts(work)).rejects.toThrow('gone');
    expect(change).toHaveBeenCalledOnce();
  });
});
