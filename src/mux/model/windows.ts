/** Windows and the panes in them. */

import { neighborOf } from '../../layout/navigation.ts';
import { resizeLayout } from '../../layout/resize.ts';
import { removePane as removeFromLayout } from '../../layout/split.ts';
import { type Direction, type LayoutNode, paneRects, reassignPanes, singlePane } from '../../layout/tree.ts';
import { now } from './clock.ts';
import { createOptions, getOption, type Options } from './options/store.ts';
import { createPaneAgent } from './pane-agent.ts';
import { removeWindow } from './sessions.ts';
import type { Launch, Pane, State, Window } from './state.ts';
import { borderStatus } from './title-row.ts';

/** Larger sizes are cut to this; a screen costs 16 bytes a cell. */
export const MAX_WINDOW_SIZE = 2000;

export interface Size {
  width: number;
  height: number;
}

export function clampSize({ width, height }: Size): Size {
  const clamp = (cells: number): number => Math.max(1, Math.min(MAX_WINDOW_SIZE, cells));
  return { width: clamp(width), height: clamp(height) };
}

export function defaultSize(session: { options: Options }): Size {
  const [width, height] = getOption(session, 'default-size').split('x').map(Number);
  return clampSize({ width, height });
}

/** The pane joins the state only once its program has started. */
export function draftPane(state: State, launch: Launch, size: Size, historyLimit: number): Pane {
  const rect = { x: 0, y: 0, width: size.width, height: size.height };
  const options = createOptions(state.windowDefaults);
  return {
    id: state.nextId.pane,
    rect,
    launch,
    historyLimit,
    pid: 0,
    tty: '',
    agent: createPaneAgent(),
    secrets: { resume: '', hook: '' },
    options,
  };
}

function adopt(window: Window, pane: Pane): void {
  pane.window = window;
  pane.options.parent = window.options;
}

/** Without a name, the window is named after what runs in it. The caller links it to a session. */
export function addWindow(state: State, pane: Pane, size: Size, name: string | undefined): Window {
  const window: Window = {
    id: state.nextId.window++,
    name: '',
    ...size,
    layout: singlePane(pane.id, size.width, size.height),
    panes: [pane],
    active: pane,
    recent: [],
    zoomed: false,
    activityAt: now(),
    options: createOptions(state.windowDefaults),
  };
  if (name !== undefined) renameWindow(window, name);
  adopt(window, pane);
  state.windows.set(window.id, window);
  return window;
}

export function renameWindow(window: Window, name: string): void {
  window.name = name.replace(/\p{Cc}/gu, ' ');
  window.options.values.set('automatic-rename', false);
}

export function selectPane(window: Window, pane: Pane): void {
  if (pane === window.active) return;
  window.recent = [window.active, ...window.recent.filter((other) => other !== pane)];
  window.active = pane;
}

export function neighborPane(window: Window, pane: Pane, direction: Direction): Pane | undefined {
  const status = borderStatus(window);
  const { width, height } = window.layout;
  const preferred = [...window.recent, ...window.panes].map(({ id }) => id);
  const id = neighborOf(paneRects(window.layout, status), pane.id, direction, { width, height, status }, preferred);
  return window.panes.find((each) => each.id === id);
}

/** Ends any zoom, and fits `layout` to the window. */
export function setLayout(window: Window, layout: LayoutNode): void {
  resizeLayout(layout, window.width, window.height, borderStatus(window));
  window.layout = layout;
  window.zoomed = false;
}

/** `layout` already has a cell for the pane. */
export function insertPane(window: Window, pane: Pane, layout: LayoutNode, position: number): void {
  window.layout = layout;
  window.zoomed = false;
  window.panes.splice(position, 0, pane);
  adopt(window, pane);
}

/** Takes the pane out of its window and leaves it running. An emptied window goes. */
export function extractPane(state: State, pane: Pane): void {
  const { window } = pane;
  if (!window) return;
  const position = window.panes.indexOf(pane);
  const layout = removeFromLayout(window.layout, pane.id);
  pane.window = undefined;
  if (state.markedPane === pane) state.markedPane = undefined;
  window.panes.splice(position, 1);
  if (!layout) {
    removeWindow(state, window);
    return;
  }
  if (window.active === pane) selectPane(window, window.recent[0] ?? window.panes[Math.max(0, position - 1)]);
  window.recent = window.recent.filter((other) => other !== pane);
  setLayout(window, layout);
}

export function removePane(state: State, pane: Pane): void {
  extractPane(state, pane);
  state.panes.delete(pane.id);
}

/** Puts `panes[i]` in the cell and at the index of the window's pane `i`. The active pane may be among those that left. */
export function replacePanes(window: Window, panes: Pane[]): void {
  reassignPanes(window.layout, new Map(window.panes.map((pane, position) => [pane.id, panes[position].id])));
  if (!panes.includes(window.active)) window.active = panes[window.panes.indexOf(window.active)];
  window.recent = window.recent.filter((pane) => panes.includes(pane) && pane !== window.active);
  window.panes = panes;
  for (const pane of panes) adopt(window, pane);
}

export function resizeWindow(window: Window, size: Size): void {
  const { width, height } = clampSize(size);
  if (width === window.width && height === window.height) return;
  window.width = width;
  window.height = height;
  resizeLayout(window.layout, width, height, borderStatus(window));
}

/** The layout as it is shown: a single cell while zoomed. */
export function visibleLayout(window: Window): LayoutNode {
  return window.zoomed ? singlePane(window.active.id, window.width, window.height) : window.layout;
}

export function updatePaneRects(window: Window): void {
  const status = borderStatus(window);
  const tiled = paneRects(window.layout, status);
  const shown = window.zoomed ? paneRects(visibleLayout(window), status) : tiled;
  for (const pane of window.panes) pane.rect = shown.get(pane.id) ?? tiled.get(pane.id) ?? pane.rect;
}
