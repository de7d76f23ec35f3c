/** What one client should see. The server describes it whenever anything but a pane's cells has changed. */

import type { AgentState, StateCounts } from '../agents/status/state.ts';
import type { BorderStatus, LayoutNode, Rect } from '../layout/tree.ts';
import type { Style } from '../vt/grid/cell.ts';
import type { Terminal } from '../vt/terminal.ts';
import type { View } from '../vt/view.ts';
import type { AgentMark, AgentRow } from './agent-row.ts';
import type { Dialog } from './dialogs/dialog.ts';
import type { TextStyle } from './theme.ts';

/** Text with the `#[...]` styles that the user put in it. */
export type StyledText = ({ kind: 'text'; text: string } | { kind: 'style'; style: string })[];

export interface TabAgent extends AgentMark {
  /** Empty for a program that only draws a progress bar. */
  name: string;
}

export interface AgentLabel extends TabAgent {
  /** How long it has worked. */
  age?: string;
  message?: string;
  program?: string;
}

export interface PaneLabel {
  index: number;
  title: string;
  active: boolean;
  agent?: AgentLabel;
  /** In place of the index and title. */
  custom?: StyledText;
  borderStyle?: TextStyle;
}

export interface PaneScene {
  id: number;
  /** Within the window. */
  rect: Rect;
  terminal: Terminal;
  /** Shown in place of the terminal's own view. */
  mode?: View;
  modeNotice?: string;
  /** In place of the default colours. */
  colors?: Style;
  label: PaneLabel;
  /** How its program ended, for a pane that stays open. */
  exitNotice?: string;
}

export interface WindowScene {
  layout: LayoutNode;
  borderStatus: BorderStatus;
  borderLines: string;
  panes: PaneScene[];
  active: PaneScene;
}

export interface Tab {
  index: number;
  name: string;
  isNamedByUser: boolean;
  current: boolean;
  zoomed: boolean;
  alerts: string;
  agents: TabAgent[];
}

/** Keys as they are bound now, such as `C-b a`; absent if nothing is bound to the command. */
export interface KeyHints {
  jump?: string;
  help?: string;
  /** For someone who has only just started: the prefix, and a few keys that follow it. */
  firstSteps?: { prefix?: string; keys: { key: string; action: string }[] };
}

export interface StatusScene {
  session: string;
  prefixPressed: boolean;
  /** A state of the client that it would be bad to forget. */
  note: string;
  tabs: Tab[];
  totals: StateCounts;
  hints: KeyHints;
}

export interface Message {
  text: string;
  isError: boolean;
  /** It is shown even in place of a prompt or a question. */
  coversPrompt?: boolean;
}

export interface Notice {
  /** Absent for a program's own notice. */
  state?: AgentState;
  headline: string;
  text: string;
}

export interface Notices {
  items: Notice[];
  heading?: string;
  /** The keys that go to the first of them, and those that open the board. */
  jumpKeys?: string;
  boardKeys?: string;
}

export const SIDEBAR_WIDTH = 34;
/** A terminal narrower than this has no room for the sidebar. */
export const MIN_COLS_FOR_SIDEBAR = 70;

export interface SidebarScene {
  rect: Rect;
  rows: AgentRow[];
  activePaneId: number;
}

export interface KeyGuide {
  entries: { keys: string; note: string }[];
  helpKey?: string;
}

export interface CustomStatus {
  style: TextStyle;
  lines: StyledText[];
}

export interface Scene {
  cols: number;
  rows: number;
  /** The part of the screen that shows the window. */
  area: Rect;
  /** The screen without the status line. */
  fullArea: Rect;
  window: WindowScene;
  /** The row of the status line, and of prompts and messages even when there is none. */
  statusRow: number;
  status?: StatusScene;
  sidebar?: SidebarScene;
  /** In place of `status`, from `statusRow` down. */
  customStatus?: CustomStatus;
  messageStyle?: TextStyle;
  keyGuide?: KeyGuide;
  message?: Message;
  notices?: Notices;
  dialog?: Dialog;
  outerTitle?: string;
  takesMouse: boolean;
  /** It shows times, and goes stale this often. */
  tickMs?: number;
}
