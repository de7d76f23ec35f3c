/** Installs the committed qtm outside the checkout in each supported way, or those named, with no compiler, and runs a pane in it. */
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'qtm-install-'));
const gitUrl = `git+file://${root}`;

const brokenTools = join(scratch, 'broken-tools');
mkdirSync(brokenTools);
for (const tool of ['cc', 'c++', 'gcc', 'g++', 'clang', 'make']) {
  writeFileSync(join(brokenTools, tool), '#!/bin/sh\necho "$0 must not be needed" >&2\nexit 1\n', { mode: 0o755 });
}

async function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name)),
  );
  env.PATH = `${brokenTools}:${process.env.PATH}`;
  const flags = ['--no-audit', '--no-fund', '--loglevel=error', '--prefer-offline'];
  return (await promisify(execFile)('npm', [...args, ...flags], { cwd, env })).stdout;
}

async function installLocally(folder, what) {
  writeFileSync(join(folder, 'package.json'), '{}');
  await npm(folder, 'install', what);
  return join(folder, 'node_modules/.bin/qtm');
}

const WAYS = {
  'a tarball': async (folder) =>
    installLocally(folder, `./${(await npm(folder, 'pack', gitUrl)).trim().split('\n').at(-1)}`),
  git: (folder) => installLocally(folder, gitUrl),
  'git, globally': async (folder) => {
    await npm(folder, 'install', '--global', '--prefix', folder, '--install-links', gitUrl);
    if (!existsSync(join(folder, 'share/man/man1/qtm.1'))) throw new Error('the man page was not installed');
    return join(folder, 'bin/qtm');
  },
};

async function expectWorks(program, home) {
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home, QTM_TMPDIR: home };
  const qtm = (...args) => execFileSync(program, args, { env, cwd: home, encoding: 'utf8' });
  qtm('new-session', '-d', 'echo $((6 * 7)); cat');
  try {
    for (const deadline = Date.now() + 15_000; !qtm('capture-pane', '-p').startsWith('42'); await sleep(50)) {
      if (Date.now() > deadline) throw new Error(`the pane of ${program} shows nothing`);
    }
  } finally {
    qtm('kill-server');
  }
}

async function check(way, install) {
  const folder = mkdtempSync(join(scratch, 'way-'));
  await expectWorks(await install(folder), folder);
  console.log(`qtm runs when installed from ${way}`);
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS);
const results = await Promise.allSettled(chosen.map((way) => check(way, WAYS[way])));
rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
for (const { status, reason } of results) if (status === 'rejected') throw reason;
