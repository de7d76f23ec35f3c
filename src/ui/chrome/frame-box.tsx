import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Sized } from './layer.ts';

export type FrameLines = 'round' | 'single' | 'double' | 'bold' | 'classic';

/** An empty box. What it holds is drawn over it line by line, so that a change renders one line and not the box. */
export function FrameBox({ width, height, color, lines }: Sized & { color?: string; lines: FrameLines }): ReactElement {
  return <Box width={width} height={height} borderStyle={lines} borderColor={color} />;
}
