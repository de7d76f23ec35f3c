/** Finds text in the lines, names and notes of a review, folded files included. */
import { patternFor } from '../../../agents/transcripts/text.ts';
import { EXCERPT_LEAD, MAX_SHOWN_LINE_LENGTH } from './code-rows.ts';
import type { FileDiff } from './file-diff.ts';
import { type Item, lineOn } from './items.ts';
import { compareSpots, type Spot } from './position.ts';
import type { Reader } from './reader.ts';

function textsOf(item: Item): (string | undefined)[] {
  if (item.kind === 'heading') return [item.diff.file.path];
  if (item.kind === 'note') return [item.note.text];
  return [lineOn(item, 'new')?.text, lineOn(item, 'old')?.text];
}

function hunkTextsOf({ content }: FileDiff): (string | undefined)[] {
  return (content?.blocks ?? []).flatMap((block) => {
    if (block.kind === 'change') return block.pairs.flatMap((pair) => [pair.old?.text, pair.new?.text]);
    return block.kind === 'context' ? [block.line.text] : [];
  });
}

export class Search {
  pattern: RegExp | undefined;
  private query = '';

  constructor(private readonly reader: Reader) {}

  setQuery(query: string): void {
    this.query = query;
    this.pattern = query === '' ? undefined : patternFor(query);
  }

  next(direction: 1 | -1, from: Spot = this.reader.position.cursor): void {
    const { pattern, reader } = this;
    if (!pattern) return;
    const matches = (text: string | undefined): boolean => text !== undefined && text.search(pattern) >= 0;
    const accepts = (item: Item): boolean => textsOf(item).some(matches);
    const unfolds = (diff: FileDiff): boolean => hunkTextsOf(diff).some(matches);
    reader.seek(from, { direction, accepts, unfolds, wraps: true }, (item) => {
      if (!item) reader.notice = { text: `No match for ${this.query}` };
      else if (compareSpots(reader.position.cursor, from) * direction <= 0)
        reader.notice = { text: `Went on from the ${direction > 0 ? 'top' : 'end'}` };
      if (item?.kind !== 'code') return;
      for (const line of [lineOn(item, 'old'), lineOn(item, 'new')]) {
        const offset = line && line.text.length > MAX_SHOWN_LINE_LENGTH ? line.text.search(pattern) : -1;
        if (line && offset >= 0) item.diff.showFrom(line, Math.max(0, offset - EXCERPT_LEAD));
      }
    });
  }
}
