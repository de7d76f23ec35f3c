/** A throwaway repository `shop` with the worktree `fix`, and the code that lands it, with no server. */
import { execFileSync, spawn } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { vi } from 'vitest';
import { gitFrom } from '../../src/git/git.ts';
import { Landing } from '../../src/git/landing/landing.ts';
import { type Merged, type MergeOptions, merge } from '../../src/git/landing/merge.ts';
import { type MergePlan, planMerge } from '../../src/git/landing/merge-plan.ts';
import type { Removal } from '../../src/git/landing/removals.ts';
import type { Restored } from '../../src/git/landing/restore.ts';
import { findTarget, type Target } from '../../src/git/landing/target.ts';

const CONFIG = `[user]
name = Tess
email = tess@example.org
[init]
defaultBranch = main
[protocol "file"]
allow = always
[maintenance]
auto = false
`;

export class Shop {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'qtm-')));
  readonly environment = { PATH: process.env.PATH ?? '', HOME: this.home, GIT_CONFIG_NOSYSTEM: '1' };
  readonly git = gitFrom({ environment: () => this.environment, spawn: (args, env) => spawn('git', args, { env }) });
  readonly warnings: string[] = [];
  /** Where commands are given. */
  directory = join(this.home, 'shop');
  landing = this.newLanding();

  constructor() {
    vi.stubEnv('XDG_STATE_HOME', join(this.home, 'state'));
    this.write('.gitconfig', CONFIG);
    this.sh(
      '.',
      `git init -q shop; cd shop; seq 20 >a; echo b >b; printf '.env\\nbuild/\\n' >.gitignore; git add .; git commit -qm first
       git worktree add -q -b fix ../fix`,
    );
  }

  get commonFolder(): string {
    return this.sh(this.directory, 'git rev-parse --path-format=absolute --git-common-dir');
  }

  /** As a new server would have. */
  newLanding(beforeSpawn = (): void => {}): Landing {
    const tools = {
      git: this.git,
      spawn(file: string, args: string[], options: object) {
        beforeSpawn();
        return spawn(file, args, options);
      },
      mergesFolder: join(this.home, 'state/merges'),
    };
    return new Landing(tools, (text) => this.warnings.push(text));
  }

  path(path: string): string {
    return path.startsWith('/') ? path : join(this.home, path);
  }

  sh(folder: string, script: string): string {
    const options = { cwd: this.path(folder), env: this.environment, encoding: 'utf8', stdio: 'pipe' } as const;
    return execFileSync('sh', ['-ec', script], options).trimEnd();
  }

  write(path: string, content: string, mode = 0o644): void {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content, { mode });
  }

  read(path: string): string {
    return readFileSync(this.path(path), 'utf8');
  }

  has(path: string): boolean {
    return existsSync(this.path(path));
  }

  hook(name: string, script: string): void {
    this.write(join(this.commonFolder, 'hooks', name), `#!/bin/sh\n${script}\n`, 0o755);
  }

  /** Every file of a checkout, ignored ones too, by its path. */
  files(folder: string, prefix = ''): Record<string, string> {
    const entries = readdirSync(join(this.path(folder), prefix)).filter((name) => name !== '.git');
    return Object.assign(
      {},
      ...entries.map((name) => {
        const path = join(prefix, name);
        const full = join(this.path(folder), path);
        const stats = lstatSync(full);
        if (stats.isDirectory()) return this.files(folder, path);
        return { [path]: stats.isSymbolicLink() ? `-> ${readlinkSync(full)}` : readFileSync(full, 'utf8') };
      }),
    );
  }

  /** All that the user can see of these checkouts: files, index, branches and any operation under way. */
  state(...folders: string[]): unknown {
    const script = `git status --long; git ls-files --stage -v; git for-each-ref refs/heads; git worktree list | sort
      ls "$(git rev-parse --git-dir)" | grep -E '^(MERGE_|SQUASH_|qtm-|.*lock)' || true`;
    return folders.map((folder) => ({ files: this.files(folder), git: this.sh(folder, script) }));
  }

  target(name = 'fix'): Promise<Target> {
    return findTarget(this.git, this.directory, name);
  }

  async plan({ squashes = false, name = 'fix' } = {}): Promise<MergePlan> {
    return planMerge(this.git, await this.target(name), { squashes });
  }

  merge(options: Partial<MergeOptions> & { squashes?: boolean; name?: string } = {}): Promise<Merged> {
    const { landing, environment } = this;
    return landing.inMergeTurn(this.commonFolder, async () =>
      merge(landing.tools, await this.plan(options), {
        message: 'Work',
        mergeMessage: 'Merge',
        environment,
        ...options,
      }),
    );
  }

  async discard(name = 'fix', { deletesBranch = true } = {}): Promise<Removal> {
    const { landing } = this;
    return landing.putAside(await this.target(name), { deletesBranch });
  }

  restore(name = 'fix'): Promise<Restored> {
    return this.landing.restore(this.commonFolder, name);
  }

  collectGarbage(): void {
    this.sh(this.directory, 'git worktree prune; git reflog expire --expire=now --all; git gc -q --prune=now');
  }

  dispose(): void {
    vi.useRealTimers();
    vi.unstubAllEnvs();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}
