/** A failure that the user can mend. Its message is shown as it is, on one line, and is not logged as a fault. */
export class UserError extends Error {
  /** What a command line exits with, if not 1. */
  exitStatus?: number;
  /** The name of a command that could not be parsed. A command line adds its usage, or a suggestion. */
  misusedCommand?: string[];
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** The cause alone: Node wraps a system error's text in its code, call and path. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause = /\bE[A-Z]+: ([a-z][a-z /-]*[a-z])/.exec(error.message)?.[1];
  return cause && errorCode(error) ? cause[0].toUpperCase() + cause.slice(1) : error.message;
}
