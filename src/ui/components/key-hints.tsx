import { Box } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import { each, Label, Spans } from './label.tsx';
import { FILL, Line, useCanvas } from './regions.tsx';

export type KeyHint = [key: string, action: string];

/** Keys with what they do, most useful first. Those that do not fit wrap onto a line that is never shown. */
export function KeyHints({ hints }: { hints: (KeyHint | false)[] }): ReactElement {
  const { theme } = useCanvas();
  return (
    <Box {...FILL} flexWrap="wrap" columnGap={2}>
      {each(
        hints,
        (hint) => hint && <Spans spans={[{ text: hint[0] }, { text: ` ${hint[1]}`, style: theme.muted }]} />,
      )}
    </Box>
  );
}

/** The last line of a dialog. `position`, such as `3/50`, changes with most keys, so it is a tile of its own. */
export function Footer(props: { children: ReactNode; position?: string; marginX?: number }): ReactElement {
  const { children, position, marginX } = props;
  const { theme } = useCanvas();
  return (
    <Box height={1} flexShrink={0} marginX={marginX} columnGap={1}>
      <Line {...FILL}>{children}</Line>
      {position && (
        <Line width={position.length}>
          <Label text={position} style={theme.muted} />
        </Line>
      )}
    </Box>
  );
}
