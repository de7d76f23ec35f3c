/** Each kind of item as rows of styled text. The number of rows depends on the width and on what is being written, never on styles. */
import { counted } from '../../../os/counted.ts';
import { textWidth } from '../../../vt/unicode/width.ts';
import { clipped, type Span } from '../../chrome/text.ts';
import { typedRows, wrapWords } from '../../components/word-wrap.ts';
import { codeRows, type Look, numberWidth } from './code-rows.ts';
import { entrySpans, headingRows } from './file-rows.ts';
import { withNothingHidden } from './glyphs.ts';
import type { GapItem, Item, NoteItem, TextItem } from './items.ts';
import { isOnAllChanges, type NotePlace } from './source.ts';

/** Longer lines of prose are hard to read. */
const PROSE_WIDTH = 110;
const LIST_WIDTH = 78;
const LABEL_WIDTH = 7;
const QUOTED_ROWS = 3;

/** Such as `lines 4-7`. `line` is where the first is now. */
function describeLines({ anchor, side }: NotePlace, line = anchor?.line): string {
  if (!anchor || line === undefined) return 'the whole file';
  const lines = anchor.quote.length > 1 ? `lines ${line}-${line + anchor.quote.length - 1}` : `line ${line}`;
  return side === 'old' ? `removed ${lines}` : lines;
}

function textRows({ text, label, tone, foldedRows }: TextItem, { theme, width }: Look): Span[][] {
  const isWarning = tone === 'warning';
  const lead = isWarning ? '! ' : (label?.padEnd(LABEL_WIDTH) ?? '');
  const room = Math.min(width, PROSE_WIDTH) - lead.length;
  const wrapped = wrapWords(isWarning && label ? `${label}: ${text}` : text, room);
  const rows = wrapped.map((row, at): Span[] => [
    { text: at === 0 ? lead : ' '.repeat(lead.length), style: isWarning ? theme.note : theme.muted },
    { text: row, style: tone === 'muted' ? theme.muted : undefined },
  ]);
  if (foldedRows === undefined || rows.length <= foldedRows + 2) return rows;
  // The end stays, since that is where a reply asks its question.
  const lastLineRows = wrapWords(text.trimEnd().split('\n').at(-1) ?? '', room).length;
  const tailRows = Math.min(lastLineRows, Math.ceil(foldedRows / 2));
  const hidden = `${' '.repeat(lead.length)}… Enter shows ${counted(rows.length - foldedRows, 'more line')}`;
  return [...rows.slice(0, foldedRows - tailRows), [{ text: hidden, style: theme.muted }], ...rows.slice(-tailRows)];
}

function gapRows({ diff, count, heading }: GapItem, { theme, width }: Look): Span[][] {
  const lead = `${'⋮'.padStart(numberWidth(diff))}   ${counted(count, 'line')}`;
  return [
    [
      { text: lead, style: theme.faint },
      { text: clipped(heading && `  ${withNothingHidden(heading)}`, width - lead.length), style: theme.muted },
    ],
  ];
}

/** `caret` is where the next letter goes, for the note that is being written. */
export function noteLayout(item: NoteItem, look: Look): { rows: Span[][]; caret?: { x: number; y: number } } {
  const { note, line, diff } = item;
  const { theme, width } = look;
  const editor = look.writing?.note === note ? look.writing.editor : undefined;
  const gutter = diff && line !== undefined ? numberWidth(diff) + 1 : 0;
  const lead = `${' '.repeat(gutter + (item.isOnRight ? Math.ceil(width / 2) : 0))}┃ `;
  const room = Math.max(2, Math.min(width - lead.length, PROSE_WIDTH));
  const states = [
    note.isDraft && !editor && 'draft',
    note.isOutdated && 'outdated',
    note.sendingId !== undefined && 'may have been sent',
  ].filter(Boolean);
  const where = `${diff ? '' : `${withNothingHidden(note.path)}, `}${describeLines(note, line)}`;
  const title = [`Note on ${isOnAllChanges(note) ? 'all the changes' : where}`, ...states].join(' · ');
  const quote = line === undefined ? (note.anchor?.quote ?? []) : [];
  const quoted = quote.length > QUOTED_ROWS ? [...quote.slice(0, QUOTED_ROWS - 1), '…'] : quote;
  const head: Span[] = [
    ...wrapWords(title, room).map((text) => ({ text, style: { ...theme.note, bold: false } })),
    ...quoted.map((text) => ({ text: clipped(`> ${withNothingHidden(text)}`, room), style: theme.muted })),
  ];
  const text = editor?.text ?? note.text;
  const typed = typedRows(text, room);
  const body: Span[] = text
    ? typed.map(({ text }) => ({ text }))
    : [{ text: 'What should change?', style: theme.muted }];
  const rows = [...head, ...body].map((span) => [{ text: lead, style: theme.note }, span]);
  if (!editor) return { rows };
  const at = typed.findLastIndex(({ start }) => start <= editor.cursor);
  const x = lead.length + textWidth(typed[at].text.slice(0, editor.cursor - typed[at].start));
  return { rows, caret: { x, y: head.length + at } };
}

export function rowsOf(item: Item, look: Look): Span[][] {
  switch (item.kind) {
    case 'code':
      return codeRows(item, look);
    case 'gap':
      return gapRows(item, look);
    case 'text':
      return textRows(item, look);
    case 'note':
      return noteLayout(item, look).rows;
    case 'heading':
      return headingRows(item.diff, look.width, look.theme);
    case 'entry':
      return [entrySpans(item.diff, Math.min(look.width, LIST_WIDTH), look.theme)];
    case 'blank':
      return [[]];
  }
}
