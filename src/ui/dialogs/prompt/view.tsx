import type { ReactElement } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import { clean } from '../../chrome/text.ts';
import { Label } from '../../components/label.tsx';
import { useCanvas } from '../../components/regions.tsx';
import { TextField } from '../../components/text-field.tsx';
import type { PromptProps } from './prompt.ts';

const HINT = '  Enter accepts · Esc cancels ';

/** The hint and the completions get only the room that the typed text leaves. */
export function PromptView({ label, value, completions }: PromptProps): ReactElement {
  const { theme, width } = useCanvas();
  const spare = width - textWidth(clean(` ${label}${value.text}`)) - 1;
  return (
    <>
      <Label text={` ${label}`} style={theme.accent} maxWidth={Math.floor(width / 2)} />
      <TextField value={value} />
      {completions && <Label text={`  ${completions.join('  ')} `} style={theme.muted} maxWidth={spare} />}
      {!completions && spare >= HINT.length && <Label text={HINT} style={theme.muted} />}
    </>
  );
}
