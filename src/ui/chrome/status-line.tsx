import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Sized } from './layer.ts';
import { Spans } from './spans.tsx';
import type { StatusContent } from './status-content.ts';

interface StatusLineProps extends Sized, StatusContent {
  surface?: string;
}

/** The bar, whatever it holds: tabs and totals, a message, a prompt or a question. */
export function StatusLine({ width, surface, left, right }: StatusLineProps): ReactElement {
  return (
    <Box width={width} height={1} backgroundColor={surface} justifyContent="space-between">
      <Spans spans={left} />
      <Spans spans={right} />
    </Box>
  );
}
