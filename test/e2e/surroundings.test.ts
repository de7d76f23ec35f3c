/** What the system and other programs do to the server's processes, files and descriptors. */
import { execFileSync } from 'node:child_process';
import { constants, copyFileSync, cpSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ended, Qtm, ROOT } from '../support/qtm.ts';

it('neither the server nor its standby matches what people kill by name', async () => {
  const qtm = new Qtm();
  await qtm.ok('new', '-d', 'exec cat');
  for (const change of [() => {}, () => qtm.crash(), () => qtm.ok('restart-server')]) {
    await change();
    const listed = execFileSync('ps', [
      '-ww',
      '-o',
      'comm=,args=',
      '-p',
      Object.values(qtm.keepers()).join(),
    ]).toString();
    expect(listed.match(/qtm: (mux|standby)\b.*\n/g)).toHaveLength(2);
    expect(listed).not.toMatch(/node|server|npm/);
  }
});

it.each(['before', 'after'])(
  "a qtm that is run %s a crash tells the standby where Node's folder went",
  async (when) => {
    const qtm = new Qtm();
    const folder = join(qtm.home, 'v1');
    mkdirSync(folder);
    for (const part of ['bin', 'dist']) cpSync(join(ROOT, part), join(folder, part), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
    copyFileSync(process.execPath, join(folder, 'node'), constants.COPYFILE_FICLONE);
    // Its PATH has neither a Node nor a qtm.
    symlinkSync('/bin/sleep', join(folder, '../sleep'));
    const start = [join(folder, 'bin/qtm'), 'new', '-dPF', '#{pane_pid}', 'exec /bin/cat'];
    const pid = execFileSync(join(folder, 'node'), start, { env: { ...qtm.env, PATH: qtm.home }, cwd: qtm.home });
    rmSync(folder, { recursive: true });
    if (when === 'before') {
      await qtm.ok('ls');
      await expect.poll(() => qtm.read(join(qtm.checkpoints, 'program').slice(qtm.home.length))).toContain(ROOT);
    }
    await ended(qtm.keepers().server, 'SIGKILL');
    if (when === 'before') await expect.poll(() => qtm.log()).toContain('crashed and is back');
    expect(await qtm.format('#{pane_pid}', '%0')).toBe(pid.toString().trim());
  },
);

it('a server whose files have been removed can still load its libraries', async () => {
  const qtm = new Qtm();
  const folder = join(qtm.home, 'v1');
  for (const part of ['bin', 'dist']) cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  execFileSync(process.execPath, [join(folder, 'bin/qtm'), 'new', '-ds', 'kept'], { env: qtm.env, cwd: qtm.home });
  rmSync(folder, { recursive: true });
  expect(JSON.parse(await qtm.ok('agent', 'list', '--json'))).toEqual([]);
  await (await qtm.attach()).waitForStatus(/kept.*0 sh/);
});

/** As libuv's `posix_spawn` path does, by way of a child's standard input, which libuv makes blocking everywhere. */
const BLOCKING_SPAWN = `
const children = require('child_process'), { spawn } = children;
children.spawn = (file, args, options) => {
  const child = spawn(file, args, options);
  for (const fd of new Set(options.stdio))
    if (fd > 2) children.spawnSync('/bin/sh', ['-c', ':'], { stdio: [fd, 'ignore', 'ignore'] });
  return child;
};`;

it('a spawn that makes the masters block does not hang the server at a large paste', async () => {
  const qtm = new Qtm();
  qtm.env.NODE_OPTIONS = `--require ${qtm.write('spawn.cjs', BLOCKING_SPAWN)}`;
  await qtm.ok('new', '-d', 'stty raw -echo; printf ready; exec cat');
  await expect.poll(() => qtm.capture()).toContain('ready');
  for (const [word, change] of Object.entries({ first: () => {}, second: () => qtm.crash() })) {
    await change();
    await qtm.feed(`${'x'.repeat(200_000)}\r\n${word}`, 'load-buffer', '-', ';', 'paste-buffer');
    await expect.poll(() => qtm.capture()).toContain(word);
  }
});

const MUSL_MAPS = `
const fs = require('fs'), { readFileSync } = fs;
fs.readFileSync = (path, ...rest) =>
  path === '/proc/self/maps' ? '7f00-7f01 r-xp 00000000 00:2a 17 /lib/ld-musl-x86_64.so.1\\n' : readFileSync(path, ...rest);`;

it.skipIf(process.platform !== 'linux')('on musl, starting and doctor both name the cure', async () => {
  const qtm = new Qtm();
  qtm.env.NODE_OPTIONS = `--require ${qtm.write('musl.cjs', MUSL_MAPS)}`;
  const cure = expect.stringMatching(/this system uses musl.*apk add.*node-gyp rebuild/);
  expect(await qtm.run('new', '-d')).toMatchObject({ status: 1, stderr: cure });
  expect(await qtm.run('doctor')).toMatchObject({ status: 1, stdout: cure });
});
