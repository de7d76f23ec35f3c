/** The table of dialogs: the component that draws each one, and the part of the screen that it gets. */
import { createElement, type FunctionComponent, type ReactElement } from 'react';
import { AttemptsDialog } from './attempts/attempts.ts';
import { AttemptsView } from './attempts/view.tsx';
import { BoardDialog } from './board/board.ts';
import { BoardView } from './board/view.tsx';
import { ClockDialog } from './clock/clock.ts';
import { ClockView } from './clock/view.tsx';
import { ConfirmDialog } from './confirm/confirm.ts';
import { ConfirmView } from './confirm/view.tsx';
import { ConsentDialog } from './consent/consent.ts';
import { ConsentView } from './consent/view.tsx';
import { ConversationDialog } from './conversation/conversation.ts';
import { ConversationView } from './conversation/view.tsx';
import type { Dialog } from './dialog.ts';
import { HelpDialog } from './help/help.ts';
import { HelpView } from './help/view.tsx';
import { MenuDialog } from './menu/menu.ts';
import { MenuView } from './menu/view.tsx';
import { MergeDialog } from './merge/merge.ts';
import { MergeView } from './merge/view.tsx';
import { PagerDialog } from './pager/pager.ts';
import { PagerView } from './pager/view.tsx';
import { PaneNumbersDialog } from './pane-numbers/pane-numbers.ts';
import { PaneNumbersView } from './pane-numbers/view.tsx';
import { PickerDialog } from './picker/picker.ts';
import { PickerView } from './picker/view.tsx';
import { PlanDialog } from './plan/plan.ts';
import { PlanView } from './plan/view.tsx';
import { PopupDialog } from './popup/popup.ts';
import { PopupView } from './popup/view.tsx';
import { PromptDialog } from './prompt/prompt.ts';
import { PromptView } from './prompt/view.tsx';
import { ReviewDialog } from './review/review.ts';
import { ReviewView } from './review/view.tsx';

/**
 * - `screen`: all of it.
 * - `full`: all but the status line.
 * - `window`: that, less the sidebar.
 * - `panes`: the window in its own coordinates, which scroll when it is larger than the screen.
 * - `status-line`: one line, which is a single tile.
 */
type Area = 'screen' | 'full' | 'window' | 'panes' | 'status-line';

export interface DialogView {
  element: ReactElement;
  area: Area;
}

function entry<Props extends object>(
  type: new (...parameters: never[]) => Dialog & { props(): Props },
  view: FunctionComponent<Props>,
  area: Area,
): (dialog: Dialog) => DialogView | undefined {
  return (dialog) => (dialog instanceof type ? { element: createElement(view, dialog.props()), area } : undefined);
}

const DIALOGS = [
  entry(AttemptsDialog, AttemptsView, 'full'),
  entry(BoardDialog, BoardView, 'full'),
  entry(ClockDialog, ClockView, 'panes'),
  entry(ConfirmDialog, ConfirmView, 'status-line'),
  entry(ConversationDialog, ConversationView, 'full'),
  entry(HelpDialog, HelpView, 'window'),
  entry(MenuDialog, MenuView, 'screen'),
  entry(MergeDialog, MergeView, 'full'),
  entry(PagerDialog, PagerView, 'window'),
  entry(PaneNumbersDialog, PaneNumbersView, 'panes'),
  entry(PickerDialog, PickerView, 'full'),
  entry(PlanDialog, PlanView, 'full'),
  entry(PopupDialog, PopupView, 'screen'),
  entry(PromptDialog, PromptView, 'status-line'),
  entry(ReviewDialog, ReviewView, 'full'),
  entry(ConsentDialog, ConsentView, 'window'),
];

export function viewOf(dialog: Dialog): DialogView {
  const [view] = DIALOGS.flatMap((viewIfOwn) => viewIfOwn(dialog) ?? []);
  if (!view) throw new Error(`${dialog.constructor.name} is not in the table of dialogs`);
  return view;
}
