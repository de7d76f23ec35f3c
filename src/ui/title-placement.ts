/**
 * Finds room for pane titles on the borders, so that they cost no rows. A title sits on the border above its pane.
 * A pane at the top has none, and shares the one below it; a pane of full height has only a side, where its state
 * mark fits. Titles never cover a junction or each other.
 */
import type { BorderCell } from '../layout/borders.ts';
import type { Rect } from '../layout/tree.ts';
import type { PaneScene, WindowScene } from './scene.ts';

/** Where the pane is, seen from a title that is not in the usual place. */
export type Pointer = 'up' | 'left' | 'right';

interface TitlePlace {
  pane: PaneScene;
  /** Within the window. */
  rect: Rect;
  /** The width that it was offered. */
  room: number;
  pointer?: Pointer;
}

interface Run {
  start: number;
  length: number;
}

const SIDE_TITLE_HEIGHT = 2;

class FreeBorders {
  private readonly glyphs = new Map<string, string>();

  constructor(cells: BorderCell[]) {
    for (const { x, y, glyph } of cells) this.glyphs.set(`${x},${y}`, glyph);
  }

  /** Unbroken stretches of plain line along one side of `rect`: on row `y`, or in column `x`. */
  runs(rect: Rect, line: { x: number } | { y: number }): Run[] {
    const [from, span, plain] = 'y' in line ? [rect.x, rect.width, '─'] : [rect.y, rect.height, '│'];
    const runs: Run[] = [];
    for (let at = from; at < from + span; at++) {
      if (this.glyphs.get('y' in line ? `${at},${line.y}` : `${line.x},${at}`) !== plain) continue;
      const last = runs.at(-1);
      if (last && last.start + last.length === at) last.length++;
      else runs.push({ start: at, length: 1 });
    }
    return runs;
  }

  /** A title on a side also takes the cell below it, to stand apart from the next. */
  take({ x, y, width, height }: Rect): void {
    for (let row = y; row <= y + height - (width > 1 ? 1 : 0); row++) {
      for (let column = x; column < x + width; column++) this.glyphs.delete(`${column},${row}`);
    }
  }
}

/** The first, unless a later one is much longer: a title should not jump for the sake of one cell. */
function roomiest(runs: Run[]): Run | undefined {
  return runs.reduce<Run | undefined>((best, run) => (best && run.length < 2 * best.length ? best : run), undefined);
}

/** `measure` gives the width that a title takes when it may have at most `room` cells. */
export function placeTitles(
  { panes, layout, borderStatus }: WindowScene,
  cells: BorderCell[],
  measure: (pane: PaneScene, room: number, pointer?: Pointer) => number,
): TitlePlace[] {
  const free = new FreeBorders(cells);
  const places: TitlePlace[] = [];
  const add = (pane: PaneScene, rect: Rect, room: number, pointer?: Pointer): void => {
    if (rect.width <= 0) return;
    free.take(rect);
    places.push({ pane, rect, room, pointer });
  };
  const atTop = borderStatus === 'off' ? panes.filter(({ rect }) => rect.y === 0) : [];

  for (const pane of panes.filter((each) => !atTop.includes(each))) {
    const y = borderStatus === 'bottom' ? pane.rect.y + pane.rect.height : pane.rect.y - 1;
    const run = roomiest(free.runs(pane.rect, { y }));
    if (!run) continue;
    const isShared = atTop.some(
      ({ rect }) => rect.height === y && rect.x <= run.start && run.start < rect.x + rect.width,
    );
    const room = (isShared ? Math.floor(run.length / 2) : run.length) - 2;
    add(pane, { x: run.start + 1, y, width: measure(pane, room), height: 1 }, room);
  }

  for (const pane of atTop.sort((a, b) => a.rect.x - b.rect.x)) {
    const { rect } = pane;
    if (rect.height < layout.height) {
      const run = roomiest(free.runs(rect, { y: rect.height }).reverse());
      if (!run) continue;
      const room = run.length - 2;
      const width = measure(pane, room, 'up');
      add(pane, { x: run.start + run.length - 1 - width, y: rect.height, width, height: 1 }, room, 'up');
    } else if (pane.label.agent) {
      const x = rect.x === 0 ? rect.width : rect.x - 1;
      const run = free.runs(rect, { x }).find(({ length }) => length >= SIDE_TITLE_HEIGHT);
      if (run) add(pane, { x, y: run.start, width: 1, height: SIDE_TITLE_HEIGHT }, 1, rect.x === 0 ? 'left' : 'right');
    }
  }
  return places;
}
