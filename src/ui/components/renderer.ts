/** Turns views into layers of cells, click targets and a cursor. */
import { isValidElement, type ReactNode } from 'react';
import type { Rect } from '../../layout/tree.ts';
import { Row } from '../../vt/grid/row.ts';
import type { ClickTarget } from '../click-target.ts';
import { type Cursor, contains, type Picture } from '../render/frame.ts';
import type { Theme } from '../theme.ts';
import { highlightedPicture } from './highlight.ts';
import { layOut, type Painting, type PlacedRegion, paint } from './ink-pass.tsx';
import type { Canvas, DrawnRows, PaneCells, TileStyle } from './regions.tsx';

export interface Layer {
  rect: Rect;
  /** For a layer that shows a pane, this is called again whenever that pane draws. */
  draw(): { picture: Picture; cursor?: Cursor };
  paneId?: number;
}

const componentIds = new Map<unknown, number>();

/** A replacer for `JSON.stringify` that keeps only the type and the props of an element. */
function elementsAsData(_name: string, value: unknown): unknown {
  if (typeof value === 'function') throw new Error('the contents of a tile must be plain data');
  if (!isValidElement(value)) return value;
  if (!componentIds.has(value.type)) componentIds.set(value.type, componentIds.size);
  return [componentIds.get(value.type), value.props];
}

/** Enough for the rows of a long list as it scrolls, and for every age that they show. */
const TILES_PER_GENERATION = 128;

/** Keeps two generations of tiles, and so at least those of the last scene. A tile that is used joins the newer one. */
export class TileCache {
  private current = new Map<string, Painting>();
  private previous = new Map<string, Painting>();
  private theme: Theme | undefined;

  startScene(theme: Theme): void {
    if (theme === this.theme && this.current.size < TILES_PER_GENERATION) return;
    this.previous = theme === this.theme ? this.current : new Map();
    this.current = new Map();
    this.theme = theme;
  }

  paint(content: ReactNode, canvas: Canvas): Painting {
    const { theme: _theme, ...look } = canvas;
    const key = JSON.stringify([look, content], elementsAsData);
    const painting = this.current.get(key) ?? this.previous.get(key) ?? paint(content, canvas);
    this.current.set(key, painting);
    return painting;
  }
}

/** Collects the layers of one scene, lowest first. */
export class Renderer {
  readonly layers: Layer[] = [];
  readonly targets: { rect: Rect; target: ClickTarget }[] = [];
  cursor: Cursor | undefined;

  /** `onError` hears of a component that threw. That costs its own tile or view, and nothing around it. */
  constructor(
    readonly theme: Theme,
    private readonly cache: TileCache,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** For a view made of tiles. */
  addView(rect: Rect, view: ReactNode): void {
    this.guarded(rect, () => this.addRegions(rect, layOut(view, this.canvasFor(rect))));
  }

  /** For what is a single tile, and so needs no layout around it. */
  addTile(rect: Rect, content: ReactNode, style: TileStyle & Pick<Canvas, 'cutLines'> = {}, slot?: ReactNode): void {
    this.guarded(rect, () => {
      const { isSelected, ...look } = style;
      const { picture, regions } = this.cache.paint(content, { ...this.canvasFor(rect), ...look });
      this.addPicture(rect, isSelected ? highlightedPicture(picture, this.theme) : picture);
      this.addRegions(rect, regions, (slotRect) => this.addTile(slotRect, slot, { ...style, cutLines: 0 }));
    });
  }

  private canvasFor({ width, height }: Rect): Canvas {
    return { theme: this.theme, width, height };
  }

  private guarded(rect: Rect, work: () => void): void {
    if (rect.width < 1 || rect.height < 1) return;
    try {
      work();
    } catch (error) {
      this.onError(error);
      this.addBlank(rect);
    }
  }

  private addRegions(origin: Rect, regions: PlacedRegion[], fillSlot?: (rect: Rect) => void): void {
    for (const { role, rect: relative, cutLines } of regions) {
      const rect = { ...relative, x: origin.x + relative.x, y: origin.y + relative.y };
      if ('target' in role && role.target) this.targets.push({ rect, target: role.target });
      if (role.kind === 'tile') this.addTile(rect, role.content, { ...role.style, cutLines }, role.slot);
      else if (role.kind === 'slot') fillSlot?.(rect);
      else if (role.kind === 'sized') this.addView(rect, role.content);
      else if (role.kind === 'opaque') this.addBlank(rect);
      else if (role.kind === 'picture') this.guarded(rect, () => this.addRows(rect, role));
      else if (role.kind === 'pane') this.addPane(rect, role.cells);
      else if (role.kind === 'cursor') this.cursor = { x: rect.x, y: rect.y, visible: role.isVisible };
    }
  }

  addPicture(rect: Rect, picture: Picture): void {
    this.layers.push({ rect, draw: () => ({ picture }) });
  }

  private addRows(rect: Rect, { draw }: DrawnRows): void {
    const { columns, targets = [], caret } = draw(rect);
    let { x } = rect;
    for (const { width, picture } of columns) {
      this.addPicture({ ...rect, x, width }, picture);
      x += width;
    }
    if (caret && contains(rect, rect.x + caret.x, rect.y + caret.y))
      this.cursor = { x: rect.x + caret.x, y: rect.y + caret.y, visible: true };
    for (const [y, target] of targets.slice(0, rect.height).entries())
      this.targets.push({ rect: { ...rect, y: rect.y + y, height: 1 }, target });
  }

  private addBlank(rect: Rect): void {
    const row = new Row(rect.width);
    this.addPicture(rect, { rowAt: () => row });
  }

  private addPane(rect: Rect, cells: PaneCells): void {
    const draw: Layer['draw'] = () => {
      const { picture, cursor } = cells.draw(rect);
      return { picture, cursor: cursor && { ...cursor, x: rect.x + cursor.x, y: rect.y + cursor.y } };
    };
    this.layers.push({ rect, draw, paneId: cells.paneId });
  }
}
