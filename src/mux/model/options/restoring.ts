/** What comes back after a reboot. */
import type { OptionTable } from './definition.ts';

export const RESTORE_OPTIONS = {
  'restore-sessions': {
    scope: 'server',
    type: 'flag',
    default: true,
    description: 'Save sessions, and bring them back after a reboot.',
  },
  'restore-agents': {
    scope: 'server',
    type: 'flag',
    default: true,
    description: 'Resume the agents of restored panes.',
  },
  'restore-screens': {
    scope: 'server',
    type: 'flag',
    default: false,
    description: "Keep each pane's text on disk too, for after a reboot.",
  },
} as const satisfies OptionTable;
