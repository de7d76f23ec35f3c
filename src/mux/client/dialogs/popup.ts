/** Gives a popup its pane, and closes it when the program ends. */
import type { DialogHost } from '../../../ui/dialogs/dialog.ts';
import type { PopupPane } from '../../../ui/dialogs/popup/popup.ts';
import { exitStatusOf } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { LivePane } from '../../pane/live-pane.ts';
import { sendMouse } from '../mouse-event.ts';

/** As for a program that was hung up. */
const CLOSED_STATUS = 129;

export function popupPane(
  { state, changes }: Pick<Core, 'state' | 'changes'>,
  viewer: Pick<DialogHost, 'open'> & { screen: { sceneChanged(): void } },
  live: LivePane,
  { closes, done }: { closes: 'always' | 'on-success' | 'never'; done(status: number): void },
): PopupPane {
  const { pane } = live;
  live.onExit = (exit) => {
    pane.exit = exit;
    if (closes === 'always' || (closes === 'on-success' && exitStatusOf(exit) === 0)) viewer.open(undefined);
    viewer.screen.sceneChanged();
  };
  return {
    id: pane.id,
    terminal: () => live.terminal,
    hasEnded: () => pane.exit !== undefined,
    moveTo(rect) {
      pane.rect = rect;
    },
    sendMouse: (rect, mouse) => sendMouse(live, rect, mouse),
    close() {
      state.panes.delete(pane.id);
      changes.structureChanged();
      done((pane.exit && exitStatusOf(pane.exit)) ?? CLOSED_STATUS);
    },
  };
}
