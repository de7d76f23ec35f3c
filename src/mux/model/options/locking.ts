import { COUNT, type OptionTable } from './definition.ts';

export const LOCK_OPTIONS = {
  'lock-after-time': {
    scope: 'session',
    ...COUNT,
    default: 0,
    description: "Seconds without a key after which the session's clients are locked; 0 never locks them.",
  },
  'lock-command': {
    scope: 'session',
    type: 'string',
    default: 'if command -v vlock >/dev/null; then vlock; else lock -np; fi',
    description: 'The shell command that a locked client runs. The lock lasts until it ends.',
  },
} as const satisfies OptionTable;
