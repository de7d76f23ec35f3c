import { formatLayout, parseLayout } from '../../../layout/layout-string.ts';
import { PRESET_NAMES, type PresetName, presetLayout } from '../../../layout/presets.ts';
import { resizePaneBy, resizePaneTo, spreadEvenly } from '../../../layout/resize.ts';
import type { Direction, LayoutNode } from '../../../layout/tree.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import type { MouseEvent } from '../../client/mouse-event.ts';
import { sizeFromClients } from '../../client/window-sizes.ts';
import { getOption } from '../../model/options/store.ts';
import { parseInteger } from '../../model/options/values.ts';
import { stepThrough } from '../../model/places.ts';
import type { Window } from '../../model/state.ts';
import { borderStatus } from '../../model/title-row.ts';
import { MAX_WINDOW_SIZE, resizeWindow, selectPane, setLayout } from '../../model/windows.ts';
import { type Command, type Context, TARGET_PANE, TARGET_WINDOW } from '../definition.ts';
import { INT_MAX, integerFlag, parseSize } from '../numbers.ts';
import { targetPane, targetWindow } from '../targets/find.ts';

export const DIRECTION_FLAGS = { L: 'To the left.', R: 'To the right.', U: 'Upward.', D: 'Downward.' };

export function directionOf({ args }: Context): Direction | undefined {
  return (['left', 'right', 'up', 'down'] as const).find((direction) => args.has(direction[0].toUpperCase()));
}

function adjustment({ args }: Context): number {
  return parseInteger(args.text(0) ?? '1', 1, INT_MAX, (fault) => `adjustment ${fault}`);
}

/** The event's pane lies before the border: left of it, above it, or both at a junction. */
function dragBorder({ changes }: Context, { onScreen, capture, start, place: { window, pane } }: MouseEvent): void {
  const edges = (): { x: number; y: number } => {
    const { x, y, width, height } = onScreen(pane.rect);
    return { x: x + width, y: y + height };
  };
  const held = { x: start.x === edges().x, y: start.y === edges().y };
  capture({
    update({ x, y }) {
      if (pane.window !== window || window.zoomed) return;
      const [across, down] = [held.x ? x - edges().x : 0, held.y ? y - edges().y : 0];
      if (across)
        resizePaneBy(window.layout, pane.id, across > 0 ? 'right' : 'left', Math.abs(across), borderStatus(window));
      if (down) resizePaneBy(window.layout, pane.id, down > 0 ? 'down' : 'up', Math.abs(down), borderStatus(window));
      changes.structureChanged();
    },
  });
}

function resizePane(context: Context): void {
  const { args } = context;
  const { window, pane } = targetPane(context);
  if (args.has('Z')) {
    window.zoomed = !window.zoomed && window.panes.length > 1;
    if (window.zoomed) selectPane(window, pane);
    return;
  }
  if (args.has('M')) {
    if (context.caller.mouse) dragBorder(context, context.caller.mouse);
    return;
  }
  const status = borderStatus(window);
  const amount = adjustment(context);
  const [width, height] = [args.value('x'), args.value('y')];
  window.zoomed = false;
  if (width !== undefined)
    resizePaneTo(window.layout, pane.id, 'horizontal', parseSize(width, window.width, 'width'), status);
  if (height !== undefined)
    resizePaneTo(window.layout, pane.id, 'vertical', parseSize(height, window.height, 'height'), status);
  const direction = directionOf(context);
  if (direction) resizePaneBy(window.layout, pane.id, direction, amount, status);
}

function paneIds(window: Window): number[] {
  return window.panes.map(({ id }) => id);
}

function replaceLayout(window: Window, layout: LayoutNode): void {
  window.previousLayout = formatLayout(window.layout);
  setLayout(window, layout);
}

function applyPreset(window: Window, name: PresetName): void {
  window.lastPreset = name;
  const layout = presetLayout(name, paneIds(window), window.width, window.height, {
    mainPaneWidth: getOption(window, 'main-pane-width'),
    mainPaneHeight: getOption(window, 'main-pane-height'),
    otherPaneWidth: getOption(window, 'other-pane-width'),
    otherPaneHeight: getOption(window, 'other-pane-height'),
    status: borderStatus(window),
    tiledLayoutMaxColumns: getOption(window, 'tiled-layout-max-columns'),
  });
  replaceLayout(window, layout);
}

function stepPreset(window: Window, steps: 1 | -1): void {
  const first = PRESET_NAMES[steps > 0 ? 0 : PRESET_NAMES.length - 1];
  applyPreset(window, window.lastPreset ? stepThrough([...PRESET_NAMES], window.lastPreset, steps) : first);
}

function selectLayout(context: Context): void {
  const { args } = context;
  const { window, pane } = targetPane(context);
  const text = args.text(0) ?? (args.has('o') ? window.previousLayout : window.lastPreset);
  const matches = PRESET_NAMES.filter((name) => text && name.startsWith(text));
  const preset = matches.length === 1 ? matches[0] : matches.find((name) => name === text);
  if (args.has('n') || args.has('p')) stepPreset(window, args.has('n') ? 1 : -1);
  else if (args.has('E')) {
    replaceLayout(window, window.layout);
    spreadEvenly(window.layout, pane.id, borderStatus(window));
  } else if (preset) applyPreset(window, preset);
  else if (text !== undefined) {
    try {
      replaceLayout(window, parseLayout(text, paneIds(window)));
    } catch (error) {
      throw new UserError(describeError(error));
    }
  }
}

function resizeWindowByHand(context: Context): void {
  const { clients, args } = context;
  const { window } = targetWindow(context);
  const amount = adjustment(context);
  const change = (less: string, more: string): number => args.choose([less, -amount], [more, amount]) ?? 0;
  const size = {
    width: (integerFlag(context, 'x', 'width', 1, MAX_WINDOW_SIZE) ?? window.width) + change('L', 'R'),
    height: (integerFlag(context, 'y', 'height', 1, MAX_WINDOW_SIZE) ?? window.height) + change('U', 'D'),
  };
  const rule = args.choose(['A', 'largest'], ['a', 'smallest']);
  window.options.values.set('window-size', 'manual');
  resizeWindow(window, (rule && sizeFromClients(clients, window, rule)) ?? size);
}

const SIZE_FLAGS = { ...DIRECTION_FLAGS, 'x width': 'Set the width.', 'y height': 'Set the height.' };

export const LAYOUT_COMMANDS: Command[] = [
  {
    name: 'resize-pane',
    alias: 'resizep',
    summary: "Move a pane's border, set its size in cells or as a percentage, or zoom it.",
    flags: {
      ...SIZE_FLAGS,
      ...TARGET_PANE,
      M: 'Follow the drag that ran this.',
      Z: 'Fill the window with it, or undo that.',
    },
    operands: '[adjustment]',
    run: resizePane,
  },
  {
    name: 'select-layout',
    alias: 'selectl',
    summary: `Arrange the panes by a layout string or a preset: ${PRESET_NAMES.join(', ')}.`,
    flags: {
      ...TARGET_PANE,
      E: 'Give the panes around the target equal room.',
      n: 'The next preset.',
      o: 'Undo the last change.',
      p: 'The previous preset.',
    },
    operands: '[layout-name]',
    run: selectLayout,
  },
  {
    name: 'next-layout',
    alias: 'nextl',
    summary: 'Arrange the panes by the next preset.',
    flags: TARGET_WINDOW,
    run: (context) => stepPreset(targetWindow(context).window, 1),
  },
  {
    name: 'previous-layout',
    alias: 'prevl',
    summary: 'Arrange the panes by the previous preset.',
    flags: TARGET_WINDOW,
    run: (context) => stepPreset(targetWindow(context).window, -1),
  },
  {
    name: 'resize-window',
    alias: 'resizew',
    summary: 'Give a window a size that no longer follows the clients.',
    flags: { ...SIZE_FLAGS, ...TARGET_WINDOW, a: "The smallest client's size.", A: "The largest client's size." },
    operands: '[adjustment]',
    run: resizeWindowByHand,
  },
];
