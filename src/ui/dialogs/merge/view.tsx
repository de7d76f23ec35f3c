import { Box } from 'ink';
import type { ReactElement } from 'react';
import { PANEL_MARGIN, Panel, Rule } from '../../components/frame.tsx';
import { type KeyHint, KeyHints } from '../../components/key-hints.tsx';
import { each, Label } from '../../components/label.tsx';
import { Cursor, FILL, Line, Opaque, Sized, useCanvas } from '../../components/regions.tsx';
import { ScrollView, splitIntoRows } from '../../components/scroll-view.tsx';
import { TextArea } from '../../components/text-field.tsx';
import { wrapWords } from '../../components/word-wrap.ts';
import { FIELDS, type MergeProps } from './merge.ts';

const PANEL_WIDTH = 100;
/** The size stays the same from the plan to the end, so that nothing jumps. */
const PANEL_HEIGHT = 23;
const LABEL_WIDTH = 9;
const MESSAGE_LINES = 2;
/** The message, the two choices and the rule. */
const FORM_LINES = MESSAGE_LINES + 3;

const CHOICES = {
  squashes: ['Squash', 'into one commit'],
  removes: ['Remove', 'panes, worktree and branch'],
} as const;

function FieldLabel({ text, isFocused }: { text: string; isFocused: boolean }): ReactElement {
  const { theme } = useCanvas();
  return <Label text={text} style={isFocused ? { bold: true } : theme.muted} width={LABEL_WIDTH} />;
}

function Choice(props: { field: keyof typeof CHOICES; isOn: boolean; isFocused: boolean }): ReactElement {
  const { field, isOn, isFocused } = props;
  const [label, meaning] = CHOICES[field];
  const { theme } = useCanvas();
  return (
    <Line target={{ kind: 'row', index: FIELDS.indexOf(field) }}>
      <FieldLabel text={label} isFocused={isFocused} />
      <Label text="[" />
      <Box width={1} flexShrink={0}>
        {isFocused && <Cursor />}
        <Label text={isOn ? 'x' : ' '} />
      </Box>
      <Label text="] " />
      <Label text={meaning} style={isOn ? undefined : theme.muted} flexShrink={1} />
    </Line>
  );
}

function hintsFor({ stage, focused, canHandOver }: MergeProps, scrolls: boolean): (KeyHint | false)[] {
  if (stage === 'running') return [['Esc', 'stops, and takes it back']];
  return [
    canHandOver && ['C-t', 'tells the agent'],
    stage !== 'failed' && ['Enter', 'merges'],
    ['Esc', 'closes'],
    stage === 'failed' && ['Enter', 'plans again'],
    focused === 'message' ? ['Tab', 'moves'] : ['Space', 'sets'],
    scrolls && ['PgUp PgDn', 'scroll'],
    focused === 'message' && ['C-j', 'new line'],
  ];
}

export function MergeView(props: MergeProps): ReactElement {
  const { stage, status, viewport } = props;
  const canvas = useCanvas();
  const { theme } = canvas;
  const room = Math.max(1, Math.min(PANEL_WIDTH, canvas.width) - PANEL_MARGIN);
  const height = Math.min(PANEL_HEIGHT, canvas.height);
  const focused = stage === 'running' ? undefined : props.focused;
  const failure = stage === 'failed' ? wrapWords(status, room) : [];
  const pageSize = Math.max(1, height - PANEL_MARGIN - FORM_LINES - failure.length);
  // While it runs, only the end is in view, and a long output is not wrapped again with every tick.
  const body = stage === 'running' ? props.body.split('\n').slice(-pageSize).join('\n') : props.body;
  const rows = body ? splitIntoRows(wrapWords(body, room), room) : [];
  viewport.fit(rows.length, pageSize);
  if (stage === 'running') viewport.scrollToEnd();
  const { first, end } = viewport.fit(rows.length, pageSize);
  const scrolls = rows.length > pageSize && stage !== 'running';
  const panel = (
    <Panel
      width={room + PANEL_MARGIN}
      height={height}
      heading={<Label text={props.title} style={theme.accent} flexShrink={1} />}
      footer={<KeyHints hints={hintsFor(props, scrolls)} />}
      position={scrolls ? `${first + 1}-${end}/${rows.length}` : undefined}
    >
      <Box height={MESSAGE_LINES} flexShrink={0}>
        <Line width={LABEL_WIDTH} target={{ kind: 'row', index: FIELDS.indexOf('message') }}>
          <FieldLabel text="Message" isFocused={focused === 'message'} />
        </Line>
        <Sized {...FILL}>
          <TextArea
            value={props.message}
            hint={props.message.text ? undefined : props.defaultMessage}
            isFocused={focused === 'message'}
          />
        </Sized>
      </Box>
      <Choice field="squashes" isOn={props.squashes} isFocused={focused === 'squashes'} />
      <Choice field="removes" isOn={props.removes} isFocused={focused === 'removes'} />
      <Rule
        label={stage === 'failed' ? 'not merged' : status}
        labelStyle={stage === 'failed' ? theme.states.error : theme.accent}
      />
      {each(failure, (text) => (
        <Line>
          <Label text={text} style={theme.states.error} />
        </Line>
      ))}
      <ScrollView rows={rows} viewport={viewport} maxHeight={pageSize} />
    </Panel>
  );
  return props.coversWindow ? <Opaque {...FILL}>{panel}</Opaque> : panel;
}
