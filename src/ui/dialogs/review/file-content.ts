/** One file's diff, read and arranged for showing. Long work lets the server go on between its slices. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ChangedFile, Comparison, DiffLine, Hunk } from '../../../git/diff/comparison.ts';
import { linesOf } from '../../../git/diff/line-anchor.ts';
import { pairLines } from './changed-words.ts';
import { type Endings, endingsOf, hasReplacement, isSubmodule } from './file-facts.ts';
import type { Side } from './source.ts';

/** How many lines are paired in one turn of the event loop. */
const SLICE_LINES = 4000;

export interface LinePair {
  old?: DiffLine;
  new?: DiffLine;
}

export type Block =
  /** Lines outside any hunk, by the number of the first on each side. `heading` is that of the hunk after them. */
  | { kind: 'between'; oldFirst: number; newFirst: number; count: number; heading: string }
  | { kind: 'context'; line: DiffLine }
  | { kind: 'change'; pairs: LinePair[]; startsHunk: boolean };

export interface FileContent {
  blocks: Block[];
  /** All of each side. */
  lines: Record<Side, string[]>;
  endings: Endings;
  hasReplacements: boolean;
}

function pairsOf(removed: DiffLine[], added: DiffLine[]): LinePair[] {
  const [before, after] = [removed, added].map((lines) => lines.map(({ text }) => text));
  return pairLines(before, after).map(({ 0: left, 1: right }) => ({
    old: left === undefined ? undefined : removed[left],
    new: right === undefined ? undefined : added[right],
  }));
}

class Arrangement {
  readonly blocks: Block[] = [];
  readonly lines: Record<Side, string[]> = { old: [], new: [] };
  private linesInTurn = 0;

  /** `newLines` supplies the lines that no hunk has. They are the same on both sides. */
  constructor(private readonly newLines: string[]) {}

  addLinesUpTo(newNumber: number, heading: string): void {
    const { lines } = this;
    const between = this.newLines.slice(lines.new.length, newNumber - 1);
    if (between.length === 0) return;
    const [oldFirst, newFirst] = [lines.old.length + 1, lines.new.length + 1];
    this.blocks.push({ kind: 'between', oldFirst, newFirst, count: between.length, heading });
    for (const text of between) {
      lines.old.push(text);
      lines.new.push(text);
    }
  }

  async addHunk({ newStart, newCount, heading, lines }: Hunk): Promise<void> {
    // A hunk with no new lines gives the number of the line before it.
    this.addLinesUpTo(newCount === 0 ? newStart + 1 : newStart, heading);
    let changed: DiffLine[] = [];
    let startsHunk = true;
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at];
      if (line.kind !== 'added') this.lines.old.push(line.text);
      if (line.kind !== 'removed') this.lines.new.push(line.text);
      if (line.kind === 'context') {
        this.blocks.push({ kind: 'context', line });
        continue;
      }
      changed.push(line);
      if (at + 1 < lines.length && lines[at + 1].kind !== 'context') continue;
      this.blocks.push({ kind: 'change', pairs: await this.pair(changed), startsHunk });
      changed = [];
      startsHunk = false;
    }
  }

  private async pair(changed: DiffLine[]): Promise<LinePair[]> {
    // git lists the removed lines of a change before its added lines.
    const firstAdded = changed.findLastIndex(({ kind }) => kind === 'removed') + 1;
    const [removed, added] = [changed.slice(0, firstAdded), changed.slice(firstAdded)];
    const pairs: LinePair[] = [];
    for (let at = 0; at < Math.max(removed.length, added.length); at += SLICE_LINES) {
      const slice = pairsOf(removed.slice(at, at + SLICE_LINES), added.slice(at, at + SLICE_LINES));
      pairs.push(...slice);
      this.linesInTurn += slice.length;
      if (this.linesInTurn < SLICE_LINES) continue;
      this.linesInTurn = 0;
      await nextTurn();
    }
    return pairs;
  }
}

export async function readContent(comparison: Comparison, file: ChangedFile): Promise<FileContent> {
  // Otherwise the hunks hold the whole file.
  const hasBothSides = file.old && file.new && !isSubmodule(file);
  const [hunks, text] = await Promise.all([comparison.hunks(file), hasBothSides ? comparison.text(file, 'new') : '']);
  const arrangement = new Arrangement(linesOf(text));
  for (const hunk of hunks) await arrangement.addHunk(hunk);
  arrangement.addLinesUpTo(Number.POSITIVE_INFINITY, '');
  return {
    blocks: arrangement.blocks,
    lines: arrangement.lines,
    endings: endingsOf(hunks),
    hasReplacements: hunks.some(({ lines }) => lines.some(hasReplacement)),
  };
}
