/**
 * Builds one client's frame: panes, then borders, then chrome. A new scene redraws everything; a pane's output redraws
 * that pane and whatever lies over it.
 */
import { type BorderCell, borderCells } from '../layout/borders.ts';
import type { Rect } from '../layout/tree.ts';
import { drawBorders } from './borders.ts';
import { LayerCache } from './chrome/layer.ts';
import { type Layer, screenLayers, windowLayers } from './chrome/layers.ts';
import { type Cursor, contains, Frame, intersect } from './frame.ts';
import { panePicture } from './pane-colors.ts';
import type { PaneScene, Scene } from './scene.ts';
import type { Theme } from './theme.ts';

/** Where a view of `shown` cells starts in `total`, moving no more than it must to include `focus`. */
function follow(start: number, shown: number, total: number, focus: number): number {
  return Math.max(0, Math.min(Math.max(start, focus - shown + 1), focus, total - shown));
}

export class Compositor {
  frame = new Frame(1, 1);
  private readonly cache = new LayerCache();
  private stage:
    | { scene: Scene; theme: Theme; borders: BorderCell[]; inWindow: Layer[]; onScreen: Layer[] }
    | undefined;
  /** The window's cell at the top left of the area. It moves only when the window is larger than this client. */
  private scrollX = 0;
  private scrollY = 0;

  show(scene: Scene, theme: Theme): void {
    if (scene.cols !== this.frame.cols || scene.rows !== this.frame.rows.length) {
      this.frame = new Frame(scene.cols, scene.rows);
    }
    this.cache.startScene();
    const borders = borderCells(scene.window.layout, scene.window.borderStatus);
    const inWindow = windowLayers(scene.window, borders, theme, this.cache);
    this.stage = { scene, theme, borders, inWindow, onScreen: screenLayers(scene, theme, this.cache) };
    this.followCursor(scene);
    this.drawEverything();
  }

  /** Draws these panes again from their terminals. */
  refresh(paneIds: ReadonlySet<number>): void {
    if (!this.stage) return;
    const { scene } = this.stage;
    if (this.followCursor(scene)) {
      this.drawEverything();
      return;
    }
    for (const pane of scene.window.panes) if (paneIds.has(pane.id)) this.drawLayers(this.drawPane(scene, pane));
    this.placeCursor(scene, paneIds.has(scene.window.active.id));
  }

  /** A rectangle of the window, on the screen. */
  onScreen(rect: Rect): Rect {
    const area = this.stage?.scene.area ?? rect;
    return {
      x: rect.x + area.x - this.scrollX,
      y: rect.y + area.y - this.scrollY,
      width: rect.width,
      height: rect.height,
    };
  }

  /** Returns whether the view moved. */
  private followCursor({ area, window: { layout, active } }: Scene): boolean {
    const { scrollX, scrollY } = this;
    const view = active.terminal.view();
    this.scrollX = follow(scrollX, area.width, layout.width, active.rect.x + view.cursorX);
    this.scrollY = follow(scrollY, area.height, layout.height, active.rect.y + view.cursorY);
    return scrollX !== this.scrollX || scrollY !== this.scrollY;
  }

  private drawEverything(): void {
    if (!this.stage) return;
    const { scene, theme, borders } = this.stage;
    this.frame.clear();
    for (const pane of scene.window.panes) this.drawPane(scene, pane);
    drawBorders(this.frame, scene.window, borders, this.onScreen(scene.window.layout), scene.area, theme);
    this.drawLayers(this.frame.bounds);
    this.placeCursor(scene, true);
  }

  /** Returns the part of the screen that it drew on. */
  private drawPane(scene: Scene, { rect, terminal }: PaneScene): Rect {
    const placed = this.onScreen(rect);
    this.frame.draw(panePicture(terminal), placed, scene.area);
    return intersect(placed, scene.area);
  }

  /** A layer is drawn whole if it touches `over` at all: clipping could cut one of its wide characters. */
  private drawLayers(over: Rect): void {
    if (!this.stage) return;
    const { scene, inWindow, onScreen } = this.stage;
    let covered = false;
    for (const { picture, rect } of inWindow) {
      const placed = this.onScreen(rect);
      if (intersect(placed, over).width === 0) continue;
      this.frame.draw(picture, placed, scene.area);
      covered = true;
    }
    for (const { picture, rect } of onScreen) {
      if (covered || intersect(rect, over).width > 0) this.frame.draw(picture, rect);
    }
  }

  /** A pane's cursor moves only together with its cells. */
  private placeCursor(scene: Scene, activePaneDrawn: boolean): void {
    const owner = this.stage?.onScreen.findLast((layer) => layer.cursor);
    if (!owner && !activePaneDrawn) return;
    const { x, y, visible } = owner?.cursor ?? this.paneCursor(scene);
    const { width, height } = this.frame.bounds;
    this.frame.cursor = { x: Math.max(0, Math.min(x, width - 1)), y: Math.max(0, Math.min(y, height - 1)), visible };
  }

  private paneCursor({ area, window: { active } }: Scene): Cursor {
    const view = active.terminal.view();
    const placed = this.onScreen(active.rect);
    const x = placed.x + view.cursorX;
    const y = placed.y + view.cursorY;
    return { x, y, visible: view.cursorVisible && !active.exitNotice && contains(area, x, y) };
  }
}
