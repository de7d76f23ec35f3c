/**
 * Random edits, turns, rewinds, merges, discards, restorations and crashes. Every write has a content of its own, so that a
 * version can be followed. Whatever version qtm makes vanish must come back in the end, by the means that a user has.
 * QTM_LANDING_RUNS sets how many histories are tried.
 */
import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { checkLanded } from '../../../src/git/landing/remove.ts';
import { applyRewind, planRewind, type RewindTarget } from '../../../src/git/snapshots/rewind.ts';
import { Snapshots } from '../../../src/git/snapshots/snapshots.ts';
import { beginTurn, endTurn } from '../../../src/git/snapshots/turns.ts';
import { UserError } from '../../../src/os/errors.ts';
import { Shop } from '../../support/landing.ts';

/** Once `callsLeft` is used up the server counts as dead: it can touch no file and start no process, not even to tidy up. */
const server = vi.hoisted(() => ({
  callsLeft: Number.POSITIVE_INFINITY,
  calls: new Set<Promise<unknown>>(),
  spend(): void {
    if (--this.callsLeft < 0) throw new Error('the server has crashed');
  },
}));

vi.mock('../../../src/os/path-calls.ts', async (original) => ({
  ...(await original<object>()),
  async onPath(_: string, work: () => Promise<unknown>) {
    server.spend();
    const call = work();
    server.calls.add(call);
    return call.finally(() => server.calls.delete(call));
  },
}));

const RUNS = Number(process.env.QTM_LANDING_RUNS ?? 2);
const CHECKOUTS = ['fix', 'other', 'shop'];
const OWNER = { pane: '%1', name: 'api' };
const LIMITS = { fileBytes: 100_000, turns: 1000, totalBytes: 100_000_000 };

const worktree = fc.constantFrom('fix', 'fix', 'other');
const checkout = fc.constantFrom('fix', ...CHECKOUTS);
const edit = fc.record({
  /** `build/` and `.env` are ignored at first, and `dir` is now a file and now a folder. */
  path: fc.constantFrom('a', 'b', 'new', 'dir', 'dir/file', '.env', 'build/out', '.gitignore'),
  how: fc.constantFrom('write', 'write', 'stage', 'stage and write', 'commit', 'delete'),
});
const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
/** After how many calls the server crashes, if it does. */
const crashesWithin = (calls: number) => fc.option(fc.noBias(fc.nat(calls)), { nil: undefined, freq: 2 });
const kind = <Name extends string>(...names: Name[]) => fc.constantFrom(...names);
const step = fc.oneof(
  { weight: 2, arbitrary: fc.record({ kind: kind('edit'), where: checkout, edits }) },
  { weight: 3, arbitrary: fc.record({ kind: kind('turn'), where: checkout, edits }) },
  {
    weight: 3,
    arbitrary: fc.record({ kind: kind('rewind', 'rewind', 'undo'), where: checkout, crash: crashesWithin(90) }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      kind: kind('merge', 'squash'),
      where: worktree,
      edits,
      obstacle: fc.constantFrom('none', 'none', 'check', 'pre-commit', 'commit-msg'),
      crash: crashesWithin(220),
    }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      kind: kind('discard', 'remove', 'restore', 'restore'),
      where: worktree,
      crash: crashesWithin(70),
    }),
  },
  { weight: 1, arbitrary: fc.record({ kind: kind('gc') }) },
);

type Value<Source> = Source extends fc.Arbitrary<infer Made> ? Made : never;
type Step = Value<typeof step>;

function versionsIn(text: string): string[] {
  return text.match(/version \d+/g) ?? [];
}

class World {
  readonly shop = new Shop();
  /** The versions that vanished while qtm acted, and have not come back. */
  readonly owed = new Set<string>();
  private snapshots: Snapshots;
  private writeCount = 0;

  /** `outcomes` counts what has happened, over all the runs. */
  constructor(private readonly outcomes: Record<string, number>) {}

  async startServer(): Promise<void> {
    const { shop } = this;
    server.callsLeft = Number.POSITIVE_INFINITY;
    const snapshots: Snapshots = new Snapshots(shop.git, shop.path('state/snapshots'), () => LIMITS, {
      mayDelete: () => this.snapshots === snapshots,
    });
    this.snapshots = snapshots;
    // A real server removes these once their process has gone, and here it is always this one.
    shop.sh('shop', "find .git -name 'qtm-index-*' -delete");
    shop.landing = shop.newLanding(() => server.spend());
    await shop.landing.start();
  }

  async take(step: Step): Promise<void> {
    const { shop } = this;
    if (step.kind === 'gc') return shop.collectGarbage();
    const { where } = step;
    if (step.kind === 'restore') {
      if (shop.has(where)) await this.act('discard', undefined, () => shop.discard(shop.path(where)));
      return this.act('restore', step.crash, () => shop.restore(shop.path(where)));
    }
    this.ensure(where);
    switch (step.kind) {
      case 'edit':
        return this.edit(where, step.edits);
      case 'turn': {
        const opened = await this.snapshots.open(shop.path(where));
        await beginTurn(opened, OWNER);
        this.edit(where, step.edits);
        return void (await endTurn(opened, OWNER));
      }
      case 'rewind':
      case 'undo':
        return this.act(step.kind, step.crash, () =>
          this.rewind(where, { kind: step.kind === 'undo' ? 'undo' : 'turn' }),
        );
      case 'merge':
      case 'squash':
        return this.merge(step);
      default:
        return this.act(step.kind, step.crash, async () => {
          if (step.kind === 'remove') await checkLanded(shop.git, await shop.target(shop.path(where)));
          await shop.discard(shop.path(where), { deletesBranch: step.kind === 'discard' });
        });
    }
  }

  /** By `git log`, `worktree restore` and `agent rewind --undo`, after `git gc`. */
  async recoverEverything(): Promise<Set<string>> {
    const { shop } = this;
    const found = new Set<string>();
    const look = (): void => {
      for (const version of this.present()) found.add(version);
    };
    shop.collectGarbage();
    look();
    const removals = await shop.landing.restorable(shop.commonFolder);
    // A removal's pin is not for the user to read.
    const pins = shop.sh('shop', 'git for-each-ref --format="%(refname)" refs/qtm').split('\n');
    const stashes = pins.filter((ref) => !removals.some(({ id }) => ref.endsWith(id)));
    for (const version of versionsIn(shop.sh('shop', `git log -m -p ${stashes.join(' ')}`))) found.add(version);
    for (const { id, path } of removals) {
      if (shop.has(path)) await shop.discard(path);
      await shop.restore(id);
      look();
    }
    for (const where of CHECKOUTS) {
      this.ensure(where);
      const { history } = await this.snapshots.open(shop.path(where));
      for (const { number } of [...history.rewinds]) {
        // An undo leaves alone a file that it cannot save, so the user moves those away.
        shop.sh(where, 'rm -rf ./* .env .gitignore');
        await this.rewind(where, { kind: 'undo', number });
        look();
      }
    }
    return found;
  }

  async dispose(): Promise<void> {
    server.callsLeft = Number.POSITIVE_INFINITY;
    await this.snapshots.tidy();
    this.shop.dispose();
  }

  private ensure(where: string): void {
    if (!this.shop.has(where))
      this.shop.sh('shop', `git worktree add -q ../${where} ${where} || git worktree add -q -b ${where} ../${where}`);
  }

  private edit(where: string, list: Value<typeof edits>): void {
    const { shop } = this;
    for (const { path, how } of list) {
      const write = (): void => {
        const ignored = path === '.gitignore' && this.writeCount % 2 ? '.env\nnew\n' : '';
        shop.write(`${where}/${path}`, `${ignored}# version ${++this.writeCount}\n`);
      };
      if (path === 'dir/file') shop.sh(where, 'test -d dir || rm -f dir');
      rmSync(shop.path(`${where}/${path}`), { recursive: true, force: true });
      if (how === 'delete') continue;
      write();
      if (how !== 'write') shop.sh(where, `git add -f ${path}`);
      if (how === 'commit') shop.sh(where, 'git commit -qm edit');
      if (how === 'stage and write') write();
    }
  }

  private async rewind(where: string, target: RewindTarget): Promise<void> {
    const opened = await this.snapshots.open(this.shop.path(where));
    await applyRewind(opened, await planRewind(opened, OWNER, target));
  }

  private async merge({ kind, where, edits, obstacle, crash }: Extract<Step, { obstacle: unknown }>): Promise<void> {
    const { shop } = this;
    this.edit(where, edits);
    const hooks = {
      'pre-commit':
        'case $PWD in */shop) exit 1; esac; for f in a .gitignore; do test ! -f $f || echo tidy >$f; done; exit 1',
      'commit-msg': 'case $PWD in */shop) exit 1; esac',
    };
    if (obstacle in hooks) shop.hook(obstacle, hooks[obstacle]);
    const state = (): unknown => shop.state('shop', where);
    const tip = (): string => shop.sh('shop', 'git rev-parse main');
    const before = { state: state(), tip: tip(), uncommitted: this.uncommittedInMain() };
    const check = { label: 'test', run: async () => ({ isOk: obstacle !== 'check', output: '' }) };
    await this.act(kind, crash, () => shop.merge({ name: shop.path(where), squashes: kind === 'squash', check }));
    shop.sh('shop', 'rm -f .git/hooks/pre-commit .git/hooks/commit-msg');
    expect(this.uncommittedInMain()).toEqual(before.uncommitted);
    // After a crash, nobody can tell a hook's edits from the user's, so they stay.
    if (tip() === before.tip && (crash === undefined || obstacle !== 'pre-commit'))
      expect(state()).toEqual(before.state);
  }

  private uncommittedInMain(): string[] {
    const committed = versionsIn(this.shop.sh('shop', 'git grep -h version HEAD || true'));
    return this.visible(['shop']).filter((version) => !committed.includes(version));
  }

  private visible(checkouts = CHECKOUTS): string[] {
    const { shop } = this;
    const texts = checkouts
      .filter((where) => shop.has(where))
      .flatMap((where) => [
        ...Object.values(shop.files(where)),
        shop.sh(where, 'git grep -h --cached version || true'),
      ]);
    return [...new Set(versionsIn(texts.join('\n')))].sort();
  }

  /** In a file, an index or a commit of a branch or a checkout. */
  private present(): string[] {
    const heads = "$(git worktree list --porcelain | sed -n 's/^HEAD //p')";
    return [...this.visible(), ...versionsIn(this.shop.sh('shop', `git log -m -p --format= --branches ${heads}`))];
  }

  private async act(name: string, crashAfter: number | undefined, work: () => Promise<unknown>): Promise<void> {
    const before = this.present();
    server.callsLeft = crashAfter ?? Number.POSITIVE_INFINITY;
    let outcome = await work().then(
      () => 'done',
      (error) => {
        if (server.callsLeft >= 0 && !(error instanceof UserError)) throw error;
        return 'refused';
      },
    );
    if (server.callsLeft < 0) {
      outcome = 'crashed';
      await Promise.allSettled(server.calls);
      await this.startServer();
    }
    server.callsLeft = Number.POSITIVE_INFINITY;
    this.outcomes[`${name} ${outcome}`] = (this.outcomes[`${name} ${outcome}`] ?? 0) + 1;
    for (const version of before) this.owed.add(version);
    for (const version of this.present()) this.owed.delete(version);
  }
}

test('no version that qtm removes or overwrites is beyond recovery', { timeout: RUNS * 60_000 }, async () => {
  const outcomes: Record<string, number> = {};
  let owedCount = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 20 }), async (steps) => {
    const world = new World(outcomes);
    try {
      await world.startServer();
      for (const each of steps) await world.take(each);
      const found = await world.recoverEverything();
      expect([...world.owed].filter((version) => !found.has(version))).toEqual([]);
      owedCount += world.owed.size;
    } finally {
      await world.dispose();
    }
  });
  // Each history takes seconds, so a failing one is not shrunk.
  await fc.assert(property, { numRuns: RUNS, endOnFailure: true });
  expect(owedCount).toBeGreaterThan(0);
  if (process.env.QTM_LANDING_RUNS) console.info({ owedCount, ...Object.fromEntries(Object.entries(outcomes).sort()) });
});
