import type { ReactElement } from 'react';
import { Label } from '../../components/label.tsx';
import { useCanvas } from '../../components/regions.tsx';
import { TextField } from '../../components/text-field.tsx';
import type { TextStyle } from '../../theme.ts';
import { PagerView } from '../pager/view.tsx';
import type { ReviewProps } from './review.ts';

export function ReviewView({ reply, ...pager }: ReviewProps): ReactElement {
  const { muted, states } = useCanvas().theme;
  const styleBySign: Record<string, TextStyle | undefined> = { '+': states.done, '-': states.error };
  return (
    <PagerView
      {...pager}
      styleOf={(line) => styleBySign[pager.lines[line].charAt(0)]}
      footer={
        <>
          <Label text="Type yes to apply, or Esc: " style={muted} flexShrink={1} />
          <TextField value={reply} />
        </>
      }
    />
  );
}
