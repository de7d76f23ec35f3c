import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { isResting } from '../../src/os/resting.ts';

it.skipIf(process.platform !== 'linux')('a process rests in its event loop, and not when stopped or busy', async () => {
  const child = spawn(process.execPath, ['-e', "process.stdin.on('data', () => { for (;;); }); console.log('up')"]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  const steps: [act: () => unknown, rests: boolean][] = [
    [() => {}, true],
    [() => child.kill('SIGSTOP'), false],
    [() => child.kill('SIGCONT'), true],
    [() => child.stdin.write('go'), false],
  ];
  for (const [act, rests] of steps) {
    act();
    await expect.poll(() => isResting(child.pid)).toBe(rests);
  }
});
