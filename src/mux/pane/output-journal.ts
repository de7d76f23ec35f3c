/**
 * What a pane has read since its screen was checkpointed, written down before it is parsed. docs/formats.md has the layout.
 *
 * A position counts the journal's bytes since the pane opened, across servers. Each checkpoint starts a new segment, a file
 * that is named by its first position, and the earlier ones go once that checkpoint is on disk.
 */
import { closeSync, writevSync } from 'node:fs';
import { attempt } from '../../os/processes.ts';
import type { LiveFiles } from './live-files.ts';

/** For each segment. Beyond it, output is safe only from the next checkpoint on. */
export const MAX_JOURNAL_BYTES = 4 * 1024 * 1024;
const SHORT_JOURNAL_BYTES = 64 * 1024;

const SEGMENT = 'output-';
/** An empty file beside a segment that lacks its end. A full disk usually has room for that. */
const CUT_MARK = 'cut-';
/** Another, which is there while the output that the segment lacks ends inside a string, such as an image. */
const STRING_MARK = 'in-string-';
const HEADER_BYTES = 5;
const OUTPUT = 1;
const SIZE = 2;

export type JournalEntry =
  /** `end` is the position after it. */
  | { type: 'output'; bytes: Uint8Array; end: number }
  | { type: 'size'; cols: number; rows: number }
  /** Output is missing here. */
  | { type: 'gap'; endsInString?: boolean };

/** Shared by all journals: an entry is written before the next begins. */
const header = Buffer.alloc(HEADER_BYTES);

/** Stops at an entry that a crash has torn. */
function* entriesOf(segment: Buffer, start: number): Generator<JournalEntry> {
  for (let at = 0; at + HEADER_BYTES <= segment.length; ) {
    const end = at + HEADER_BYTES + segment.readUInt32LE(at + 1);
    if (end > segment.length) return;
    const bytes = segment.subarray(at + HEADER_BYTES, end);
    if (segment[at] === OUTPUT) yield { type: 'output', bytes, end: start + end };
    else if (segment[at] === SIZE && bytes.length === 4)
      yield { type: 'size', cols: bytes.readUInt16LE(0), rows: bytes.readUInt16LE(2) };
    else return yield { type: 'gap' };
    at = end;
  }
}

export class OutputJournal {
  position = 0;
  /** The names of the files that there are, each with the start of its segment. */
  private readonly written = new Map<string, number>();
  private segmentStart = 0;
  private fd: number | undefined;
  private isCut = false;
  private hasStringMark = false;

  constructor(private readonly files: LiveFiles) {}

  /** All output since the last checkpoint is in it, and would be quick to replay. */
  get isWholeAndShort(): boolean {
    return !this.isCut && this.position - this.segmentStart <= SHORT_JOURNAL_BYTES;
  }

  /** An early checkpoint would keep it from being cut. */
  get isFillingUp(): boolean {
    return !this.isCut && this.position - this.segmentStart > MAX_JOURNAL_BYTES / 2;
  }

  appendOutput(bytes: Uint8Array): void {
    this.append(OUTPUT, bytes);
  }

  appendSize(cols: number, rows: number): void {
    const bytes = Buffer.alloc(4);
    bytes.writeUInt16LE(cols, 0);
    bytes.writeUInt16LE(rows, 2);
    this.append(SIZE, bytes);
  }

  /** Without this, the next server would print the rest of an image as text. */
  noteInString(isInString: boolean): void {
    if (!this.isCut || isInString === this.hasStringMark) return;
    this.hasStringMark = isInString;
    if (isInString) attempt(() => closeSync(this.create(STRING_MARK)));
    else this.files.remove(STRING_MARK + this.segmentStart);
  }

  /** A checkpoint is being taken. Returns the position from which the journal applies on top of it. */
  startSegment(): number {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
    this.isCut = false;
    this.hasStringMark = false;
    this.segmentStart = this.position;
    return this.position;
  }

  dropBefore(position: number): void {
    for (const [name, start] of this.written) {
      if (start >= position) continue;
      this.files.remove(name);
      this.written.delete(name);
    }
  }

  /** Reads what an earlier server wrote from position `from` on, and goes on after it. `names` are the pane's files. */
  load(from: number, names: string[]): JournalEntry[] {
    for (const name of names) {
      const prefix = [SEGMENT, CUT_MARK, STRING_MARK].find((each) => name.startsWith(each));
      if (prefix) this.written.set(name, Number(name.slice(prefix.length)));
    }
    const entries: JournalEntry[] = [];
    const addGap = (): unknown => entries.at(-1)?.type === 'gap' || entries.push({ type: 'gap' });
    this.position = from;
    for (const start of [...new Set(this.written.values())].sort((a, b) => a - b)) {
      if (start < this.position) continue;
      if (start > this.position) addGap();
      const segment = this.files.read(SEGMENT + start) ?? Buffer.alloc(0);
      for (const entry of entriesOf(segment, start)) entries.push(entry);
      const isCut = this.written.has(CUT_MARK + start);
      if (isCut) addGap();
      if (isCut && this.written.has(STRING_MARK + start)) entries.splice(-1, 1, { type: 'gap', endsInString: true });
      // A segment that was cut at once is empty, and the next needs a name of its own.
      this.position = start + Math.max(segment.length, isCut ? 1 : 0);
    }
    this.startSegment();
    return entries;
  }

  dispose(): void {
    this.startSegment();
    this.dropBefore(Number.POSITIVE_INFINITY);
  }

  private append(type: number, bytes: Uint8Array): void {
    const length = HEADER_BYTES + bytes.length;
    this.position += length;
    if (this.isCut) return;
    header[0] = type;
    header.writeUInt32LE(bytes.length, 1);
    try {
      this.fd ??= this.create(SEGMENT);
      if (this.position - this.segmentStart <= MAX_JOURNAL_BYTES && writevSync(this.fd, [header, bytes]) === length)
        return;
    } catch {
      // The checkpoint that follows fails too, and reports why.
    }
    this.isCut = true;
    attempt(() => closeSync(this.create(CUT_MARK)));
  }

  private create(prefix: string): number {
    this.written.set(prefix + this.segmentStart, this.segmentStart);
    return this.files.create(prefix + this.segmentStart);
  }
}
