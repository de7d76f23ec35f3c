import { isatty } from 'node:tty';
import { errorCode } from '../os/errors.ts';

/** Whether what goes to standard output may be coloured. An empty `NO_COLOR` counts as unset, by its convention. */
export function showsColor(): boolean {
  return isatty(1) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

export function print(stream: NodeJS.WriteStream, text: string | Uint8Array): void {
  if (stream.listenerCount('error') === 0) {
    // A reader such as `head` may leave early, and a terminal may be gone.
    stream.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));
  }
  stream.write(text);
}
