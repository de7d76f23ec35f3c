import type { Core } from '../pane/core.ts';
import type { ClientState } from '../protocol/messages.ts';
import type { Client } from './client.ts';
import { openBoard } from './dialogs/board.ts';

const NOTE_MS = 10_000;
const PROBE_DELAY_MS = 50;

/** `client` is newly attached, and `was` is what it was last offered by `ClientView.offerResumption`. */
export function resumeClient(
  { state, reporter, changes, panes }: Pick<Core, 'state' | 'reporter' | 'changes' | 'panes'>,
  client: Client,
  was: ClientState,
): void {
  const { sessions } = state;
  const { session } = client;
  client.switchTo(session);
  client.lastSession = sessions.get(was.lastSession ?? -1);
  client.readOnly = was.readOnly === true;
  client.ignoresSize = was.ignoresSize === true;
  client.staysAttached = was.staysAttached === true;
  client.suspended = client.connection.request.isLocked === true;
  client.isNested = was.isNested === true;
  client.hasSidebar = was.hasSidebar === true;
  client.focused = was.isUnfocused !== true;
  if (client.control) {
    client.control.settings.restore(was);
    for (const [id, colors] of client.control.settings.paneColors) panes.find(id)?.setOwnColors(colors);
    client.size = was.controlSize ?? client.size;
    client.control.open();
  }
  if (client.isBoardOnly) openBoard(client.parts, client);
  if (reporter.arrivalNote) client.showMessage(reporter.arrivalNote, { durationMs: NOTE_MS });
  if (was.isPastingImage) client.imagePaste.reportInterruption();
  if (!client.control) {
    client.input.start({ hasLostDialog: was.isInDialog && (client.isBoardOnly || !client.isInDialog) });
    // What was typed meanwhile is about to come, and may open a paste.
    setTimeout(() => client.suspended || client.outer.probeIfDue(), PROBE_DELAY_MS).unref();
  }
  client.screen.redraw();
  changes.structureChanged();
}
