/** A throwaway repository with a snapshot folder beside it, and no server. */
import { execFileSync, spawn } from 'node:child_process';
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import type { Comparison } from '../../../src/git/diff/comparison.ts';
import { gitFrom } from '../../../src/git/git.ts';
import type { Checkout, Limits } from '../../../src/git/snapshots/checkout.ts';
import type { Owner } from '../../../src/git/snapshots/history.ts';
import { applyRewind, planRewind, type RewindTarget } from '../../../src/git/snapshots/rewind.ts';
import { compareBranch, compareNew, compareTurn } from '../../../src/git/snapshots/scopes.ts';
import { Snapshots } from '../../../src/git/snapshots/snapshots.ts';
import { beginTurn, endTurn } from '../../../src/git/snapshots/turns.ts';

export const API: Owner = { pane: '%1', name: 'api' };
export const DOCS: Owner = { pane: '%2', name: 'docs' };

export function summary({ files }: Comparison): string[] {
  return files.map(({ status, path, insertions, deletions }) => `${status} ${path} +${insertions} -${deletions}`);
}

export class Project {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'qtm-')));
  readonly root = join(this.home, 'app');
  readonly folder = join(this.home, 'snapshots');
  readonly limits: Limits = { fileBytes: 100_000, turns: 100, totalBytes: 100_000_000 };
  readonly env: Record<string, string> = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: '1' };
  readonly git = gitFrom({ environment: () => this.env, spawn: (args, env) => spawn('git', args, { env }) });
  snapshots: Snapshots;
  /** The one that may delete. */
  private server: object | undefined;

  /** `script` makes the files of the first commit. */
  constructor(script = 'echo one >file', initFlags = '') {
    vi.stubEnv('HOME', this.home);
    for (const name of ['XDG_STATE_HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, undefined);
    onTestFinished(async () => {
      this.server = undefined;
      await this.snapshots.tidy();
      vi.unstubAllEnvs();
      rmSync(this.home, { recursive: true, force: true });
    });
    writeFileSync(join(this.home, '.gitconfig'), '[user]\nname=t\nemail=t@example.invalid\n[gc]\nauto=0\n');
    mkdirSync(this.root);
    this.sh(`git init -qb main ${initFlags}\n${script}\ngit add -A; git commit -q --allow-empty -m first`);
    this.restart();
  }

  /** Forgets all that is not on disk. */
  restart(): void {
    const server = {};
    this.server = server;
    this.snapshots = new Snapshots(this.git, this.folder, () => this.limits, {
      mayDelete: () => this.server === server,
    });
  }

  sh(script: string, input?: Buffer): string {
    return execFileSync('sh', ['-ec', script], { cwd: this.root, env: this.env, input, stdio: 'pipe' }).toString();
  }

  read(path: string): string {
    return readFileSync(join(this.root, path), 'utf8');
  }

  open(root = this.root): Promise<Checkout> {
    return this.snapshots.open(root);
  }

  async turn(script: string, owner = API): Promise<void> {
    const checkout = await this.open();
    await beginTurn(checkout, owner);
    this.sh(script);
    await endTurn(checkout, owner);
  }

  async lastTurn(owner = API): Promise<Comparison> {
    return compareTurn(await this.open(), owner);
  }

  async unreviewed(owner = API): Promise<Comparison> {
    return compareNew(await this.open(), owner);
  }

  async branch(root = this.root): Promise<Comparison> {
    return compareBranch(this.git, await this.open(root));
  }

  async rewind(target: RewindTarget = { kind: 'turn' }) {
    const checkout = await this.open();
    const plan = await planRewind(checkout, API, target);
    return { ...plan, ...(await applyRewind(checkout, plan)) };
  }

  /** Every file outside `.git`: whether it can be run and its bytes, or where it links to. */
  files(folder = '.'): string {
    return this.sh(`cd ${folder}; find . -name .git -prune -o -type f -exec cksum {} + | LC_ALL=C sort
      find . -name .git -prune -o -type f -perm -100 -print | LC_ALL=C sort
      find . -name .git -prune -o -type l -print -exec readlink {} \\;`);
  }

  /** The times of everything in `.git`, so that even a lock that came and went shows in its folder's. */
  repositoryStamps(): string[] {
    const folder = join(this.root, '.git');
    return ['.', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })].map((name) => {
      const { mtimeNs, ctimeNs, size } = lstatSync(join(folder, name), { bigint: true });
      return `${name} ${mtimeNs} ${ctimeNs} ${size}`;
    });
  }

  /** Whether any object in the snapshot folder has this text. */
  stores(text: string): boolean {
    const dump = `for each in ${this.folder}/*/; do git --git-dir=$each cat-file --batch-all-objects --batch || :; done`;
    return this.sh(dump).includes(text);
  }
}
