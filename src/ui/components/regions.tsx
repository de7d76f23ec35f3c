/**
 * Boxes that mean something to the renderer. Ink lays them out like any other box, and the renderer then reads where
 * each one ended up.
 *
 * Painting costs Ink far more than layout, so a view is split in two. Its outer boxes are only laid out. Whatever can be
 * seen goes inside a `Tile`, usually a `Line`, which is painted again only when its contents or its size change.
 */
import { Box, type BoxProps, type DOMElement } from 'ink';
import { createContext, type ReactElement, type ReactNode, useContext } from 'react';
import type { Rect } from '../../layout/tree.ts';
import type { ClickTarget } from '../click-target.ts';
import type { Cursor as CursorPlace, Picture } from '../render/frame.ts';
import { type TextStyle, type Theme, themeFor } from '../theme.ts';

export interface TileStyle {
  background?: string;
  /** It is the chosen row of a list. */
  isSelected?: boolean;
  /** The user's own style, in place of that of every label. */
  textStyle?: TextStyle;
}

/** Cells that come from a pane. They are drawn again whenever that pane changes, and never pass through React. */
export interface PaneCells {
  paneId: number;
  /** The cursor is relative to the box. */
  draw(size: Rect): { picture: Picture; cursor?: CursorPlace };
}

export interface Drawing {
  /** From left to right. */
  columns: { width: number; picture: Picture }[];
  /** What a click on each row means. */
  targets?: ClickTarget[];
  /** Relative to the box. */
  caret?: { x: number; y: number };
}

export interface DrawnRows {
  draw(size: Rect): Drawing;
}

export type Role =
  | { kind: 'tile'; content: ReactNode; style: TileStyle; slot?: ReactNode; target?: ClickTarget }
  | { kind: 'slot' }
  | { kind: 'sized'; content: ReactNode }
  | { kind: 'opaque' }
  | { kind: 'target'; target: ClickTarget }
  | { kind: 'cursor'; isVisible: boolean }
  | ({ kind: 'picture' } & DrawnRows)
  | { kind: 'pane'; cells: PaneCells };

export const ROLES = new WeakMap<DOMElement, Role>();

/** What a component knows of the place where it is drawn. The size is that of the nearest `Tile`, `Sized` or view. */
export interface Canvas extends Omit<TileStyle, 'isSelected'> {
  theme: Theme;
  width: number;
  height: number;
  /** For a tile: how many of its lines the boxes around it had no room for. */
  cutLines?: number;
}

export const CanvasContext = createContext<Canvas>({ theme: themeFor({}), width: 0, height: 0 });

export function useCanvas(): Canvas {
  return useContext(CanvasContext);
}

export type BoxWithChildren = BoxProps & { children?: ReactNode };

/** For a box that takes the room which its siblings leave. */
export const FILL = { flexGrow: 1, flexShrink: 1, flexBasis: 0 } as const;

function Region({ is, ...box }: BoxWithChildren & { is: Role }): ReactElement {
  const remember = (node: DOMElement | null): void => {
    if (node) ROLES.set(node, is);
  };
  return <Box ref={remember} {...box} />;
}

export interface TileProps extends BoxWithChildren, TileStyle {
  target?: ClickTarget;
  /** Drawn in the tile's `Slot`. It can change often, as an age does, without the tile being painted again. */
  slot?: ReactNode;
  /** Laid out in the tile's place, to give it a size, and never painted. */
  sizedBy?: ReactNode;
}

/** Its children are painted as a row, and cached by their props, which must be plain data. They do not size the tile. */
export function Tile(props: TileProps): ReactElement {
  const { children, background, isSelected, textStyle, slot, target, sizedBy, ...box } = props;
  const style = { background, isSelected, textStyle };
  return (
    <Region is={{ kind: 'tile', content: children, style, slot, target }} {...box}>
      {sizedBy}
    </Region>
  );
}

export function Line(props: TileProps): ReactElement {
  return <Tile height={1} flexShrink={0} {...props} />;
}

export function Slot(box: BoxProps): ReactElement {
  return <Region is={{ kind: 'slot' }} flexShrink={0} {...box} />;
}

/** Its children are laid out as a column once its own size is known, so that they can leave out what would not fit. */
export function Sized({ children, ...box }: BoxWithChildren): ReactElement {
  return <Region is={{ kind: 'sized', content: children }} {...box} />;
}

/** A column that hides whatever lies under it. */
export function Opaque(box: BoxWithChildren): ReactElement {
  return <Region is={{ kind: 'opaque' }} flexDirection="column" {...box} />;
}

export function Clickable({ target, ...box }: BoxWithChildren & { target: ClickTarget }): ReactElement {
  return <Region is={{ kind: 'target', target }} flexShrink={0} {...box} />;
}

/** Takes no room. The last one of a scene has the terminal's cursor; without any, the active pane has it. */
export function Cursor({ isVisible = true }: { isVisible?: boolean }): ReactElement {
  return <Region is={{ kind: 'cursor', isVisible }} />;
}

/** Ink gives it its place and its size, and `draw` gives it its cells. */
export function PictureBox({ draw, ...box }: BoxProps & DrawnRows): ReactElement {
  return <Region is={{ kind: 'picture', draw }} {...box} />;
}

export function PaneBox({ cells, ...box }: BoxProps & { cells: PaneCells }): ReactElement {
  return <Region is={{ kind: 'pane', cells }} {...box} />;
}

/** Props for a box at a place that was chosen elsewhere, such as a menu's. */
export function placedAt({ x, y, width, height }: Rect): BoxProps {
  return { position: 'absolute', marginLeft: x, marginTop: y, width, height };
}
