/** What the board's state gives its views to draw. */
import type { StateCounts } from '../../../agents/status/state.ts';
import type { AgentRow } from '../../agent-row.ts';
import type { FormFields } from '../../components/form-fields.ts';
import type { PanePreview } from '../../components/pane-preview.ts';
import type { EditedText } from '../../components/text-editor.ts';
import type { Viewport } from '../../components/viewport.ts';
import type { RequestProps } from './request-form.ts';
import type { QueuedPrompt } from './source.ts';

export interface RosterProps {
  query: EditedText;
  rows: AgentRow[];
  /** Whether the filter shows them or not. They set the columns, which so stay still while the user types. */
  allRows: AgentRow[];
  selected: number;
  viewport: Viewport;
  /** By `agentKey`. */
  marks: ReadonlySet<string>;
  /** Rows come by repository, under headings. */
  isGrouped: boolean;
}

export interface DetailsProps {
  request?: RequestProps;
  /** For the task and the reply. */
  viewport: Viewport;
  preview?: PanePreview;
}

/** Something that one key does, or a click on it. */
export interface Choice {
  key: string;
  label: string;
}

export interface ListProps {
  kind: 'list';
  isAlone: boolean;
}

export interface TypingProps {
  kind: 'typing';
  leaveKey: string;
}

export interface MenuProps {
  kind: 'menu';
  title: string;
  choices: Choice[];
  /** -1 until an arrow key is pressed. */
  selected: number;
}

export interface PromptProps {
  kind: 'prompt';
  title: string;
  value: EditedText;
  /** What Enter does. */
  verb: string;
  error?: string;
}

export interface RenameProps {
  kind: 'rename';
  title: string;
  value: EditedText;
  error?: string;
}

export interface ConfirmProps {
  kind: 'confirm';
  title: string;
  question: string;
  choices: Choice[];
}

export interface QueueProps {
  kind: 'queue';
  title: string;
  /** Absent until they have been read. */
  prompts?: QueuedPrompt[];
  selected: number;
  viewport: Viewport;
  choices: Choice[];
  error?: string;
}

export interface StartProps {
  kind: 'start';
  heading: string;
  form: FormFields;
  /** Why it failed when it was last sent. */
  error?: string;
}

/** The modes that show a panel at the foot of the board. */
export type PanelProps = MenuProps | PromptProps | RenameProps | ConfirmProps | QueueProps | StartProps;

export type ModeProps = ListProps | TypingProps | PanelProps;

export interface BoardProps {
  mode: ModeProps;
  roster: RosterProps;
  details: DetailsProps;
  totals: StateCounts;
  unreachableHosts: string[];
  isLookingForConflicts: boolean;
  /** It says how to get tasks and replies. */
  hasTurnsHint: boolean;
}
