/** What is under the board's list: the selected agent's request or details, and then its pane. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import type { AgentRow } from '../../agent-row.ts';
import { Rule } from '../../components/frame.tsx';
import { each, Label, Paragraph, TextLine } from '../../components/label.tsx';
import type { PanePreview } from '../../components/pane-preview.ts';
import { Preview } from '../../components/preview.tsx';
import { FILL, Line, useCanvas } from '../../components/regions.tsx';
import { STATE_MARKS } from '../../theme.ts';
import { listSize } from './agent-list.tsx';
import type { RequestProps } from './request-form.ts';
import { RequestView } from './request-view.tsx';

const MAX_SUBTASK_LINES = 5;

function Subtasks({ subtasks }: Pick<AgentRow, 'subtasks'>): ReactElement {
  const { theme } = useCanvas();
  const shown = subtasks.length > MAX_SUBTASK_LINES ? subtasks.slice(0, MAX_SUBTASK_LINES - 1) : subtasks;
  const hidden = subtasks.length - shown.length;
  return (
    <>
      {each(shown, ({ mark: { state, progress }, text }) => (
        <Line marginRight={1}>
          <Label text={` ${STATE_MARKS[state]} `} style={theme.states[state]} />
          <Label text={progress === undefined ? text : `${text} ${progress}%`} {...FILL} />
        </Line>
      ))}
      {hidden > 0 && <TextLine text={`  and ${hidden} more`} style={theme.muted} />}
    </>
  );
}

/** These may take all the room of the preview. */
export function Details(props: { row: AgentRow; request?: RequestProps; preview?: PanePreview }): ReactElement {
  const { row, request, preview } = props;
  const canvas = useCanvas();
  const roomInList = listSize(canvas).rowHeight === 1 ? canvas.width * 0.3 : canvas.width - 16;
  const hasLongSummary = textWidth(row.summary) >= roomInList;
  return (
    <>
      {request ? (
        <RequestView request={request} />
      ) : (
        <Box flexDirection="column">
          {hasLongSummary && <Paragraph text={row.summary} style={{ bold: true }} />}
          <Subtasks subtasks={row.subtasks} />
        </Box>
      )}
      {(request || hasLongSummary || row.subtasks.length > 0) && <Rule />}
      {preview && <Preview pane={preview} />}
    </>
  );
}
