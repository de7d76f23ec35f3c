/** Kills the server at random moments. `npm run faults` does it 100 times, and QTM_FAULT_SEED picks the moments. */
import { cpSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { seededRandom } from '../fuzz/random.ts';
import { isInstalled, isRunning, needing, Qtm, ROOT } from '../support/qtm.ts';

const KILLS = Number(process.env.QTM_FAULT_KILLS ?? 6);
const IS_FULL = KILLS >= 100;
const PROGRAMS = {
  shell: 'exec sh',
  vim: 'exec vim -u NONE -i NONE -n',
  flood: `while :; do seq ${IS_FULL ? 20000 : 2000}; sleep 0.2; done & exec cat > typed$QTM_PANE`,
};

it.skipIf(!isInstalled('vim'))(
  needing('vim', `no program dies in ${KILLS} kills of the server`),
  { timeout: 60_000 + KILLS * 10_000 },
  async () => {
    const random = seededRandom(Number(process.env.QTM_FAULT_SEED ?? 1));
    const qtm = new Qtm();
    const installed = join(qtm.home, 'qtm');
    for (const part of ['bin', 'dist']) cpSync(join(ROOT, part), join(installed, part), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(installed, 'node_modules'));
    qtm.program = join(installed, 'bin/qtm');
    qtm.env.PATH = qtm.env.PATH.replace(join(ROOT, 'bin'), join(installed, 'bin'));

    const established = new Map<string, { pid: number; kind: string }>();
    const open = async (kind: string, ...command: string[]) => {
      const { status, stdout } = await qtm.run(...command, '-dPF', '#D #{pane_pid}', PROGRAMS[kind]);
      const [id, pid] = stdout.trim().split(' ');
      if (status === 0) established.set(id, { pid: Number(pid), kind });
    };
    await open('shell', 'new');
    for (let count = 1; count < 20; count++)
      await open(count % 7 === 0 ? 'flood' : count % 3 === 0 ? 'vim' : 'shell', 'neww');
    const terminal = qtm.open(['attach']);
    await terminal.waitForStatus('sh');

    for (let kill = 0; kill < KILLS; kill++) {
      const splitting = open('shell', 'splitw', `-${kill % 2 ? 'h' : 'v'}t`, `:${kill % 20}`);
      // Every third kill does not wait for the last server to have loaded.
      if (kill % 3 > 0) await qtm.serverPid();
      await sleep(random(400));
      const filesAreMissing = kill === KILLS >> 1;
      if (filesAreMissing) {
        await splitting;
        renameSync(installed, `${installed}.away`);
      }
      const { server } = qtm.keepers();
      if (isRunning(server)) process.kill(server, 'SIGKILL');
      if (filesAreMissing) {
        await sleep(IS_FULL ? 10_000 : 1500);
        renameSync(`${installed}.away`, installed);
      }
      await splitting;
    }

    const listed = (await qtm.ok('lsp', '-aF', '#D #{pane_pid}')).split('\n');
    expect(established.size).toBeGreaterThan(20);
    expect(listed).toEqual(expect.arrayContaining([...established].map(([id, { pid }]) => `${id} ${pid}`)));
    const keysFor = (id: string) => ({
      shell: [`echo alive > typed${id}`],
      vim: ['ialive', 'Escape', `:w typed\\${id}`],
      flood: ['alive'],
    });
    for (const [id, { kind }] of established) await qtm.ok('send', '-t', id, ...keysFor(id)[kind], 'Enter');
    await expect.poll(() => [...established.keys()].filter((id) => qtm.read(`typed${id}`) !== 'alive\n')).toEqual([]);
    terminal.type('echo a$((1+1))b\r');
    await terminal.waitFor('a2b');
  },
);
