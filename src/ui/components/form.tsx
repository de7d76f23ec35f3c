import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { FormField, FormFields } from './form-fields.ts';
import { Rule } from './frame.tsx';
import { each, Label, Paragraph } from './label.tsx';
import { FILL, Line, Sized, useCanvas } from './regions.tsx';
import { TextArea, TextField } from './text-field.tsx';

const LABEL_WIDTH = 11;
/** What a short form keeps free for its error. */
const ERROR_LINES = 2;

function Field({ field, height, isFocused }: { field: FormField; height: number; isFocused: boolean }): ReactElement {
  const { theme } = useCanvas();
  const { label, editor, placeholder, note } = field;
  const input = { value: editor.value, hint: note ?? (editor.text ? undefined : placeholder), isFocused };
  return (
    <Box height={height} flexShrink={0} marginLeft={1}>
      <Line width={LABEL_WIDTH}>
        <Label text={label} style={isFocused ? { bold: true } : theme.muted} flexShrink={1} />
      </Line>
      {height > 1 ? (
        <Sized {...FILL}>
          <TextArea {...input} />
        </Sized>
      ) : (
        <Line {...FILL}>
          <TextField {...input} />
        </Line>
      )}
    </Box>
  );
}

interface FormProps {
  heading: string;
  form: FormFields;
  error?: string;
  /** In lines; by default, the whole canvas. A form that is taller shows the fields around the focused one. */
  maxHeight?: number;
}

export function Form(props: FormProps): ReactElement {
  const { theme, height } = useCanvas();
  const { heading, error, maxHeight = height } = props;
  const { fields, focused } = props.form;
  const room = Math.max(1, maxHeight - 1 - (error ? ERROR_LINES : 0));
  const first = Math.max(0, focused - room + 1);
  const spare = Math.max(0, room - fields.length);
  return (
    <Box flexDirection="column" flexShrink={0}>
      {maxHeight > 1 && <Rule label={heading} labelStyle={theme.accent} />}
      {each(fields.slice(first, first + room), (field, offset) => (
        <Field field={field} height={Math.min(field.height ?? 1, 1 + spare)} isFocused={first + offset === focused} />
      ))}
      {error && <Paragraph text={error} style={theme.states.error} />}
    </Box>
  );
}
