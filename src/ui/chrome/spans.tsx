import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import type { Span } from './text.ts';

/** One line of styled text. The spans must be clean already. */
export function Spans({ spans }: { spans: Span[] }): ReactElement {
  return (
    <Text wrap="truncate">
      {spans.map(({ text, style }, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: each tree is rendered once, so nothing is ever reordered
        <Text key={position} {...style}>
          {text}
        </Text>
      ))}
    </Text>
  );
}

/** One row for each line, an empty one too. */
export function Lines({ lines }: { lines: Span[][] }): ReactElement[] {
  return lines.map((spans, position) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: as above
    <Box key={position} height={1} flexShrink={0}>
      <Spans spans={spans} />
    </Box>
  ));
}
