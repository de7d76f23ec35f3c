/** Every command. Parsing, help and the reference page derive from this. */

import { AGENT_COMMANDS } from './builtin/agents.ts';
import { ATTEMPTS_COMMAND } from './builtin/attempts.ts';
import { ATTENTION_COMMANDS, KEEP_COMMAND } from './builtin/attention.ts';
import { BUFFER_COMMANDS } from './builtin/buffers.ts';
import { CHOOSER_COMMANDS } from './builtin/choosers.ts';
import { CLIENT_COMMANDS } from './builtin/clients.ts';
import { CONFLICTS_COMMAND } from './builtin/conflicts.ts';
import { COPY_MODE_COMMANDS } from './builtin/copy-mode.ts';
import { DIALOG_COMMANDS } from './builtin/dialogs.ts';
import { DIFF_COMMAND } from './builtin/diffing.ts';
import { DRIVING_COMMANDS } from './builtin/driving.ts';
import { ENVIRONMENT_COMMANDS } from './builtin/environment.ts';
import { HOST_COMMANDS } from './builtin/hosts.ts';
import { INTEGRATION_COMMANDS } from './builtin/integrations.ts';
import { KEY_COMMANDS } from './builtin/keys.ts';
import { LAYOUT_COMMANDS } from './builtin/layout.ts';
import { LIST_COMMANDS } from './builtin/lists.ts';
import { RENAME_COMMAND } from './builtin/naming.ts';
import { OPTION_COMMANDS } from './builtin/options.ts';
import { OVERLAY_COMMANDS } from './builtin/overlays.ts';
import { PANE_CONTENT_COMMANDS } from './builtin/pane-content.ts';
import { PANE_MOVE_COMMANDS } from './builtin/pane-moves.ts';
import { PANE_COMMANDS } from './builtin/panes.ts';
import { PASTE_IMAGE_COMMAND } from './builtin/paste-image.ts';
import { PROJECT_COMMANDS } from './builtin/project-scripts.ts';
import { QUEUE_COMMAND } from './builtin/queueing.ts';
import { READING_COMMANDS } from './builtin/reading.ts';
import { REQUEST_COMMANDS } from './builtin/requests.ts';
import { REVIEW_COMMAND } from './builtin/review.ts';
import { REWIND_COMMAND } from './builtin/rewinding.ts';
import { SCRIPTING_COMMANDS } from './builtin/scripting.ts';
import { SEARCH_COMMAND } from './builtin/search-panes.ts';
import { SERVER_COMMANDS } from './builtin/server.ts';
import { SESSION_COMMANDS } from './builtin/sessions.ts';
import { SHELL_COMMANDS } from './builtin/shell.ts';
import { START_COMMAND } from './builtin/starting.ts';
import { SURVIVAL_COMMANDS } from './builtin/survival.ts';
import { WAIT_COMMAND } from './builtin/waiting.ts';
import { WINDOW_MOVE_COMMANDS } from './builtin/window-moves.ts';
import { WINDOW_COMMANDS } from './builtin/windows.ts';
import { WORKTREE_COMMANDS, WORKTREE_DIALOG_COMMANDS } from './builtin/worktrees.ts';
import type { Command, CommandGroup } from './definition.ts';
import { onAnyHost } from './forwarding.ts';

export const COMMAND_GROUPS: CommandGroup[] = [
  {
    title: 'Agents',
    commands: [
      ...ATTENTION_COMMANDS,
      ...AGENT_COMMANDS,
      REVIEW_COMMAND,
      onAnyHost(KEEP_COMMAND),
      onAnyHost(RENAME_COMMAND),
      ...REQUEST_COMMANDS.map(onAnyHost),
      ...INTEGRATION_COMMANDS,
    ],
  },
  {
    title: 'Fleets',
    commands: [
      ...[START_COMMAND, ...SCRIPTING_COMMANDS].map(onAnyHost),
      ...READING_COMMANDS,
      onAnyHost(QUEUE_COMMAND),
      onAnyHost(DIFF_COMMAND),
      onAnyHost(REWIND_COMMAND),
      WAIT_COMMAND,
      ...[...DRIVING_COMMANDS, ...WORKTREE_COMMANDS, CONFLICTS_COMMAND].map(onAnyHost),
      ...WORKTREE_DIALOG_COMMANDS,
      ...PROJECT_COMMANDS.map(onAnyHost),
      ATTEMPTS_COMMAND,
      ...HOST_COMMANDS,
    ],
  },
  { title: 'Panes', commands: [...PANE_COMMANDS, ...PANE_MOVE_COMMANDS] },
  { title: 'Windows', commands: [...WINDOW_COMMANDS, ...WINDOW_MOVE_COMMANDS] },
  { title: 'Sessions and clients', commands: [...SESSION_COMMANDS, ...CLIENT_COMMANDS] },
  {
    title: 'Surviving',
    commands: SURVIVAL_COMMANDS.map((command) => (command.name.startsWith('agent ') ? onAnyHost(command) : command)),
  },
  { title: 'Layout', commands: LAYOUT_COMMANDS },
  {
    title: 'Text',
    commands: [
      ...COPY_MODE_COMMANDS,
      SEARCH_COMMAND,
      ...BUFFER_COMMANDS,
      PASTE_IMAGE_COMMAND,
      ...PANE_CONTENT_COMMANDS,
    ],
  },
  { title: 'Finding things', commands: CHOOSER_COMMANDS },
  { title: 'Prompts and messages', commands: [...DIALOG_COMMANDS, ...OVERLAY_COMMANDS] },
  { title: 'Lists', commands: LIST_COMMANDS },
  {
    title: 'Configuration',
    commands: [...OPTION_COMMANDS, ...KEY_COMMANDS, ...ENVIRONMENT_COMMANDS, ...SHELL_COMMANDS, ...SERVER_COMMANDS],
  },
];

export const COMMANDS: Command[] = COMMAND_GROUPS.flatMap((group) => group.commands).sort((a, b) =>
  a.name < b.name ? -1 : 1,
);
