import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { QTM, Qtm } from '../support/qtm.ts';

/** A mount namespace of its own, in which only five ptys exist. */
const FEW_PTYS = [
  ...['unshare', process.getuid() === 0 ? '-m' : '-cm', '--keep-caps', 'sh', '-c'],
  'mount -t devpts -o newinstance,max=5,ptmxmode=666 devpts /dev/pts && mount --bind /dev/pts/ptmx /dev/ptmx && exec "$@"',
  'sh',
];
const FEW_DESCRIPTORS = ['sh', '-c', 'ulimit -n 64 && exec "$@"', 'sh'];

it.for([
  ['descriptors', FEW_DESCRIPTORS, 'the server has too many open files'],
  ['ptys', FEW_PTYS, 'every pty is in use'],
])(
  'running out of %s is an error, and the other panes still work and survive',
  async ([, [file, ...args], cause], test) => {
    test.skip(spawnSync(file, [...args, 'true']).status !== 0, 'this system allows no private ptys');
    const qtm = new Qtm();
    expect(spawnSync(file, [...args, process.execPath, QTM, 'new', '-d', 'exec cat'], { env: qtm.env }).status).toBe(0);
    const { status, stderr } = await qtm.run(...Array(64).fill(['neww', '-d', 'exec cat', ';']).flat());
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(`for the pane: ${cause}`) });

    const panes = await qtm.ok('lsp', '-aF', '#D #{pane_pid}');
    expect(await qtm.ok('run', 'echo a job')).toBe('a job');
    await qtm.crash();
    expect(await qtm.ok('lsp', '-aF', '#D #{pane_pid}')).toBe(panes);
    await qtm.ok('send', '-t%0', 'alive', 'Enter');
    await expect.poll(() => qtm.capture('%0')).toMatch(/^alive\nalive\n/);
    await qtm.ok('send', '-t%1', 'C-d', ';', 'send', '-t%2', 'C-d');
    await expect.poll(async () => (await qtm.run('neww', '-d')).stderr).toBe('');
  },
);
