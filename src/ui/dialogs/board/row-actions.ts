/** The table of what can be done on the board. The menu lists it in this order, and the list takes its shortcuts from it. */
import { isBusy } from '../../../agents/status/state.ts';
import { type AgentRow, agentKey, type RowCheckout } from '../../agent-row.ts';
import type { Outcome } from '../dialog.ts';
import { type Board, reportFailure } from './mode.ts';
import { ConfirmClose } from './modes/confirm-close.ts';
import { newPrompt } from './modes/prompt.ts';
import { QueuePanel } from './modes/queue.ts';
import { RenameForm } from './modes/rename.ts';
import { openStartForm } from './modes/start.ts';
import { TypingMode } from './modes/typing.ts';

/** What an action is called just now, and what it does. */
export interface Offer {
  label: string;
  /** If it gives a function, the board closes and then calls that. */
  run(): unknown;
}

export interface BoardAction {
  /** In the menu. `j`, `k` and `q` are the menu's own. */
  key: string;
  /** In the list, where plain keys go to the filter. */
  shortcut?: string;
  /** A read-only client has it too. */
  readOnly?: boolean;
  /** False where it does not apply. */
  offer(board: Board): Offer | false;
  /** What its shortcut says where it does not apply. */
  refusal?(board: Board): string;
}

const NO_AGENT = 'no agent is selected';

function whyUnanswerable({ roster, selection: { request } }: Board): string {
  const row = roster.selectedRow;
  if (request) return request.obstacle ?? `there is nothing to deny; Ctrl+y is ${request.allowLabel}`;
  if (!row || row.isGone) return NO_AGENT;
  if (row.mark?.state === 'waiting') return `${row.name} has no request on the board; answer in its pane`;
  const waiting = roster.allRows.find(({ mark }) => mark?.state === 'waiting');
  return `${row.name} has no request to answer${waiting ? `; ${waiting.name} is waiting` : ''}`;
}

/** For an action on the selected agent. */
function onRow(offer: (row: AgentRow, board: Board) => Offer | false): BoardAction['offer'] {
  return (board) => {
    const row = board.roster.selectedRow;
    return row !== undefined && !row.isGone && row.id.kind !== 'worktree' && offer(row, board);
  };
}

/** For a dialog about the selected row's checkout, which may have no agent. `words` gives its command, where it applies. */
function onCheckout(
  label: string,
  words: (checkout: RowCheckout, row: AgentRow) => string[] | false,
): BoardAction['offer'] {
  return ({ roster: { selectedRow: row }, actions }) => {
    const command = row?.checkout !== undefined && words(row.checkout, row);
    return command && { label, run: () => actions.openDialog(command) };
  };
}

/** An action that is one `agent` command. */
function command(label: string, { id }: AgentRow, board: Board, verb: string, ...words: string[]): Offer {
  return { label, run: () => reportFailure(board, board.actions.runOn(id, verb, words)) };
}

function typeHere(board: Board): Offer | false {
  return (
    board.selection.preview !== undefined && { label: 'Type into it', run: () => board.enter(new TypingMode(board)) }
  );
}

const ACTIONS: BoardAction[] = [
  {
    key: 'g',
    readOnly: true,
    // A board of its own has no window to jump to, and must not move anyone else's.
    offer: onRow(
      ({ id }, { actions }) => !actions.isAlone && { label: 'Go to it', run: () => () => actions.jumpTo(id) },
    ),
  },
  {
    key: 'y',
    shortcut: 'C-y',
    refusal: whyUnanswerable,
    offer: ({ selection: { request } }) =>
      request?.canBeAnswered === true && { label: request.allowLabel, run: () => request.allow() },
  },
  {
    key: 'n',
    shortcut: 'C-x',
    refusal: whyUnanswerable,
    offer: ({ selection: { request } }) =>
      request?.canBeAnswered === true && !request.request.action && { label: 'Deny', run: () => request.deny() },
  },
  {
    key: 'p',
    offer(board) {
      const { markedRows, selectedRow } = board.roster;
      const rows = markedRows.length === 0 && selectedRow?.mark ? [selectedRow] : markedRows;
      const label = markedRows.length > 0 ? `Prompt ${markedRows.length} marked` : 'Prompt';
      return rows.length > 0 && { label, run: () => board.enter(newPrompt(board, rows)) };
    },
  },
  {
    key: 'u',
    readOnly: true,
    offer: onRow(
      (row, board) =>
        row.queue !== undefined && {
          label: `Queue (${row.queue.length})`,
          run: () => board.enter(new QueuePanel(board, row)),
        },
    ),
  },
  {
    key: 'c',
    readOnly: true,
    offer: onRow(({ id }, { actions }) => ({
      label: 'Conversation',
      run: () => actions.openDialog(['view-conversation', '-t', agentKey(id)]),
    })),
  },
  {
    key: 'v',
    readOnly: true,
    offer: onCheckout('Review', ({ root }, { id }) =>
      id.kind === 'worktree' ? ['review', '-c', root] : ['review', '-t', agentKey(id)],
    ),
  },
  {
    key: 'e',
    readOnly: true,
    offer: onCheckout('Compare attempts', ({ root, hasAttempts }) => hasAttempts && ['compare-attempts', '-c', root]),
  },
  { key: 'f', offer: onCheckout('Merge', ({ root, canMerge }) => canMerge && ['merge-worktree', '-c', root]) },
  { key: 'd', offer: onCheckout('Discard', ({ root, canDiscard }) => canDiscard && ['discard-worktree', '-c', root]) },
  {
    key: 't',
    shortcut: 'Tab',
    readOnly: true,
    refusal: () => 'select an agent on this machine to type into it',
    offer: onRow((_, board) => typeHere(board)),
  },
  { key: 'i', offer: onRow((row, board) => canBeInterrupted(row) && command('Interrupt', row, board, 'interrupt')) },
  {
    key: 'l',
    offer: onRow((row, board) => {
      if (row.isKept) return command('Stop keeping', row, board, 'keep', '--off');
      return isAtRest(row) && command('Keep for later', row, board, 'keep');
    }),
  },
  { key: 'r', offer: onRow((row, board) => ({ label: 'Rename', run: () => board.enter(new RenameForm(board, row)) })) },
  {
    key: 'x',
    offer: onRow((row, board) => ({ label: 'Close', run: () => board.enter(new ConfirmClose(board, row)) })),
  },
  {
    key: 'm',
    offer: onRow((row, { roster }) => {
      if (roster.isMarked(row)) return { label: 'Unmark', run: () => roster.unmark([row]) };
      return row.mark !== undefined && { label: 'Mark', run: () => roster.mark([row]) };
    }),
  },
  {
    key: 'a',
    offer({ roster }) {
      if (roster.markedRows.length > 0) return { label: 'Unmark all', run: () => roster.unmark(roster.allRows) };
      const running = roster.rows.filter(({ mark }) => mark);
      return running.length > 1 && { label: 'Mark all listed', run: () => roster.mark(running) };
    },
  },
  {
    key: 'z',
    offer: ({ roster, actions }) => {
      const root = (roster.selectedRow?.checkout ?? roster.allRows.find(({ checkout }) => checkout)?.checkout)?.root;
      return (
        root !== undefined && {
          label: 'Restore a worktree',
          run: () => actions.openDialog(['restore-worktree', '-c', root]),
        }
      );
    },
  },
  { key: 's', shortcut: 'C-t', offer: (board) => ({ label: 'Start an agent', run: () => openStartForm(board) }) },
  {
    key: 'o',
    shortcut: 'C-r',
    refusal: () => 'no agent is in a repository',
    readOnly: true,
    offer: ({ roster }) =>
      roster.allRows.some(({ repository }) => repository) && {
        label: roster.groupsByRepository ? 'By urgency' : 'By repository',
        run: () => roster.toggleGrouping(),
      },
  },
  {
    key: 'b',
    shortcut: 'C-s',
    refusal: () => 'this board has no window to pin a sidebar to',
    readOnly: true,
    offer: ({ actions }) => !actions.isAlone && { label: 'Sidebar', run: () => () => actions.toggleSidebar() },
  },
];

/** An agent that reports nothing may be busy too. */
function canBeInterrupted({ mark }: AgentRow): boolean {
  return isBusy(mark?.state) || mark?.state === 'unknown';
}

function isAtRest({ mark }: AgentRow): boolean {
  return mark?.state === 'done' || mark?.state === 'error' || mark?.state === 'idle';
}

export type OfferedAction = Offer & Pick<BoardAction, 'key' | 'shortcut'>;

/** Those that apply just now. */
export function offeredActions(board: Board): OfferedAction[] {
  return ACTIONS.flatMap(({ key, shortcut, readOnly, offer }) => {
    const offered = (readOnly || !board.host.readOnly) && offer(board);
    return offered ? [{ key, shortcut, ...offered }] : [];
  });
}

/** Why the action with this shortcut is not offered. Undefined for a key that is no shortcut. */
export function refusalOf(board: Board, keyName: string): string | undefined {
  const action = ACTIONS.find(({ shortcut }) => shortcut === keyName);
  return action && board.host.readOnly && !action.readOnly ? 'this client is read-only' : action?.refusal?.(board);
}

export function perform(offer: Offer | undefined): Outcome {
  const outcome = offer?.run();
  return typeof outcome === 'function' ? () => outcome() : undefined;
}

/** What Enter does. */
export function openSelected(board: Board): Outcome {
  const goes = board.actions.isAlone ? 't' : 'g';
  const key = board.roster.selectedRow?.id.kind === 'worktree' ? 'v' : goes;
  const offer = offeredActions(board).find((action) => action.key === key);
  if (!offer) board.host.showMessage((key === 't' && refusalOf(board, 'Tab')) || NO_AGENT);
  return perform(offer);
}
