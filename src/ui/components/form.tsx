import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { FormField, FormFields } from './form-fields.ts';
import { each, Label, Paragraph, TextLine } from './label.tsx';
import { FILL, Line, Sized, useCanvas } from './regions.tsx';
import { TextArea, TextField } from './text-field.tsx';

const LABEL_WIDTH = 11;

function Field({ field, isFocused }: { field: FormField; isFocused: boolean }): ReactElement {
  const { theme } = useCanvas();
  const { label, editor, placeholder, note, height = 1 } = field;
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

export function Form({ heading, form, error }: { heading: string; form: FormFields; error?: string }): ReactElement {
  const { theme } = useCanvas();
  return (
    <Box flexDirection="column">
      <TextLine text={heading} style={theme.accent} />
      {each(form.fields, (field, index) => (
        <Field field={field} isFocused={index === form.focused} />
      ))}
      {error && <Paragraph text={error} style={theme.states.error} />}
    </Box>
  );
}
