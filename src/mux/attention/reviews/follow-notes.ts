/** Finds the lines of notes in the checkout as it is now, also in a file that has been renamed. */
import { constants, readFile } from 'node:fs/promises';
import type { ChangedFile } from '../../../git/diff/comparison.ts';
import { anchorAt, findAnchor, linesOf } from '../../../git/diff/line-anchor.ts';
import { onDisk, statsAt } from '../../../git/snapshots/work-files.ts';
import { onPath } from '../../../os/path-calls.ts';
import { isOnAllChanges, type Note } from '../../../ui/dialogs/review/source.ts';

const MAX_FOLLOWED_FILE_BYTES = 16 * 1024 * 1024;
/** For a file that has gone and that git knows no new name of: how many new files are searched for a note's lines. */
const MAX_RENAME_CANDIDATES = 200;

/** `unknown` is for a link, a submodule, or a file that cannot be read. Its notes stay as they are. */
type Content = string[] | 'gone' | 'unknown';

export function contentOf(root: string, rawPath: string): Promise<Content> {
  const path = onDisk(root, rawPath);
  const read = async (): Promise<Content> => {
    const stats = await statsAt(root, rawPath);
    if (!stats) return 'gone';
    if (!stats.isFile() || stats.size > MAX_FOLLOWED_FILE_BYTES) return 'unknown';
    return linesOf(await readFile(path, { encoding: 'utf8', flag: constants.O_NOFOLLOW | constants.O_NONBLOCK }));
  };
  return onPath(root, read, { isTransfer: true }).catch(() => 'unknown');
}

/** `changedFiles` is called only if a file has gone. Returns whether any note has changed. */
export async function followNotes(
  root: string,
  notes: readonly Note[],
  changedFiles: () => Promise<ChangedFile[]>,
): Promise<boolean> {
  const contents = new Map<string, Content>();
  const read = async (rawPath: string): Promise<Content> => {
    const content = contents.get(rawPath) ?? (await contentOf(root, rawPath));
    contents.set(rawPath, content);
    return content;
  };
  let files: ChangedFile[] | undefined;
  const successorOf = async ({ rawPath, anchor, side }: Note): Promise<ChangedFile | undefined> => {
    files ??= await changedFiles();
    for (const file of files.filter(({ rawOldPath }) => rawOldPath === rawPath))
      if ((await read(file.rawPath)) !== 'gone') return file;
    if (!anchor || side === 'old') return undefined;
    const candidates = files.filter(({ status, isBinary }) => ['added', 'renamed'].includes(status) && !isBinary);
    for (const file of candidates.slice(0, MAX_RENAME_CANDIDATES)) {
      const content = await read(file.rawPath);
      // In another file, the same text alone proves nothing.
      if (Array.isArray(content) && findAnchor({ ...anchor, isUnique: false }, content)) return file;
    }
    return undefined;
  };

  const before = JSON.stringify(notes);
  for (const note of notes.filter((each) => !isOnAllChanges(each))) {
    const successor = (await read(note.rawPath)) === 'gone' ? await successorOf(note) : undefined;
    if (successor) [note.path, note.rawPath] = [successor.path, successor.rawPath];
    const { anchor } = note;
    const content = await read(note.rawPath);
    if (note.side === 'old' || content === 'unknown') continue;
    const line = anchor && content !== 'gone' ? findAnchor(anchor, content) : undefined;
    if (anchor && line && content !== 'gone') note.anchor = anchorAt(content, line, line + anchor.quote.length - 1);
    note.isOutdated = content === 'gone' || (anchor && !line) || undefined;
  }
  return JSON.stringify(notes) !== before;
}
