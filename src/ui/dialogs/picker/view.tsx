import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import { clean } from '../../chrome/text.ts';
import { Rule } from '../../components/frame.tsx';
import { Footer, KeyHints } from '../../components/key-hints.tsx';
import { each, Label, Spans, TextLine } from '../../components/label.tsx';
import { List } from '../../components/list.tsx';
import { Preview } from '../../components/preview.tsx';
import { FILL, Line, Opaque, Sized, useCanvas } from '../../components/regions.tsx';
import { SearchField } from '../../components/text-field.tsx';
import { markStyle, STATE_MARKS } from '../../theme.ts';
import { wrapAtWords } from '../conversation/rows.ts';
import type { PickerProps, PickerRow } from './picker.ts';

const MAX_MARKS = 12;
/** The heading, the rule above the preview, and the footer. */
const FIXED_LINES = 3;

interface Columns {
  isTree: boolean;
  label: number;
  marks: number;
}

function hasChildren({ item }: PickerRow): boolean {
  return Boolean(item.children?.length);
}

function labelOf(row: PickerRow, isTree: boolean): string {
  const fold = row.isFolded ? '▸ ' : '▾ ';
  return '  '.repeat(row.depth) + (hasChildren(row) ? fold : isTree ? '  ' : '') + clean(row.item.label);
}

function columnsOf(rows: readonly PickerRow[], width: number): Columns {
  const isTree = rows.some((row) => hasChildren(row) || row.depth > 0);
  return {
    isTree,
    label: Math.min(Math.floor(width / 2) - 1, Math.max(...rows.map((row) => textWidth(labelOf(row, isTree))))),
    marks: Math.min(MAX_MARKS, Math.max(...rows.map(({ item }) => item.marks?.length ?? 0))),
  };
}

function Row(props: { row: PickerRow; index: number; isSelected: boolean; columns: Columns }): ReactElement {
  const { row, index, isSelected, columns } = props;
  const { theme } = useCanvas();
  const { note, marks = [] } = row.item;
  const spans = marks
    .slice(0, MAX_MARKS)
    .map((mark) => ({ text: STATE_MARKS[mark.state], style: markStyle(theme, mark) }));
  return (
    <Line isSelected={isSelected} target={{ kind: 'row', index }}>
      <Box {...FILL} marginLeft={1} columnGap={2}>
        <Label text={labelOf(row, columns.isTree)} style={{ bold: row.depth === 0 }} width={columns.label} />
        {columns.marks > 0 && (
          <Box width={columns.marks} flexShrink={0}>
            <Spans spans={spans} />
          </Box>
        )}
        <Label text={note} style={columns.isTree ? theme.muted : undefined} {...FILL} />
      </Box>
    </Line>
  );
}

function PreviewLines({ lines, wraps }: { lines: string[]; wraps?: boolean }): ReactElement {
  const { width, height } = useCanvas();
  const rows = wraps ? lines.flatMap((line) => wrapAtWords(line, width)) : lines;
  return each(rows.slice(0, height), (text) => (
    <Line>
      <Label text={text} flexShrink={1} />
    </Line>
  ));
}

export function PickerView(props: PickerProps): ReactElement {
  const { title, placeholder, query, rows, selected, viewport, hasPreview, preview, status } = props;
  const { theme, width, height } = useCanvas();
  let columns: Columns | undefined;
  return (
    <Opaque {...FILL}>
      <Line background={theme.surface}>
        <Box width={1} />
        <SearchField title={title} query={query} placeholder={placeholder} />
      </Line>
      <List
        items={rows}
        selected={selected}
        viewport={viewport}
        maxHeight={Math.floor((height - FIXED_LINES) / (hasPreview ? 2 : 1))}
        empty={query.text !== '' && !status && <TextLine text="Nothing matches." style={theme.muted} />}
        row={(row, { index, isSelected, shown }) => {
          columns ??= columnsOf(shown, width);
          return <Row row={row} index={index} isSelected={isSelected} columns={columns} />;
        }}
      />
      {status && <TextLine text={status} style={theme.muted} />}
      {preview && <Rule />}
      <Sized {...FILL}>
        {preview && ('lines' in preview ? <PreviewLines {...preview} /> : <Preview pane={preview} />)}
      </Sized>
      <Footer marginX={1} position={rows.length > 0 ? `${selected + 1}/${rows.length}` : undefined}>
        <KeyHints
          hints={[
            ['Enter', 'chooses'],
            ['Esc', 'closes'],
            ['↑↓', 'move'],
            rows.some(hasChildren) && ['←→', 'fold'],
            rows.at(selected)?.item.remove !== undefined && ['Ctrl+x', 'removes'],
          ]}
        />
      </Footer>
    </Opaque>
  );
}
