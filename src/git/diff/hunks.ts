/** Reads the hunks of one file's unified diff. */
import { visitAll } from './changes.ts';
import type { Hunk } from './comparison.ts';

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/s;

export async function hunksIn(patch: string): Promise<Hunk[]> {
  const hunks: Hunk[] = [];
  let [oldNumber, newNumber] = [0, 0];
  await visitAll(patch.split('\n'), (line) => {
    const header = line[0] === '@' && HUNK_HEADER.exec(line);
    if (header) {
      const [oldStart, oldCount, newStart, newCount] = header.slice(1, 5).map((number = '1') => Number(number));
      hunks.push({ oldStart, oldCount, newStart, newCount, heading: header[5], lines: [] });
      [oldNumber, newNumber] = [oldStart, newStart];
      return;
    }
    const lines = hunks.at(-1)?.lines;
    if (!lines) return;
    const text = line.slice(1);
    if (line[0] === ' ') lines.push({ kind: 'context', text, oldNumber: oldNumber++, newNumber: newNumber++ });
    else if (line[0] === '-') lines.push({ kind: 'removed', text, oldNumber: oldNumber++ });
    else if (line[0] === '+') lines.push({ kind: 'added', text, newNumber: newNumber++ });
    else if (line[0] === '\\') lines[lines.length - 1].lacksNewline = true;
  });
  return hunks;
}

/** The unified diff in which all of `oldText` gives way to all of `newText`. */
export function replacementPatch(oldText: string, newText: string): string {
  const sideOf = (text: string, sign: string): { range: string; body: string } => {
    const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
    const ending = text === '' || text.endsWith('\n') ? '' : '\\ No newline at end of file\n';
    return {
      range: `${sign}${Math.min(lines.length, 1)},${lines.length}`,
      body: lines.map((line) => `${sign}${line}\n`).join('') + ending,
    };
  };
  const [removed, added] = [sideOf(oldText, '-'), sideOf(newText, '+')];
  return oldText === newText ? '' : `@@ ${removed.range} ${added.range} @@\n${removed.body}${added.body}`;
}
