/** A pending request on the board. Whatever does not fit is counted and said to be missing. */
import type { RequestScene } from '../scene.ts';
import type { Theme } from '../theme.ts';
import { scrolledTo } from './board-size.ts';
import type { Line } from './painter.ts';
import { clean, clipped, highlighted, type Span, spansWidth, trailing, wrapped } from './text.ts';

/** Below the most that `wrapped` takes at once. */
const PIECE_LENGTH = 4096;

export interface RequestLines {
  lines: Line[];
  /** On the last line that takes text. */
  cursor?: { x: number; row: number };
  furthestScroll: number;
}

function textRows(text: string, width: number): string[] {
  return text
    .split('\n')
    .flatMap((line) =>
      (line.match(new RegExp(`.{1,${PIECE_LENGTH}}`, 'gsu')) ?? ['']).flatMap((piece) => wrapped(piece, width)),
    );
}

function formLines(
  { form, stage, typed }: RequestScene,
  theme: Theme,
  width: number,
  room: number,
): { rows: Span[][]; cursorRow?: number } {
  if (!form) return { rows: [] };
  const isOpen = stage === 'answering';
  const rows = form.options.map(({ label, description, isTicked }, at): Span[] => {
    const box = form.allowsSeveral ? `[${isTicked ? 'x' : ' '}]` : isOpen && at === form.cursor ? '(•)' : '( )';
    const name = { text: clipped(` ${box} ${label}  `, width) };
    const spans = [name, { text: clipped(description, width - spansWidth([name])), style: theme.muted }];
    return isOpen && at === form.cursor ? highlighted(spans, theme) : spans;
  });
  rows.push([
    { text: form.options.length > 0 ? ' Other: ' : ' Answer: ', style: theme.muted },
    { text: trailing(clean(typed), width - 10) },
  ]);
  const top = scrolledTo(0, form.cursor, room);
  return {
    rows: rows.slice(top, top + room),
    cursorRow: isOpen && form.cursor === form.options.length ? form.cursor - top : undefined,
  };
}

function actionSpans({ stage, action, obstacle, form, typed }: RequestScene, theme: Theme, width: number): Span[] {
  if (obstacle) return [{ text: clipped(` ${obstacle}`, width), style: theme.states.waiting }];
  if (action) return [{ text: ' ' }, { text: ` Ctrl+y ${action} `, style: theme.alert, target: { kind: 'allow' } }];
  if (stage === 'denying')
    return [
      { text: ' Deny ', style: theme.alert },
      { text: ' reason, if any: ', style: theme.muted },
      { text: trailing(clean(typed), width - 24) },
    ];
  if (stage === 'answering')
    return [
      { text: ` ↑↓ choose${form?.allowsSeveral ? ' · Space ticks' : ''} · Enter · Esc cancels`, style: theme.muted },
    ];
  return [
    { text: ' ' },
    { text: ` Ctrl+y ${form ? 'Answer' : 'Allow'} `, style: theme.alert, target: { kind: 'allow' } },
    { text: '  ' },
    { text: ' Ctrl+x Deny ', style: theme.selected, target: { kind: 'deny' } },
  ];
}

export function requestLines(request: RequestScene, theme: Theme, width: number, room: number): RequestLines {
  const rows = textRows(request.text, Math.max(1, width - 2));
  const form = formLines(request, theme, width, Math.max(1, room - 3));
  const space = Math.max(1, room - 2 - form.rows.length);
  const isCut = rows.length > space || request.omitted > 0;
  const page = isCut ? Math.max(0, space - 1) : space;
  const furthestScroll = Math.max(0, rows.length - page);
  const top = Math.min(request.top, furthestScroll);
  const hidden = `${rows.length - Math.min(page, rows.length)} lines${request.omitted > 0 ? ` and ${request.omitted} characters` : ''}`;
  const body: Span[][] = rows.slice(top, top + page).map((text) => [{ text: ` ${text}` }]);
  if (isCut) body.push([{ text: clipped(` … ${hidden} not shown · Shift+↑↓`, width), style: theme.states.waiting }]);

  const actions = actionSpans(request, theme, width);
  const spans = [
    [{ text: clipped(` ${request.heading}`, width), style: theme.accent }],
    ...body,
    ...form.rows,
    actions,
  ];
  const row =
    request.stage === 'denying'
      ? spans.length - 1
      : form.cursorRow === undefined
        ? undefined
        : 1 + body.length + form.cursorRow;
  return {
    lines: spans.map((left) => ({ left })),
    cursor: row === undefined ? undefined : { x: spansWidth(spans[row]), row },
    furthestScroll,
  };
}
