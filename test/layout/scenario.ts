/** Seeded random sequences of layout commands, each applied to our tree and spelled as a tmux command. */

import { formatLayout, parseLayout } from '../../src/layout/layout-string.ts';
import { neighborOf } from '../../src/layout/navigation.ts';
import { PRESET_NAMES, type PresetName, presetLayout } from '../../src/layout/presets.ts';
import { resizeLayout, resizePaneBy, resizePaneTo, spreadEvenly } from '../../src/layout/resize.ts';
import { removePane, splitPane } from '../../src/layout/split.ts';
import { type BorderStatus, type LayoutNode, paneRects, reassignPanes, singlePane } from '../../src/layout/tree.ts';

const DIRECTION_FLAGS = { left: '-L', right: '-R', up: '-U', down: '-D' } as const;
const DIRECTIONS = ['left', 'right', 'up', 'down'] as const;
const MAX_PANES = 12;

/** What `Scenario.state` predicts. */
export const STATE_FORMAT =
  '#{window_layout}#{P: #{pane_id}=#{pane_left}/#{pane_top}/#{pane_width}/#{pane_height}#{?pane_active,*,}}';

/** Changes the scenario and gives the tmux command that does the same, or does nothing if it does not apply. */
export type Action = (scenario: Scenario) => string | undefined;

export class Scenario {
  root: LayoutNode;
  /** The window's size, which the layout exceeds when it cannot shrink that far. */
  width: number;
  height: number;
  /** In order of pane index. */
  paneIds = [0];
  activeId = 0;
  recentlyActive: number[] = [];
  nextId = 1;
  readonly status: BorderStatus;
  #seed: number;

  constructor(seed: number, status: BorderStatus) {
    this.#seed = Math.imul(seed, 2654435761);
    this.status = status;
    this.width = this.between(20, 200);
    this.height = this.between(10, 60);
    this.root = singlePane(0, this.width, this.height);
  }

  between(least: number, most: number): number {
    this.#seed = (Math.imul(this.#seed, 1664525) + 1013904223) >>> 0;
    return least + Math.floor((this.#seed / 2 ** 32) * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)];
  }

  oneIn(times: number): boolean {
    return this.between(1, times) === 1;
  }

  activate(paneId: number): void {
    if (paneId === this.activeId) return;
    this.activeId = paneId;
    this.recentlyActive.unshift(paneId);
  }

  /** The fields of `STATE_FORMAT`, sorted, because tmux versions list panes in different orders. */
  state(): string[] {
    const panes = [...paneRects(this.root, this.status)].map(
      ([id, { x, y, width, height }]) => `%${id}=${x}/${y}/${width}/${height}${id === this.activeId ? '*' : ''}`,
    );
    return [formatLayout(this.root), ...panes].sort();
  }
}

const split: Action = (scenario) => {
  if (scenario.paneIds.length === MAX_PANES) return undefined;
  const target = scenario.pick(scenario.paneIds);
  const axis = scenario.pick(['horizontal', 'vertical'] as const);
  const size = scenario.oneIn(2) ? scenario.between(0, axis === 'horizontal' ? 50 : 20) : undefined;
  const before = scenario.oneIn(3);
  const full = scenario.oneIn(4);
  const root = splitPane(scenario.root, target, scenario.nextId, { axis, size, before, full, status: scenario.status });
  if (root) {
    const index = scenario.paneIds.indexOf(target);
    const [first, last] = full ? [0, scenario.paneIds.length - 1] : [index, index];
    scenario.paneIds.splice(before ? first : last + 1, 0, scenario.nextId++);
    scenario.root = root;
  }
  const flags = `-d${axis === 'horizontal' ? 'h' : 'v'}${before ? 'b' : ''}${full ? 'f' : ''}`;
  // An empty command makes a pane without a process.
  return `split-window ${flags} -t %${target} ${size === undefined ? '' : `-l ${size}`} ''`;
};

const kill: Action = (scenario) => {
  const target = scenario.pick(scenario.paneIds);
  if (target === scenario.activeId) return undefined;
  scenario.root = removePane(scenario.root, target) ?? scenario.root;
  scenario.paneIds = scenario.paneIds.filter((id) => id !== target);
  return `kill-pane -t %${target}`;
};

const resizeBy: Action = (scenario) => {
  const target = scenario.pick(scenario.paneIds);
  const direction = scenario.pick(DIRECTIONS);
  const amount = scenario.between(1, scenario.oneIn(4) ? 100 : 8);
  resizePaneBy(scenario.root, target, direction, amount, scenario.status);
  return `resize-pane -t %${target} ${DIRECTION_FLAGS[direction]} ${amount}`;
};

const resizeTo: Action = (scenario) => {
  const target = scenario.pick(scenario.paneIds);
  const axis = scenario.pick(['horizontal', 'vertical'] as const);
  const size = scenario.between(0, axis === 'horizontal' ? 80 : 30);
  resizePaneTo(scenario.root, target, axis, size, scenario.status);
  return `resize-pane -t %${target} ${axis === 'horizontal' ? '-x' : '-y'} ${size}`;
};

const resizeWindow: Action = (scenario) => {
  const isTiny = scenario.oneIn(5);
  scenario.width = isTiny ? scenario.between(1, 10) : scenario.between(20, 200);
  scenario.height = isTiny ? scenario.between(1, 10) : scenario.between(10, 60);
  resizeLayout(scenario.root, scenario.width, scenario.height, scenario.status);
  return `resize-window -x ${scenario.width} -y ${scenario.height}`;
};

const swap: Action = (scenario) => {
  const others = scenario.paneIds.filter((id) => id !== scenario.activeId);
  if (others.length === 0) return undefined;
  const [source, target] = [scenario.pick(others), scenario.pick(others)];
  const mapping = new Map([
    [source, target],
    [target, source],
  ]);
  reassignPanes(scenario.root, mapping);
  scenario.paneIds = scenario.paneIds.map((id) => mapping.get(id) ?? id);
  return `swap-pane -d -s %${source} -t %${target}`;
};

const navigate: Action = (scenario) => {
  const { root, status, paneIds, activeId, recentlyActive } = scenario;
  const direction = scenario.pick(DIRECTIONS);
  const bounds = { width: root.width, height: root.height, status };
  const byRecency = [...recentlyActive, ...paneIds];
  scenario.activate(neighborOf(paneRects(root, status), activeId, direction, bounds, byRecency) ?? activeId);
  return `select-pane ${DIRECTION_FLAGS[direction]}`;
};

/** Applies the layout's own string, which puts the panes back in order of index. */
const reapply: Action = (scenario) => {
  const text = formatLayout(scenario.root);
  scenario.root = parseLayout(text, scenario.paneIds);
  resizeLayout(scenario.root, scenario.width, scenario.height, scenario.status);
  return `select-layout '${text}'`;
};

export const spread: Action = (scenario) => {
  const target = scenario.pick(scenario.paneIds);
  spreadEvenly(scenario.root, target, scenario.status);
  return `select-layout -E -t %${target}`;
};

export const EDITS = [
  split,
  split,
  split,
  kill,
  kill,
  resizeBy,
  resizeBy,
  resizeTo,
  resizeWindow,
  swap,
  navigate,
  reapply,
];

export function preset(names: readonly PresetName[] = PRESET_NAMES): Action {
  return (scenario) => {
    const { paneIds, root, status } = scenario;
    const name = scenario.pick(names);
    const size = (most: number): string =>
      scenario.oneIn(2) ? `${scenario.between(2, most)}` : `${scenario.between(20, 100)}%`;
    const options = {
      mainPaneWidth: size(120),
      mainPaneHeight: size(40),
      otherPaneWidth: scenario.oneIn(2) ? '0' : size(120),
      otherPaneHeight: scenario.oneIn(2) ? '0' : size(40),
    };
    scenario.root = presetLayout(name, paneIds, root.width, root.height, { ...options, status });
    resizeLayout(scenario.root, scenario.width, scenario.height, status);
    const settings = Object.entries(options).map(
      ([option, value]) => `set -w ${option.replace(/[A-Z]/g, '-$&').toLowerCase()} ${value}`,
    );
    return [...settings, `select-layout ${name}`].join(' ; ');
  };
}
