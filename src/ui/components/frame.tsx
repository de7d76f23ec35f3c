/** Borders, rules and the framed panel. */
import { Box, type BoxProps } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import { textWidth } from '../../vt/unicode/width.ts';
import { clean } from '../chrome/text.ts';
import type { TextStyle, Theme } from '../theme.ts';
import { Footer } from './key-hints.tsx';
import { Label } from './label.tsx';
import { type BoxWithChildren, Cursor, FILL, Line, Opaque, Tile, useCanvas } from './regions.tsx';

const WHOLE_PARENT = { position: 'absolute', width: '100%', height: '100%' } as const;

/** Props for a box that is one muted line, along the given side. */
export function mutedEdge({ muted }: Theme, side: 'top' | 'left'): BoxProps {
  return {
    borderStyle: 'single',
    borderColor: muted.color,
    borderDimColor: muted.dimColor,
    borderTop: side === 'top',
    borderLeft: side === 'left',
    borderRight: false,
    borderBottom: false,
  };
}

/** The label is a tile of its own, since it is short and may change with every key. */
export function Rule({ label, labelStyle }: { label?: string; labelStyle?: TextStyle }): ReactElement {
  const { theme } = useCanvas();
  const text = label ? clean(`─ ${label} `) : '';
  return (
    <Box height={1} flexShrink={0}>
      <Tile {...WHOLE_PARENT}>
        <Box {...FILL} {...mutedEdge(theme, 'top')} />
      </Tile>
      <Line width={textWidth(text)} flexShrink={1}>
        <Label text={text.slice(0, 1)} style={theme.muted} />
        <Label text={text.slice(1)} style={labelStyle ?? theme.muted} flexShrink={1} />
      </Line>
    </Box>
  );
}

/** A row of a frame's border, with or without text on it. */
function Caption({ text = '' }: { text?: string }): ReactElement {
  const { theme } = useCanvas();
  const padded = text && ` ${clean(text).trim()} `;
  return (
    <Box height={1} flexShrink={0} marginX={2}>
      <Line width={textWidth(padded)} flexShrink={1}>
        <Label text={padded} style={theme.accent} flexShrink={1} />
      </Line>
    </Box>
  );
}

interface FrameProps extends BoxWithChildren {
  /** `blank` keeps the border's room and draws nothing in it. */
  border?: BoxProps['borderStyle'] | 'blank';
  title?: string;
  /** On the bottom border. */
  footnote?: string;
  /** False for a frame that leaves the keys to the pane. */
  hidesCursor?: boolean;
}

/** A box over the panes, which hides their cursor. The border is one tile, so a change inside does not paint it again. */
export function Frame(props: FrameProps): ReactElement {
  const { border = 'round', title, footnote, hidesCursor = true, children, ...box } = props;
  const { theme } = useCanvas();
  return (
    <Opaque {...box}>
      {hidesCursor && <Cursor isVisible={false} />}
      {border !== 'blank' && (
        <Tile {...WHOLE_PARENT}>
          <Box {...FILL} borderStyle={border} borderColor={theme.accent.color} />
        </Tile>
      )}
      <Caption text={title} />
      <Box {...FILL} flexDirection="column" marginX={1}>
        {children}
      </Box>
      <Caption text={footnote} />
    </Opaque>
  );
}

/** What a panel takes around its body: the border, and padding at the sides or the heading and footer. */
export const PANEL_MARGIN = 4;

interface PanelProps {
  /** Of the whole panel. The canvas may allow less. */
  width: number;
  height: number;
  heading: ReactNode;
  footer: ReactNode;
  position?: string;
  children: ReactNode;
}

/** A frame in the middle of the canvas. With no room for a frame, the body stands alone. */
export function Panel({ width, height, heading, footer, position, children }: PanelProps): ReactElement {
  const canvas = useCanvas();
  if (canvas.width <= PANEL_MARGIN || canvas.height <= PANEL_MARGIN) return <Opaque {...FILL}>{children}</Opaque>;
  return (
    <Box {...FILL} justifyContent="center" alignItems="center">
      <Frame width={Math.min(width, canvas.width)} height={Math.min(height, canvas.height)}>
        <Box {...FILL} flexDirection="column" marginX={1}>
          <Line>{heading}</Line>
          <Box {...FILL} flexDirection="column">
            {children}
          </Box>
          <Footer position={position}>{footer}</Footer>
        </Box>
      </Frame>
    </Box>
  );
}
