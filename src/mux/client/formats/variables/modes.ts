import { type Position, Snapshot } from '../../../../vt/snapshot.ts';
import { statusRows } from '../../../model/options/status-rows.ts';
import { getOption } from '../../../model/options/store.ts';
import type { Pane } from '../../../model/state.ts';
import { lineEnd, lineStart, Words } from '../../../pane/copy-mode/motions.ts';
import { MAX_COUNTED_MATCHES } from '../../../pane/copy-mode/search.ts';
import { regionOf, textOf } from '../../../pane/copy-mode/selection.ts';
import type { Panes } from '../../../pane/panes.ts';
import type { MouseEvent } from '../../mouse-event.ts';
import type { FormatSources, Subject } from '../subject.ts';
import { variablesFrom } from './definition.ts';

export function modeNameOf(
  { panes, clients }: Pick<FormatSources, 'panes' | 'clients'>,
  pane: Pane,
): string | undefined {
  return clients.paneModes.nameOf(pane) ?? (panes.fitted(pane).copyMode && 'copy-mode');
}

function wordAt(text: Snapshot, at: Position, separators: string): string {
  return textOf(
    text,
    regionOf(text, { anchor: at, unit: 'word' }, at, new Words(text, separators), {
      isBlock: false,
      isInclusive: true,
    }),
  ).trim();
}

function lineAt(text: Snapshot, at: Position): string {
  return textOf(text, { start: lineStart(text, at), end: lineEnd(text, at), isBlock: false });
}

function linkAt(text: Snapshot, { x, y }: Position): string | undefined {
  const row = text.row(y);
  return x >= 0 && x < row.used ? row.styleAt(x).extras?.link?.uri : undefined;
}

const COPY_VARIABLES = variablesFrom(({ pane }, { panes }) => pane && panes.fitted(pane).copyMode, {
  scroll_position: ['How many lines up it is scrolled.', ({ scrollPosition }) => scrollPosition],
  copy_cursor_x: ["The cursor's column.", ({ cursor }) => cursor.x],
  copy_cursor_y: ["The cursor's row on the screen.", ({ cursor, top }) => cursor.y - top],
  copy_cursor_word: ['The word under it.', ({ text, cursor, wordSeparators }) => wordAt(text, cursor, wordSeparators)],
  copy_cursor_line: ['The row under it.', ({ text, cursor }) => text.row(cursor.y).toText()],
  copy_cursor_hyperlink: ['The link under it.', ({ text, cursor }) => linkAt(text, cursor)],
  selection_start_x: ['The column in which the selection began.', ({ selection }) => selection?.anchor.x],
  selection_start_y: ['Its row, from the top of history.', ({ selection }) => selection?.anchor.y],
  selection_end_x: [
    'The column in which it ends.',
    ({ selection, cursor }) => selection && (selection.fixedEnd ?? cursor).x,
  ],
  selection_end_y: ['Its row.', ({ selection, cursor }) => selection && (selection.fixedEnd ?? cursor).y],
  selection_present: ['Whether anything is selected.', ({ selection }) => selection !== undefined],
  selection_active: [
    'Whether the selection follows the cursor.',
    ({ selection }) => selection !== undefined && !selection.fixedEnd,
  ],
  rectangle_toggle: ['Whether selections are blocks.', ({ isBlock }) => isBlock],
  search_present: ['Whether matches are shown.', ({ found }) => found?.isShown === true],
  search_count: ['How many there are.', ({ found }) => found?.starts.length],
  search_count_partial: [
    'Whether counting stopped at its limit.',
    ({ found }) => found && found.starts.length >= MAX_COUNTED_MATCHES,
  ],
  search_match: [
    'The current one.',
    ({ found, text }) => found?.current && text.text.slice(found.current.start, found.current.end),
  ],
});

function pointInPane({ onScreen, mouse, place }: MouseEvent): Position {
  const { x, y } = onScreen(place.pane.rect);
  return { x: mouse.x - x, y: mouse.y - y };
}

function textUnder(panes: Panes, event: MouseEvent): [Snapshot, Position] {
  const { terminal, copyMode } = panes.fitted(event.place.pane);
  const { x, y } = pointInPane(event);
  return [copyMode?.text ?? new Snapshot(terminal), { x, y: y + (copyMode?.top ?? terminal.historySize) }];
}

const MOUSE_VARIABLES = variablesFrom(({ mouse }) => (mouse?.where === 'Pane' ? mouse : undefined), {
  mouse_pane: ['In a mouse binding: the pane under the pointer.', ({ place }) => `%${place.pane.id}`],
  mouse_x: ["The pointer's column in that pane.", (event) => pointInPane(event).x],
  mouse_y: ['Its row.', (event) => pointInPane(event).y],
  mouse_word: [
    'The word under it.',
    (event, { panes }) => wordAt(...textUnder(panes, event), getOption(event.place.session, 'word-separators')),
  ],
  mouse_hyperlink: ['The link under it.', (event, { panes }) => linkAt(...textUnder(panes, event))],
  mouse_line: ['The line under it.', (event, { panes }) => lineAt(...textUnder(panes, event))],
});

function statusLineUnderMouse({ mouse, client }: Subject): number | undefined {
  if (!client || !mouse?.where.startsWith('Status')) return undefined;
  const { session, size } = client;
  const isAtTop = getOption(session, 'status-position') === 'top';
  return mouse.start.y - (isAtTop ? 0 : size.rows - statusRows(session, size.rows));
}

export const MODE_VARIABLES = [
  ...COPY_VARIABLES,
  ...MOUSE_VARIABLES,
  ...variablesFrom(({ mouse }) => mouse, {
    mouse_status_range: ['The range of the status line under it.', ({ range }) => range],
  }),
  ...variablesFrom(statusLineUnderMouse, { mouse_status_line: ['Which status line that is, from 0.', (line) => line] }),
];
