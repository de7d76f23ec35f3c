/** Notes as one numbered prompt. Each quotes its lines, since their numbers may have changed by the time it is read. */
import { withNothingHidden } from '../../../ui/dialogs/review/glyphs.ts';
import { isOnAllChanges, type Note } from '../../../ui/dialogs/review/source.ts';

/** Of a longer range, only the start and the end are quoted. */
const QUOTED_LINES = 8;
const OPENING = 'I have reviewed your changes. Please address';

function placeOf(note: Note): string {
  if (isOnAllChanges(note)) return 'On the changes as a whole';
  const { path, anchor, side, isOutdated } = note;
  const name = withNothingHidden(path);
  if (!anchor) return isOutdated ? `${name} (this file has gone since)` : name;
  const last = anchor.line + anchor.quote.length - 1;
  const place = `${name}:${anchor.line}${last > anchor.line ? `-${last}` : ''}`;
  if (side === 'old') return `${place} (removed lines, numbered as they were)`;
  return isOutdated ? `${place} (these lines have changed since)` : place;
}

function quoteOf({ anchor }: Note): string[] {
  const lines = anchor?.quote ?? [];
  const half = QUOTED_LINES / 2;
  const shown = lines.length > QUOTED_LINES ? [...lines.slice(0, half), '…', ...lines.slice(-half)] : lines;
  return shown.map((line) => `> ${withNothingHidden(line.replaceAll('\t', '    '))}`);
}

function byPlace(a: Note, b: Note): number {
  if (a.path !== b.path) return a.path < b.path ? -1 : 1;
  return (a.anchor?.line ?? 0) - (b.anchor?.line ?? 0);
}

/** Only a note's number starts in the first column, so no text of a file can pass for another note. */
export function promptFor(notes: readonly Note[]): string {
  const parts = notes.toSorted(byPlace).map((note, index) => {
    const body = [...quoteOf(note), ...note.text.split('\n')].map((line) => `   ${line}`.trimEnd());
    return [`${index + 1}. ${placeOf(note)}`, ...body].join('\n');
  });
  const request = notes.length === 1 ? 'this note' : `these ${notes.length} notes, and answer each by its number`;
  return [`${OPENING} ${request}.`, ...parts].join('\n\n');
}

/** A hook reports only a prompt's text, so that is how one made by `promptFor` is known. */
export function isNotePrompt(text: string): boolean {
  return text.startsWith(OPENING);
}
