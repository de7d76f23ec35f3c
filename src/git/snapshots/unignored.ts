/** Finds the ignored files that a change of `.gitignore` files would expose. git judges them in a scratch folder with the new rules. */
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { onPath } from '../../os/path-calls.ts';
import { type Change, foldersAbove, nulTerminated } from '../diff/changes.ts';
import type { Checkout } from './checkout.ts';
import type { Snapshot } from './history.ts';
import { withScratch } from './object-store.ts';
import { isIgnoreFile } from './take.ts';
import { withWorkArea } from './work-area.ts';
import { onDisk, statsAt } from './work-files.ts';

const NONE_IGNORED_STATUS = 1;

/** Undefined if there will be no such file. One that does not change is read from the checkout, since it may ignore itself. */
async function rulesAfter({ root, store }: Checkout, path: string, change?: Change): Promise<Uint8Array | undefined> {
  if (change) return change.new && (await store.run(['cat-file', 'blob', change.new.id])).stdout;
  return onPath(root, async () => ((await statsAt(root, path))?.isFile() ? readFile(onDisk(root, path)) : undefined));
}

/** Raw paths, of which a folder's ends with a slash. `now` is the snapshot that `changes` start from. */
export async function unignoredBy(checkout: Checkout, now: Snapshot, changes: Change[]): Promise<string[]> {
  const changed = new Map(changes.filter(({ path }) => isIgnoreFile(path)).map((change) => [change.path, change]));
  if (changed.size === 0) return [];
  const ignored = [...(await checkout.unsavedIn(now))].flatMap(([path, reason]) => (reason === 'ignored' ? path : []));
  if (ignored.length === 0) return [];
  const { store, layout } = checkout;
  return withScratch(store.scratch, async (root) => {
    for (const folder of new Set(['', ...ignored.flatMap(foldersAbove)])) {
      const path = posix.join(folder, '.gitignore');
      const rules = await rulesAfter(checkout, path, changed.get(path));
      await onPath(root, async () => {
        await mkdir(onDisk(root, folder), { recursive: true });
        if (rules) await writeFile(onDisk(root, path), rules);
      });
    }
    // Without the prefix, git would read a leading colon as a pathspec's magic.
    const spelled = (path: string): string => `./${path}`;
    const stillIgnored = new Set(
      await withWorkArea(store, { ...layout, root }, 'exact', (area) =>
        area.list(['check-ignore', '--no-index', '-z', '--stdin'], {
          input: nulTerminated(ignored.map(spelled)),
          allowedStatuses: [NONE_IGNORED_STATUS],
        }),
      ),
    );
    return ignored.filter((path) => !stillIgnored.has(spelled(path)));
  });
}
