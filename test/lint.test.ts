import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ROOT } from './support/qtm.ts';

const SYNC_READ = "import { readFileSync } from 'node:fs';\nreadFileSync('a');";
const REFUSED = {
  'src/git/named.ts': SYNC_READ,
  'src/git/renamed.ts': "import { statSync as look } from 'fs';\nlook('a');",
  'src/git/required.ts': "const fs = require('node:fs');\nfs.statSync('a');",
  'src/mux/commands/unguarded.ts': "import { stat } from 'node:fs/promises';\nstat('a');",
  'src/mux/commands/spawning.ts': "import { spawn } from 'node:child_process';\nspawn('a');",
  'src/mux/commands/indirect.ts': "import { replaceFile } from '../../os/files.ts';\nreplaceFile('a', '');",
  // It may make synchronous file calls, and still may not wait for a child.
  'src/mux/survival/kept-ptys.ts': "import { spawnSync } from 'node:child_process';\nspawnSync('a');",
};
const ALLOWED = {
  'src/cli/verb.ts': SYNC_READ,
  'src/mux/pane/pty.ts': SYNC_READ,
  'src/git/guarded.ts':
    "import { stat } from 'node:fs/promises';\nimport { onPath } from '../os/path-calls.ts';\nonPath('a', () => stat('a'));",
};

it('the linter refuses calls that could block the server', () => {
  const folder = mkdtempSync(join(tmpdir(), 'qtm-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of ['biome.json', '.gitignore', 'lint'])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  for (const [path, text] of Object.entries({ ...REFUSED, ...ALLOWED })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), `${text}\n`);
  }
  const biome = join(ROOT, 'node_modules/.bin/biome');
  const { status, stdout } = spawnSync(biome, ['lint', '--reporter=github', 'src'], { cwd: folder, encoding: 'utf8' });
  const faulted = [...stdout.matchAll(/^::error title=plugin,file=.*?(src\/[^,]*)/gm)].map(([, path]) => path);
  expect([...new Set(faulted)].sort()).toEqual(Object.keys(REFUSED).sort());
  expect(status).toBe(1);
});
