/** Installs the committed qtm outside the checkout in each supported way, with no compiler, and runs a pane in it. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'qtm-install-'));
const gitUrl = `git+file://${root}`;

const brokenTools = join(scratch, 'broken-tools');
mkdirSync(brokenTools);
for (const tool of ['cc', 'c++', 'gcc', 'g++', 'clang', 'make']) {
  writeFileSync(join(brokenTools, tool), '#!/bin/sh\necho "$0 must not be needed" >&2\nexit 1\n', { mode: 0o755 });
}

function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name)),
  );
  env.PATH = `${brokenTools}:${process.env.PATH}`;
  return execFileSync('npm', [...args, '--no-audit', '--no-fund', '--loglevel=error'], { cwd, env, encoding: 'utf8' });
}

function installLocally(folder, what) {
  writeFileSync(join(folder, 'package.json'), '{}');
  npm(folder, 'install', what);
  return join(folder, 'node_modules/.bin/qtm');
}

const WAYS = {
  'a tarball': (folder) => installLocally(folder, `./${npm(folder, 'pack', gitUrl).trim().split('\n').at(-1)}`),
  git: (folder) => installLocally(folder, gitUrl),
  'git, globally': (folder) => {
    npm(folder, 'install', '--global', '--prefix', folder, '--install-links', gitUrl);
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

try {
  for (const [way, install] of Object.entries(WAYS)) {
    const folder = mkdtempSync(join(scratch, 'way-'));
    await expectWorks(install(folder), folder);
    console.log(`qtm runs when installed from ${way}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
