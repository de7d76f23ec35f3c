import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { TextStyle } from '../theme.ts';
import type { Sized } from './layer.ts';
import { PANEL_MARGIN_COLS, PANEL_MARGIN_ROWS } from './panel-size.ts';
import { Lines, Spans } from './spans.tsx';
import type { Span } from './text.ts';

export interface PanelContent {
  heading: Span[];
  body: Span[][];
  footer: Span[];
  /** At the right of the footer. */
  position: Span[];
}

export interface PanelProps extends Sized, PanelContent {
  border: TextStyle;
}

/** A framed box over the panes. With no room for the frame, it shows the body alone. */
export function Panel({ width, height, border, heading, body, footer, position }: PanelProps): ReactElement {
  if (width <= PANEL_MARGIN_COLS || height <= PANEL_MARGIN_ROWS) {
    return (
      <Box width={width} height={height} flexDirection="column">
        <Lines lines={body} />
      </Box>
    );
  }
  return (
    <Box
      width={width}
      height={height}
      flexDirection="column"
      paddingX={1}
      borderStyle="round"
      borderColor={border.color}
    >
      <Lines lines={[heading]} />
      <Box flexGrow={1} flexDirection="column">
        <Lines lines={body} />
      </Box>
      <Box height={1} justifyContent="space-between" columnGap={1}>
        <Spans spans={footer} />
        <Box flexShrink={0}>
          <Spans spans={position} />
        </Box>
      </Box>
    </Box>
  );
}
