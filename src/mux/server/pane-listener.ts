/** Passes what happens in a pane on to the parts that care. */
import { isModifierKey } from '../../vt/input/key.ts';
import { latestClient } from '../client/clients.ts';
import type { PaneExit } from '../model/state.ts';
import type { LivePane, PaneListener } from '../pane/live-pane.ts';
import { interruptPaste } from '../pane/pane-paste.ts';
import { dropToShell, endBinding } from '../survival/restore/resuming.ts';
import { handlePaneEvent, handlePaneExit } from './pane-events.ts';
import type { Server } from './server.ts';

function paneExited(server: Server, live: LivePane, exit: PaneExit): void {
  const { pane } = live;
  // A shell takes the place of an agent that qtm started, so that pane has not ended.
  if (!pane.agent.startedAt) pane.exit = exit;
  server.attention.watchOf(pane).paneEnded(exit);
  server.survival.saver.noteLoss(pane, exit);
  if (pane.agent.startedAt && dropToShell(server, live, exit)) return;
  endBinding(server, live, exit);
  if (live.onExit) live.onExit(exit);
  else handlePaneExit(server, pane, exit);
}

export function paneListenerFor(server: Server): PaneListener {
  return {
    started(live) {
      server.attention.startWatching(live);
      live.terminal.setOuterTerminal(latestClient(server.clients)?.outer.capabilities ?? {});
    },
    adopted(live) {
      server.attention.startWatching(live).adopted();
      server.attention.bindings.adopt(live.pane);
    },
    beforeOutput({ pane }, bytes) {
      for (const client of server.clients.inControlMode) client.control?.paneOutput(pane, bytes);
      server.attention.watchOf(pane).beforeOutput();
    },
    drew: ({ pane }, byteCount) => server.changes.screenChanged(pane, byteCount),
    event({ pane }, event) {
      server.attention.watchOf(pane).hear(event);
      handlePaneEvent(server, pane, event);
    },
    commandChanged: () => server.changes.viewChanged(),
    keysSent(live, keys) {
      if (keys.some((key) => key.action !== 'release' && !isModifierKey(key))) interruptPaste(live);
      server.attention.watchOf(live.pane).keysSent(keys);
    },
    textSent: ({ pane }, bytes, options) => server.attention.watchOf(pane).input.textSent(bytes, options),
    exited: (live, exit) => paneExited(server, live, exit),
    closed({ pane }) {
      server.attention.paneClosed(pane);
      server.survival.screens.tidy();
    },
    fault: ({ pane }, error) => server.reporter.log.fault(`pane %${pane.id}`, error),
  };
}
