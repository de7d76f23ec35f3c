import { errorCode } from '../os/errors.ts';

export function print(stream: NodeJS.WriteStream, text: string | Uint8Array): void {
  if (stream.listenerCount('error') === 0) {
    // A reader such as `head` may leave early, and a terminal may be gone.
    stream.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));
  }
  stream.write(text);
}
