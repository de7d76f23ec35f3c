/** What one client should see. The server describes it whenever anything but a pane's cells has changed. */
import type { AgentState, StateCounts } from '../agents/state.ts';
import type { BorderStatus, LayoutNode, Rect } from '../layout/tree.ts';
import type { Terminal } from '../vt/terminal.ts';

export interface AgentMark {
  state: AgentState;
  progress?: number;
}

export interface PaneLabel {
  index: number;
  name: string;
  active: boolean;
  agent?: AgentMark & { message?: string };
}

export interface PaneScene {
  id: number;
  /** Within the window. */
  rect: Rect;
  terminal: Terminal;
  label: PaneLabel;
  /** How its program ended, for a pane that stays open. */
  exitNotice?: string;
}

export interface WindowScene {
  layout: LayoutNode;
  borderStatus: BorderStatus;
  panes: PaneScene[];
  active: PaneScene;
}

export interface Tab {
  index: number;
  name: string;
  current: boolean;
  zoomed: boolean;
  marks: AgentMark[];
}

/** Keys as they are bound now, such as `C-b a`; absent if nothing is bound to the command. */
export interface KeyHints {
  jump?: string;
  help?: string;
  /** For someone who has only just started: the prefix, and a few keys that follow it. */
  firstSteps?: { prefix: string; keys: { key: string; action: string }[] };
}

export interface StatusScene {
  session: string;
  prefixPressed: boolean;
  tabs: Tab[];
  totals: StateCounts;
  hints: KeyHints;
}

export interface Message {
  text: string;
  isError: boolean;
}

export interface HelpEntry {
  section: string;
  keys: string;
  note: string;
}

/** Takes the keyboard until it closes. `cursor` counts UTF-16 units of `text`. */
export type DialogScene =
  | { kind: 'prompt'; label: string; text: string; cursor: number }
  | { kind: 'confirm'; question: string }
  | { kind: 'help'; prefix: string; query: string; entries: HelpEntry[]; selected: number }
  | { kind: 'pager'; title: string; lines: string[]; top: number };

export interface Scene {
  cols: number;
  rows: number;
  /** The part of the screen that shows the window. */
  area: Rect;
  window: WindowScene;
  /** The row of the status line, and of prompts and messages even when there is none. */
  statusRow: number;
  status?: StatusScene;
  message?: Message;
  dialog?: DialogScene;
  outerTitle?: string;
}
