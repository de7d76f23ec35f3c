import { UserError } from '../../os/errors.ts';

/** What `qtm agent ...` exits with, beyond 0 and 1. docs/fleet.md lists them for scripts. */
export const EXIT = {
  paneClosed: 3,
  noTarget: 4,
  noAgent: 5,
  turnFailed: 6,
  notAllowed: 7,
  noTurn: 8,
  hostDown: 9,
  timedOut: 124,
} as const;

export function failure(status: keyof typeof EXIT, message: string): UserError {
  return Object.assign(new UserError(message), { exitStatus: EXIT[status] });
}

/** What a command says when its server ends before the answer. The first is tmux's wording. */
export const SERVER_LOST: string = 'server exited unexpectedly';
export const RESTARTED_UNDER_COMMAND: string = 'the server was restarted before this command had finished';
