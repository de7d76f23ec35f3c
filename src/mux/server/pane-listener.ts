/** Passes what happens in a pane on to the parts that care. */

import { andThen } from '../../os/maybe-promise.ts';
import { isModifierKey } from '../../vt/input/key.ts';
import { asLegacyKey } from '../../vt/input/key-names.ts';
import type { Attention } from '../attention/attention.ts';
import { terminalFor, terminalsAmong } from '../client/outer-facts.ts';
import { REPLY_WAIT_MS } from '../client/outer-terminal.ts';
import { getOption } from '../model/options/store.ts';
import type { PaneExit } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { LivePane, PaneListener } from '../pane/live-pane.ts';
import { interruptPaste } from '../pane/pane-paste.ts';
import { dropToShell, endBinding } from '../survival/restore/resuming.ts';
import type { Survival } from '../survival/survival.ts';
import type { OutputCheck } from './output-check.ts';
import { handlePaneEvent, handlePaneExit, type PaneEventParts } from './pane-events.ts';

interface ListenerParts extends PaneEventParts, Pick<Core, 'reporter'> {
  readonly attention: Attention;
  readonly outputCheck: Pick<OutputCheck, 'foregroundChanged'>;
  readonly survival: Pick<Survival, 'saver' | 'screens'>;
}

function paneExited(parts: ListenerParts, live: LivePane, exit: PaneExit): void {
  const { pane } = live;
  // A shell takes the place of an agent that qtm started, so that pane has not ended.
  if (!pane.agent.startedAt) pane.exit = exit;
  parts.attention.watchOf(pane).paneEnded(exit);
  parts.survival.saver.noteLoss(pane, exit);
  andThen(pane.agent.startedAt ? dropToShell(parts, live, exit) : false, (hasShell) => {
    if (hasShell) return;
    endBinding(parts, live, exit);
    if (live.onExit) live.onExit(exit);
    else handlePaneExit(parts, pane, exit);
  });
}

/** The panes are built before attention and survival, so `parts` is read only when something happens. */
export function paneListenerFor(parts: ListenerParts): PaneListener {
  return {
    started(live) {
      parts.attention.startWatching(live);
      parts.attention.queues.programStarted(live.pane);
    },
    adopted(live) {
      // A checkpoint of version 1 does not say.
      live.pane.term ??= live.pane.launch.environment.TERM ?? getOption(parts.state, 'default-terminal');
      parts.attention.startWatching(live).adopted();
      parts.attention.bindings.adopt(live.pane);
    },
    beforeOutput({ pane }, bytes) {
      for (const client of parts.clients.inControlMode) client.control?.paneOutput(client.session, pane, bytes);
      parts.attention.watchOf(pane).beforeOutput();
    },
    drew: ({ pane }, byteCount) => parts.changes.screenChanged(pane, byteCount),
    resized: (live) => parts.survival.screens.note(live),
    event({ pane }, event) {
      parts.attention.watchOf(pane).hear(event);
      handlePaneEvent(parts, pane, event);
    },
    askedAboutOuter({ pane }) {
      const terminal = terminalFor(terminalsAmong(parts.clients), pane);
      if (terminal) return terminal.outer.refreshFacts();
      return parts.clients.expectsTerminal ? REPLY_WAIT_MS : 0;
    },
    foregroundChanged: ({ pane }, what) => parts.outputCheck.foregroundChanged(pane, what),
    keysSent(live, pressed) {
      const { kittyFlags, modifyOtherKeys } = live.terminal.inputModes;
      // Without a keyboard protocol, Ctrl+[ interrupts an agent as Escape does.
      const keys = kittyFlags === 0 && modifyOtherKeys < 2 ? pressed.map(asLegacyKey) : pressed;
      if (keys.some((key) => key.action !== 'release' && !isModifierKey(key))) interruptPaste(live);
      parts.attention.queues.keysSent(live.pane, keys);
      parts.attention.watchOf(live.pane).keysSent(keys);
    },
    textSent: ({ pane }, bytes, options) => parts.attention.watchOf(pane).input.textSent(bytes, options),
    exited: (live, exit) => paneExited(parts, live, exit),
    closed({ pane }) {
      parts.attention.paneClosed(pane);
      parts.survival.screens.tidy();
    },
    fault: ({ pane }, error) => parts.reporter.log.fault(`pane %${pane.id}`, error),
  };
}
