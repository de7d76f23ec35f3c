/** A comparison as text for a terminal. Whatever a file or its name holds stays text. */

import { type ChangedFile, LEFT_OUT_REASONS, type LeftOut } from '../../git/diff/comparison.ts';
import { counted } from '../../os/counted.ts';
import { alignedColumns, type Cell, type CellStyle, cellText } from '../../ui/columns.ts';

const LISTED_PATHS = 10;
/** Controls other than a tab, and the characters that reorder text. */
const UNPRINTABLE = /[^\P{Cc}\t]|[\u202a-\u202e\u2066-\u2069]/gu;

const LINE_STYLES: Record<string, CellStyle> = { '+': 'green', '-': 'red', '@': 'cyan' };

/** As `cat -v` does, so that a changed line ending can be seen. */
export function visible(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x80
      ? `^${String.fromCharCode(code ^ 0x40)}`
      : `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
  });
}

/** Returns a function for the lines of one patch, in order. */
export function patchLineStyler({ color }: { color: boolean }): (line: string) => string {
  let isHeader = true;
  return (line) => {
    if (line.startsWith('diff ')) isHeader = true;
    else if (line.startsWith('@@')) isHeader = false;
    return cellText({ text: visible(line), style: isHeader ? 'bold' : LINE_STYLES[line[0]] }, { color });
  };
}

function statRow({ path, oldPath, status, isBinary, insertions, deletions }: ChangedFile): Cell[] {
  const counts: Cell[] = [
    { text: `+${insertions}`, style: 'green' },
    { text: `-${deletions}`, style: 'red' },
  ];
  return [status, ...(isBinary ? ['binary', ''] : counts), visible(oldPath ? `${oldPath} -> ${path}` : path)];
}

export function statTable(files: ChangedFile[], title: string, { color }: { color: boolean }): string {
  const sum = (key: 'insertions' | 'deletions'): number => files.reduce((total, file) => total + file[key], 0);
  const total = `${visible(title)}: ${counted(files.length, 'file')}, +${sum('insertions')} -${sum('deletions')}`;
  return files.length > 0 ? `${alignedColumns(files.map(statRow), { color })}\n${total}` : total;
}

/** One line for each reason. */
export function leftOutLines(leftOut: LeftOut[]): string[] {
  return Object.entries(LEFT_OUT_REASONS).flatMap(([reason, words]) => {
    const paths = leftOut.filter((each) => each.reason === reason).map(({ path }) => visible(path));
    const more = paths.length > LISTED_PATHS ? ` and ${paths.length - LISTED_PATHS} more` : '';
    return paths.length > 0 ? `Left out (${words}): ${paths.slice(0, LISTED_PATHS).join(', ')}${more}` : [];
  });
}
