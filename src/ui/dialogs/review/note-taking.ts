/** Choosing lines, and adding, removing and sending the notes on them. */

import { anchorAt } from '../../../git/diff/line-anchor.ts';
import { counted } from '../../../os/counted.ts';
import { UserError } from '../../../os/errors.ts';
import type { FileDiff } from './file-diff.ts';
import { type Item, isSameItem, numberOn } from './items.ts';
import { NoteMode, SheetMode } from './modes.ts';
import type { Reader } from './reader.ts';
import { ALL_CHANGES, type Note, type NotePlace } from './source.ts';

const MAX_NOTE_LINES = 500;

/** Items of one section, with both ends included. */
export interface Range {
  section: number;
  first: number;
  last: number;
}

/** A range with any line of the new side is about that side, since those are the lines that the agent can change. */
function placeOf({ file, content }: FileDiff, items: Item[]): NotePlace {
  const { path, rawPath } = file;
  for (const side of ['new', 'old'] as const) {
    const numbers = items.flatMap((item) => numberOn(item, side) ?? []);
    const [first, last] = [numbers.at(0), numbers.at(-1)];
    if (first === undefined || last === undefined || !content) continue;
    if (last - first >= MAX_NOTE_LINES) throw new UserError(`a note can be on at most ${MAX_NOTE_LINES} lines`);
    return { path, rawPath, side, anchor: anchorAt(content.lines[side], first, last) };
  }
  return { path, rawPath, side: file.new ? 'new' : 'old' };
}

export class NoteTaking {
  /** The end of the range that stays while the cursor moves. */
  private rangeStart: Item | undefined;
  private readonly removed: Note[] = [];

  constructor(private readonly reader: Reader) {}

  /** Undefined unless one is being chosen, and the cursor is still in its file. */
  get range(): Range | undefined {
    const { rangeStart, reader } = this;
    if (rangeStart?.kind !== 'code' || rangeStart.diff !== reader.diff) return undefined;
    const { section, index } = reader.position.cursor;
    const start = reader.page.sections[section].items().findIndex((item) => isSameItem(rangeStart, item));
    return start < 0 ? undefined : { section, first: Math.min(start, index), last: Math.max(start, index) };
  }

  startRange(): void {
    const { item } = this.reader.position.cursor;
    if (item.kind !== 'code') throw new UserError('a range starts on a line of code');
    this.rangeStart = item;
  }

  endRange(): void {
    this.rangeStart = undefined;
  }

  /** Edits the note under the cursor, or starts one on the range, the line or the file. Outside a file, it is on all the changes. */
  write(): NoteMode {
    const { reader, range } = this;
    const { notes } = reader.source;
    const { item } = reader.position.cursor;
    if (item.kind === 'note' && !range) return new NoteMode(reader, item.note);
    const { diff, page, position } = reader;
    reader.checkShown();
    const chosen = diff && range ? diff.items().slice(range.first, range.last + 1) : [item];
    const note = notes.add(diff ? placeOf(diff, chosen) : ALL_CHANGES);
    this.endRange();
    diff?.setOpen(undefined);
    const section = diff ? page.sections.indexOf(diff) : 0;
    const index = page.sections[section].items().findIndex((each) => each.kind === 'note' && each.note === note);
    position.goTo({ section, index }, { isPointedAt: true });
    return new NoteMode(reader, note);
  }

  remove(): void {
    const { reader } = this;
    const { item } = reader.position.cursor;
    if (item.kind !== 'note') throw new UserError('d deletes the note that the cursor is on');
    reader.source.notes.remove(item.note);
    this.removed.push(item.note);
    reader.notice = { text: 'Deleted the note; u brings it back' };
  }

  undoRemoval(): void {
    const note = this.removed.at(-1);
    if (!note) throw new UserError('no note has been deleted');
    this.reader.source.notes.restore(note);
    this.removed.pop();
  }

  /** Resolves to the prompt, for the user to read and send. The lines are looked for first, so that its numbers are right. */
  async preview(): Promise<SheetMode> {
    const { reader } = this;
    const { source, page } = reader;
    if (page.reading?.comparison) await source.notes.follow(page.reading.comparison);
    const count = page.finishedNotes.length;
    if (count === 0) throw new UserError('there is no finished note to send; c writes one');
    const send = async (): Promise<void> => {
      const sent = await source.notes.send();
      reader.notice = { text: `Queued ${counted(sent, 'note')} for ${source.name}` };
    };
    const title = `Send ${counted(count, 'note')} to ${source.name}`;
    return new SheetMode(title, { kind: 'prompt', text: source.notes.prompt(), send: () => reader.attempt(send()) });
  }
}
