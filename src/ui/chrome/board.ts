/** The board of agents, and its narrow form at the side of the screen. */

import type { Rect } from '../../layout/tree.ts';
import { textWidth } from '../../vt/unicode/width.ts';
import type { AgentRow, BoardScene, SidebarScene } from '../scene.ts';
import { markStyle, STATE_MARKS, type Theme } from '../theme.ts';
import { boardPage, linesPerAgent } from './board-size.ts';
import { fieldLines } from './form.ts';
import type { Line, Painter } from './painter.ts';
import { paintPreview } from './preview.ts';
import { requestLines } from './request.ts';
import { totalSpans } from './status-content.ts';
import { clean, clipped, highlighted, padded, type Span, spansWidth, spelledOut, trailing, wrapped } from './text.ts';

const STATE_WIDTH = 7;
const AGE_WIDTH = 5;
const MAX_SUBTASK_LINES = 5;
const MAX_FAULT_LINES = 3;

function stateSpan({ mark, binding, isStale }: AgentRow, theme: Theme, withWord = true): Span {
  const word = withWord ? ` ${(mark?.state ?? (binding ? '' : 'closed')).padEnd(STATE_WIDTH)}` : '';
  return {
    text: ` ${mark ? STATE_MARKS[mark.state] : ' '}${word} `,
    style: mark && !isStale ? markStyle(theme, mark) : theme.muted,
  };
}

function extras({ mark, subtasks, binding, isStale }: AgentRow): string {
  const count = subtasks.length;
  const parts = [
    mark?.progress !== undefined && `${mark.progress}%`,
    count > 0 && `${count} subtask${count > 1 ? 's' : ''}`,
    isStale ? 'stale' : mark?.unseen && 'new',
    binding && binding[0].toUpperCase() + binding.slice(1),
  ];
  return parts
    .filter(Boolean)
    .map((part) => ` ${part} `)
    .join('');
}

/** The last span gives way to `right`, and the line is filled to `width`. */
function filledLine(spans: Span[], right: Span[], width: number): Span[] {
  const last = spans[spans.length - 1];
  const room = width - spansWidth([...spans.slice(0, -1), ...right]);
  return room < 0 ? spans : [...spans.slice(0, -1), { ...last, text: padded(last.text, room) }, ...right];
}

function twoLines(row: AgentRow, theme: Theme, width: number, withWord: boolean): Span[][] {
  const { muted } = theme;
  const name = { text: clipped(row.agent, 12), style: { bold: true } };
  const place = { text: ` ${row.place}`, style: muted };
  const second = [
    { text: '   ' },
    row.summary ? { text: row.summary } : { text: withWord ? row.where : (row.mark?.state ?? ''), style: muted },
  ];
  return [
    filledLine(
      [stateSpan(row, theme, withWord), name, place],
      [{ text: ` ${row.age} `, style: muted, ticks: true }],
      width,
    ),
    filledLine(second, [{ text: extras(row) || ' ', style: muted }], width),
  ];
}

function oneLine(row: AgentRow, widths: number[], theme: Theme, width: number): Span[][] {
  const [agent, place, where] = [row.agent, row.place, row.where].map(
    (text, column) => `${padded(text, widths[column])}  `,
  );
  const spans = [
    stateSpan(row, theme),
    { text: `${row.age.padStart(AGE_WIDTH)}  `, style: theme.muted, ticks: true },
    { text: agent, style: { bold: true } },
    { text: place },
    { text: where, style: theme.muted },
    { text: row.summary },
  ];
  return [filledLine(spans, [{ text: extras(row), style: theme.muted }], width)];
}

function listLines({ rows: all, top, selected, rect, query, isGrouped }: BoardScene, theme: Theme): Line[] {
  const { width } = rect;
  // Under its heading, a repository's name would only take room from its branch.
  const rows = all.map((row) =>
    isGrouped && row.repository ? { ...row, where: row.where.replace(/^.*? \((\S*)\)(?= [+\d]|$)/, '$1') } : row,
  );
  if (rows.length === 0) {
    const text = query ? 'No agent matches.' : 'No agents yet. Start one in any pane, or with Ctrl+t.';
    return [{ left: [{ text: ` ${text}`, style: theme.muted }] }];
  }
  const widths = (['agent', 'place', 'where'] as const).map((field, column) =>
    Math.min(
      Math.floor(width * [0.14, 0.16, 0.22][column]),
      Math.max(...rows.map((row) => textWidth(clean(row[field])))),
    ),
  );
  const linesOf = (first: number, end: number): Line[] =>
    rows.slice(first, end).flatMap((row, offset) => {
      const at = first + offset;
      const spans = linesPerAgent(width) === 1 ? oneLine(row, widths, theme, width) : twoLines(row, theme, width, true);
      const lines = spans.map(
        (left): Line => ({
          left: at === selected ? highlighted(left, theme) : left,
          target: { kind: 'pane', id: row.paneId },
        }),
      );
      const startsGroup = isGrouped && (offset === 0 || rows[at - 1].repository !== row.repository);
      const heading = {
        left: [{ text: clipped(` ${row.repository ?? 'No repository'}`, width), style: theme.accent }],
      };
      return startsGroup ? [heading, ...lines] : lines;
    });
  // Headings take the room of rows, and never that of the selected one.
  let [first, end] = [top, top + boardPage(rect)];
  const excess = (): number =>
    (isGrouped
      ? rows.slice(first, end).filter((row, at) => at === 0 || row.repository !== rows[first + at - 1].repository)
          .length
      : 0) -
    (boardPage(rect) - rows.slice(first, end).length) * linesPerAgent(width);
  while (excess() > 1 && end - first > 1) {
    if (end - 1 > selected) end--;
    else first++;
  }
  return linesOf(first, end);
}

/** What the list has no room for: the whole message, and the subtasks. */
function detailLines(row: AgentRow, theme: Theme, width: number, room: number): Line[] {
  const fitsInList = textWidth(row.summary) < (linesPerAgent(width) === 1 ? width * 0.3 : width - 16);
  const message = fitsInList ? [] : wrapped(row.summary, width - 2);
  if (message.length > room) message.splice(room - 1, message.length, `… and ${message.length - room + 1} more lines`);
  const hidden = row.subtasks.length > MAX_SUBTASK_LINES ? row.subtasks.length - MAX_SUBTASK_LINES + 1 : 0;
  const subtasks = row.subtasks
    .slice(0, row.subtasks.length - hidden)
    .map(({ mark, text }) => [
      { text: ` ${STATE_MARKS[mark.state]} `, style: theme.states[mark.state] },
      { text: clipped(text + (mark.progress === undefined ? '' : ` ${mark.progress}%`), width - 4) },
    ]);
  const more = hidden > 0 ? [[{ text: `   and ${hidden} more`, style: theme.muted }]] : [];
  return [...message.map((text) => [{ text: ` ${text}`, style: { bold: true } }]), ...subtasks, ...more].map(
    (left) => ({ left }),
  );
}

export function rule(label: string, theme: Theme, width: number): Line {
  const text = clipped(label && `─ ${label} `, width);
  return { left: [{ text: text + '─'.repeat(width - textWidth(text)), style: theme.muted }] };
}

/** Keys with what they do, as many as fit. */
export function footerLine(
  hints: [key: string, action: string][],
  position: string,
  theme: Theme,
  width: number,
): Line {
  const right = [{ text: position && `${position} `, style: theme.muted }];
  const left: Span[] = [];
  for (const [key, action] of hints) {
    const spans = [{ text: ` ${key} ` }, { text: `${action} `, style: theme.muted }];
    if (spansWidth([...left, ...spans, ...right]) <= width) left.push(...spans);
  }
  return { left, right };
}

/** The top line of a list that fills `rect`, with the cursor after what has been typed. */
export function queryHeading(painter: Painter, rect: Rect, title: string, query: string, placeholder: string): Span[] {
  const { accent, muted } = painter.theme;
  const label = ` ${clipped(title, rect.width >> 1)} › `;
  const typed = [{ text: label, style: accent }, { text: trailing(clean(query), rect.width - textWidth(label) - 1) }];
  painter.cursor = { x: rect.x + spansWidth(typed), y: rect.y, visible: true };
  return query ? typed : [...typed, { text: placeholder, style: muted }];
}

function paintTyping(painter: Painter, { rect, preview, leaveKey }: BoardScene, row: AgentRow): void {
  const { theme } = painter;
  const heading = filledLine(
    [stateSpan(row, theme), { text: `${row.agent} ${row.place}`, style: { bold: true } }],
    [],
    rect.width,
  );
  painter.line(rect, 0, { left: heading, surface: theme.surface });
  if (preview) paintPreview(painter, { ...rect, y: rect.y + 1, height: rect.height - 2 }, preview, true);
  const left = [
    { text: ' Typing ', style: theme.alert },
    ...footerLine([[spelledOut(leaveKey), 'back to the board']], '', theme, rect.width - 8).left,
  ];
  painter.line(rect, rect.height - 1, { left });
}

function hintsFor({ form, isAlone, isGrouped, rows, selected }: BoardScene): [string, string][] {
  const isRemote = (rows.at(selected)?.paneId ?? 0) < 0;
  const hints = form
    ? ['Enter starts', 'Tab next field', 'Esc cancels']
    : [
        isRemote ? !isAlone && 'Enter opens through ssh' : `Enter ${isAlone ? 'types here' : 'jumps'}`,
        !isAlone && !isRemote && 'Tab types here',
        `Esc ${isAlone ? 'quits' : 'closes'}`,
        '↑↓ choose',
        'Ctrl+t new',
        !isAlone && 'Ctrl+s sidebar',
        rows.some(({ repository }) => repository) && `Ctrl+r by ${isGrouped ? 'urgency' : 'repository'}`,
      ];
  return hints.flatMap((hint) =>
    hint ? [[hint.slice(0, hint.indexOf(' ')), hint.slice(hint.indexOf(' ') + 1)] as [string, string]] : [],
  );
}

export function paintBoard(painter: Painter, board: BoardScene): void {
  const { theme } = painter;
  const { rect, rows, selected, query, preview } = board;
  const row = rows.at(selected);
  painter.blank(rect);
  if (board.isTyping && row) {
    paintTyping(painter, board, row);
    return;
  }
  const left = queryHeading(painter, rect, 'Agents', query, 'type to filter');
  const totals = totalSpans(board.totals, undefined, theme);
  const right = [totals, totals.slice(0, 1)].find((spans) => spansWidth([...left, ...spans]) < rect.width);

  const faults =
    board.faults.length > MAX_FAULT_LINES
      ? [
          ...board.faults.slice(0, MAX_FAULT_LINES - 1),
          `and ${board.faults.length - MAX_FAULT_LINES + 1} more; see qtm list-hosts`,
        ]
      : board.faults;
  const faultLines = faults.map(
    (text): Line => ({ left: [{ text: clipped(` ! ${text}`, rect.width), style: theme.states.error }] }),
  );
  const lines = [{ left, right, surface: theme.surface }, ...faultLines, ...listLines(board, theme)];
  const formLines = board.form && fieldLines(board.form, theme, rect.width);
  // A form takes its room from the list.
  if (formLines) lines.splice(Math.max(1, rect.height - formLines.lines.length - 3));
  // What an agent asks may take all the room of the preview, less the two rules and the footer.
  const room = Math.max(1, rect.height - lines.length - 3);
  const asked = formLines ?? (board.request && requestLines(board.request, theme, rect.width, room));
  const details = asked?.lines ?? (row ? detailLines(row, theme, rect.width, room).slice(0, room) : []);
  painter.furthestScroll = asked?.furthestScroll ?? 0;
  if (asked?.cursor)
    painter.cursor = { x: rect.x + asked.cursor.x, y: rect.y + lines.length + 1 + asked.cursor.row, visible: true };
  if (row || board.form)
    lines.push(rule(row && !board.form ? `${row.place} · ${row.where}` : '', theme, rect.width), ...details);
  if (details.length > 0) lines.push(rule('', theme, rect.width));
  for (const [position, line] of lines.entries()) painter.line(rect, position, line);
  if (preview)
    paintPreview(painter, { ...rect, y: rect.y + lines.length, height: rect.height - lines.length - 1 }, preview);

  const position = rows.length > boardPage(rect) && !board.form ? `${selected + 1}/${rows.length}` : '';
  painter.line(rect, rect.height - 1, footerLine(hintsFor(board), position, theme, rect.width));
}

export function paintSidebar(painter: Painter, { rect, rows, activePaneId }: SidebarScene): void {
  const { theme } = painter;
  const width = rect.width - 1;
  const shown = rows.slice(0, Math.floor((rect.height - 1) / 2));
  const hidden = rows.length - shown.length;
  const heading = filledLine(
    [{ text: ' Agents', style: theme.accent }],
    [{ text: hidden > 0 ? `+${hidden} more ` : '', style: theme.muted }],
    width,
  );
  const lines: Line[] = shown.flatMap((row) =>
    twoLines(row, theme, width, false).map(
      (spans): Line => ({
        left: row.paneId === activePaneId ? highlighted(spans, theme) : spans,
        target: { kind: 'pane', id: row.paneId },
      }),
    ),
  );
  lines.unshift({ left: heading });
  if (rows.length === 0) lines.push({ left: [{ text: ' None yet.', style: theme.muted }] });
  for (let y = 0; y < rect.height; y++) {
    const { left = [], target } = lines[y] ?? {};
    painter.line(rect, y, { left: [{ text: '│', style: theme.muted }, ...left], target });
  }
}
