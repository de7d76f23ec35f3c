import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import type { Span } from '../../chrome/text.ts';
import { mutedEdge, Rule } from '../../components/frame.tsx';
import { each, Label, TextLine } from '../../components/label.tsx';
import { Cursor, FILL, Line, Opaque, Sized, Tile, useCanvas } from '../../components/regions.tsx';
import { wrapWords } from '../../components/word-wrap.ts';
import { Heading, Hints } from './bars.tsx';
import type { FileDiff } from './file-diff.ts';
import type { SheetMode } from './modes.ts';
import { FileList, PageView } from './page-view.tsx';
import type { Reader } from './reader.ts';
import type { ReviewProps } from './review.ts';

const SIDEBAR_FROM_WIDTH = 120;
const SIDEBAR_WIDTHS = { least: 24, most: 40 };
/** What a row of the list holds beside its path. */
const ENTRY_COLUMNS = 14;
/** Of the page, without the sidebar. */
const SIDE_BY_SIDE_FROM_WIDTH = 140;
const LIST_WIDTH = 100;
const STATUS_ROWS = 4;
const KEY_COLUMNS = 8;

function sidebarWidthFor(diffs: FileDiff[], width: number): number {
  if (width < SIDEBAR_FROM_WIDTH || diffs.length < 2) return 0;
  const longest = diffs.reduce((most, { file }) => Math.max(most, file.path.length), 0);
  return Math.max(SIDEBAR_WIDTHS.least, Math.min(longest + ENTRY_COLUMNS, SIDEBAR_WIDTHS.most, Math.floor(width / 4)));
}

function Sheet({ mode: { content, viewport } }: { mode: SheetMode }): ReactElement {
  const { theme, width, height } = useCanvas();
  if (content.kind === 'prompt') {
    const rows = wrapWords(content.text, width - 2);
    const { first, end } = viewport.fit(rows.length, height);
    return each(rows.slice(first, end), (text) => (
      <TextLine text={text} style={/^ *>/.test(text) ? theme.muted : undefined} />
    ));
  }
  const { keys } = content;
  const columnWidth = KEY_COLUMNS + Math.max(...keys.map(([, help]) => textWidth(help)));
  const columnCount = keys.length > height && width >= 2 * columnWidth - KEY_COLUMNS ? 2 : 1;
  // The second column starts with a group.
  const split = columnCount === 1 ? keys.length : keys.findIndex(([key], at) => key === '' && at >= keys.length / 3);
  const columns = [keys.slice(0, split), keys.slice(split + 1)].slice(0, columnCount);
  const { first, end } = viewport.fit(Math.max(...columns.map(({ length }) => length)), height);
  return (
    <Box marginLeft={1}>
      {each(columns, (column) => (
        <Box flexDirection="column" width={columnWidth} flexShrink={1}>
          {each(column.slice(first, end), ([key, help]) => (
            <Line>
              <Label text={key} style={theme.accent} width={Math.max(...column.map(([each]) => each.length)) + 2} />
              <Label text={help} flexShrink={1} />
            </Line>
          ))}
        </Box>
      ))}
    </Box>
  );
}

/** What has happened, in the rule above the keys. What does not fit there gets rows of its own. */
function Status({ reader: { notice, news, isBusy } }: { reader: Reader }): ReactElement {
  const { theme, width } = useCanvas();
  const messages: Span[] = [];
  if (news) messages.push({ text: `${news}; R reloads`, style: theme.note });
  if (notice) messages.push({ text: notice.text, style: notice.isError ? theme.states.error : {} });
  else if (isBusy && !news) messages.push({ text: 'Reading…' });
  const inRule = messages.length > 0 && textWidth(messages[0].text) + 4 <= width ? messages.shift() : undefined;
  return (
    <>
      <Rule label={inRule?.text} labelStyle={inRule?.style} />
      {each(messages, ({ text, style }) =>
        each(wrapWords(text, width - 2).slice(0, STATUS_ROWS), (row) => <TextLine text={row} style={style} />),
      )}
    </>
  );
}

function Body(props: ReviewProps): ReactElement {
  const { reader, mode, sidebar, fileRows } = props;
  const { theme, width, height } = useCanvas();
  const { page } = reader;
  const sidebarWidth = sidebarWidthFor(page.diffs, width);
  const isSideBySide = reader.wantsSideBySide ?? width - sidebarWidth >= SIDE_BY_SIDE_FROM_WIDTH;
  page.layout = { isSideBySide, hasSidebar: sidebarWidth > 0, height };
  if (mode?.kind === 'sheet')
    return (
      <Sized {...FILL}>
        <Sheet mode={mode} />
      </Sized>
    );
  if (mode?.kind === 'files')
    return (
      <FileList
        diffs={mode.shown}
        selected={mode.selected}
        viewport={mode.viewport}
        cache={fileRows}
        {...FILL}
        width={Math.min(width, LIST_WIDTH)}
      />
    );
  return (
    <Box {...FILL}>
      {sidebarWidth > 0 && (
        <>
          <FileList
            diffs={page.diffs}
            selected={page.diffs.indexOf(reader.diff as FileDiff)}
            viewport={sidebar}
            cache={fileRows}
            width={sidebarWidth - 1}
            flexShrink={0}
          />
          <Tile width={1} flexShrink={0}>
            <Box {...FILL} {...mutedEdge({ ...theme, muted: theme.faint }, 'left')} />
          </Tile>
        </>
      )}
      <PageView {...props} />
    </Box>
  );
}

export function ReviewView(props: ReviewProps): ReactElement {
  return (
    <Opaque {...FILL}>
      <Cursor isVisible={false} />
      <Heading {...props} />
      <Body {...props} />
      <Status reader={props.reader} />
      <Hints {...props} />
    </Opaque>
  );
}
