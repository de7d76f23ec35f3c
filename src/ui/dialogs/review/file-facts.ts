/** What is said about a changed file, beside its lines. */

import {
  type ChangedFile,
  type DiffLine,
  EXECUTABLE_MODE,
  type FileSide,
  type Hunk,
  LINK_MODE,
  SUBMODULE_MODE,
} from '../../../git/diff/comparison.ts';
import { counted } from '../../../os/counted.ts';
import { withNothingHidden } from './glyphs.ts';

/** A file with more changed lines starts folded. */
const LARGE_CHANGE = 25_000;
const MAX_SHOWN_CHANGED_LINES = 100_000;
const MAX_SHOWN_FILE_BYTES = 16 * 1024 * 1024;

/** By name alone: a mark inside a file would let its author hide it from the review. */
const GENERATED =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$|\.(lock|min\.js|min\.css|js\.map|css\.map|pb\.go)$|_pb2\.py$/;

function changedLineCount({ insertions, deletions }: ChangedFile): number {
  return insertions + deletions;
}

export function isSubmodule(file: ChangedFile): boolean {
  return file.old?.mode === SUBMODULE_MODE || file.new?.mode === SUBMODULE_MODE;
}

function kindOf(side: FileSide | undefined): string {
  if (side?.mode === LINK_MODE) return 'link';
  return side?.mode === SUBMODULE_MODE ? 'submodule' : 'file';
}

function describeSize(bytes: number): string {
  if (bytes < 1024) return counted(bytes, 'byte');
  return bytes < 1024 * 1024 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / 1024 / 1024).toFixed(1)} MB`;
}

/** Such as `1.2 KB → 3.4 KB`. */
function describeSizes(file: ChangedFile): string {
  const sizes = [file.old?.size, file.new?.size].filter((size) => size !== undefined).map(describeSize);
  return [...new Set(sizes)].join(' → ');
}

/** Why a file's lines are never shown, if they are not. */
export function reasonToWithhold(file: ChangedFile): string | undefined {
  const count = changedLineCount(file);
  if (count > MAX_SHOWN_CHANGED_LINES) return `${counted(count, 'line')} changed, which is too many to show.`;
  const size = Math.max(file.old?.size ?? 0, file.new?.size ?? 0);
  return size > MAX_SHOWN_FILE_BYTES && count > 0 ? `It is too large to show: ${describeSizes(file)}.` : undefined;
}

/** Why a file starts folded, if it does. */
export function reasonToFold(file: ChangedFile): string | undefined {
  if (file.isBinary) return undefined;
  if (GENERATED.test(file.path)) return 'A generated file.';
  return changedLineCount(file) > LARGE_CHANGE ? 'A large change.' : undefined;
}

/** Short phrases, such as `new file` or `now executable`. */
export function factsOf(file: ChangedFile): string[] {
  const kind = kindOf(file.new ?? file.old);
  const isExecutable = file.new?.mode === EXECUTABLE_MODE;
  const wasExecutable = file.old?.mode === EXECUTABLE_MODE;
  const hasOtherKind = file.old && file.new && kindOf(file.old) !== kind;
  const facts = [
    file.oldPath !== undefined && `renamed from ${withNothingHidden(file.oldPath)}`,
    !file.old && `new ${isExecutable ? 'executable ' : ''}${kind}`,
    !file.new && `deleted ${kind}`,
    hasOtherKind && `was a ${kindOf(file.old)}, now a ${kind}`,
    file.old && file.new && !hasOtherKind && kind !== 'file' && kind,
    file.old && isExecutable && !wasExecutable && 'now executable',
    file.new && wasExecutable && !isExecutable && 'no longer executable',
    file.isBinary && 'binary',
    file.isBinary && describeSizes(file),
    !(file.old && file.new) && !file.isBinary && changedLineCount(file) === 0 && 'empty',
  ];
  return facts.flatMap((fact) => fact || []);
}

export interface Endings {
  /** The lines in the diff end in different ways, so carriage returns are shown. */
  areMixed: boolean;
  /** Such as `CRLF → LF`, if each side has one kind and they differ. */
  change?: string;
  /** Nothing else differs. */
  isAllThatChanged?: boolean;
}

/** Bytes that are not UTF-8 have been replaced by this, so two lines that look the same may differ. */
export function hasReplacement({ text }: DiffLine): boolean {
  return text.includes('\ufffd');
}

export function withoutReturn(text: string): string {
  return text.endsWith('\r') ? text.slice(0, -1) : text;
}

export function endingsOf(hunks: Hunk[]): Endings {
  if (!hunks.some(({ lines }) => lines.some(({ text }) => text.endsWith('\r')))) return { areMixed: false };
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const sides = ['added', 'removed'].map((other) => lines.filter(({ kind }) => kind !== other));
  const [before, after] = sides.map(
    (side) =>
      new Set(side.filter((line) => !line.lacksNewline).map(({ text }) => (text.endsWith('\r') ? 'CRLF' : 'LF'))),
  );
  const areMixed = new Set([...before, ...after]).size > 1;
  if (!areMixed || before.size !== 1 || after.size !== 1) return { areMixed };
  const [old, now] = sides;
  const isAllThatChanged =
    old.length === now.length &&
    !lines.some(hasReplacement) &&
    old.every(
      (line, at) =>
        withoutReturn(line.text) === withoutReturn(now[at].text) && line.lacksNewline === now[at].lacksNewline,
    );
  return { areMixed, change: `${[...before]} → ${[...after]}`, isAllThatChanged };
}
