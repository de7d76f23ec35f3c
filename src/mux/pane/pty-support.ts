/** node-pty ships its Linux binary for glibc alone. Under musl that binary loads, and crashes at the first pane. */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { attempt } from '../../os/processes.ts';
import { shellQuoted } from '../../os/shell-text.ts';

/** Far quicker than `process.report`, and true of this very process, whatever else is installed. */
function runsOnMusl(): boolean {
  return (
    process.platform === 'linux' && /\/ld-musl-/.test(attempt(() => readFileSync('/proc/self/maps', 'latin1')) ?? '')
  );
}

/** Why no pane could be opened on this system, with the cure. `script` is one of qtm's bundles. */
export function whyPtysCannotWork(script: string): string | undefined {
  if (!runsOnMusl()) return undefined;
  const folder = dirname(createRequire(script).resolve('node-pty/package.json'));
  // node-pty takes a binary that was built here before one that it shipped.
  if (existsSync(join(folder, 'build/Release/pty.node'))) return undefined;
  return (
    'this system uses musl, and node-pty comes built for glibc. Install a compiler (on Alpine: apk add python3 make g++ ' +
    `linux-headers), then build it: cd ${shellQuoted(folder)} && npx node-gyp rebuild`
  );
}
