/** The part of the page that is in view, and the list of files. */
import type { BoxProps } from 'ink';
import type { ReactElement } from 'react';
import { highlighted, type Span } from '../../chrome/text.ts';
import type { ClickTarget } from '../../click-target.ts';
import { type Canvas, type Drawing, FILL, PictureBox, useCanvas } from '../../components/regions.tsx';
import { columnOf, prepareRows } from '../../components/span-rows.ts';
import type { Viewport } from '../../components/viewport.ts';
import type { Look } from './code-rows.ts';
import type { FileDiff } from './file-diff.ts';
import { entrySpans } from './file-rows.ts';
import { type Item, numberOn } from './items.ts';
import { compareSpots } from './position.ts';
import type { Reader } from './reader.ts';
import type { ReviewProps } from './review.ts';
import type { RowCache } from './row-cache.ts';
import { noteLayout } from './rows.ts';

const BAR_COLUMNS = 1;
/** The cursor's bar, and a margin on the right. */
const FIXED_COLUMNS = BAR_COLUMNS + 1;
const NO_BAR: Span[] = [];

/** It is one of the lines that the note under the cursor is on. */
function isNoted(item: Item, cursor: Item): boolean {
  if (cursor.kind !== 'note' || cursor.line === undefined || item.kind !== 'code' || item.diff !== cursor.diff)
    return false;
  const offset = (numberOn(item, cursor.note.side) ?? 0) - cursor.line;
  return offset >= 0 && offset < (cursor.note.anchor?.quote.length ?? 0);
}

/** Makes the rows and the cells of the next page while the user reads this one. */
function prepareNextPage(reader: Reader, width: number): void {
  const { position } = reader;
  for (const { item } of position.inView(position.pageRows))
    if (item.kind === 'code') prepareRows(reader.rowsOf(item), width - BAR_COLUMNS);
}

/** `bars` is the first column, which shows the cursor. */
function rowsInView(
  { reader, range }: ReviewProps,
  { theme, width, height }: Canvas,
): Record<'bars' | 'rows', Span[][]> {
  const { position, page } = reader;
  const placed = position.inView();
  const { cursor } = position;
  const bar: Span[] = [{ text: '▌', style: range ? theme.note : theme.accent }];
  const [bars, rows]: Span[][][] = [[], []];
  for (const each of placed) {
    const isInRange = each.section === range?.section && each.index >= range.first && each.index <= range.last;
    const hasBar = isInRange || compareSpots(each, cursor) === 0;
    const own = reader.rowsOf(each.item, { isChosen: hasBar || isNoted(each.item, cursor.item) });
    for (const spans of own.slice(Math.max(0, -each.y), height - each.y)) {
      bars.push(hasBar ? bar : NO_BAR);
      rows.push(spans);
    }
  }
  const [top, bottom] = [placed.at(0), placed.at(-1)];
  if (!top || !bottom) return { bars, rows };
  page.prepare(top.section, bottom.section, () => prepareNextPage(reader, width));
  // The heading of the file at the top stays in view.
  const diff = page.diffs[top.section - 1];
  const isCursorOnTop = compareSpots(top, cursor) === 0 && top.y === 0;
  if (diff && top.index > 0 && top.item.kind !== 'blank' && !isCursorOnTop) {
    bars[0] = NO_BAR;
    rows[0] = reader.rowsOf({ kind: 'heading', diff })[0];
  }
  return { bars, rows };
}

function drawPage(props: ReviewProps, canvas: Canvas): Drawing {
  const { theme, width, height } = canvas;
  const { reader, pattern } = props;
  const { position, writing } = reader;
  const look: Look = { theme, width: Math.max(1, width - FIXED_COLUMNS), pattern };
  reader.fit(look, height);
  const { item } = position.cursor;
  const caret = writing && item.kind === 'note' ? noteLayout(item, { ...look, writing }).caret : undefined;
  if (caret) position.showRow(caret.y);
  const { bars, rows } = rowsInView(props, canvas);
  const targets = rows.map((_, index): ClickTarget => ({ kind: 'row', index }));
  return {
    columns: [columnOf(bars, BAR_COLUMNS, height), columnOf(rows, width - BAR_COLUMNS, height)],
    targets,
    caret: caret && { x: caret.x + BAR_COLUMNS, y: position.cursor.y + caret.y },
  };
}

/** It takes the room that its siblings leave. */
export function PageView(props: ReviewProps): ReactElement {
  const { theme } = useCanvas();
  return <PictureBox draw={({ width, height }) => drawPage(props, { theme, width, height })} {...FILL} />;
}

interface FileListProps {
  diffs: FileDiff[];
  selected: number;
  viewport: Viewport;
  cache: RowCache<FileDiff>;
}

function drawFiles({ diffs, selected, viewport, cache }: FileListProps, { theme, width, height }: Canvas): Drawing {
  if (diffs.length === 0)
    return { columns: [columnOf([[{ text: ' ' }, { text: 'No file', style: theme.muted }]], width, height)] };
  const { first, end } = viewport.reveal(selected, diffs.length, (range) => range.end - range.first <= height);
  const rows = diffs.slice(first, end).flatMap((diff, at) => {
    const isSelected = first + at === selected;
    return cache.get(diff, [theme, width, isSelected, diff.file, diff.isReviewed, diff.notes], () => {
      const spans = [{ text: ' ' }, ...entrySpans(diff, width - 2, theme), { text: ' ' }];
      return [isSelected ? highlighted(spans, theme) : spans];
    });
  });
  const targets = rows.map((_, at): ClickTarget => ({ kind: 'file', index: first + at }));
  return { columns: [columnOf(rows, width, height)], targets };
}

export function FileList({ diffs, selected, viewport, cache, ...box }: FileListProps & BoxProps): ReactElement {
  const { theme } = useCanvas();
  const list = { diffs, selected, viewport, cache };
  return <PictureBox draw={({ width, height }) => drawFiles(list, { theme, width, height })} {...box} />;
}
