/** A pending request on the board. Whatever does not fit is counted and said to be missing. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { KeyHints } from '../../components/key-hints.tsx';
import { Label, TextLine } from '../../components/label.tsx';
import { List } from '../../components/list.tsx';
import { Clickable, FILL, Line, useCanvas } from '../../components/regions.tsx';
import { ScrollView, splitIntoRows } from '../../components/scroll-view.tsx';
import { TextField } from '../../components/text-field.tsx';
import type { QuestionProps, RequestProps } from './request-form.ts';

/** The heading and the buttons. */
const FIXED_LINES = 2;
const CRAMPED_LINES = 5;

function Options(props: { request: RequestProps; question: QuestionProps; height: number }): ReactElement {
  const { theme } = useCanvas();
  const { stage, typed } = props.request;
  const { options, allowsSeveral, selected, viewport } = props.question;
  return (
    <List
      items={[...options, 'other' as const]}
      selected={selected}
      viewport={viewport}
      maxHeight={props.height}
      row={(option, { isSelected }) => {
        const isFocused = isSelected && stage === 'answering';
        if (option === 'other')
          return (
            <Line>
              <Label text={options.length > 0 ? 'Other:' : 'Answer:'} style={theme.muted} marginX={1} />
              <TextField value={typed} isFocused={isFocused} />
            </Line>
          );
        const box = allowsSeveral ? `[${option.isTicked ? 'x' : ' '}]` : `(${isFocused ? '•' : ' '})`;
        return (
          <Line isSelected={isFocused}>
            <Label text={`${box} ${option.label}`} marginLeft={1} marginRight={2} flexShrink={1} />
            <Label text={option.description} style={theme.muted} {...FILL} />
          </Line>
        );
      }}
    />
  );
}

function Buttons({ stage, action, obstacle, question, typed }: RequestProps): ReactElement {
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
        <Label text={` Ctrl+y ${action ?? (question ? 'Answer' : 'Allow')} `} style={theme.alert} />
      </Clickable>
      {!action && (
        <Clickable target={{ kind: 'deny' }}>
          <Label text=" Ctrl+x Deny " style={theme.selected} />
        </Clickable>
      )}
    </Line>
  );
}

export function RequestView({ request }: { request: RequestProps }): ReactElement {
  const { theme, width, height } = useCanvas();
  // A line is left for the rule under it, if that can be spared.
  const maxHeight = height > CRAMPED_LINES ? height - 1 : height;
  const { heading, lines, omitted, viewport, question } = request;
  const rows = splitIntoRows(lines, Math.max(1, width - 2));
  const optionsHeight = question ? Math.min(question.options.length + 1, Math.max(1, maxHeight - FIXED_LINES - 1)) : 0;
  const textRoom = Math.max(1, maxHeight - FIXED_LINES - optionsHeight);
  const isCut = rows.length > textRoom || omitted > 0;
  const pageSize = isCut ? textRoom - 1 : textRoom;
  if (pageSize < 1 || maxHeight <= FIXED_LINES)
    return <TextLine text="too small for the request" style={theme.states.waiting} />;
  request.onShown();
  const hidden = `${Math.max(0, rows.length - pageSize)} lines${omitted > 0 ? ` and ${omitted} characters` : ''}`;
  return (
    <Box flexDirection="column" flexShrink={0}>
      <TextLine text={heading} style={theme.accent} />
      <ScrollView rows={rows} viewport={viewport} maxHeight={pageSize} marginLeft={1} />
      {isCut && <TextLine text={`… ${hidden} not shown · Shift+↑↓`} style={theme.states.waiting} />}
      {question && <Options request={request} question={question} height={optionsHeight} />}
      <Buttons {...request} />
    </Box>
  );
}
