/** The panels at the foot of the board, one for each mode that has one. */
import { Box } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import { Form } from '../../components/form.tsx';
import { Rule } from '../../components/frame.tsx';
import type { KeyHint } from '../../components/key-hints.tsx';
import { each, Label, Paragraph, TextLine } from '../../components/label.tsx';
import { List } from '../../components/list.tsx';
import { Cursor, FILL, Line, Sized, useCanvas } from '../../components/regions.tsx';
import { TextArea, TextField } from '../../components/text-field.tsx';
import { typedRows, wrapWords } from '../../components/word-wrap.ts';
import type { Choice, PanelProps, PromptProps, QueueProps } from './props.ts';

/** The key, and the spaces around it and after the label. */
const CHOICE_MARGIN = 6;
const MENU_COLUMNS = 6;
const PROMPT_LINES = { least: 3, share: 0.4 };
const QUEUE_SHARE = 0.3;
/** With its rule, and a line for an error. */
const START_FORM_LINES = 10;
const QUEUE_NOTES = { queued: '', typing: 'being typed', 'in-doubt': 'may have been sent' };

interface Size {
  width: number;
  height: number;
}

export interface Panel {
  element: ReactElement;
  /** About how many lines it takes, which the list above it must know. */
  height: number;
  hints: KeyHint[];
}

function gridOf(choices: Choice[], width: number): { cellWidth: number; rowCount: number } {
  const cellWidth = Math.max(0, ...choices.map(({ label }) => textWidth(label))) + CHOICE_MARGIN;
  const columnCount = Math.max(1, Math.min(MENU_COLUMNS, Math.floor(width / cellWidth)));
  return { cellWidth: Math.min(cellWidth, width), rowCount: Math.ceil(choices.length / columnCount) };
}

/** They read down each column. A click on one gives its index, counted from `firstIndex`. */
function Choices(props: { choices: Choice[]; selected?: number; firstIndex?: number }): ReactElement {
  const { choices, selected, firstIndex = 0 } = props;
  const { theme, width } = useCanvas();
  const { cellWidth, rowCount } = gridOf(choices, width);
  return (
    <Box height={rowCount} flexShrink={0} flexDirection="column" flexWrap="wrap">
      <Cursor isVisible={false} />
      {each(choices, ({ key, label }, at) => (
        <Line width={cellWidth} isSelected={at === selected} target={{ kind: 'row', index: firstIndex + at }}>
          <Label text={key} style={theme.accent} marginLeft={1} marginRight={2} />
          <Label text={label} {...FILL} />
        </Line>
      ))}
    </Box>
  );
}

function Titled({ title, error, children }: { title: string; error?: string; children: ReactNode }): ReactElement {
  const { theme } = useCanvas();
  return (
    <Box flexDirection="column" flexShrink={0}>
      <Rule label={title} labelStyle={theme.accent} />
      {children}
      {error && <Paragraph text={error} style={theme.states.error} />}
    </Box>
  );
}

function promptPanel({ title, value, verb, error }: PromptProps, { width, height }: Size): Panel {
  const needed = typedRows(value.text, width - 2).length;
  const lines = Math.max(1, Math.min(Math.max(PROMPT_LINES.least, needed), Math.floor(height * PROMPT_LINES.share)));
  return {
    height: lines + 1,
    hints: [
      ['Enter', verb],
      ['\\ Enter', 'adds a line'],
      ['Esc', 'keeps the draft'],
    ],
    element: (
      <Titled title={title} error={error}>
        <Sized height={lines} flexShrink={0} marginX={1}>
          <TextArea value={value} hint={value.text ? undefined : 'It is typed once the agent is free.'} />
        </Sized>
      </Titled>
    ),
  };
}

function QueuedPrompts({ prompts, selected, viewport, lines }: QueueProps & { lines: number }): ReactElement {
  const { theme } = useCanvas();
  return (
    <List
      items={prompts ?? []}
      selected={selected}
      viewport={viewport}
      maxHeight={lines}
      empty={<TextLine text={prompts ? 'Nothing is queued.' : 'Reading…'} style={theme.muted} />}
      row={({ text, state }, { index, isSelected }) => (
        <Line isSelected={isSelected} target={{ kind: 'row', index }}>
          <Label text={String(index + 1)} style={theme.muted} marginLeft={1} marginRight={2} />
          <Label text={text.trim().replace(/\s*\n\s*/g, ' ↵ ')} {...FILL} />
          <Label
            text={QUEUE_NOTES[state]}
            style={theme.states.waiting}
            marginLeft={state === 'queued' ? 0 : 2}
            marginRight={1}
          />
        </Line>
      )}
    />
  );
}

function queuePanel(queue: QueueProps, { width, height }: Size): Panel {
  const { title, error, choices, prompts = [] } = queue;
  const lines = Math.max(1, Math.min(prompts.length, Math.floor(height * QUEUE_SHARE)));
  return {
    height: 2 + lines + gridOf(choices, width).rowCount,
    hints: [
      ['↑↓', 'choose'],
      ['Esc', 'goes back'],
    ],
    element: (
      <Titled title={title} error={error}>
        <QueuedPrompts {...queue} lines={lines} />
        <Box height={1} flexShrink={0} />
        <Choices choices={choices} firstIndex={prompts.length} />
      </Titled>
    ),
  };
}

/** `size` is that of the board, less its heading and footer. */
export function panelOf(mode: PanelProps, size: Size): Panel {
  switch (mode.kind) {
    case 'menu':
      return {
        height: 1 + gridOf(mode.choices, size.width).rowCount,
        hints: [
          ['Esc', 'goes back'],
          ['↑↓', 'choose'],
        ],
        element: (
          <Titled title={mode.title}>
            <Choices choices={mode.choices} selected={mode.selected} />
          </Titled>
        ),
      };
    case 'prompt':
      return promptPanel(mode, size);
    case 'queue':
      return queuePanel(mode, size);
    case 'rename':
      return {
        height: 2,
        hints: [
          ['Enter', 'renames'],
          ['Esc', 'cancels'],
        ],
        element: (
          <Titled title={mode.title} error={mode.error}>
            <Line marginX={1}>
              <TextField
                value={mode.value}
                hint={mode.value.text ? undefined : 'a name, or nothing for the automatic one'}
              />
            </Line>
          </Titled>
        ),
      };
    case 'confirm':
      return {
        height: 1 + wrapWords(mode.question, size.width - 2).length + gridOf(mode.choices, size.width).rowCount,
        hints: [['Esc', 'cancels']],
        element: (
          <Titled title={mode.title}>
            <Paragraph text={mode.question} />
            <Choices choices={mode.choices} />
          </Titled>
        ),
      };
    case 'start':
      return {
        height: START_FORM_LINES,
        hints: [
          ['Enter', 'starts'],
          ['Tab', 'next field'],
          ['Esc', 'cancels'],
        ],
        element: <Form {...mode} maxHeight={size.height} />,
      };
  }
}
