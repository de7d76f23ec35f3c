import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../vt/unicode/width.ts';
import { each, Label, Spans } from '../components/label.tsx';
import { Clickable, FILL, type TileStyle, useCanvas } from '../components/regions.tsx';
import type { Message, Scene, StatusScene } from '../scene.ts';
import { STATE_MARKS, type Theme } from '../theme.ts';
import { statusContent } from './status-content.ts';
import { type Span, spansWidth } from './text.ts';

/** A row of spans. Neighbours that share a click target share a box, so that Ink says where the target is. */
export function ClickableSpans({ spans }: { spans: Span[] }): ReactElement {
  const runs: Span[][] = [];
  for (const span of spans.filter(({ text }) => text)) {
    const run = runs.at(-1);
    if (run && run[0].target === span.target) run.push(span);
    else runs.push([span]);
  }
  return each(runs, (run) =>
    run[0].target ? (
      <Clickable target={run[0].target}>
        <Spans spans={run} />
      </Clickable>
    ) : (
      <Spans spans={run} />
    ),
  );
}

/** What fits is decided in here, so that it is decided only when the tile is painted. */
export function StatusLine({ status }: { status: StatusScene }): ReactElement {
  const { theme, width } = useCanvas();
  const { left, right } = statusContent(status, theme, width);
  return (
    <>
      <ClickableSpans spans={left} />
      <Box {...FILL} />
      <ClickableSpans spans={right} />
    </>
  );
}

export function messageLook({ messageStyle }: Scene, theme: Theme): TileStyle {
  return { background: messageStyle ? messageStyle.backgroundColor : theme.surface, textStyle: messageStyle };
}

/** A message takes the place of the tabs, and leaves the count of waiting agents if both fit. */
export function MessageLine({ message, waiting }: { message: Message; waiting: Span[] }): ReactElement {
  const { theme, width } = useCanvas();
  const text = ` ${message.isError ? `${STATE_MARKS.error} ` : ''}${message.text}`;
  return (
    <>
      <Label text={text} style={{ ...(message.isError && theme.states.error), bold: true }} {...FILL} />
      {textWidth(text) + spansWidth(waiting) < width && <ClickableSpans spans={waiting} />}
    </>
  );
}
