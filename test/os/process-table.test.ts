import { spawn } from 'node:child_process';
import { expect, it, onTestFinished } from 'vitest';
import { PROCESS_TABLE, PS_TABLE } from '../../src/os/process-table.ts';

it.each([
  ["the system's own table", PROCESS_TABLE],
  ['ps', PS_TABLE],
])('%s shows a job with its parents, its group and which of it is stopped', async (_, table) => {
  const shell = spawn('sh', ['-c', 'sleep 600 & wait'], { detached: true, stdio: 'ignore' });
  onTestFinished(() => void process.kill(-shell.pid, 'SIGKILL'));
  const tree = () => table.tree(shell.pid, () => false);
  await expect.poll(tree).toMatchObject([
    { pid: shell.pid, parent: process.pid, group: shell.pid, terminal: undefined, state: 'running' },
    { parent: shell.pid, group: shell.pid, words: ['sleep', '600'] },
  ]);
  const [top, sleep] = tree();
  expect(sleep.startedAt).toBeGreaterThanOrEqual(top.startedAt);
  expect(table.tree(shell.pid, () => true)).toHaveLength(1);
  process.kill(sleep.pid, 'SIGSTOP');
  await expect.poll(() => table.info(sleep.pid).state).toBe('stopped');
});
