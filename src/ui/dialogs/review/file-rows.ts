/** A file's name and size, as its heading and as a row of a list. */
import { counted } from '../../../os/counted.ts';
import { textWidth } from '../../../vt/unicode/width.ts';
import { type Span, spansWidth, trailing } from '../../chrome/text.ts';
import { wrapWords } from '../../components/word-wrap.ts';
import type { TextStyle, Theme } from '../../theme.ts';
import { factsOf } from './file-facts.ts';
import { withNothingHidden } from './glyphs.ts';
import type { FileSection } from './items.ts';

const STATUS_LETTERS = { added: 'A', deleted: 'D', modified: 'M', renamed: 'R', 'type-changed': 'T' };

export function countSpans(size: { insertions: number; deletions: number }, { diff }: Theme): Span[] {
  const { insertions, deletions } = size;
  return [
    { text: insertions > 0 ? ` +${insertions}` : '', style: { color: diff.added.color } },
    { text: deletions > 0 ? ` -${deletions}` : '', style: { color: diff.removed.color } },
  ];
}

/** A path that is too long loses its start. */
function pathSpans(path: string, width: number, theme: Theme, nameStyle: TextStyle | undefined): Span[] {
  const whole = withNothingHidden(path);
  const shown = textWidth(whole) <= width ? whole : `…${trailing(whole, width - 1)}`;
  const nameAt = shown.lastIndexOf('/') + 1;
  return [
    { text: shown.slice(0, nameAt), style: theme.muted },
    { text: shown.slice(nameAt), style: nameStyle },
  ];
}

export function entrySpans({ file, isReviewed, notes }: FileSection, width: number, theme: Theme): Span[] {
  const right: Span[] = [
    { text: notes.length > 0 ? ' •' : '', style: theme.note },
    ...(file.isBinary ? [{ text: ' binary', style: theme.muted }] : countSpans(file, theme)),
  ];
  const left: Span[] = [
    isReviewed
      ? { text: '✓ ', style: theme.states.done }
      : { text: `${STATUS_LETTERS[file.status]} `, style: theme.muted },
    ...pathSpans(file.path, width - 2 - spansWidth(right), theme, isReviewed ? theme.muted : undefined),
  ];
  return [...left, { text: ' '.repeat(Math.max(0, width - spansWidth(left) - spansWidth(right))) }, ...right];
}

/** What is said about the file goes in the rule if there is room, and otherwise under it. */
export function headingRows(diff: FileSection, width: number, theme: Theme): Span[][] {
  const { file, isReviewed, isFolded, content, notes } = diff;
  const endings = content?.endings.change;
  const facts = [
    ...factsOf(file),
    ...(endings ? [`line endings ${endings}`] : []),
    ...(content?.hasReplacements ? ['bytes that are not UTF-8 show as \ufffd'] : []),
    ...(isFolded && notes.length > 0 ? [counted(notes.length, 'note')] : []),
  ].join(', ');
  const right: Span[] = [
    ...countSpans(file, theme),
    { text: isReviewed ? ` ✓${width >= 60 ? ' reviewed' : ''}` : '', style: theme.states.done },
  ];
  const left: Span[] = [
    { text: isFolded ? '▸ ' : '▾ ', style: theme.muted },
    ...pathSpans(file.path, width - 4 - spansWidth(right), theme, isReviewed ? theme.muted : theme.accent),
  ];
  const room = (): number => width - spansWidth(left) - spansWidth(right);
  const fits = textWidth(facts) + 4 <= room();
  if (facts && fits) left.push({ text: `  ${facts}`, style: theme.muted });
  const rule = [...left, { text: ` ${'─'.repeat(Math.max(0, room() - 1))}`, style: theme.faint }, ...right];
  const below = facts && !fits ? wrapWords(facts, width - 2) : [];
  return [rule, ...below.map((text) => [{ text: `  ${text}`, style: theme.muted }])];
}
