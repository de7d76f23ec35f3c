/** What one client should see. The server describes it whenever anything but a pane's cells has changed. */

import type { AgentState, StateCounts } from '../agents/status/state.ts';
import type { BorderStatus, LayoutNode, Rect } from '../layout/tree.ts';
import type { Style } from '../vt/grid/cell.ts';
import type { Terminal } from '../vt/terminal.ts';
import type { View } from '../vt/view.ts';
import type { TextStyle } from './theme.ts';

export interface AgentMark {
  state: AgentState;
  progress?: number;
  unseen?: boolean;
}

/** Text with the `#[...]` styles that the user put in it. */
export type StyledText = ({ kind: 'text'; text: string } | { kind: 'style'; style: string })[];

export interface PaneLabel {
  index: number;
  name: string;
  active: boolean;
  agent?: AgentMark & { message?: string };
  /** In place of the index and name. */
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
  current: boolean;
  zoomed: boolean;
  alerts: string;
  marks: AgentMark[];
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

export interface HelpEntry {
  section: string;
  keys: string;
  note: string;
}

/** What a click on a piece of chrome means. */
export type ClickTarget =
  | { kind: 'window' | 'row'; index: number }
  /** A range that the user marked in a status line. */
  | { kind: 'range'; type: 'user' | 'session' | 'pane'; name: string }
  | { kind: 'pane'; id: number }
  | { kind: 'left' | 'right' | 'queue' | 'allow' | 'deny' }
  | { kind: 'board' };

export interface PreviewScene {
  paneId: number;
  terminal: Terminal;
  /** Show the rows from this one on, in history if negative, instead of the screen. */
  top?: number;
}

export interface AgentRow {
  paneId: number;
  /** Absent for an agent that has gone while its row is held in place. */
  mark?: AgentMark;
  /** Its machine cannot be reached. */
  isStale?: boolean;
  repository?: string;
  /** How its session stands for resuming. */
  binding?: string;
  age: string;
  agent: string;
  place: string;
  /** Repository and branch, or else the directory. */
  where: string;
  summary: string;
  subtasks: { mark: AgentMark; text: string }[];
}

export interface RequestScene {
  heading: string;
  /** Lines, with nothing invisible in them. */
  text: string;
  /** How many more characters it has. */
  omitted: number;
  top: number;
  stage: 'reading' | 'denying' | 'answering';
  /** The label of its only button, in place of Allow and Deny. */
  action?: string;
  obstacle?: string;
  typed: string;
  form?: {
    options: { label: string; description: string; isTicked: boolean }[];
    allowsSeveral: boolean;
    cursor: number;
  };
}

export interface FormScene {
  heading: string;
  /** Why it failed when it was last sent. */
  fault?: string;
  fields: { label: string; hint: string; text: string; cursor: number }[];
  selected: number;
}

export interface BoardScene {
  kind: 'board';
  rect: Rect;
  query: string;
  rows: AgentRow[];
  selected: number;
  top: number;
  totals: StateCounts;
  preview?: PreviewScene;
  request?: RequestScene;
  form?: FormScene;
  /** Rows come by repository, under headings. */
  isGrouped: boolean;
  /** The machines that cannot be reached, each with the reason. */
  faults: string[];
  /** Keys go to the selected pane, until `leaveKey`. */
  isTyping: boolean;
  leaveKey: string;
  /** The client is nothing but the board. */
  isAlone: boolean;
}

export interface SidebarScene {
  rect: Rect;
  rows: AgentRow[];
  activePaneId: number;
}

export interface PickerScene {
  kind: 'picker';
  rect: Rect;
  title: string;
  placeholder: string;
  query: string;
  /** Those that are shown, from `top` on, of `count`. */
  rows: { label: string; note: string; marks: AgentMark[]; depth: number; fold?: 'open' | 'closed' }[];
  top: number;
  selected: number;
  count: number;
  canRemove: boolean;
  preview?: PreviewScene;
  previewLines?: string[];
}

/** A row without a label is a rule. */
export interface MenuRow {
  label: string;
  key: string;
  isEnabled: boolean;
}

export interface MenuScene {
  kind: 'menu';
  title: string;
  rect: Rect;
  rows: MenuRow[];
  selected: number;
}

export type BoxLines = 'single' | 'double' | 'heavy' | 'simple' | 'rounded' | 'padded' | 'none';

export interface PopupScene {
  kind: 'popup';
  title: string;
  lines: BoxLines;
  rect: Rect;
  inside: Rect;
  paneId: number;
  terminal: Terminal;
  hasEnded: boolean;
}

export interface DigitsLabel {
  /** Within the window. */
  rect: Rect;
  text: string;
  caption: string;
  isActive: boolean;
}

export interface KeyGuide {
  entries: { keys: string; note: string }[];
  helpKey?: string;
}

export interface CustomStatus {
  style: TextStyle;
  lines: StyledText[];
}

/** Takes the keyboard until it closes. `cursor` counts UTF-16 units of `text`. */
export type DialogScene =
  | BoardScene
  | PickerScene
  | MenuScene
  | PopupScene
  | { kind: 'digits'; labels: DigitsLabel[] }
  | { kind: 'prompt'; label: string; text: string; cursor: number; candidates?: string[]; chosen?: number }
  | { kind: 'confirm'; question: string }
  | { kind: 'help'; prefix: string; query: string; entries: HelpEntry[]; selected: number }
  | {
      kind: 'pager';
      title: string;
      lines: string[];
      top: number;
      /** For a diff that waits for a yes. */
      reply?: string;
    };

export interface Scene {
  cols: number;
  rows: number;
  /** The part of the screen that shows the window. */
  area: Rect;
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
  dialog?: DialogScene;
  outerTitle?: string;
  takesMouse: boolean;
  /** It shows times, and goes stale this often. */
  tickMs?: number;
}
