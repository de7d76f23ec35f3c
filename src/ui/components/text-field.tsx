import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../vt/unicode/width.ts';
import { clean } from '../chrome/text.ts';
import { each, Label } from './label.tsx';
import { Cursor, FILL, Line, useCanvas } from './regions.tsx';
import type { EditedText } from './text-editor.ts';
import { typedRows } from './word-wrap.ts';

/** Text further from the cursor than this many UTF-16 units for each column is out of sight, and is not measured. */
const UNITS_PER_COLUMN = 4;

interface TextFieldProps {
  value: EditedText;
  /** Muted, after the text. */
  hint?: string;
  /** It has the cursor. */
  isFocused?: boolean;
}

/** One line of typed text, in the rest of its `Line`. Long text loses its start, so that the cursor stays in view. */
export function TextField({ value: { text, cursor }, hint, isFocused = true }: TextFieldProps): ReactElement {
  const { theme, width } = useCanvas();
  const reach = UNITS_PER_COLUMN * width;
  const after = clean(text.slice(cursor, cursor + reach));
  return (
    <Box {...FILL}>
      <Label text={text.slice(Math.max(0, cursor - reach), cursor)} cuts="start" flexShrink={1} />
      <Box flexGrow={1} flexShrink={0} flexBasis={1} overflowX={after ? 'hidden' : 'visible'}>
        {isFocused && <Cursor />}
        <Label text={after} width={textWidth(after)} />
        {hint ? <Label text={hint} style={theme.muted} marginLeft={text ? 2 : 0} {...FILL} /> : undefined}
      </Box>
    </Box>
  );
}

/** Typed text of many lines, which fills its canvas and scrolls with the cursor. */
export function TextArea({ value: { text, cursor }, hint, isFocused = true }: TextFieldProps): ReactElement {
  const { width, height } = useCanvas();
  const rows = typedRows(text, width);
  const cursorRow = rows.findLastIndex(({ start }) => start <= cursor);
  const first = Math.max(0, cursorRow - height + 1);
  return each(rows.slice(first, first + height), (row, offset) => (
    <Line>
      {first + offset === cursorRow ? (
        <TextField value={{ text: row.text, cursor: cursor - row.start }} hint={hint} isFocused={isFocused} />
      ) : (
        <Label text={row.text} />
      )}
    </Line>
  ));
}

/** The heading of a list that is filtered by typing. */
export function SearchField(props: { title: string; query: EditedText; placeholder: string }): ReactElement {
  const { title, query, placeholder } = props;
  const { theme, width } = useCanvas();
  return (
    <>
      <Label text={title} style={theme.accent} maxWidth={Math.floor(width / 2)} />
      <Label text=" › " style={theme.accent} />
      <TextField value={query} hint={query.text ? undefined : placeholder} />
    </>
  );
}
