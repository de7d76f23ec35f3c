/** Builds after an install from a clone or from git. A global install from git leaves out the build tools, so they are added. */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

if (!existsSync(`${root}node_modules/esbuild`)) {
  const flags = [
    '--global=false',
    '--location=project',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ];
  execFileSync('npm', ['install', '--prefix', root, ...flags], { cwd: root, stdio: ['ignore', 'ignore', 'inherit'] });
}
await import('./build.mjs');
