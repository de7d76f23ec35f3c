/** Hooks are array options whose items are commands. */
import type { OptionScope, OptionTable } from './definition.ts';

const AFTER_COMMANDS = `bind-key capture-pane copy-mode display-message display-panes kill-pane list-buffers list-clients list-keys list-panes
  list-sessions list-windows load-buffer lock-server new-session new-window paste-buffer pipe-pane refresh-client rename-session rename-window
  resize-pane resize-window save-buffer select-layout select-pane select-window send-keys set-buffer set-environment set-hook
  set-option show-environment show-messages show-options split-window unbind-key`;

const EVENTS: [OptionScope, string][] = [
  ['session', AFTER_COMMANDS.replace(/\S+/g, 'after-$&')],
  [
    'session',
    `alert-activity alert-bell alert-silence client-active client-attached client-detached client-focus-in client-focus-out
    client-resized client-session-changed client-light-theme client-dark-theme command-error session-closed session-created
    session-renamed session-window-changed window-linked window-unlinked`,
  ],
  [
    'pane',
    'pane-died pane-exited pane-focus-in pane-focus-out pane-mode-changed pane-set-clipboard pane-title-changed',
  ],
  ['window', 'window-layout-changed window-pane-changed window-renamed window-resized'],
];

export const HOOK_OPTIONS: OptionTable = Object.fromEntries(
  EVENTS.flatMap(([scope, names]) =>
    names.split(/\s+/).map((name) => [name, { scope, type: 'array', default: [], description: '', isHook: true }]),
  ),
);
