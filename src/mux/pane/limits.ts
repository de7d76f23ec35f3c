/** Input that a program has not read yet. */
export const MAX_QUEUED_INPUT_BYTES = 64 * 1024 * 1024;
