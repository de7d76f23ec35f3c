/** All text on its way to the screen goes through here, since Ink passes control characters on. */
import { Box, type BoxProps, Text } from 'ink';
import { createElement, Fragment, type ReactElement, type ReactNode } from 'react';
import { textWidth } from '../../vt/unicode/width.ts';
import { clean, type Span } from '../chrome/text.ts';
import type { TextStyle } from '../theme.ts';
import { type Canvas, FILL, Line, Tile, useCanvas } from './regions.tsx';

function styleOn({ textStyle }: Canvas, style: TextStyle | undefined): TextStyle | undefined {
  return textStyle ?? style;
}

/** A list of elements as children. A tree is rendered once and never updated, so they need no keys. */
export function each<Item>(items: readonly Item[], render: (item: Item, index: number) => ReactNode): ReactElement {
  return createElement(Fragment, null, ...items.map(render));
}

interface LabelProps extends BoxProps {
  text: string;
  style?: TextStyle;
  /** Ink's boxes have no such limit of their own. */
  maxWidth?: number;
  /** The end that gives way to an ellipsis. */
  cuts?: 'start' | 'end';
}

/** One line of text in a box, which keeps its width unless it is told to shrink. */
export function Label({ text, style, maxWidth, cuts = 'end', ...box }: LabelProps): ReactElement {
  const cleaned = clean(text);
  const width = maxWidth !== undefined && textWidth(cleaned) > maxWidth ? Math.max(0, maxWidth) : undefined;
  return (
    <Box flexShrink={0} width={width} {...box}>
      <Text wrap={`truncate-${cuts}`} {...styleOn(useCanvas(), style)}>
        {cleaned}
      </Text>
    </Box>
  );
}

/** One line of text in several styles. */
export function Spans({ spans }: { spans: Span[] }): ReactElement {
  const canvas = useCanvas();
  return (
    <Text wrap="truncate">
      {each(spans, ({ text, style }) => text && <Text {...styleOn(canvas, style)}>{clean(text)}</Text>)}
    </Text>
  );
}

/** A whole line that holds one text, a column in from the edge. */
export function TextLine({ text, style }: { text: string; style?: TextStyle }): ReactElement {
  return (
    <Line>
      <Label text={text} style={style} marginLeft={1} flexShrink={1} />
    </Line>
  );
}

function WrappedText({ text, style }: { text: string; style?: TextStyle }): ReactElement {
  const { height, cutLines = 0 } = useCanvas();
  const hasCount = cutLines > 0 && height > 1;
  return (
    <Box {...FILL} flexDirection="column">
      <Box height={hasCount ? height - 1 : height} overflowY="hidden">
        <Text {...style}>{clean(text)}</Text>
      </Box>
      {hasCount && <Label text={`… and ${cutLines + 1} more lines`} style={style} />}
    </Box>
  );
}

/** Text that Ink wraps at words. Lines that the box around it has no room for are counted. */
export function Paragraph({ text, style }: { text: string; style?: TextStyle }): ReactElement {
  return (
    <Tile sizedBy={<Text>{clean(text)}</Text>} flexShrink={0} marginX={1}>
      <WrappedText text={text} style={style} />
    </Tile>
  );
}
