/** What is under the board's list: the selected agent's request, or its task and reply, and then its pane. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { AgentRow } from '../../agent-row.ts';
import { clean } from '../../chrome/text.ts';
import { Rule } from '../../components/frame.tsx';
import { each, Label, TextLine } from '../../components/label.tsx';
import type { PanePreview } from '../../components/pane-preview.ts';
import { Preview } from '../../components/preview.tsx';
import { FILL, Line, Sized, useCanvas } from '../../components/regions.tsx';
import { STATE_MARKS } from '../../theme.ts';
import { Exchange, type ExchangeRow, exchangeRows, LabelledRows } from './exchange.tsx';
import type { DetailsProps, ModeProps } from './props.ts';
import type { RequestProps } from './request-form.ts';
import { RequestView } from './request-view.tsx';

const MAX_SUBTASK_LINES = 5;
/** With fewer lines, a request has them all, and its task none. */
const TASK_BESIDE_REQUEST_FROM = 12;
/** From this many lines, a long reply takes only its share of them, and leaves the rest to the preview. */
const PREVIEW_FROM = 18;
const REPLY_SHARE = 0.67;
const MIN_PREVIEW_LINES = 2;
const SCROLL_KEYS: Partial<Record<ModeProps['kind'], string>> = { list: 'Shift+↑↓', menu: 'j k' };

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

interface DetailsViewProps extends DetailsProps {
  row: AgentRow;
  mode: ModeProps['kind'];
}

function Asked({ row: { task }, request, mode }: DetailsViewProps & { request: RequestProps }): ReactElement {
  const { height } = useCanvas();
  const hasTask = task !== undefined && height >= TASK_BESIDE_REQUEST_FROM;
  return (
    <>
      {hasTask && <LabelledRows rows={[{ label: 'Task', text: clean(task) }]} />}
      <RequestView
        request={request}
        room={height - Number(hasTask)}
        hasButtons={mode === 'list'}
        scrollKeys={SCROLL_KEYS[mode]}
      />
    </>
  );
}

function Said({ row, rows, viewport, preview, mode }: DetailsViewProps & { rows: ExchangeRow[] }): ReactElement {
  const { height } = useCanvas();
  const share = preview && height >= PREVIEW_FROM ? Math.floor(height * REPLY_SHARE) : height;
  const room = Math.max(1, share - Math.min(row.subtasks.length, MAX_SUBTASK_LINES));
  return (
    <>
      {rows.length > 0 && <Exchange rows={rows} viewport={viewport} room={room} scrollKeys={SCROLL_KEYS[mode]} />}
      <Subtasks subtasks={row.subtasks} />
    </>
  );
}

/** A line or two of a pane, between two rules, would only be clutter. */
function PreviewUnderText({ pane }: { pane: PanePreview }): ReactElement | undefined {
  if (useCanvas().height <= MIN_PREVIEW_LINES) return undefined;
  return (
    <>
      <Rule />
      <Preview pane={pane} />
    </>
  );
}

export function Details(props: DetailsViewProps): ReactElement {
  const { row, request, preview } = props;
  const { width } = useCanvas();
  const rows = request ? [] : exchangeRows(row, width);
  if (!request && rows.length + row.subtasks.length === 0)
    return <Box {...FILL}>{preview && <Preview pane={preview} />}</Box>;
  return (
    <>
      {request ? <Asked {...props} request={request} /> : <Said {...props} rows={rows} />}
      {preview && (
        <Sized {...FILL}>
          <PreviewUnderText pane={preview} />
        </Sized>
      )}
    </>
  );
}
