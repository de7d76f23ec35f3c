/** A pending request on the board. Whatever does not fit is counted and said to be missing. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { KeyHints } from '../../components/key-hints.tsx';
import { each, Label, TextLine } from '../../components/label.tsx';
import { List } from '../../components/list.tsx';
import { Clickable, FILL, Line, useCanvas } from '../../components/regions.tsx';
import { TextField } from '../../components/text-field.tsx';
import type { QuestionProps, RequestProps } from './request-form.ts';
import { RequestText, requestRows } from './request-text.tsx';
import { notShown, Scrolled } from './scrolled.tsx';

/** Any more paths are counted on the last of these. */
const WARNING_LINES = 2;

interface OptionsProps {
  request: RequestProps;
  question: QuestionProps;
  height: number;
  /** They can be clicked. */
  isLive: boolean;
}

function Options(props: OptionsProps): ReactElement {
  const { theme } = useCanvas();
  const { stage, typed } = props.request;
  const { options, allowsSeveral, selected, viewport } = props.question;
  return (
    <List
      items={[...options, 'other' as const]}
      selected={selected}
      viewport={viewport}
      maxHeight={props.height}
      row={(option, { index, isSelected }) => {
        const isFocused = isSelected && stage === 'answering';
        const target = props.isLive ? ({ kind: 'row', index } as const) : undefined;
        if (option === 'other')
          return (
            <Line target={target}>
              <Label text={options.length > 0 ? 'Other:' : 'Answer:'} style={theme.muted} marginX={1} />
              <TextField value={typed} isFocused={isFocused} />
            </Line>
          );
        const box = allowsSeveral ? `[${option.isTicked ? 'x' : ' '}]` : `(${isFocused ? '•' : ' '})`;
        return (
          <Line isSelected={isFocused} target={target}>
            <Label text={`${box} ${option.label}`} marginLeft={1} marginRight={2} flexShrink={1} />
            <Label text={option.description} style={theme.muted} {...FILL} />
          </Line>
        );
      }}
    />
  );
}

function Buttons({ stage, allowLabel, canBeDenied, obstacle, question, typed }: RequestProps): ReactElement {
  const { theme } = useCanvas();
  if (obstacle) return <TextLine text={obstacle} style={theme.states.waiting} />;
  if (stage === 'denying')
    return (
      <Line>
        <Label text=" Deny " style={theme.alert} />
        <Label text="reason, if any:" style={theme.muted} marginX={1} />
        <TextField value={typed} />
      </Line>
    );
  if (stage === 'answering')
    return (
      <Line marginX={1}>
        <KeyHints
          hints={[
            ['↑↓', 'choose'],
            question?.allowsSeveral === true && ['Space', 'ticks'],
            ['Enter', 'answers'],
            ['Esc', 'cancels'],
          ]}
        />
      </Line>
    );
  return (
    <Line marginLeft={1}>
      <Clickable target={{ kind: 'allow' }} marginRight={2}>
        <Label text={` Ctrl+y ${allowLabel} `} style={theme.alert} />
      </Clickable>
      {canBeDenied && (
        <Clickable target={{ kind: 'deny' }}>
          <Label text=" Ctrl+x Deny " style={theme.selected} />
        </Clickable>
      )}
    </Line>
  );
}

/** A long path keeps its end, which names the file. */
function Outside({ paths }: { paths: string[] }): ReactElement {
  const { theme } = useCanvas();
  const style = { ...theme.states.error, bold: true };
  const more = paths.length - WARNING_LINES;
  return each(paths.slice(0, WARNING_LINES), (path, at) => (
    <Line marginX={1}>
      <Label text="! outside its directory: " style={style} />
      <Label text={path} style={style} cuts="start" flexShrink={1} />
      {more > 0 && at === WARNING_LINES - 1 && <Label text={` and ${more} more`} style={style} />}
    </Line>
  ));
}

interface RequestViewProps {
  request: RequestProps;
  /** In lines. */
  room: number;
  /** Its keys are the board's just now, and not those of a menu or a form. */
  hasButtons: boolean;
  scrollKeys?: string;
}

export function RequestView({ request, room, hasButtons, scrollKeys }: RequestViewProps): ReactElement {
  const { theme, width } = useCanvas();
  const { heading, lines, omitted, viewport, question, outside, obstacle } = request;
  const hasLastLine = hasButtons || obstacle !== undefined;
  const bodyRoom = room - 1 - Number(hasLastLine) - Math.min(outside.length, WARNING_LINES);
  const rows = requestRows(lines, Math.max(1, width - 2));
  const optionsHeight = question ? Math.min(question.options.length + 1, Math.max(1, bodyRoom - 1)) : 0;
  const textRoom = Math.max(1, bodyRoom - optionsHeight);
  const isCut = rows.length > textRoom || omitted > 0;
  const pageSize = isCut ? textRoom - 1 : textRoom;
  if (pageSize < 1 || bodyRoom < 1) return <TextLine text="too small for the request" style={theme.states.waiting} />;
  request.onShown();
  const { first, end } = viewport.fit(rows.length, pageSize);
  const hidden = `${Math.max(0, rows.length - pageSize)} lines${omitted > 0 ? ` and ${omitted} characters` : ''}`;
  return (
    <Box flexDirection="column" flexShrink={0}>
      <TextLine text={heading} style={theme.accent} />
      <Outside paths={outside} />
      <Scrolled isCut={isCut}>
        <RequestText rows={rows.slice(first, end)} />
        {isCut && <TextLine text={notShown(hidden, scrollKeys)} style={theme.states.waiting} />}
      </Scrolled>
      {question && <Options request={request} question={question} height={optionsHeight} isLive={hasButtons} />}
      {hasLastLine && <Buttons {...request} />}
    </Box>
  );
}
