import { Box } from 'ink';
import type { ReactElement } from 'react';
import { Label } from '../../components/label.tsx';
import { FILL, useCanvas } from '../../components/regions.tsx';
import { TextField } from '../../components/text-field.tsx';
import type { TextStyle } from '../../theme.ts';
import { PagerView } from '../pager/view.tsx';
import type { ConsentProps } from './consent.ts';

/** `yes`, and the cursor. */
const REPLY_WIDTH = 4;

export function ConsentView({ reply, ...pager }: ConsentProps): ReactElement {
  const { muted, states } = useCanvas().theme;
  const styleBySign: Record<string, TextStyle | undefined> = { '+': states.done, '-': states.error };
  return (
    <PagerView
      {...pager}
      styleOf={(line) => styleBySign[pager.lines[line].charAt(0)]}
      footer={
        <>
          <Label text="Type yes to apply, or Esc: " style={muted} flexShrink={1} />
          <Box {...FILL} minWidth={REPLY_WIDTH}>
            <TextField value={reply} />
          </Box>
        </>
      }
    />
  );
}
