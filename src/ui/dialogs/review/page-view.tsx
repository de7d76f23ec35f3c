/** The part of the page that is in view, and the list of files. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Span } from '../../chrome/text.ts';
import { each, Spans, TextLine } from '../../components/label.tsx';
import { List } from '../../components/list.tsx';
import { Clickable, Cursor, FILL, Line, placedAt, useCanvas } from '../../components/regions.tsx';
import { SpanRows } from '../../components/span-rows.tsx';
import type { Viewport } from '../../components/viewport.ts';
import type { Look } from './code-rows.ts';
import type { FileDiff } from './file-diff.ts';
import { entrySpans } from './file-rows.ts';
import { type Item, numberOn } from './items.ts';
import { compareSpots } from './position.ts';
import type { ReviewProps } from './review.ts';
import { noteLayout, rowsOf } from './rows.ts';

/** The cursor's bar, and a margin on the right. */
const FIXED_COLUMNS = 2;

/** It is one of the lines that the note under the cursor is on. */
function isNoted(item: Item, cursor: Item): boolean {
  if (cursor.kind !== 'note' || cursor.line === undefined || item.kind !== 'code' || item.diff !== cursor.diff)
    return false;
  const offset = (numberOn(item, cursor.note.side) ?? 0) - cursor.line;
  return offset >= 0 && offset < (cursor.note.anchor?.quote.length ?? 0);
}

function rowsInView({ reader, range }: ReviewProps, look: Look, height: number): Span[][] {
  const { position, page } = reader;
  const { theme } = look;
  const placed = position.inView();
  const { cursor } = position;
  const rows = placed.flatMap((each) => {
    const isInRange = each.section === range?.section && each.index >= range.first && each.index <= range.last;
    const hasBar = isInRange || compareSpots(each, cursor) === 0;
    const bar: Span = hasBar ? { text: '▌', style: range ? theme.note : theme.accent } : { text: ' ' };
    const own = rowsOf(each.item, { ...look, isChosen: hasBar || isNoted(each.item, cursor.item) });
    return own.slice(Math.max(0, -each.y), height - each.y).map((spans) => [bar, ...spans]);
  });
  const [top, bottom] = [placed.at(0), placed.at(-1)];
  if (!top || !bottom) return rows;
  page.prepare(top.section, bottom.section);
  // The heading of the file at the top stays in view.
  const diff = page.diffs[top.section - 1];
  const isCursorOnTop = compareSpots(top, cursor) === 0 && top.y === 0;
  if (diff && top.index > 0 && top.item.kind !== 'blank' && !isCursorOnTop)
    rows[0] = [{ text: ' ' }, ...rowsOf({ kind: 'heading', diff }, look)[0]];
  return rows;
}

/** It fills its canvas. */
export function PageView(props: ReviewProps): ReactElement {
  const { theme, width, height } = useCanvas();
  const { reader, pattern } = props;
  const { position, writing } = reader;
  const look: Look = { theme, width: Math.max(1, width - FIXED_COLUMNS), pattern, writing };
  reader.resize(look.width, height);
  const { item } = position.cursor;
  const caret = writing && item.kind === 'note' ? noteLayout(item, look).caret : undefined;
  if (caret) position.showRow(caret.y);
  const rows = rowsInView(props, look, height);
  return (
    <Box {...FILL} flexDirection="column">
      <SpanRows rows={rows} position="absolute" width={width} height={height} />
      {each(rows, (_, index) => (
        <Clickable target={{ kind: 'row', index }} height={1} />
      ))}
      {caret && (
        <Box {...placedAt({ x: caret.x + 1, y: position.cursor.y + caret.y, width: 1, height: 1 })}>
          <Cursor />
        </Box>
      )}
    </Box>
  );
}

interface FileListProps {
  diffs: FileDiff[];
  selected: number;
  viewport: Viewport;
}

/** It fills its canvas. */
export function FileList({ diffs, selected, viewport }: FileListProps): ReactElement {
  const { theme, width } = useCanvas();
  return (
    <List
      items={diffs}
      selected={selected}
      viewport={viewport}
      empty={<TextLine text="No file" style={theme.muted} />}
      row={(diff, { index, isSelected }) => (
        <Line target={{ kind: 'file', index }} isSelected={isSelected}>
          <Spans spans={[{ text: ' ' }, ...entrySpans(diff, width - 2, theme)]} />
        </Line>
      )}
    />
  );
}
