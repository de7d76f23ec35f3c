import { Box } from 'ink';
import type { ReactElement } from 'react';
import { clean, trailing } from '../../chrome/text.ts';
import { Label } from '../../components/label.tsx';
import { Cursor, useCanvas } from '../../components/regions.tsx';

/** The end of a question says what to press, so this much of it is always shown. */
const KEPT_END_WIDTH = 8;

export function ConfirmView({ question }: { question: string }): ReactElement {
  const { alert } = useCanvas().theme;
  const text = clean(question);
  const end = trailing(text, KEPT_END_WIDTH);
  return (
    <>
      <Label text={` ${text.slice(0, text.length - end.length)}`} style={alert} flexShrink={1} />
      <Label text={`${end} `} style={alert} />
      <Box width={1} flexShrink={0}>
        <Cursor />
      </Box>
    </>
  );
}
