/** tmux's options that make no sense in qtm. Each is accepted and can be read back, and the reason is its description. */
import type { OptionDefinition, OptionScope, OptionTable } from './definition.ts';

/** `names` are separated by spaces; `name=value` gives a default, and `name[]` is an array. */
function inert(scope: OptionScope, names: string, reason: string): [string, OptionDefinition][] {
  return names.split(' ').map((entry) => {
    const [name, initial = ''] = entry.split('=');
    const common = { scope, description: reason, isInert: true };
    if (name.endsWith('[]')) return [name.slice(0, -2), { ...common, type: 'array', default: [], separator: /,/ }];
    return [name, { ...common, type: 'string', default: initial }];
  });
}

const ASKS = 'qtm asks the terminal what it can do.';
const THEMED = "qtm draws this in colours that suit the terminal's.";

export const INERT_OPTIONS: OptionTable = Object.fromEntries([
  ...inert('server', 'terminal-overrides[] terminal-features[] backspace=C-? user-keys[]', ASKS),
  ...inert(
    'server',
    'extended-keys=on extended-keys-format=xterm',
    'Each pane gets the key encoding that it asks for.',
  ),
  ...inert('window', 'xterm-keys=on', 'Each pane gets the key encoding that it asks for.'),
  ...inert('server', 'focus-events=on', 'A pane that asks for focus events always gets them.'),
  ...inert(
    'server',
    'codepoint-widths[] variation-selector-always-wide=on',
    "Widths follow Unicode, and borders do not depend on the terminal's.",
  ),
  ...inert('server', 'input-buffer-size=1048576', 'The limits on sequences are fixed.'),
  ...inert(
    'server',
    'editor=vi history-file default-client-command=new-session prefix-timeout=0',
    'qtm does not have this feature.',
  ),
  ...inert('session', 'assume-paste-time=1', 'Pastes are bracketed, so there is nothing to guess.'),
  ...inert('session', 'initial-repeat-time=0 message-line=0', 'qtm does not have this feature.'),
  ...inert('session', 'status-keys=emacs message-command-style=default', "The prompt always has readline's keys."),
  ...inert(
    'session',
    'display-panes-active-colour=red display-panes-colour=blue prompt-cursor-colour=default prompt-cursor-style=default',
    THEMED,
  ),
  ...inert('window', 'aggressive-resize=off', 'A window follows the clients that show it.'),
  ...inert('window', 'clock-mode-colour=blue clock-mode-style=24 fill-character pane-border-indicators=colour', THEMED),
  ...inert(
    'window',
    'menu-style=default menu-selected-style=default menu-border-style=default menu-border-lines=single',
    THEMED,
  ),
  ...inert(
    'window',
    'popup-style=default popup-border-style=default copy-mode-position-format copy-mode-position-style=default',
    THEMED,
  ),
  ...inert(
    'window',
    'pane-status-style=default pane-status-current-style=default session-status-style=default session-status-current-style=default',
    THEMED,
  ),
  ...inert('window', 'copy-mode-selection-style=default', '`mode-style` does this.'),
  ...inert(
    'window',
    'pane-scrollbars=off pane-scrollbars-position=right pane-scrollbars-style=default',
    'qtm does not have this feature.',
  ),
  ...inert('pane', 'allow-passthrough=on', 'qtm unwraps these sequences and handles them itself.'),
  ...inert(
    'pane',
    'allow-rename=off allow-set-title=on alternate-screen=on scroll-on-clear=on',
    "A pane's terminal behaves as xterm does.",
  ),
  ...inert('pane', 'cursor-colour=none cursor-style=default pane-colours[] remain-on-exit-format', THEMED),
]);
