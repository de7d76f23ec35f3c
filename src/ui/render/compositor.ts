/**
 * Builds one client's frame: panes, then borders, then chrome. A new scene redraws everything; a pane's output redraws
 * the rows of that pane which changed, and whatever lies over them.
 */
import { type BorderCell, borderCells } from '../../layout/borders.ts';
import type { Rect } from '../../layout/tree.ts';
import { addChrome, addChromeToCome } from '../chrome/chrome.tsx';
import type { ClickTarget } from '../click-target.ts';
import { type Layer, Renderer, TileCache } from '../components/renderer.ts';
import type { Scene } from '../scene.ts';
import type { Theme } from '../theme.ts';
import { drawBorders } from './borders.ts';
import { type Cursor, contains, Frame, intersect } from './frame.ts';
import { PaneDrawer } from './pane-drawer.ts';

/** Where a view of `shown` cells starts in `total`: at 0 if that includes `focus`, or else no further off than it must be. */
function follow(start: number, shown: number, total: number, focus: number): number {
  if (focus < shown) return 0;
  return Math.max(0, Math.min(Math.max(start, focus - shown + 1), focus, total - shown));
}

interface Stage {
  scene: Scene;
  borders: BorderCell[];
  inWindow: Renderer;
  onScreen: Renderer;
}

export class Compositor {
  frame = new Frame(1, 1);
  private readonly cache = new TileCache();
  private stage: Stage | undefined;
  private drawers: PaneDrawer[] = [];
  /** Every layer, in the screen's coordinates, with the part of the screen that it may draw on. */
  private layers: (Layer & { clip: Rect })[] = [];
  /** The window's cell at the top left of the area. It moves only when the window is larger than this client. */
  private scrollX = 0;
  private scrollY = 0;

  /** `onError` hears of a component that threw. */
  constructor(private readonly onError: (error: unknown) => void) {}

  get scrollOffset(): { x: number; y: number } {
    return { x: this.scrollX, y: this.scrollY };
  }

  show(scene: Scene, theme: Theme): void {
    this.showWith(scene, theme, addChrome);
  }

  /** Needs no Ink. An ellipsis stands in for the chrome. */
  showPanes(scene: Scene, theme: Theme): void {
    this.showWith(scene, theme, addChromeToCome);
  }

  private showWith(scene: Scene, theme: Theme, addLayers: typeof addChrome): void {
    if (scene.cols !== this.frame.cols || scene.rows !== this.frame.rows.length)
      this.frame = new Frame(scene.cols, scene.rows);
    this.cache.startScene(theme);
    const borders = borderCells(scene.window.layout, scene.window.borderStatus);
    const stage = {
      scene,
      borders,
      inWindow: new Renderer(theme, this.cache, this.onError),
      onScreen: new Renderer(theme, this.cache, this.onError),
    };
    addLayers(scene, stage);
    this.stage = stage;
    this.followCursor(scene);
    this.drawEverything(stage);
  }

  /** Whether a layer, such as a preview, shows this pane. */
  hasLayerOf(paneId: number): boolean {
    return this.layers.some((layer) => layer.paneId === paneId);
  }

  /** Draws these panes again from their terminals. */
  refresh(paneIds: ReadonlySet<number>): void {
    const { stage } = this;
    if (!stage) return;
    const isActiveDrawn = paneIds.has(stage.scene.window.active.id);
    if (isActiveDrawn && this.followCursor(stage.scene)) {
      this.drawEverything(stage);
      return;
    }
    const spoiled: Rect[] = [];
    for (const drawer of this.drawers) if (paneIds.has(drawer.pane.id)) spoiled.push(drawer.draw(this.frame));
    if (isActiveDrawn && !stage.onScreen.cursor) this.placeCursor(this.paneCursor(stage.scene));
    this.drawLayers(spoiled, paneIds);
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

  targetAt(x: number, y: number): ClickTarget | undefined {
    return this.stage?.onScreen.targets.findLast(({ rect }) => contains(rect, x, y))?.target;
  }

  tabColumn(index: number): number | undefined {
    return this.stage?.onScreen.targets.find(({ target }) => target.kind === 'window' && target.index === index)?.rect
      .x;
  }

  /** Returns whether the view moved. */
  private followCursor({ area, window: { layout, active } }: Scene): boolean {
    const { scrollX, scrollY } = this;
    const { cursorX, cursorY } = active.mode ?? active.terminal.view();
    this.scrollX = follow(scrollX, area.width, layout.width, active.rect.x + cursorX);
    this.scrollY = follow(scrollY, area.height, layout.height, active.rect.y + cursorY);
    return scrollX !== this.scrollX || scrollY !== this.scrollY;
  }

  private drawEverything({ scene, borders, inWindow, onScreen }: Stage): void {
    const { frame } = this;
    const { area, window } = scene;
    frame.clear();
    this.drawers = window.panes.map((pane) => new PaneDrawer(pane, this.onScreen(pane.rect), area));
    this.layers = [
      ...inWindow.layers.map((layer) => ({ ...layer, rect: this.onScreen(layer.rect), clip: area })),
      ...onScreen.layers.map((layer) => ({ ...layer, clip: frame.bounds })),
    ];
    for (const drawer of this.drawers) drawer.draw(frame);
    drawBorders(frame, window, borders, this.onScreen(window.layout), area, onScreen.theme);
    this.placeCursor(onScreen.cursor ?? this.paneCursor(scene));
    this.drawLayers([frame.bounds]);
  }

  /** A layer is drawn whole if it is spoiled at all, since clipping could cut a wide character, and so spoils those above. */
  private drawLayers(spoiled: Rect[], paneIds?: ReadonlySet<number>): void {
    for (const { rect, clip, draw, paneId } of this.layers) {
      const hasChanged = paneId !== undefined && paneIds?.has(paneId);
      if (!hasChanged && !spoiled.some((other) => intersect(rect, other).width > 0)) continue;
      const { picture, cursor } = draw();
      this.frame.draw(picture, rect, clip);
      if (cursor) this.placeCursor(cursor);
      spoiled.push(rect);
    }
  }

  private placeCursor({ x, y, visible }: Cursor): void {
    const { width, height } = this.frame.bounds;
    this.frame.cursor = { x: Math.max(0, Math.min(x, width - 1)), y: Math.max(0, Math.min(y, height - 1)), visible };
  }

  private paneCursor({ area, window: { active } }: Scene): Cursor {
    const view = active.mode ?? active.terminal.view();
    const placed = this.onScreen(active.rect);
    const x = placed.x + view.cursorX;
    const y = placed.y + view.cursorY;
    return {
      x,
      y,
      visible: view.cursorVisible && (!active.exitNotice || active.mode !== undefined) && contains(area, x, y),
    };
  }
}
