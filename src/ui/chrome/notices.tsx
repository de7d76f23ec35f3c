/** Notices of agents, as one line or as a panel. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import wrapAnsi from 'wrap-ansi';
import { textWidth } from '../../vt/unicode/width.ts';
import { Frame } from '../components/frame.tsx';
import { each, Spans } from '../components/label.tsx';
import { FILL, Line, useCanvas } from '../components/regions.tsx';
import type { Notice, Notices } from '../scene.ts';
import { STATE_MARKS, type Theme } from '../theme.ts';
import { clean, clipped, type Span, spansWidth } from './text.ts';

/** A notice is cut to fit the status line only if it keeps this much of its text. */
const MIN_TEXT_WIDTH = 40;
const MAX_PANEL_WIDTH = 100;
/** What the frame and its padding take across, and what the frame takes down. */
const PANEL_MARGIN = { width: 4, height: 2 };
const TEXT_INDENT = '  ';
const MAX_TEXT_LINES = 4;

function headSpans({ state, headline }: Notice, theme: Theme): Span[] {
  const mark = state ? [{ text: STATE_MARKS[state], style: theme.states[state] }, { text: ' ' }] : [];
  return [...mark, { text: clean(headline), style: { bold: true } }];
}

/** On one line of at most `width` cells, unless its headline alone is wider. */
function lineSpans(notice: Notice, theme: Theme, width: number): Span[] {
  const head = headSpans(notice, theme);
  const text = clipped(notice.text, width - spansWidth(head) - 2);
  return text.length > 1 ? [...head, { text: `: ${text}` }] : head;
}

function hintSpans({ jumpKeys }: Notices, theme: Theme): Span[] {
  return jumpKeys ? [{ text: ` · ${clean(jumpKeys)}`, style: theme.muted }] : [];
}

/** A single notice as a padded line of at most `width` cells. Undefined if too little of it would be left. */
export function noticeLine(notices: Notices, theme: Theme, width: number): Span[] | undefined {
  const [notice] = notices.items;
  if (notices.heading || notices.items.length > 1) return undefined;
  const hint = hintSpans(notices, theme);
  const room = width - spansWidth(hint) - 2;
  const least = Math.min(MIN_TEXT_WIDTH, textWidth(clean(notice.text)));
  if (spansWidth(headSpans(notice, theme)) + (least && least + 2) > room) return undefined;
  return [{ text: ' ' }, ...lineSpans(notice, theme, room), ...hint, { text: ' ' }];
}

/** On one line if it fits, and otherwise with up to `textLines` of its text below its headline. */
function wrapped(notice: Notice, theme: Theme, width: number, textLines: number): Span[][] {
  const whole = lineSpans(notice, theme, Number.POSITIVE_INFINITY);
  if (textLines === 0 || spansWidth(whole) <= width) return [lineSpans(notice, theme, width)];
  const room = Math.max(1, width - TEXT_INDENT.length);
  const lines = wrapAnsi(clean(notice.text), room, { hard: true }).split('\n');
  const shown = [...lines.slice(0, textLines - 1), clipped(lines.slice(textLines - 1).join(' '), room)];
  return [headSpans(notice, theme), ...shown.filter(Boolean).map((text) => [{ text: TEXT_INDENT + text }])];
}

/** Every notice gets a line before any gets a second. */
function panelLines({ items, boardKeys }: Notices, theme: Theme, width: number, height: number): Span[][] {
  for (let textLines = MAX_TEXT_LINES; textLines >= 0; textLines--) {
    const lines = items.slice(0, height + 1).flatMap((notice) => wrapped(notice, theme, width, textLines));
    if (lines.length <= height) return lines;
  }
  const shown = items.slice(0, Math.max(0, height - 1));
  const rest = `and ${items.length - shown.length} more${boardKeys ? ` · ${clean(boardKeys)} lists them` : ''}`;
  return [...shown.map((notice) => lineSpans(notice, theme, width)), [{ text: rest, style: theme.muted }]];
}

/** In the corner of the canvas that touches the right end of the status line. It takes no keys. */
export function NoticePanel({ notices, isOnTop }: { notices: Notices; isOnTop: boolean }): ReactElement {
  const { theme, width, height } = useCanvas();
  const room = Math.min(width, MAX_PANEL_WIDTH) - PANEL_MARGIN.width;
  const lines = panelLines(notices, theme, room, height - PANEL_MARGIN.height);
  const footnote = notices.jumpKeys && `${notices.jumpKeys} visits each`;
  const captions = [notices.heading, footnote].map((text = '') => textWidth(text) + 2);
  return (
    <Box {...FILL} justifyContent="flex-end" alignItems={isOnTop ? 'flex-start' : 'flex-end'}>
      <Frame
        width={Math.min(room, Math.max(...captions, ...lines.map(spansWidth))) + PANEL_MARGIN.width}
        height={lines.length + PANEL_MARGIN.height}
        title={notices.heading}
        footnote={footnote}
        hidesCursor={false}
      >
        {each(lines, (spans) => (
          <Line marginX={1}>
            <Spans spans={spans} />
          </Line>
        ))}
      </Frame>
    </Box>
  );
}
